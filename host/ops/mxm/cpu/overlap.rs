//! The columns that two rows share, counted or listed in batches, for every pair of formats.
//!
//! One row is *streamed*, and each of its columns is looked up in the other, which is *held*.

use std::ops::Range;

use super::row_table::RowTable;
use super::simd::SPARE_PLACES;
use crate::cpu::bits::ones;
use crate::storage::bit;

use crate::primitives::terms::BATCH;

/// The columns streamed between two looks at whether any has matched.
const GLANCE: usize = 32;

/// A held row no longer than this is scanned, with no table.
pub(super) const TINY: usize = 4;

/// A row, or part of a compressed one.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// The position in the matrix that the row's places count from.
    pub(super) start: usize,
    pub(super) columns: Columns<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Columns<'a> {
    Listed(&'a [u32]),
    /// `0..len`, less the gaps in the matrix's bitmap.
    Dense {
        len: usize,
        present: Option<&'a [u32]>,
    },
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn listed(start: usize, columns: &'a [u32]) -> Self {
        Self { start, columns: Columns::Listed(columns) }
    }

    /// The number of places, gaps too.
    #[inline]
    pub(super) fn len(self) -> usize {
        match self.columns {
            Columns::Listed(columns) => columns.len(),
            Columns::Dense { len, .. } => len,
        }
    }

    /// The column at a place.
    #[inline]
    pub(super) fn column(self, place: u32) -> u32 {
        match self.columns {
            Columns::Listed(columns) => columns[place as usize],
            Columns::Dense { .. } => place,
        }
    }

    #[inline]
    pub(super) fn is_full(self) -> bool {
        matches!(self.columns, Columns::Dense { present: None, .. })
    }

    /// One bit for each of the first 32 `places` of a dense row that holds an entry.
    #[inline]
    fn window(self, places: Range<usize>) -> u32 {
        let inside = u32::MAX >> (32 - places.len().min(32));
        let Columns::Dense { present: Some(words), .. } = self.columns else { return inside };
        let position = self.start + places.start;
        let word = |place| u64::from(words.get(place).copied().unwrap_or(0));
        ((word(position / 32 + 1) << 32 | word(position / 32)) >> (position % 32)) as u32 & inside
    }
}

/// Room for the places of one batch of matches, in the streamed row and in the held one.
pub(super) struct Batch {
    streamed: [u32; BATCH + SPARE_PLACES],
    held: [u32; BATCH],
}

impl Default for Batch {
    fn default() -> Self {
        Self { streamed: [0; _], held: [0; _] }
    }
}

/// A row of A and a row of B. A dense row is streamed only past another.
pub(super) struct Overlap<'a> {
    pub(super) streamed: Row<'a>,
    pub(super) held: Row<'a>,
    pub(super) holds_a: bool,
    /// The held row's table. Without one, a listed row is searched.
    pub(super) table: Option<&'a RowTable<'a>>,
    /// For short rows, a bit for each shared column's place in the streamed row, and in the held one.
    pub(super) matches: Option<[u32; 2]>,
}

impl Overlap<'_> {
    /// Puts what belongs to the streamed and the held row in the order A, B.
    #[inline]
    pub(super) fn in_order<T>(&self, streamed: T, held: T) -> [T; 2] {
        if self.holds_a { [held, streamed] } else { [streamed, held] }
    }

    /// The number of shared columns.
    #[inline(always)]
    pub(super) fn count(&self, batch: &mut Batch) -> usize {
        if let Some([streamed, _]) = self.matches {
            return streamed.count_ones() as usize;
        }
        match (self.streamed.columns, self.table) {
            (Columns::Listed(columns), Some(table)) if table.is_exact() => {
                table.table().count(columns)
            }
            (Columns::Listed(columns), _) if self.held.is_full() => columns.len(),
            (Columns::Listed(columns), None)
                if let Columns::Listed(held) = self.held.columns
                    && held.len() <= TINY =>
            {
                columns.iter().filter(|column| held.iter().any(|other| other == *column)).count()
            }
            (Columns::Dense { len, .. }, _) if self.held.is_full() && self.streamed.is_full() => {
                len
            }
            (Columns::Dense { len, .. }, _) => {
                self.windows(0..len).map(|(_, bits)| bits.count_ones() as usize).sum()
            }
            _ => self.steps(BATCH).map(|places| self.fill(places, batch)).sum(),
        }
    }

    /// Whether there is a shared column.
    #[inline(always)]
    pub(super) fn exists(&self, batch: &mut Batch) -> bool {
        self.matches.map_or_else(|| self.finds_one(batch), |[streamed, _]| streamed != 0)
    }

    fn finds_one(&self, batch: &mut Batch) -> bool {
        self.steps(GLANCE).any(|places| self.fill(places, batch) > 0)
    }

    /// Gives `stop` the places of the matches in the streamed row and in the held one, batch by
    /// batch in column order, until it returns true. Returns whether it did.
    #[inline]
    pub(super) fn batches(
        &self,
        batch: &mut Batch,
        mut stop: impl FnMut(&[u32], &[u32]) -> bool,
    ) -> bool {
        self.steps(BATCH).any(|places| {
            let len = self.fill(places, batch);
            len > 0 && stop(&batch.streamed[..len], &batch.held[..len])
        })
    }

    #[inline]
    fn steps(&self, step: usize) -> impl Iterator<Item = Range<usize>> {
        let len = self.streamed.len();
        (0..len.div_ceil(step)).map(move |n| n * step..len.min((n + 1) * step))
    }

    /// The shared columns of two dense rows, as bits after a first place.
    fn windows(&self, places: Range<usize>) -> impl Iterator<Item = (usize, u32)> {
        let end = places.end;
        let shared = move |at| (at, self.streamed.window(at..end) & self.held.window(at..end));
        places.step_by(32).map(shared)
    }

    /// Finds the matches among some places of the streamed row, and returns their number.
    fn fill(&self, places: Range<usize>, batch: &mut Batch) -> usize {
        if let Some([streamed, held]) = self.matches {
            for (at, (streamed, held)) in ones(streamed.into()).zip(ones(held.into())).enumerate() {
                batch.streamed[at] = streamed as u32;
                batch.held[at] = held as u32;
            }
            return streamed.count_ones() as usize;
        }
        let Columns::Listed(streamed) = self.streamed.columns else {
            let mut len = 0;
            for (start, bits) in self.windows(places) {
                for column in ones(bits.into()).map(|at| (start + at) as u32) {
                    (batch.streamed[len], batch.held[len]) = (column, column);
                    len += 1;
                }
            }
            return len;
        };
        let start = places.start as u32;
        let streamed = &streamed[places];
        let everywhere = |batch: &mut Batch| {
            batch.streamed[..streamed.len()].iter_mut().zip(0..).for_each(|(to, at)| *to = at);
            streamed.len()
        };
        let len = match (self.held.columns, self.table) {
            (Columns::Dense { present, .. }, _) => {
                (0..).zip(streamed).fold(0, |len, (place, &column)| {
                    (batch.streamed[len], batch.held[len]) = (place, column);
                    let position = self.held.start + column as usize;
                    len + usize::from(present.is_none_or(|words| bit(words, position)))
                })
            }
            (Columns::Listed(held), None) => search(streamed, held, everywhere(batch), batch),
            (Columns::Listed(held), Some(table)) => {
                let hits = table.table().list(streamed, &mut batch.streamed);
                if table.is_exact() {
                    table.rank(streamed, &batch.streamed[..hits], &mut batch.held);
                    hits
                } else {
                    search(streamed, held, hits, batch)
                }
            }
        };
        if start != 0 {
            batch.streamed[..len].iter_mut().for_each(|place| *place += start);
        }
        len
    }
}

/// Keeps those of the batch's first `candidates` places whose column is in `held`. The searches
/// are independent and free of branches, so the processor overlaps them.
#[inline]
fn search(streamed: &[u32], held: &[u32], candidates: usize, batch: &mut Batch) -> usize {
    (0..candidates).fold(0, |len, candidate| {
        let place = batch.streamed[candidate];
        let column = streamed[place as usize];
        let found = held.partition_point(|&other| other < column);
        (batch.streamed[len], batch.held[len]) = (place, found as u32);
        len + usize::from(held.get(found) == Some(&column))
    })
}
