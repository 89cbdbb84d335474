//! One row held as a bit table, so that other rows can be streamed past it.
//!
//! The table's size follows the row's length, never the dimension. If it covers the row's span it
//! is exact. Otherwise it wraps around and serves as a filter, whose hits a search confirms.

use std::ptr;

use super::simd::BitTable;

/// A short row's table stays in the first-level cache, and a filter passes 1 miss in this many.
const BITS_PER_ENTRY: usize = 2048;
const MOST_BITS: usize = 1 << 24;

#[derive(Default)]
pub(super) struct RowTable<'a> {
    row: &'a [u32],
    /// The table, and then zeros.
    words: Vec<u32>,
    used_words: usize,
    /// For each nonzero word, the place in the row of its first column, if the table is exact.
    ranks: Vec<u32>,
    first: u32,
    span: u32,
}

impl<'a> RowTable<'a> {
    #[inline]
    pub(super) fn holds(&self, row: &[u32]) -> bool {
        ptr::eq(self.row, row)
    }

    /// Replaces the row.
    pub(super) fn load(&mut self, row: &'a [u32]) {
        for &column in std::mem::take(&mut self.row) {
            let word = self.table().place(column).0;
            self.words[word] = 0;
        }
        let (Some(&first), Some(&last)) = (row.first(), row.last()) else { return };
        self.row = row;
        self.first = first;
        self.span = last - first + 1;
        let bits = (self.span as usize + 1).min(row.len() * BITS_PER_ENTRY).min(MOST_BITS);
        self.used_words = bits.div_ceil(32).next_power_of_two();
        if self.words.len() < self.used_words {
            self.words = vec![0; self.used_words];
            self.ranks = vec![0; self.used_words];
        }
        for (place, &column) in row.iter().enumerate().rev() {
            let (word, bit) = self.table().place(column);
            self.words[word] |= 1 << bit;
            self.ranks[word] = place as u32;
        }
    }

    #[inline]
    pub(super) fn table(&self) -> BitTable<'_> {
        BitTable { words: &self.words[..self.used_words], first: self.first, span: self.span }
    }

    /// Whether every hit in the table is a column of the row.
    #[inline]
    pub(super) fn is_exact(&self) -> bool {
        (self.span as usize) < self.used_words * 32
    }

    /// For each of the `hits` in `columns`, its place in the row. The table must be exact.
    pub(super) fn rank(&self, columns: &[u32], hits: &[u32], places: &mut [u32]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("popcnt") {
            // SAFETY: just checked.
            return unsafe { self.rank_with_popcnt(columns, hits, places) };
        }
        self.rank_each(columns, hits, places);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt")]
    fn rank_with_popcnt(&self, columns: &[u32], hits: &[u32], places: &mut [u32]) {
        self.rank_each(columns, hits, places);
    }

    #[inline(always)]
    fn rank_each(&self, columns: &[u32], hits: &[u32], places: &mut [u32]) {
        for (&hit, place) in hits.iter().zip(places) {
            let offset = columns[hit as usize] - self.first;
            let word = offset as usize / 32;
            let below = (1 << (offset % 32)) - 1;
            *place = self.ranks[word] + (self.words[word] & below).count_ones();
        }
    }
}
