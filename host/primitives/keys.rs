//! Makes a compressed pattern from sorted keys, by maps and gathers.

use std::sync::Arc;

use bytemuck::Pod;
use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::ROW_SHIFT;
use warpblas_kernels::primitives::keys::{Gather, MapArgs, RowStarts, SplitKeys};
use warpblas_kernels::primitives::runs::{ListRuns, MarkRuns, RankArgs, RankByRuns, RunsArgs};
use warpblas_simt::{Global, Kernel};

use super::Context;
use super::scan::{Weight, scan};
use super::sort::{Sorted, sort_with_sources};
use crate::Result;
use crate::device::Buffer;
use crate::storage::{DeviceLayout, DevicePattern, Format, Indices};

/// Launches a kernel with a thread for each of `count` elements.
///
/// # Safety
/// The arrays must be as long as `K` takes them to be.
pub(crate) unsafe fn map<K: Kernel<Args = MapArgs>>(
    cx: &Context,
    [from, to]: [Global<u8>; 2],
    count: usize,
    parameter: u64,
) -> Result<()> {
    let args = MapArgs { from, to, count: count as u64, parameter };
    // SAFETY: the caller's promise.
    unsafe { cx.launch::<K>(Constants::default(), cx.thread_each(count), &args) }
}

/// The two arrays of a [`map`].
pub(crate) fn arrays<A: Pod, B: Pod>(from: &Buffer<A>, to: &Buffer<B>) -> [Global<u8>; 2] {
    [from.pointer().cast(), to.pointer().cast()]
}

/// The values of `size` bytes at the first `count` of the `u32` in `sources`.
///
/// # Safety
/// `from` must have a value at each of them.
pub(crate) unsafe fn gather<T: Pod>(
    cx: &Context,
    from: &Buffer<T>,
    size: usize,
    sources: &Buffer<impl Pod>,
    count: usize,
) -> Result<Buffer<T>> {
    let gathered = cx.device.allocate(count * size / size_of::<T>())?;
    let [from, to] = arrays(from, &gathered);
    let args = MapArgs { from, to, count: count as u64, parameter: sources.pointer().address() };
    let constants = Constants::default().with(Constant::ValueSize, size as u32);
    // SAFETY: the caller's promise, and there is room for `count` values.
    unsafe { cx.launch::<Gather>(constants, cx.thread_each(count), &args)? };
    Ok(gathered)
}

/// The runs of sorted keys that agree from some bit up.
pub(crate) struct Runs {
    /// The first key of each.
    pub(crate) keys: Buffer<u64>,
    /// The first position of each, and the end of the last.
    pub(crate) starts: Buffer<u32>,
}

pub(crate) fn runs(cx: &Context, keys: &Buffer<u64>, shift: u32) -> Result<Runs> {
    let heads = cx.device.allocate(keys.len().div_ceil(32))?;
    let ranks = cx.device.allocate(heads.len() + 1)?;
    let mut args = RunsArgs {
        keys: keys.pointer(),
        heads: heads.pointer(),
        ranks: ranks.pointer(),
        starts: Global::NULL,
        count: keys.len() as u32,
        shift,
    };
    let constants = Constants::default();
    let shape = cx.thread_each(keys.len() + 1);
    // SAFETY: `heads` has a bit for each key. `starts` has a place for each set bit and for the end,
    // and all but the last are positions of keys.
    unsafe {
        cx.launch::<MarkRuns>(constants, shape, &args)?;
        let count = scan(cx, &heads, &ranks, Weight::SetBits)?.receive()? as usize;
        let starts = cx.device.allocate(count + 1)?;
        args.starts = starts.pointer();
        cx.launch::<ListRuns>(constants, shape, &args)?;
        Ok(Runs { keys: gather(cx, keys, size_of::<u64>(), &starts, count)?, starts })
    }
}

/// The rank of each key among the distinct ones, and those in order. They are sorted as lying within the shape,
/// but a rank is below their number whatever they are.
pub(crate) fn rank_keys(
    cx: &Context,
    keys: Buffer<u64>,
    shape: [usize; 2],
) -> Result<(Buffer<u32>, Buffer<u64>)> {
    let Sorted { keys, sources } = sort_with_sources(cx, keys, shape)?;
    let Runs { keys: distinct, starts } = runs(cx, &keys, 0)?;
    drop(keys);
    let ranks = cx.device.allocate(sources.len())?;
    let args = RankArgs {
        starts: starts.pointer(),
        sources: sources.pointer(),
        ranks: ranks.pointer(),
        count: sources.len() as u32,
        runs: distinct.len() as u32,
    };
    // SAFETY: the sources are a permutation of the ranks' positions, and the first run starts at 0.
    unsafe { cx.launch::<RankByRuns>(Constants::default(), cx.thread_each(ranks.len()), &args)? };
    Ok((ranks, distinct))
}

/// The pattern of sorted, distinct keys that lie within a shape, in a compressed format.
pub(crate) fn pattern_of(
    cx: &Context,
    keys: Buffer<u64>,
    [rows, columns]: [usize; 2],
    format: Format,
) -> Result<DevicePattern> {
    let entries = keys.len();
    let (row_ids, offsets) = if format == Format::Hypersparse {
        let Runs { keys, starts } = runs(cx, &keys, ROW_SHIFT)?;
        let row_ids = cx.device.allocate::<u32>(keys.len())?;
        // SAFETY: both arrays have that length.
        unsafe { map::<SplitKeys>(cx, arrays(&keys, &row_ids), keys.len(), ROW_SHIFT.into())? };
        (Some(Arc::new(row_ids)), starts)
    } else {
        let offsets = cx.device.allocate::<u32>(rows + 1)?;
        // SAFETY: the kernel is given the length of each array.
        unsafe { map::<RowStarts>(cx, arrays(&keys, &offsets), rows + 1, entries as u64)? };
        (None, offsets)
    };
    let indices = Indices::allocate(&cx.device, entries)?;
    // SAFETY: both arrays have room for the entries.
    unsafe { map::<SplitKeys>(cx, arrays(&keys, indices.buffer()), entries, 0)? };
    let layout = DeviceLayout::Compressed { row_ids, offsets, indices };
    Ok(DevicePattern { rows, columns, entries, layout })
}
