//! Reduces each segment of an array on a device, whatever the segments' lengths.

use bytemuck::Zeroable;
use warpblas_kernels::constants::Constant;
use warpblas_kernels::primitives::segmented_reduce::SegmentsArgs;
use warpblas_kernels::view::View;
use warpblas_simt::Global;
use warpblas_simt::warp::WARP_SIZE;

use super::cast::cast_on_device;
use super::keys::{Runs, gather, runs};
use super::sort::Sorted;
use super::{Context, operators};
use crate::Result;
use crate::algebra::RawMonoid;
use crate::device::Buffer;
use crate::storage::Element;

/// A sum for each slot of a view with this form. Those of empty slots are zero if `present`
/// is given, and else unwritten.
///
/// # Safety
/// The view has `count` positions with values of type `terms`, which pass the monoid's check, and
/// no gaps. `present` is null, or has a bit for each slot.
pub(crate) unsafe fn segmented_reduce(
    cx: &Context,
    matrix: View,
    form: u32,
    terms: Element,
    count: usize,
    monoid: &RawMonoid,
    present: Global<u32>,
) -> Result<Buffer<u8>> {
    let compiled = operators::of_monoid(&cx.device, monoid)?.of_terms(terms);
    let size = monoid.element().size;
    // Unbounded shares keep the pieces of a hub row few, since one warp folds them.
    let spread = cx.spread(count, (count as u32 / cx.common.warps).clamp(WARP_SIZE, 1 << 20));
    let sums = cx.device.allocate(matrix.slots as usize * size)?;
    if present != Global::NULL {
        cx.device.fill(&sums, 0..sums.len(), 0)?;
    }
    let pieces = cx.device.allocate(2 * spread.warps() * size)?;
    let constants = compiled.constants.with(Constant::FormA, form);
    for pass in 0..2 {
        let args = SegmentsArgs {
            matrix,
            sums: sums.pointer(),
            present,
            pieces: pieces.pointer(),
            count: count as u32,
            per_warp: spread.per_warp,
            pass,
        };
        // SAFETY: the caller's promise, and there is a sum for each slot and two pieces a warp.
        unsafe {
            cx.device.launch(
                compiled.kernels.segmented_reduce,
                compiled.ptx,
                &constants.0,
                spread.shape,
                &args,
            )?;
        }
    }
    Ok(sums)
}

/// The sum of the values in each run of equal keys, where `sources` gives each key's value. Halves are
/// summed in `f32`, and rounded once.
///
/// # Safety
/// `values` has one of the monoid's type at each of the sources, of which there is one for each key.
pub(crate) unsafe fn merge_repeats(
    cx: &Context,
    Sorted { keys, sources }: Sorted,
    values: Buffer<u8>,
    monoid: &RawMonoid,
) -> Result<(Buffer<u64>, Buffer<u8>)> {
    let count = keys.len();
    let Runs { keys: distinct, starts } = runs(cx, &keys, 0)?;
    drop(keys);
    // SAFETY: the caller's promise.
    let sorted = unsafe { gather(cx, &values, monoid.element().size, &sources, count)? };
    drop((values, sources));
    if distinct.len() == count {
        return Ok((distinct, sorted));
    }
    let offsets = starts.pointer();
    let slots = distinct.len() as u32;
    let repeats = View { offsets, slots, values: sorted.pointer(), ..Zeroable::zeroed() };
    let terms = monoid.element();
    // SAFETY: the runs cut the values into slots, as a sparse matrix's offsets would.
    let sums =
        unsafe { segmented_reduce(cx, repeats, 0, terms, count, &monoid.widened(), Global::NULL)? };
    match terms.half() {
        Some(half) => Ok((distinct, cast_on_device(cx, sums, half.computed_in(), half)?)),
        None => Ok((distinct, sums)),
    }
}
