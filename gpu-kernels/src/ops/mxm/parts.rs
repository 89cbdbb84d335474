//! Cuts each pair of rows into parts, with a warp for each.
//!
//! Chosen when the pairs are too few to fill the card and their rows may be long. The parts of a short
//! pair are empty but for the first, so nobody needs to know the lengths beforehand.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use super::mask::Pair;
use super::multiplier::{Multiplier, Partial};
use crate::collective::sorted::Sorted;
use crate::collective::{lane_id, warp_index};
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Semiring};

/// How pairs are cut, and where their parts' sums wait. A grand total needs neither array.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Parts {
    /// The number of terms in each part.
    pub terms: Global<u32>,
    /// The value of each part.
    pub values: Global<u8>,
    /// How many parts a pair has.
    pub count: u32,
    /// The fewest columns in a part that is not a row's last.
    pub columns: u32,
}

#[inline(always)]
pub(super) fn is_split() -> bool {
    constant!(Split) != 0
}

impl Parts {
    /// This warp's part of some positions, or all of them if pairs are not split.
    #[inline(always)]
    pub(super) fn of(self, whole: Range<u32>) -> Range<u32> {
        if !is_split() {
            return whole;
        }
        let len = whole.end - whole.start;
        let count = self.count.max(1);
        let each = len.div_ceil(count).max(self.columns);
        let start_of = |part: u32| whole.start + part.saturating_mul(each).min(len);
        let part = warp_index() as u32 % count;
        start_of(part)..start_of(part + 1)
    }

    #[inline(always)]
    pub(super) fn of_row(self, row: Sorted) -> Sorted {
        let Range { start, end } = self.of(row.start..row.end);
        Sorted { start, end, ..row }
    }

    /// This warp's part of the shorter of a pair's sparse rows, and what lies beside it in the longer.
    #[inline(always)]
    pub(super) fn of_pair<S: Semiring>(
        self,
        product: &Multiplier<S>,
        pair: Pair,
    ) -> (Sorted, Sorted) {
        let (a, b) = product.rows(pair);
        if !is_split() {
            return (a, b);
        }
        let a_is_shorter = a.len() < b.len();
        let (part, mut other) =
            if a_is_shorter { (self.of_row(a), b) } else { (self.of_row(b), a) };
        if !part.is_empty() {
            other.start = other.lower_bound(part.at(part.start));
            other.end = other.gallop(part.at(part.end - 1) + 1);
        }
        if a_is_shorter { (part, other) } else { (other, part) }
    }

    /// Stores the sum of this warp's part, which its first lane holds.
    #[inline(always)]
    pub(super) fn store<S: Semiring>(self, product: &Multiplier<S>, sum: Partial<S>) {
        if lane_id() == 0 {
            self.terms.store(warp_index(), sum.terms);
            product.monoid.codec().store(self.values, warp_index(), sum.value);
        }
    }
}
