//! Transposes a matrix. A dense one keeps its format. A compressed one is hypersparse if its new rows
//! far exceed its entries, and otherwise sparse.

use std::sync::Arc;

use bytemuck::Zeroable;
use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::transpose::{TransposeArgs, TransposeDense};
use warpblas_simt::warp::WARP_SIZE;

use super::{Context, move_entries};
use crate::Result;
use crate::device::Buffer;
use crate::storage::{DeviceLayout, DeviceMatrix, DevicePattern, HostMatrix, Pattern, bit};

pub(crate) fn on_device(cx: &Context, matrix: DeviceMatrix) -> Result<DeviceMatrix> {
    let DevicePattern { rows, columns, entries, ref layout } = *matrix.pattern;
    let DeviceLayout::Dense { present } = layout else {
        // The new columns already ascend, and the sort is stable.
        // SAFETY: there are no names to read, and a swapped place lies within the swapped shape.
        return unsafe {
            move_entries::on_device(cx, matrix, Zeroable::zeroed(), [columns, rows], [columns, 1])
        };
    };
    let present = present.as_ref().map(|words| cx.device.zeroed(words.len())).transpose()?;
    let value_size = matrix.value_size();
    let values = cx.device.allocate(rows * columns * value_size)?;
    if present.is_some() || value_size > 0 {
        let side = WARP_SIZE as usize;
        let shape = cx.thread_each(rows.div_ceil(side) * columns.div_ceil(side) * side);
        let constants = Constants::default()
            .with(Constant::FormA, matrix.pattern_form())
            .with(Constant::ValueSize, value_size as u32);
        let args = TransposeArgs {
            from: matrix.view(),
            present: Buffer::pointer_or_null(present.as_ref()),
            values: values.pointer(),
        };
        // SAFETY: the outputs are as long as the matrix's own arrays, and the kernel keeps to its
        // shape.
        unsafe { cx.launch::<TransposeDense>(constants, shape, &args)? };
    }
    let layout = DeviceLayout::Dense { present };
    let pattern = Arc::new(DevicePattern { rows: columns, columns: rows, entries, layout });
    let values = if matrix.iso.is_some() { Arc::clone(&matrix.values) } else { Arc::new(values) };
    Ok(DeviceMatrix { pattern, values, ..matrix })
}

pub(crate) fn on_cpu(matrix: &HostMatrix) -> Result<HostMatrix> {
    let from = &*matrix.pattern;
    let shape = [from.columns, from.rows];
    if from.compressed().is_some() {
        return move_entries::on_cpu(matrix, shape, |[row, column]| [column, row]);
    }
    let source = |position: usize| position % from.rows * from.columns + position / from.rows;
    let pattern = match from.bitmap() {
        Some(words) => Pattern::full(shape).bitmap_of(|at| bit(words, source(at)))?,
        None => Pattern::full(shape),
    };
    matrix.gathered_onto(pattern, source)
}
