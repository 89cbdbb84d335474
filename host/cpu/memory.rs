//! Host allocations whose size the input controls: they fail with an error, never an abort.

use std::ptr;
use std::sync::atomic::AtomicU32;

use bytemuck::Zeroable;
use sysinfo::System;

use super::{GRAIN, parallel};
use crate::{Error, Result};

/// Smaller requests are not worth reading the system's figures for.
const CHECKED_FROM_BYTES: u128 = 1 << 28;

/// `len` zeros, whose pages the system maps on first use.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    check_room::<T>(len)?;
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| refusal::<T>(len))
}

/// [`zeroed`], for an array that will be used all over.
pub(crate) fn zeroed_on_huge_pages<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    zeroed(len).inspect(|items| prefer_huge_pages(items))
}

/// Asks for huge pages under an array that is about to be filled. Mapping small ones takes longer than
/// downloading what goes in them.
pub(crate) fn prefer_huge_pages<T>(items: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let all = items.as_ptr_range();
    let start = all.start.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
    let bytes = all.end.addr().saturating_sub(start.addr()) / HUGE_PAGE * HUGE_PAGE;
    #[cfg(target_os = "linux")]
    if bytes > 0 {
        // SAFETY: the range lies within `items`, and this advice changes no byte. It may be refused.
        unsafe { libc::madvise(start.cast_mut().cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

/// Asks for the cache line of `items[place]`, which need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], place: usize) {
    prefetch_at(items.as_ptr().wrapping_add(place).cast());
}

/// Asks for the cache line at any address.
#[inline(always)]
pub fn prefetch_at(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// An empty vector with room for `len` items.
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, len)?;
    Ok(items)
}

/// Makes room for `more` items, growing geometrically.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() >= more {
        return Ok(());
    }
    check_room::<T>(more)?;
    items.try_reserve(more).map_err(|_| refusal::<T>(items.len().saturating_add(more)))
}

/// Adds one item.
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    reserve(items, 1)?;
    items.push(item);
    Ok(())
}

/// A copy of `items`.
pub(crate) fn copied<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = with_capacity(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// `item(0)`, …, `item(len - 1)`, made in parallel.
pub(crate) fn tabulated<T: Zeroable + Send>(
    len: usize,
    item: impl Fn(usize) -> T + Sync,
) -> Result<Vec<T>> {
    let mut items = zeroed_on_huge_pages(len)?;
    parallel::map(items.chunks_mut(GRAIN).zip(parallel::cut(0..len, GRAIN)), |(items, task)| {
        items.iter_mut().zip(task).for_each(|(to, at)| *to = item(at));
    });
    Ok(items)
}

/// As [`tabulated`], without the items that are `None`. Each is asked for twice.
pub(crate) fn filtered<T: Zeroable + Send>(
    len: usize,
    item: impl Fn(usize) -> Option<T> + Sync,
) -> Result<Vec<T>> {
    let tasks = || parallel::cut(0..len, GRAIN);
    let counts = parallel::map(tasks(), |task| task.filter_map(&item).count());
    let mut items = zeroed(counts.iter().sum())?;
    parallel::map(pieces(&mut items, counts).into_iter().zip(tasks()), |(piece, task)| {
        piece.iter_mut().zip(task.filter_map(&item)).for_each(|(to, item)| *to = item);
    });
    Ok(items)
}

/// Refuses `len` items that cannot fit. Linux would grant them, and kill the process on use.
pub(crate) fn check_room<T>(len: usize) -> Result<()> {
    let bytes = bytes_of::<T>(len);
    if bytes >= CHECKED_FROM_BYTES
        && bytes > available_bytes(Swap::Counted).unwrap_or(isize::MAX as u64).into()
    {
        return Err(refusal::<T>(len));
    }
    Ok(())
}

fn bytes_of<T>(len: usize) -> u128 {
    len as u128 * size_of::<T>() as u128
}

fn refusal<T>(len: usize) -> Error {
    let mebibytes = bytes_of::<T>(len).div_ceil(1 << 20);
    Error::too_large(format!("host memory cannot hold an array of {len} items ({mebibytes} MiB)"))
}

/// Whether free swap space counts as memory.
#[derive(PartialEq)]
pub(crate) enum Swap {
    Counted,
    #[cfg(feature = "cuda")]
    Ignored,
}

/// The memory that the system could give, within the container's limit, if it tells.
pub(crate) fn available_bytes(swap: Swap) -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let free =
        system.available_memory() + if swap == Swap::Counted { system.free_swap() } else { 0 };
    (free > 0).then(|| system.cgroup_limits().map_or(free, |limits| limits.total_memory.min(free)))
}

/// Cuts `items` into consecutive pieces of the given lengths, for tasks to fill.
pub(crate) fn pieces<T>(
    mut items: &mut [T],
    lengths: impl IntoIterator<Item = usize>,
) -> Vec<&mut [T]> {
    let cut = |len| items.split_off_mut(..len).expect("the lengths add up to at most the whole");
    lengths.into_iter().map(cut).collect()
}

/// Replaces each length by the sum of those before it.
pub(crate) fn lengths_to_offsets(lengths: &mut [usize]) {
    let mut sum = 0;
    lengths.iter_mut().for_each(|length| sum += std::mem::replace(length, sum));
}

/// The same counts, for threads to share.
pub(crate) fn atomic(counts: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: the two types have one layout, and the borrow is exclusive.
    unsafe { &*(ptr::from_mut(counts) as *const [AtomicU32]) }
}
