//! Chooses the kernel for two dense operands, and pads rows that are not whole quads.

use warpblas_kernels::ops::mxm::dense::PadRows;

use super::Product;
use super::launcher::Launcher;
use crate::ops::mxm::memory::USES_TO_PAD;
use crate::ops::prelude::*;
use crate::primitives::keys::move_values;

/// A copy of the values with each row a whole number of quads, if they are read and not iso.
fn padded(cx: &Context, matrix: &DeviceMatrix, is_read: bool) -> Result<Option<Buffer<u8>>> {
    let (rows, columns, size) = (matrix.pattern.rows, matrix.pattern.columns, matrix.value_size());
    let count = rows * columns.next_multiple_of(4);
    // SAFETY: the kernel reads only within each of the matrix's rows.
    let pad =
        || unsafe { move_values::<PadRows, _>(cx, &matrix.values, size, count, columns as u64) };
    (is_read && size > 0 && !columns.is_multiple_of(4)).then(pad).transpose()
}

pub(super) fn run(mut launcher: Launcher) -> Result<()> {
    let Product { mask, a, b, semiring, .. } = *launcher.product;
    let (columns, rows) = (a.pattern.columns, a.pattern.rows + b.pattern.rows);
    let takes_quads = [a, b].iter().all(|matrix| matrix.pattern.format() == Format::Full)
        && columns >= 8
        && (columns.is_multiple_of(4) || USES_TO_PAD * rows <= mask.pattern.entries)
        && launcher.parts(launcher.whole_mask()) == 1;
    if !takes_quads {
        return launcher.dense();
    }
    let [reads_a, reads_b] = semiring.reads();
    let copies = [padded(launcher.cx, a, reads_a)?, padded(launcher.cx, b, reads_b)?];
    let operands = &mut launcher.args.operands;
    for (view, copy) in [&mut operands.a, &mut operands.b].into_iter().zip(&copies) {
        view.values = copy.as_ref().map_or(view.values, Buffer::pointer);
    }
    // SAFETY: the operands are full, and the copies outlive the launch.
    unsafe { launcher.dense_quads() }
}
