//! Deals a matrix's positions out evenly to warps, and finds the slot of each.
//!
//! A warp reads the next 32 row ends together and searches them by shuffles. A lane that is past
//! them all gallops, so a stretch of empty rows costs its logarithm.

use core::ops::Range;

use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any};

use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, lane_id};
use crate::view::{Form, Matrix};

/// The indices in a cache line.
const LINE: u32 = 32;

/// A lane's part in one step of its warp.
#[derive(Clone, Copy)]
pub(crate) struct LaneEntry {
    pub position: u32,
    pub slot: u32,
    pub column: u32,
    /// If not, the lane is past the warp's share, and repeats the last position.
    pub live: bool,
}

/// A warp's walk over consecutive positions, 32 at a step. The whole warp calls each method.
pub(crate) struct Slice {
    matrix: Matrix,
    rest: Range<u32>,
    /// No later than the slot of `rest.start`.
    slot: u32,
    has_columns: bool,
}

impl Slice {
    #[inline(always)]
    pub fn new(matrix: Matrix, positions: Range<u32>) -> Self {
        Self::start(matrix, positions, true)
    }

    /// A walk that reads no columns, and gives 0 for each.
    #[inline(always)]
    pub fn of_slots(matrix: Matrix, positions: Range<u32>) -> Self {
        Self::start(matrix, positions, false)
    }

    #[inline(always)]
    fn start(matrix: Matrix, positions: Range<u32>, has_columns: bool) -> Self {
        let mut slot = 0;
        if !matrix.is(Form::DENSE) && !positions.is_empty() {
            let ahead = positions.start + lane_id() * LINE;
            if has_columns && ahead < positions.end {
                matrix.view.indices.prefetch(ahead as usize);
            }
            slot = matrix.offsets().last_at_most_by_warp(positions.start);
        }
        Self { matrix, rest: positions, slot, has_columns }
    }

    /// A walk that finds no slots, for the positions of some other array.
    #[inline(always)]
    pub fn blind(matrix: Matrix, positions: Range<u32>) -> Self {
        Self { matrix, rest: positions, slot: 0, has_columns: false }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline(always)]
    pub fn step(&mut self) -> Option<LaneEntry> {
        if self.is_done() { None } else { Some(self.take()) }
    }

    /// This lane's next position, and whether it is live. The walk must not be done.
    #[inline(always)]
    pub fn take_position(&mut self) -> (u32, bool) {
        let mine = self.rest.start + lane_id();
        self.rest.start += WARP_SIZE;
        (mine.min(self.rest.end - 1), mine < self.rest.end)
    }

    /// [`Self::step`] without the `Option`, which costs a hot loop several instructions.
    #[inline(always)]
    pub fn take(&mut self) -> LaneEntry {
        let (position, live) = self.take_position();
        // Asked for first, so that it is on its way while the slot is found.
        let column = if self.has_columns { self.matrix.column_at(position) } else { 0 };
        let slot = if self.matrix.is(Form::DENSE) {
            self.matrix.slot_holding(position)
        } else {
            self.advance(position)
        };
        LaneEntry { position, slot, column, live }
    }

    #[inline(always)]
    fn advance(&mut self, position: u32) -> u32 {
        let offsets = self.matrix.offsets();
        let row_end = offsets.at(self.slot + (lane_id() + 1).min(offsets.end - self.slot));
        if !warp_vote_any(FULL_MASK, row_end < self.rest.start) {
            return self.slot;
        }
        let mut ended = 0;
        for level in (0..5).rev() {
            if from_lane(row_end, ended + (1 << level) - 1) <= position {
                ended += 1 << level;
            }
        }
        let mut slot = self.slot + ended;
        if ended == WARP_SIZE - 1 {
            slot = Sorted { start: slot + 1, ..offsets }.gallop(position + 1) - 1;
        }
        self.slot = from_lane(slot, WARP_SIZE - 1);
        slot
    }
}
