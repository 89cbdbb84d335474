//! What the lanes of a warp, or the threads of a block, compute together.

pub(crate) mod ek_slice;
pub(crate) mod sorted;

use core::ops::Range;

use warpblas_simt::shared::dynamic_shared_mem;
use warpblas_simt::thread::{block_dim_x, block_idx_x, index_1d, sync_threads, thread_idx_x};
use warpblas_simt::warp::{
    FULL_MASK, WARP_SIZE, warp_shuffle_idx, warp_shuffle_up, warp_shuffle_xor, warp_vote_ballot,
};

use crate::operators::{Codec, Monoid, Sum};

/// This thread's index in its warp. Our blocks have one dimension, so it needs no register of its own.
#[inline(always)]
pub(crate) fn lane_id() -> u32 {
    thread_idx_x() % WARP_SIZE
}

/// This warp's number in the grid.
#[inline(always)]
pub(crate) fn warp_index() -> usize {
    index_1d() / WARP_SIZE as usize
}

/// This warp's number in its block. The whole warp calls this: the shuffle shows the compiler that all
/// lanes agree, so what follows from it needs no checks for divergence and no register in each lane.
#[inline(always)]
pub(crate) fn warp_in_block() -> u32 {
    from_lane(thread_idx_x() / WARP_SIZE, 0)
}

/// This warp's share of `0..count`, when each takes `per_warp` in turn. Spare warps get none. The whole
/// warp calls this.
#[inline(always)]
pub(crate) fn warp_share(count: u32, per_warp: u32) -> Range<u32> {
    let warp =
        block_idx_x() as usize * (block_dim_x() / WARP_SIZE) as usize + warp_in_block() as usize;
    let start = (warp * per_warp as usize).min(count as usize) as u32;
    start..start + per_warp.min(count - start)
}

/// A mask of the bits below `bit`, which is under 32.
#[inline(always)]
pub(crate) fn bits_below(bit: u32) -> u32 {
    (1 << bit) - 1
}

/// The value that lane `source` holds. The whole warp calls this.
#[inline(always)]
pub(crate) fn from_lane(value: u32, source: u32) -> u32 {
    warp_shuffle_idx(FULL_MASK, value, source % WARP_SIZE)
}

/// The sum over each aligned group of `width` lanes, a power of two. The whole warp calls this.
#[inline(always)]
pub(crate) fn group_sum(mut value: u32, width: u32) -> u32 {
    for step in 0..5 {
        if width > 1 << step {
            value += warp_shuffle_xor(FULL_MASK, value, 1 << step);
        }
    }
    value
}

/// [`group_sum`] for any monoid. The grouping of the terms is fixed, so floats repeat exactly.
#[inline(always)]
pub(crate) fn group_reduce<M: Monoid>(monoid: M, mut value: Sum<M>, width: u32) -> Sum<M> {
    let mut flip = 1;
    while flip < width {
        value = monoid.add(value, monoid.codec().exchange(value, flip));
        flip *= 2;
    }
    value
}

/// The sum over the lanes before this one, and over all. The whole warp calls this.
#[inline(always)]
pub(crate) fn warp_scan(value: u32) -> (u32, u32) {
    let mut through = value;
    for step in 0..5 {
        let earlier = warp_shuffle_up(FULL_MASK, through, 1 << step);
        through += if lane_id() >= 1 << step { earlier } else { 0 };
    }
    (through - value, from_lane(through, WARP_SIZE - 1))
}

/// The lane whose items include this one, given the items `before` each lane. The whole warp calls this.
#[inline(always)]
pub(crate) fn lane_holding(before: u32, item: u32) -> u32 {
    let mut lane = 0;
    crate::unroll!(@ step, if from_lane(before, lane + step as u32) <= item {
        lane += step as u32;
    }, 16 8 4 2 1);
    lane
}

/// Gives lane `w` of every warp the `value` of warp `w`, or `otherwise` if there is no such warp.
/// The whole block calls this, with shared memory for one value a warp.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub(crate) fn across_warps<T: bytemuck::Pod>(value: T, otherwise: T) -> T {
    let values = dynamic_shared_mem::<T>();
    if lane_id() == 0 {
        values.store(thread_idx_x() / WARP_SIZE, value);
    }
    sync_threads();
    let mine =
        if lane_id() < block_dim_x() / WARP_SIZE { values.load(lane_id()) } else { otherwise };
    sync_threads();
    mine
}

/// [`warp_scan`] over the block, which needs 4 bytes of shared memory a warp.
#[inline(always)]
pub(crate) fn block_scan(value: u32) -> (u32, u32) {
    let (before, warp_total) = warp_scan(value);
    let (warps_before, total) = warp_scan(across_warps(warp_total, 0));
    (before + from_lane(warps_before, thread_idx_x() / WARP_SIZE), total)
}

/// The fold over the block, which needs shared memory for one value a warp.
#[inline(always)]
pub(crate) fn block_reduce<M: Monoid>(monoid: M, value: Sum<M>) -> Sum<M> {
    let of_warps = across_warps(group_reduce(monoid, value, WARP_SIZE), monoid.neutral());
    group_reduce(monoid, of_warps, WARP_SIZE)
}

/// The label of a lane that has nothing to add. No row or column has this number.
pub(crate) const NO_LABEL: u32 = u32::MAX;

/// The sum from the start of this lane's run of equal labels through this lane, and whether the run
/// ends here. The grouping is fixed, so floats repeat exactly. The whole warp calls this.
#[inline(always)]
pub(crate) fn scan_runs<T: bytemuck::Pod>(
    label: u32,
    mut sum: T,
    add: impl Fn(T, T) -> T,
) -> (T, bool) {
    let lane = lane_id();
    let previous = warp_shuffle_up(FULL_MASK, label, 1);
    let heads = warp_vote_ballot(FULL_MASK, lane == 0 || previous != label);
    if heads != FULL_MASK {
        let from_head = (heads << (WARP_SIZE - 1 - lane)).leading_zeros();
        for step in 0..5 {
            let earlier = warp_shuffle_up(FULL_MASK, sum, 1 << step);
            if from_head >= 1 << step {
                sum = add(earlier, sum);
            }
        }
    }
    (sum, heads.rotate_right(1) >> lane & 1 != 0)
}
