//! Reductions and scans with any operator. Each groups its terms in a fixed way, so floats repeat exactly.

use bytemuck::Pod;
use warpblas_simt::thread::thread_idx_x;
use warpblas_simt::warp::{
    FULL_MASK, WARP_SIZE, warp_shuffle_idx, warp_shuffle_up, warp_shuffle_xor,
};

use crate::collective::{self, across_warps, lane_id};

/// This warp's number in the grid.
#[inline(always)]
pub fn warp_index() -> usize {
    collective::warp_index()
}

/// Gives each aligned group of `width` lanes, a power of two up to 32, the fold of its values. `op` must be
/// commutative. The whole warp calls this.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn group_reduce<T: Pod>(mut value: T, width: u32, op: impl Fn(T, T) -> T) -> T {
    for step in 0..5 {
        if width > 1 << step {
            value = op(value, warp_shuffle_xor(FULL_MASK, value, 1 << step));
        }
    }
    value
}

/// The fold of the values up to and including this lane's. The whole warp calls this.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_scan<T: Pod>(mut value: T, op: impl Fn(T, T) -> T) -> T {
    for step in 0..5 {
        let earlier = warp_shuffle_up(FULL_MASK, value, 1 << step);
        if lane_id() >= 1 << step {
            value = op(earlier, value);
        }
    }
    value
}

/// As [`warp_scan`], but starting anew wherever `label` differs from the lane before. It also says whether
/// this lane ends its run. With rows as labels, that lane has the warp's part of the row's fold.
#[inline(always)]
pub fn scan_runs<T: Pod>(label: u32, value: T, op: impl Fn(T, T) -> T) -> (T, bool) {
    collective::scan_runs(label, value, op)
}

/// Gives every thread the fold of the block's values. `op` must be commutative.
///
/// The whole block calls this. It waits at barriers, and overwrites one `T` for each warp at the start of the
/// shared memory.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn block_reduce<T: Pod>(value: T, identity: T, op: impl Fn(T, T) -> T + Copy) -> T {
    group_reduce(across_warps(group_reduce(value, WARP_SIZE, op), identity), WARP_SIZE, op)
}

/// The fold of the values up to and including this thread's. It needs what [`block_reduce`] does.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn block_scan<T: Pod>(value: T, identity: T, op: impl Fn(T, T) -> T + Copy) -> T {
    let own = warp_scan(value, op);
    let warp = thread_idx_x() / WARP_SIZE;
    let totals = across_warps(warp_shuffle_idx(FULL_MASK, own, WARP_SIZE - 1), identity);
    let earlier = warp_shuffle_idx(FULL_MASK, warp_scan(totals, op), warp.saturating_sub(1));
    if warp == 0 { own } else { op(earlier, own) }
}
