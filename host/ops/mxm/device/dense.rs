//! Chooses the kernel for two dense operands, and pads rows that are not whole quads.

use warpblas_kernels::ops::mxm::dense::PadRows;
use warpblas_kernels::primitives::keys::MapArgs;

use super::Product;
use super::launcher::Launcher;
use crate::ops::mxm::memory::{USES_TO_PAD, padded_quads};
use crate::ops::prelude::*;

/// A copy of the values with each row `quads` long.
fn padded(cx: &Context, matrix: &DeviceMatrix, quads: u32) -> Result<Buffer<u8>> {
    let columns = matrix.pattern.columns;
    let size = matrix.value_size();
    let count = matrix.pattern.rows * quads as usize;
    let copy = cx.device.allocate(4 * count * size)?;
    let from = matrix.values.pointer();
    let to = copy.pointer();
    let args = MapArgs { from, to, count: count as u64, parameter: columns as u64 };
    let constants =
        Constants::default().with(Constant::ValueSize, size as u32).with(Constant::Mode, quads);
    // SAFETY: the kernel reads only within each of the matrix's rows, and writes `count` quads.
    unsafe { cx.launch::<PadRows>(constants, cx.thread_each(count), &args)? };
    Ok(copy)
}

pub(super) fn run(mut launcher: Launcher) -> Result<()> {
    let Product { mask, a, b, semiring, .. } = *launcher.product;
    let columns = a.pattern.columns;
    let rows = a.pattern.rows + b.pattern.rows;
    let takes_quads = [a, b].iter().all(|matrix| matrix.pattern.format() == Format::Full)
        && columns >= 8
        && (columns.is_multiple_of(4) || USES_TO_PAD * rows <= mask.pattern.entries)
        && launcher.parts(launcher.whole_mask()) == 1;
    if !takes_quads {
        return launcher.dense();
    }
    let [reads_a, reads_b] = semiring.reads();
    let quads = padded_quads(columns);
    let copy = |matrix: &DeviceMatrix, is_read: bool| {
        let is_needed = quads > 0 && is_read && matrix.value_size() > 0;
        is_needed.then(|| padded(launcher.cx, matrix, quads)).transpose()
    };
    let copies = [copy(a, reads_a)?, copy(b, reads_b)?];
    let operands = &mut launcher.args.operands;
    for (view, copy) in [&mut operands.a, &mut operands.b].into_iter().zip(&copies) {
        view.values = copy.as_ref().map_or(view.values, Buffer::pointer);
    }
    // SAFETY: the operands are full, and the copies outlive the launch.
    unsafe { launcher.dense_quads(quads) }
}
