//! Which positions of a matrix hold entries.
//!
//! A *position* indexes the values: the entries in order in a compressed layout, and
//! `row * columns + column` in a dense one. A *slot* indexes the rows that have an offset.

use std::ops::Range;

use rayon::iter::Either;

use super::Format;
use crate::Result;
use crate::cpu::{GRAIN, memory, parallel};

/// The arrays of a [`Pattern`].
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Compressed {
        /// `Some` if hypersparse: the row of each slot, ascending. A listed row may be empty.
        row_ids: Option<Vec<u32>>,
        /// One more than the slots, from 0 to the number of entries.
        offsets: Vec<usize>,
        /// The columns, ascending within a row.
        indices: Vec<u32>,
    },
    Dense {
        /// `Some` if bitmap: see [`bit`]. Spare bits are 0, and so are the values of the gaps.
        present: Option<Vec<u32>>,
    },
}

/// A matrix without its values. Both dimensions fit in a `u32`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) entries: usize,
    pub(crate) layout: Layout,
}

/// Whether a bitmap has an entry at `position`.
#[inline]
pub(crate) fn bit(words: &[u32], position: usize) -> bool {
    words[position / 32] >> (position % 32) & 1 != 0
}

/// A view of a compressed layout.
#[derive(Clone, Copy)]
pub(crate) struct Compressed<'a> {
    pub(crate) row_ids: Option<&'a [u32]>,
    pub(crate) offsets: &'a [usize],
    pub(crate) indices: &'a [u32],
}

impl<'a> Compressed<'a> {
    #[inline]
    pub(crate) fn slots(self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(crate) fn row_of(self, slot: usize) -> usize {
        self.row_ids.map_or(slot, |ids| ids[slot] as usize)
    }

    /// The first slot whose row is `row` or later.
    #[inline]
    pub(crate) fn slot_from(self, row: usize) -> usize {
        self.row_ids.map_or(row, |ids| ids.partition_point(|&id| (id as usize) < row))
    }

    /// The slot of `row`, if it has one.
    #[inline]
    pub(crate) fn slot_of(self, row: usize) -> Option<usize> {
        let slot = self.slot_from(row);
        (slot < self.slots() && self.row_of(slot) == row).then_some(slot)
    }

    /// The positions in a slot.
    #[inline]
    pub(crate) fn range(self, slot: usize) -> Range<usize> {
        self.offsets[slot]..self.offsets[slot + 1]
    }

    /// The positions in a row.
    #[inline]
    pub(crate) fn row_range(self, row: usize) -> Range<usize> {
        self.slot_of(row).map_or(0..0, |slot| self.range(slot))
    }

    /// The slots from that of the first of `positions` to that of the last.
    pub(crate) fn slots_among(self, positions: Range<usize>) -> Range<usize> {
        let first = self.offsets[1..].partition_point(|&end| end <= positions.start);
        first..self.offsets.partition_point(|&start| start < positions.end)
    }

    /// Cuts `positions` into non-empty runs that each lie in one row, and names that row.
    pub(crate) fn runs(
        self,
        mut positions: Range<usize>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> + 'a {
        let mut slot = 0;
        std::iter::from_fn(move || {
            let start = positions.clone().next()?;
            if self.offsets[slot + 1] <= start {
                slot += self.offsets[slot + 1..].partition_point(|&end| end <= start);
            }
            positions.start = positions.end.min(self.offsets[slot + 1]);
            slot += 1;
            Some((self.row_of(slot - 1), start..positions.start))
        })
    }

    /// The position of the first entry at or after (`row`, `column`).
    pub(crate) fn position_from(self, row: usize, column: usize) -> usize {
        let earlier = &self.indices[self.row_range(row)];
        self.offsets[self.slot_from(row)] + earlier.partition_point(|&k| (k as usize) < column)
    }
}

impl Pattern {
    /// A compressed pattern from arrays that keep the invariants.
    pub(crate) fn from_compressed(
        [rows, columns]: [usize; 2],
        row_ids: Option<Vec<u32>>,
        offsets: Vec<usize>,
        indices: Vec<u32>,
    ) -> Self {
        let entries = indices.len();
        Self { rows, columns, entries, layout: Layout::Compressed { row_ids, offsets, indices } }
    }

    /// A full pattern of a shape that has been checked.
    pub(crate) fn full([rows, columns]: [usize; 2]) -> Self {
        Self { rows, columns, entries: rows * columns, layout: Layout::Dense { present: None } }
    }

    /// A dense pattern with these bits, which is full if they have no gap.
    pub(crate) fn full_or_bitmap([rows, columns]: [usize; 2], words: Vec<u32>) -> Self {
        let entries = words.iter().map(|word| word.count_ones() as usize).sum();
        let present = (entries < rows * columns).then_some(words);
        Self { rows, columns, entries, layout: Layout::Dense { present } }
    }

    pub(crate) fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    pub(crate) fn format(&self) -> Format {
        match &self.layout {
            Layout::Compressed { row_ids: Some(_), .. } => Format::Hypersparse,
            Layout::Compressed { row_ids: None, .. } => Format::Sparse,
            Layout::Dense { present: Some(_) } => Format::Bitmap,
            Layout::Dense { present: None } => Format::Full,
        }
    }

    /// `None` for a dense layout.
    #[inline]
    pub(crate) fn compressed(&self) -> Option<Compressed<'_>> {
        match &self.layout {
            Layout::Compressed { row_ids, offsets, indices } => {
                Some(Compressed { row_ids: row_ids.as_deref(), offsets, indices })
            }
            Layout::Dense { .. } => None,
        }
    }

    /// The words of a bitmap; `None` for the other formats.
    #[inline]
    pub(crate) fn bitmap(&self) -> Option<&[u32]> {
        match &self.layout {
            Layout::Dense { present } => present.as_deref(),
            Layout::Compressed { .. } => None,
        }
    }

    pub(crate) fn slots(&self) -> usize {
        self.compressed().map_or(self.rows, Compressed::slots)
    }

    /// The number of positions, which is that of the values unless the matrix is iso.
    pub(crate) fn positions(&self) -> usize {
        if self.bitmap().is_some() { self.rows * self.columns } else { self.entries }
    }

    /// All positions, in ranges of one parallel task each.
    pub(crate) fn tasks(&self) -> Vec<Range<usize>> {
        parallel::cut(0..self.positions(), GRAIN).collect()
    }

    /// The positions in a row.
    pub(crate) fn row_range(&self, row: usize) -> Range<usize> {
        let dense = || row * self.columns..(row + 1) * self.columns;
        self.compressed().map_or_else(dense, |compressed| compressed.row_range(row))
    }

    /// The rows that have an entry, ascending.
    pub(crate) fn rows_in_use(&self) -> Result<Vec<u32>> {
        let slots = self.slots();
        let mut rows = memory::with_capacity(slots.min(self.entries))?;
        match self.compressed() {
            _ if self.entries == 0 => {}
            Some(compressed) => {
                rows.extend(compressed.runs(0..self.entries).map(|(row, _)| row as u32));
            }
            None => rows.extend(
                (0..slots as u32)
                    .filter(|&row| self.walk(self.row_range(row as usize)).next().is_some()),
            ),
        }
        Ok(rows)
    }

    /// The position of an entry, if there is one.
    pub(crate) fn position(&self, row: usize, column: usize) -> Option<usize> {
        if row >= self.rows || column >= self.columns {
            return None;
        }
        let Some(compressed) = self.compressed() else {
            let position = row * self.columns + column;
            return self.bitmap().is_none_or(|words| bit(words, position)).then_some(position);
        };
        let range = compressed.row_range(row);
        let found = compressed.indices[range.clone()].binary_search(&(column as u32));
        found.ok().map(|place| range.start + place)
    }

    /// The row, column and position of each entry among `positions`, in order.
    pub(crate) fn walk(
        &self,
        positions: Range<usize>,
    ) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
        match self.compressed() {
            Some(compressed) => {
                Either::Left(compressed.runs(positions).flat_map(move |(row, run)| {
                    run.map(move |at| (row, compressed.indices[at] as usize, at))
                }))
            }
            None => Either::Right(
                positions
                    .filter(|&at| self.bitmap().is_none_or(|words| bit(words, at)))
                    .map(|at| (at / self.columns, at % self.columns, at)),
            ),
        }
    }
}
