//! Takes some rows of a compressed matrix, and then some of their columns.

pub mod columns;
pub mod rows;

use warpblas_simt::Global;
use warpblas_simt::warp::warp_reduce;

use crate::collective::lane_id;

/// Adds the lanes' counts to a total, which repeated indices can take past 32 bits. The whole warp calls
/// this.
#[inline(always)]
fn add_to_total(total: Global<u64>, count: u64) {
    let sum = warp_reduce(count, u64::wrapping_add);
    if lane_id() == 0 && sum != 0 {
        total.atomic_add(0, sum);
    }
}
