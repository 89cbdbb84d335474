//! Adds the weight of each edge of a graph to both of its ends.
//!
//! Neighbouring lanes with the same end share one atomic, so a hub costs no more than other rows.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use crate::collective::ek_slice::Slice;
use crate::collective::warp_share;
use crate::collective::{NO_LABEL, scan_runs};
use crate::constants::constant;
use crate::primitives::is_given;
use crate::view::{Matrix, View};

/// The arguments of [`Degrees`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct DegreesArgs {
    /// Square and compressed, of `FormA`, with an entry for each edge.
    pub matrix: View,
    /// A weight for each entry. If null, all are 1.
    pub weights: Global<u32>,
    /// A sum for each row, zeroed.
    pub degrees: Global<u64>,
    /// The number of entries.
    pub count: u32,
    /// How many of them a warp takes.
    pub per_warp: u32,
}

#[inline(always)]
fn credit(degrees: Global<u64>, vertex: u32, weight: u32, live: bool) {
    let label = if live { vertex } else { NO_LABEL };
    let (sum, is_last) = scan_runs(label, u64::from(weight), |a, b| a + b);
    if live && is_last && sum != 0 {
        degrees.atomic_add(vertex as usize, sum);
    }
}

crate::kernel! {
    /// Each warp takes its share of the entries.
    Degrees = "degrees", |args: &DegreesArgs| {
        let matrix = Matrix::new(args.matrix, constant!(FormA));
        let mut slice = Slice::new(matrix, warp_share(args.count, args.per_warp));
        while let Some(place) = slice.step() {
            let weight =
                if is_given(args.weights) { args.weights.read(place.position as usize) } else { 1 };
            credit(args.degrees, matrix.row_in(place.slot), weight, place.live);
            credit(args.degrees, place.column, weight, place.live);
        }
    }
}
