//! Transposes a matrix. A dense one keeps its format. A compressed one is hypersparse if its new rows
//! far exceed its entries, and otherwise sparse.

use std::sync::Arc;

use bytemuck::Zeroable;
use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::keys::EntryKeysArgs;
use warpblas_kernels::primitives::transpose::{TransposeArgs, TransposeDense};
use warpblas_simt::warp::WARP_SIZE;

use super::axis::Axis;
use super::{Context, move_entries, short_columns};
use crate::Result;
use crate::cpu::memory;
use crate::device::Buffer;
use crate::storage::{
    Bitmap, DeviceLayout, DeviceMatrix, DevicePattern, Format, HostMatrix, Layout, Pattern, bit,
};

pub(crate) fn on_device(cx: &Context, matrix: DeviceMatrix) -> Result<DeviceMatrix> {
    let DevicePattern { rows, columns, entries, ref layout } = *matrix.pattern;
    let DeviceLayout::Dense { present } = layout else {
        let axes = [Axis::columns(columns).unlisted(), Axis::rows(rows).unlisted()];
        let moves = EntryKeysArgs { axes, ..Zeroable::zeroed() };
        let format = Format::compressed_for(columns, entries);
        if format == Format::Sparse
            && let Some(transpose) = short_columns::transpose(cx, &matrix)?
        {
            return Ok(transpose);
        }
        // The new columns already ascend, and the sort is stable.
        let to = move_entries::Target { shape: [columns, rows], format, unsorted: [columns, 1] };
        // SAFETY: there are no names to read, and a swapped place lies within the swapped shape.
        return unsafe { move_entries::on_device(cx, matrix, moves, to) };
    };
    if rows == 1 || columns == 1 {
        let layout = DeviceLayout::Dense { present: present.clone() };
        let pattern = Arc::new(DevicePattern { rows: columns, columns: rows, entries, layout });
        return Ok(DeviceMatrix { pattern, ..matrix });
    }
    let count = present.as_ref().map(|it| it.count.clone()).unwrap_or_default();
    let present = present.as_ref().map(|it| cx.device.zeroed(it.words.len())).transpose()?;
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
    let layout =
        DeviceLayout::Dense { present: present.map(|words| Arc::new(Bitmap { words, count })) };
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
    if from.rows == 1 || from.columns == 1 {
        let layout = Layout::Dense { present: from.bitmap().map(memory::copied).transpose()? };
        let pattern =
            Pattern { rows: from.columns, columns: from.rows, entries: from.entries, layout };
        return Ok(HostMatrix::new(pattern, matrix.values.clone(), matrix.iso));
    }
    let source = |position: usize| position % from.rows * from.columns + position / from.rows;
    let pattern = match from.bitmap() {
        Some(words) => Pattern::full(shape).bitmap_of(|at| bit(words, source(at)))?,
        None => Pattern::full(shape),
    };
    matrix.gathered_onto(pattern, source)
}
