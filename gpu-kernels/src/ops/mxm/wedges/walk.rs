//! Finds the wedges in a warp's share of a triangle, 32 rows at a time, and deals them out to its lanes.
//!
//! Shares are of the rows and the entries together, so that neither long rows nor empty ones unbalance them.
//! The entry at position p of row i is number i + p.

use core::ops::Range;

use warpblas_simt::warp::WARP_SIZE;

use super::triangle::Triangle;
use crate::collective::ek_slice::LaneEntry;
use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, lane_holding, lane_id, warp_scan};
use crate::ops::mxm::Operands;
use crate::ops::mxm::mask::Pair;
use crate::view::Matrix;

/// A lane's entry, and the part of its row that lies beyond it. That has a column if the pair is allowed.
#[derive(Clone, Copy)]
pub(super) struct Wedge {
    pub pair: Pair,
    pub beyond: Sorted,
}

/// The first slot of a share, whose rows and entries are then on their way. The whole warp calls this.
#[inline(always)]
fn first_slot(matrix: Matrix, share: &Range<u32>) -> u32 {
    let offsets = matrix.offsets();
    let first = offsets.last_by_warp(|slot, offset| slot + offset <= share.start);
    let ahead = 32 * lane_id();
    if 2 * ahead < share.end - share.start {
        offsets.array.prefetch((first + ahead) as usize);
    }
    if ahead < share.end - share.start {
        matrix.view.indices.prefetch((share.start - first + ahead) as usize);
    }
    first
}

/// Has the whole warp call `visit` with a wedge in each lane, until the share has no more. Gives whether all
/// the rows that this lane has read are within the triangle.
#[inline(always)]
pub(super) fn for_each_wedge(
    operands: &Operands,
    share: Range<u32>,
    mut visit: impl FnMut(Wedge),
) -> bool {
    let triangle = Triangle::current();
    let matrix = operands.a();
    let mut first = first_slot(matrix, &share);
    let mut are_within = true;
    loop {
        let slot = first + lane_id();
        let row = matrix.row(slot, slot < matrix.view.slots);
        are_within &= triangle.holds(slot, row);
        let inner = triangle.inner(row);
        let start = inner.start.max(share.start.saturating_sub(slot));
        let end = inner.end.min(share.end.saturating_sub(slot));
        let (before, total) = warp_scan(end.saturating_sub(start));
        let mut dealt = 0;
        while dealt < total {
            let item = (dealt + lane_id()).min(total - 1);
            let owner = lane_holding(before, item);
            let position = from_lane(start.wrapping_sub(before), owner).wrapping_add(item);
            let pair = operands.pair(LaneEntry {
                position,
                slot: first + owner,
                column: row.at(position),
                live: dealt + lane_id() < total,
            });
            visit(Wedge { pair, beyond: triangle.beyond(row.of_lane(owner), position) });
            dealt += WARP_SIZE;
        }
        first += WARP_SIZE;
        if first >= matrix.view.slots || first + from_lane(row.end, WARP_SIZE - 1) >= share.end {
            return are_within;
        }
    }
}
