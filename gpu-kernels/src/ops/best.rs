//! Marks the best few entries of each row of scores.
//!
//! A warp keeps the best 32 so far in order, one in each lane, and inserts each entry that beats the
//! last of them. For more, it goes through the row again below those.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{
    FULL_MASK, WARP_SIZE, warp_shuffle_idx, warp_shuffle_up, warp_vote_ballot,
};

use super::ratios::similarity;
use crate::algebra::Type;
use crate::collective::sorted::Sorted;
use crate::collective::{lane_id, warp_share};
use crate::constants::constant;
use crate::view::{Matrix, View};

/// The bits of a score and the complement of a column: the greater, the better.
pub type Merit = [u64; 2];

/// Less than that of any entry.
const NO_MERIT: Merit = [0; 2];

/// The merit of a column with a positive sum. Given the sum of the two degrees, the score is Jaccard's.
#[inline(always)]
pub fn merit(column: u32, sum: u64, degrees: Option<u64>) -> Merit {
    [degrees.map_or(sum as f64, |degrees| similarity(sum, degrees)).to_bits(), (!column).into()]
}

#[inline(always)]
fn beats(a: Merit, b: Merit) -> bool {
    (a[0] > b[0]) | (a[0] == b[0]) & (a[1] > b[1])
}

/// The arguments of [`MarkBest`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct BestArgs {
    /// Of `FormA`, with `u64` values.
    pub sums: View,
    /// The vertex that each row stands for. Its own column is left out.
    pub vertices: Global<u32>,
    /// The degree of each column.
    pub degrees: Global<u64>,
    /// Gets a bit for each position. They start as zeros.
    pub keep: Global<u32>,
    /// How many to keep in a row.
    pub count: u32,
    /// 1 to score by Jaccard's similarity.
    pub is_jaccard: u32,
}

/// The merit at a position, or none if that is past the row or the vertex's own.
#[inline(always)]
fn merit_at(args: &BestArgs, vertex: u32, row: Sorted, at: u32) -> Merit {
    if at >= row.end || row.at(at) == vertex {
        return NO_MERIT;
    }
    let degrees = (args.is_jaccard != 0)
        .then(|| args.degrees.read(vertex as usize) + args.degrees.read(row.at(at) as usize));
    merit(
        row.at(at),
        Matrix::new(args.sums, constant!(FormA)).value(Type::U64, at as usize),
        degrees,
    )
}

/// The `count`-th best merit below `ceiling`, for a count up to 32. The whole warp calls this.
#[inline(always)]
fn select(args: &BestArgs, vertex: u32, row: Sorted, ceiling: Merit, count: u32) -> Merit {
    let mut mine = NO_MERIT;
    let mut last = NO_MERIT;
    let mut first = row.start;
    while first < row.end {
        let merit = merit_at(args, vertex, row, first + lane_id());
        let mut better = warp_vote_ballot(FULL_MASK, beats(merit, last) & beats(ceiling, merit));
        while better != 0 {
            let new = warp_shuffle_idx(FULL_MASK, merit, better.trailing_zeros());
            let above = warp_shuffle_up(FULL_MASK, mine, 1);
            if beats(new, mine) {
                mine = if lane_id() > 0 && beats(new, above) { above } else { new };
            }
            last = warp_shuffle_idx(FULL_MASK, mine, count - 1);
            better &= (better - 1) & warp_vote_ballot(FULL_MASK, beats(merit, last));
        }
        first += WARP_SIZE;
    }
    last
}

crate::kernel! {
    /// A warp for each slot.
    MarkBest = "mark_best", |args: &BestArgs| {
        let sums = Matrix::new(args.sums, constant!(FormA));
        let slots = warp_share(args.sums.slots, 1);
        if slots.is_empty() {
            return;
        }
        let vertex = args.vertices.read(sums.row_in(slots.start) as usize);
        let row = sums.slot(slots.start);
        let (mut least, mut left) = if row.len() > args.count { ([u64::MAX; 2], args.count) } else { (NO_MERIT, 0) };
        while left > 0 {
            least = select(args, vertex, row, least, left.min(WARP_SIZE));
            left = left.saturating_sub(WARP_SIZE);
        }
        let mut at = row.start + lane_id();
        while at < row.end {
            let merit = merit_at(args, vertex, row, at);
            if beats(merit, NO_MERIT) && !beats(least, merit) {
                args.keep.atomic_or(at as usize / 32, 1 << (at % 32));
            }
            at += WARP_SIZE;
        }
    }
}
