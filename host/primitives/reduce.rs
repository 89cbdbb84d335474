//! Reduces an array on a device to a scalar: one pass with an atomic where that is exact, else two.

use bytemuck::Zeroable;
use warpblas_kernels::constants::Constant;
use warpblas_kernels::operators::Atomic;
use warpblas_kernels::primitives::reduce::ReduceArgs;
use warpblas_kernels::view::{Form, View};
use warpblas_simt::Global;
use warpblas_simt::warp::WARP_SIZE;

use super::{Context, operators};
use crate::Result;
use crate::algebra::RawMonoid;
use crate::device::Shape;
use crate::storage::{Element, Values};

/// A thread's first step takes this many values.
const PER_THREAD: usize = 16;

/// Reduces the values whose bits are set. With none, it gives the monoid's neutral value.
///
/// # Safety
/// `values` holds `count` values of type `terms`, which pass the monoid's check. `present` holds as
/// many bits, or is null.
pub(crate) unsafe fn reduce_array(
    cx: &Context,
    values: Global<u8>,
    terms: Element,
    present: Global<u32>,
    count: usize,
    monoid: &RawMonoid,
) -> Result<Values> {
    let compiled = operators::of_monoid(&cx.device, monoid)?;
    let size = monoid.element().size;
    let block = cx.common.block;
    let atomic = monoid.atomic();
    let pass = |values, of: Element, present: Global<u32>, count: usize, blocks: usize, output| {
        let form = if present.address() == 0 { 0 } else { Form::BITMAP };
        let constants = compiled
            .of_terms(of)
            .constants
            .with(Constant::FormA, form)
            .with(Constant::Mode, atomic.is_some().into());
        let shared_bytes = block / WARP_SIZE * size.max(8) as u32;
        let matrix = View { values, present, ..Zeroable::zeroed() };
        let args = ReduceArgs { matrix, output, count: count as u64 };
        let shape = Shape { shared_bytes, ..cx.blocks(blocks) };
        // SAFETY: the input is the caller's promise or the first pass's output. Below, each output
        // has a value for each block, or the atomic's word.
        unsafe {
            cx.device.launch(compiled.kernels.reduce, compiled.ptx, &constants.0, shape, &args)
        }
    };

    let blocks = count.div_ceil(block as usize * PER_THREAD).min(cx.common.reduce_blocks as usize);
    if let Some(atomic) = atomic {
        let word = cx.device.zeroed::<u64>(1)?;
        pass(values, terms, present, count, blocks, word.pointer().cast())?;
        return total_of(word.download()?[0], atomic, monoid);
    }
    let of_blocks = cx.device.allocate::<u8>(blocks * size)?;
    pass(values, terms, present, count, blocks, of_blocks.pointer())?;
    let result = cx.device.mailbox::<[u64; 32]>()?;
    pass(of_blocks.pointer(), monoid.element(), Global::NULL, blocks, 1, result.pointer().cast())?;
    Values::filled_by(monoid.element(), 1, |value| result.receive_start(value))
}

/// The value that an atomic's word stands for.
pub(crate) fn total_of(word: u64, atomic: Atomic, monoid: &RawMonoid) -> Result<Values> {
    let total = atomic.total(word).to_le_bytes();
    Values::from_bytes(monoid.element(), &total[..monoid.element().size])
}
