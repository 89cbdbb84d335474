//! An ascending run of a global array, and the ways to search it.

use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_ballot};

use crate::collective::{from_lane, lane_id};

/// Positions `start..end` of an array that ascends there: a row's columns, or offsets, or row ids.
#[derive(Clone, Copy)]
pub(crate) struct Sorted {
    pub array: Global<u32>,
    pub start: u32,
    pub end: u32,
}

impl Sorted {
    #[inline(always)]
    pub fn len(self) -> u32 {
        self.end - self.start
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.end == self.start
    }

    /// The same array, with no positions.
    #[inline(always)]
    pub fn emptied(self) -> Self {
        Self { start: 0, end: 0, ..self }
    }

    /// The run that lane `source` has of the same array. The whole warp calls this.
    #[inline(always)]
    pub fn of_lane(self, source: u32) -> Self {
        Self { start: from_lane(self.start, source), end: from_lane(self.end, source), ..self }
    }

    #[inline(always)]
    pub fn at(self, position: u32) -> u32 {
        self.array.read(position as usize)
    }

    /// The four elements from a `position` that is a multiple of four, or zeros from `end` on. The
    /// array is padded, so that the load stays inside it.
    #[inline(always)]
    pub fn quad_at(self, position: u32) -> [u32; 4] {
        if position < self.end { self.array.read_quad(position as usize / 4) } else { [0; 4] }
    }

    /// The first position whose element is at least `key`, or `end`.
    #[inline(always)]
    pub fn lower_bound(self, key: u32) -> u32 {
        let mut base = self.start;
        let mut len = self.len();
        while len > 0 {
            let half = len / 2;
            let below = self.at(base + half) < key;
            base = if below { base + len - half } else { base };
            len = half;
        }
        base
    }

    /// [`Self::lower_bound`], at a cost that grows with the log of the distance from `start`.
    #[inline(always)]
    pub fn gallop(mut self, key: u32) -> u32 {
        let mut step = 1;
        while step <= self.len() {
            if self.at(self.start + step - 1) >= key {
                self.end = self.start + step - 1;
                break;
            }
            self.start += step;
            step = step.saturating_mul(2);
        }
        self.lower_bound(key)
    }

    #[inline(always)]
    pub fn find(self, key: u32) -> Option<u32> {
        let position = self.lower_bound(key);
        (position < self.end && self.at(position) == key).then_some(position)
    }

    /// The last position whose element is at most `key`, which the first one must be. The whole warp
    /// calls this with the same arguments, and narrows the run 32-fold at each step.
    #[inline(always)]
    pub fn last_at_most_by_warp(self, key: u32) -> u32 {
        self.last_by_warp(|_, element| element <= key)
    }

    /// The same for any test of a position and its element that holds at first, and then never again.
    #[inline(always)]
    pub fn last_by_warp(self, test: impl Fn(u32, u32) -> bool) -> u32 {
        let mut base = self.start;
        let mut len = self.len();
        while len > 1 {
            let step = len.div_ceil(WARP_SIZE);
            let probe = lane_id() * step;
            let holds = probe < len && test(base + probe, self.at(base + probe));
            let skipped = (warp_vote_ballot(FULL_MASK, holds).count_ones() - 1) * step;
            base += skipped;
            len = step.min(len - skipped);
        }
        base
    }
}
