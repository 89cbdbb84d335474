//! Finds the entries of the chosen rows, so that they can be copied.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use super::add_to_total;
use crate::constants::constant;
use crate::primitives::indices::Chosen;
use crate::view::{Matrix, View};

/// Where a row starts in a compressed matrix, or would if it were stored.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RowStart {
    /// The slots of earlier rows.
    pub slot: u32,
    /// Their entries.
    pub position: u32,
}

/// The arguments of [`FindSpan`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SpanArgs {
    /// Of `FormA`.
    pub matrix: View,
    /// Gets the start of each of the two rows.
    pub span: Global<RowStart>,
    /// The first row of a range.
    pub first: u32,
    /// The row after its last.
    pub end: u32,
}

crate::kernel! {
    /// A thread for each end of the range.
    FindSpan = "extract_span", |args: &SpanArgs| {
        let matrix = Matrix::new(args.matrix, constant!(FormA));
        if index_1d() < 2 {
            let slot = matrix.slot_from(if index_1d() == 0 { args.first } else { args.end });
            args.span.store(index_1d(), RowStart { slot, position: matrix.offsets().at(slot) });
        }
    }
}

/// The arguments of [`MeasureRows`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct MeasureRowsArgs {
    /// Of `FormA`.
    pub matrix: View,
    /// The rows.
    pub rows: Chosen,
    /// Gets the first position of each.
    pub starts: Global<u32>,
    /// Gets the length of each.
    pub lengths: Global<u32>,
    /// The lengths are added to it.
    pub total: Global<u64>,
    /// If `Windowed` is 1, the first column that is taken.
    pub first_column: u32,
    /// And the one after the last.
    pub end_column: u32,
}

crate::kernel! {
    /// A thread for each chosen row.
    MeasureRows = "extract_rows", |args: &MeasureRowsArgs| {
        let matrix = Matrix::new(args.matrix, constant!(FormA));
        let number = index_1d();
        let mut length = 0;
        if number < args.rows.count as usize {
            let mut row = matrix.row(args.rows.at(number as u32), true);
            if constant!(Windowed) != 0 {
                row.start = row.lower_bound(args.first_column);
                row.end = row.gallop(args.end_column);
            }
            length = row.len();
            args.starts.store(number, row.start);
            args.lengths.store(number, length);
        }
        add_to_total(args.total, length.into());
    }
}
