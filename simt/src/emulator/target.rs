//! The primitives, emulated. The work is out of line and not generic, so kernels compile quickly.

use std::ops::Range;
use std::panic::Location;

use bytemuck::Pod;

use super::collective::{Call, Collective};
use super::fiber::{self, Pause, Running};
use super::order::Access;
use super::region::Region;
use super::{Fault, fault::fault};
use crate::instruction::{Address, Atomic, Load, Register, Shuffle};
use crate::warp::{FULL_MASK, WARP_SIZE};

/// What one shuffle moves: twice a GPU's word, which halves the pauses for 64-bit values.
pub(crate) type ShuffleWord = u64;

#[track_caller]
#[inline(never)]
pub(crate) fn register(register: Register, axis: usize) -> u32 {
    let along = |number: u32, sides: [u32; 3]| match sides {
        [_, 1, 1] if axis == 0 => number,
        _ => number / sides[..axis].iter().product::<u32>() % sides[axis],
    };
    fiber::with(|context| {
        let [grid, block] = context.launch.sides();
        match register {
            Register::Thread => along(context.state.order.thread, block),
            Register::Block => along(context.block, grid),
            Register::BlockSize => block[axis],
            Register::GridSize => grid[axis],
        }
    })
}

#[track_caller]
#[inline(never)]
pub(crate) fn lane() -> u32 {
    fiber::with(|context| context.state.order.thread % WARP_SIZE)
}

#[track_caller]
#[inline(always)]
pub(crate) fn constant<const N: usize>() -> u32 {
    table_entry(N)
}

#[track_caller]
#[inline(never)]
fn table_entry(index: usize) -> u32 {
    fiber::with(|context| context.launch.spec[index])
}

#[inline]
pub(crate) fn sqrt_f32(x: f32) -> f32 {
    x.sqrt()
}

#[inline]
pub(crate) fn sqrt_f64(x: f64) -> f64 {
    x.sqrt()
}

#[inline]
pub(crate) fn widen_f16(bits: u16) -> f32 {
    half::f16::from_bits(bits).to_f32()
}

#[inline]
pub(crate) fn narrow_f16(x: f32) -> u16 {
    half::f16::from_f32(x).to_bits()
}

#[inline]
pub(crate) fn widen_bf16(bits: u16) -> f32 {
    half::bf16::from_bits(bits).to_f32()
}

#[inline]
pub(crate) fn narrow_bf16(x: f32) -> u16 {
    half::bf16::from_f32(x).to_bits()
}

pub(crate) fn fma_f32(a: f32, b: f32, c: f32) -> f32 {
    a.mul_add(b, c)
}

pub(crate) fn fma_f64(a: f64, b: f64, c: f64) -> f64 {
    a.mul_add(b, c)
}

#[track_caller]
#[inline(never)]
pub(crate) fn sync_threads() {
    fiber::pause(Pause::Barrier(Location::caller()));
}

#[track_caller]
#[inline(never)]
fn join(collective: Collective, mask: u32, value: u64, argument: u32) -> u64 {
    let site = Location::caller();
    let argument = (argument % WARP_SIZE) as u8;
    fiber::pause(Pause::Collective(Call { site, value, mask, argument, collective }))
}

#[track_caller]
pub(crate) fn sync_warp(mask: u32) {
    join(Collective::Sync, mask, 0, 0);
}

#[track_caller]
pub(crate) fn activemask() -> u32 {
    join(Collective::ActiveMask, FULL_MASK, 0, 0) as u32
}

#[track_caller]
pub(crate) fn shuffle(mode: Shuffle, mask: u32, value: u64, argument: u32) -> u64 {
    join(Collective::Shuffle(mode), mask, value, argument)
}

#[track_caller]
pub(crate) fn ballot(mask: u32, predicate: bool) -> u32 {
    join(Collective::Ballot, mask, predicate.into(), 0) as u32
}

#[track_caller]
pub(crate) fn any(mask: u32, predicate: bool) -> bool {
    ballot(mask, predicate) != 0
}

#[track_caller]
pub(crate) fn match_any(mask: u32, value: u32) -> u32 {
    join(Collective::MatchAny, mask, value.into(), 0) as u32
}

#[track_caller]
pub(crate) fn shared_base() -> u32 {
    fiber::with(|_| 0)
}

pub(crate) fn prefetch(_address: u64) {}

#[track_caller]
#[inline(always)]
pub(crate) fn load<T: Pod>(address: Address, piece: usize, kind: Load) -> T {
    let mut value = T::zeroed();
    load_bytes(address, piece, kind, bytemuck::bytes_of_mut(&mut value));
    value
}

#[track_caller]
#[inline(always)]
pub(crate) fn store<T: Pod>(address: Address, piece: usize, value: T) {
    store_bytes(address, piece, bytemuck::bytes_of(&value));
}

#[track_caller]
#[inline(never)]
fn load_bytes(address: Address, piece: usize, kind: Load, to: &mut [u8]) {
    #[track_caller]
    #[inline(always)]
    fn copy(address: Address, piece: usize, how: Access, to: &mut [u8]) {
        access(
            address,
            to.len(),
            piece,
            how,
            #[inline(always)]
            |region, range| region.get(range).map(|from| to.copy_from_slice(from)),
        );
    }
    // Most accesses are of one word, and with a constant length each check is an instruction or two.
    match (to.len(), kind) {
        (4, Load::Coherent) => copy(address, piece, Access::Load, &mut to[..4]),
        (4, _) => copy(address, piece, Access::Read, &mut to[..4]),
        (_, Load::Coherent) => copy(address, piece, Access::Load, to),
        _ => copy(address, piece, Access::Read, to),
    }
}

#[track_caller]
#[inline(never)]
fn store_bytes(address: Address, piece: usize, from: &[u8]) {
    #[track_caller]
    #[inline(always)]
    fn copy(address: Address, piece: usize, from: &[u8]) {
        access(
            address,
            from.len(),
            piece,
            Access::Store,
            #[inline(always)]
            |region, range| {
                region.set(range).copy_from_slice(from);
                Ok(())
            },
        );
    }
    match from.len() {
        4 => copy(address, piece, &from[..4]),
        _ => copy(address, piece, from),
    }
}

macro_rules! atomic {
    ($name:ident, $word:ty, $float:ty) => {
        #[track_caller]
        #[inline(never)]
        pub(crate) fn $name(address: Address, op: Atomic, value: $word) -> $word {
            let width = size_of::<$word>();
            access(address, width, width, Access::Atomic, |region, range| {
                let old: $word = bytemuck::pod_read_unaligned(region.get(range.clone())?);
                let new = match op {
                    Atomic::Add => old.wrapping_add(value),
                    Atomic::Or => old | value,
                    Atomic::And => old & value,
                    Atomic::Xor => old ^ value,
                    Atomic::Min => old.min(value),
                    Atomic::Max => old.max(value),
                    Atomic::SetIfZero if old == 0 => value,
                    Atomic::SetIfZero => old,
                    Atomic::AddFloat => {
                        (<$float>::from_bits(old) + <$float>::from_bits(value)).to_bits()
                    }
                    Atomic::MinSigned => old.cast_signed().min(value.cast_signed()).cast_unsigned(),
                    Atomic::MaxSigned => old.cast_signed().max(value.cast_signed()).cast_unsigned(),
                };
                region.set(range).copy_from_slice(&new.to_ne_bytes());
                Ok(old)
            })
        }
    };
}

atomic!(atomic_u32, u32, f32);
atomic!(atomic_u64, u64, f64);

/// Checks an access and gives its bytes to `action`. On a fault this thread never runs again.
#[track_caller]
#[inline(always)]
fn access<R>(
    address: Address,
    len: usize,
    piece: usize,
    how: Access,
    action: impl FnOnce(&mut Region, Range<usize>) -> Result<R, Fault>,
) -> R {
    let checked = fiber::with(
        #[inline(always)]
        |Running { state, shared, .. }| {
            // Shared memory is new with each block, so what earlier blocks did there does not count.
            let ((region, range), epoch) = match address {
                Address::Global(at) => (state.heap.find(at, len)?, state.order.launch),
                Address::Shared(at) => {
                    let range = shared.range(at as usize, len)?;
                    ((shared, range), state.order.block)
                }
            };
            let offset = range.start;
            if offset & (piece - 1) != 0 {
                return Err(misaligned(how, piece, offset));
            }
            region.record(offset, len, how, &state.order, epoch)?;
            // `range` again, in a form from which the compiler sees a constant length.
            action(region, offset..offset + len)
        },
    );
    match checked {
        Ok(result) => result,
        Err(fault) => raise(fault),
    }
}

#[cold]
fn misaligned(how: Access, piece: usize, offset: usize) -> Fault {
    fault!(Misaligned, "misaligned {} of {piece} bytes, at offset {offset}", how.name())
}

#[cold]
#[track_caller]
fn raise(fault: Fault) -> ! {
    fiber::pause(Pause::Fault(fault, Location::caller()));
    unreachable!("the scheduler resumed a thread that had faulted")
}
