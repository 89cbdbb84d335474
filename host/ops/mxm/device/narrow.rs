//! Copies the columns in 16 bits, for the resident row to stream.

use warpblas_kernels::algebra::{MonoidOp, Operator};
use warpblas_kernels::ops::mxm::Sink;
use warpblas_kernels::ops::mxm::narrow::NarrowColumns;
use warpblas_simt::Quad;

use super::launcher::Launcher;
use crate::ops::prelude::*;
use crate::primitives::keys::map;

/// Whether the product counts or reads values. Tallies wait on their atomics, and gain nothing. The copies only
/// save time, so a device that is short of memory does without.
pub(super) fn may_apply(launcher: &Launcher) -> bool {
    let product = launcher.product;
    let bytes: usize = product.distinct_operands().map(|it| 2 * it.pattern.entries).sum();
    let spare = 16 * (bytes + product.mask.pattern.positions()) as u64;
    let counts = matches!(
        product.semiring,
        RawSemiring::Builtin(it) if (it.monoid, it.multiply) == (MonoidOp::Plus, Operator::Pair)
    );
    launcher.sink != Sink::Tally
        && (counts || launcher.needs_row_positions())
        && launcher.cx.device.has_room_for(spare)
}

fn codes_of(cx: &Context, matrix: &DeviceMatrix) -> Result<Buffer<Quad>> {
    let entries = matrix.pattern.entries;
    let codes = cx.device.allocate(entries.div_ceil(8))?;
    cx.device.fill(&codes, codes.len() - 1..codes.len(), 0)?;
    let arrays = [matrix.view().indices.cast(), codes.pointer().cast()];
    // SAFETY: the columns are padded to whole quads, and there are two bytes for each.
    unsafe {
        map::<NarrowColumns>(cx, arrays, entries.div_ceil(4), matrix.pattern.columns as u64)?
    };
    Ok(codes)
}

/// Calls `run` with a launcher that has the codes, for a product for which [`may_apply`] holds.
pub(super) fn with_codes(
    launcher: &Launcher,
    run: impl FnOnce(&Launcher) -> Result<()>,
) -> Result<()> {
    let codes = launcher.product.distinct_operands().map(|matrix| codes_of(launcher.cx, matrix));
    let codes = codes.collect::<Result<Vec<_>>>()?;
    let mut launcher = *launcher;
    launcher.args.codes = [codes[0].pointer(), codes[codes.len() - 1].pointer()];
    run(&launcher)
}
