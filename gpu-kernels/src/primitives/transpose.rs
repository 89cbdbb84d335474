//! Transposes a bitmap or full matrix.
//!
//! A warp takes a square of 32 × 32. Each lane reads along one row, which the cache holds from step
//! to step, and the warp's stores are consecutive.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_ballot};

use crate::collective::{lane_id, warp_index};
use crate::constants::constant;
use crate::primitives::compact::move_value;
use crate::primitives::set_bits;
use crate::view::{Form, Matrix, View};

/// The arguments of [`TransposeDense`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct TransposeArgs {
    /// Of `FormA`, with values of `ValueSize` bytes.
    pub from: View,
    /// For a bitmap, a zeroed bit for each position.
    pub present: Global<u32>,
    /// Gets a value for each position, those of the gaps too.
    pub values: Global<u8>,
}

crate::kernel! {
    /// Needs a warp for each square.
    TransposeDense = "transpose_dense", |args: &TransposeArgs| {
        let from = Matrix::new(args.from, constant!(FormA));
        let side = WARP_SIZE as usize;
        let (rows, columns) = (from.view.slots as usize, from.view.columns as usize);
        let down = rows.div_ceil(side).max(1);
        let row = warp_index() % down * side + lane_id() as usize;
        let first = warp_index() / down * side;
        for column in first..columns.min(first + side) {
            let to = column * rows + row;
            let position = row * columns + column;
            if row < rows {
                move_value(args.values, to, from.view.values, position);
            }
            if from.is(Form::BITMAP) {
                let bits = warp_vote_ballot(FULL_MASK, row < rows && from.holds(position));
                if lane_id() == 0 {
                    set_bits(args.present, to, bits);
                }
            }
        }
    }
}
