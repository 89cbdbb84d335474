//! One task of a product: for each mask entry, it picks the row to hold and how to hold it.
//!
//! The first pass goes along the mask's rows, holding A's row and streaming B's. It puts off each
//! entry whose row of B is much longer than the part of A's that could meet it. The second pass
//! takes those by column, holding B's row and streaming only that part. For triangles in a graph
//! ordered by degree, that is a quarter of the reads.
//!
//! Two rows that are both short, as in a mesh or a road map, are compared in one step with nothing held.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::overlap::{Columns, Overlap, Row, TINY};
use super::row_table::RowTable;
use crate::cpu::lists::{Lists, STEP};
use crate::cpu::memory::prefetch;
use crate::storage::{Compressed, HostMatrix};

/// Putting an entry off costs about as much as streaming this many columns.
pub(super) const DEFERRAL_COST: usize = 96;
/// A row no longer than this is cheaper to stream whole than to clip.
const CLIP_FROM: usize = 64;
/// A search costs about as much as loading this many columns into the table.
const SEARCH_COST: usize = 4;
/// How many entries ahead a row is prefetched.
const AHEAD: usize = 8;

/// The operand whose row is held, while the other's is streamed past it.
#[derive(PartialEq)]
enum Held {
    A,
    B,
}

/// A mask entry.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) position: usize,
    pub(super) row: usize,
    pub(super) column: usize,
}

/// What is done with each mask entry's two rows.
pub(super) trait Consumer: Sync {
    /// A task's working state.
    type State;
    type Partial: Send;

    fn start(&self) -> Self::State;

    /// Called at most once for an entry. Returns whether the whole product can stop.
    fn visit(&self, state: &mut Self::State, entry: Entry, overlap: &Overlap<'_>) -> bool;

    /// Whether only the number of all terms matters, so that [`Self::count`] may stand for visits.
    fn takes_one_count(&self) -> bool {
        false
    }

    fn count(&self, _state: &mut Self::State, _terms: u64) {}

    fn finish(&self, state: Self::State) -> Self::Partial;
}

/// A mask entry left for the second pass, with the part of A's row that it streams.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Deferred {
    start: usize,
    pub(super) len: u32,
    /// The entry's position, from the start of its block.
    place: u32,
    row: u32,
    pub(super) column: u32,
}

pub(super) struct Operand<'a> {
    matrix: &'a HostMatrix,
    compressed: Option<Compressed<'a>>,
    dense_values: &'a [u8],
    dense_row_bytes: usize,
}

impl<'a> Operand<'a> {
    pub(super) fn new(matrix: &'a HostMatrix) -> Self {
        let size = if matrix.iso { 0 } else { matrix.element().size };
        Self {
            matrix,
            compressed: matrix.pattern.compressed(),
            dense_values: matrix.values.bytes(),
            dense_row_bytes: matrix.pattern.columns * size,
        }
    }

    /// Its arrays, if each row has a slot.
    fn sparse(&self) -> Option<Compressed<'a>> {
        self.compressed.filter(|it| it.row_ids.is_none())
    }

    #[inline(always)]
    fn row(&self, row: usize) -> Row<'a> {
        let Some(compressed) = self.compressed else {
            let len = self.matrix.pattern.columns;
            let present = self.matrix.pattern.bitmap();
            return Row { start: row * len, columns: Columns::Dense { len, present } };
        };
        let range = compressed.row_range(row);
        Row::listed(range.start, &compressed.indices[range])
    }

    /// Prefetches the start of row `near`, and what will locate row `far`.
    #[inline(always)]
    fn prefetch(&self, near: usize, far: usize) {
        match self.compressed {
            Some(Compressed { row_ids: None, offsets, indices }) => {
                prefetch(offsets, far);
                prefetch(indices, offsets[near]);
                prefetch(indices, offsets[near + 1].wrapping_sub(1));
            }
            Some(_) => {}
            None => (0..self.dense_row_bytes.min(512)).step_by(64).for_each(|byte| {
                prefetch(self.dense_values, near * self.dense_row_bytes + byte);
            }),
        }
    }
}

/// The part of a listed row between the first and last of `other`, which is not empty.
#[inline(always)]
fn clip<'a>(mut start: usize, mut columns: &'a [u32], other: &[u32]) -> Row<'a> {
    let first = other[0];
    let last = other[other.len() - 1];
    if columns[columns.len() - 1] > last {
        columns = &columns[..columns.partition_point(|&column| column <= last)];
    }
    if columns.first().is_some_and(|&column| column < first) {
        let skipped = columns.partition_point(|&column| column < first);
        start += skipped;
        columns = &columns[skipped..];
    }
    Row::listed(start, columns)
}

/// What every task of one product works on.
pub(super) struct Job<'a, C> {
    pub(super) mask: Compressed<'a>,
    pub(super) a: Operand<'a>,
    pub(super) b: Operand<'a>,
    pub(super) consumer: &'a C,
}

/// One task's first pass.
struct Pass<'a> {
    /// The position after its last entry.
    end: usize,
    /// The position at which its block starts.
    block: usize,
    later: &'a mut Vec<Deferred>,
}

pub(super) struct Worker<'p, 'a, C: Consumer> {
    pub(super) job: &'p Job<'a, C>,
    pub(super) state: C::State,
    pub(super) table: RowTable<'a>,
}

impl<'a, C: Consumer> Worker<'_, 'a, C> {
    pub(super) fn along_rows(
        &mut self,
        task: Range<usize>,
        block: usize,
        later: &mut Vec<Deferred>,
    ) -> bool {
        let Job { mask, a, b, consumer } = self.job;
        let mut pass = Pass { end: task.end, block, later };
        let (Some(of_a), Some(of_b)) = (a.sparse(), b.sparse()) else {
            return mask.runs(task).any(|(row, run)| self.along_run(row, run, &mut pass));
        };
        let columns = &mask.indices[..task.end];
        let takes_one_count = consumer.takes_one_count();
        Lists::with(
            #[inline(always)]
            |lists| {
                let mut terms = 0;
                for slot in mask.slots_among(task.clone()) {
                    let row = mask.row_of(slot);
                    let whole = mask.range(slot);
                    let run = whole.start.max(task.start)..whole.end.min(task.end);
                    let x = &of_a.indices[of_a.range(row)];
                    if x.is_empty() {
                        continue;
                    }
                    if x.len() > STEP {
                        if self.along_run(row, run, &mut pass) {
                            return true;
                        }
                        continue;
                    }
                    for position in run {
                        if let Some(&far) = columns.get(position + 2 * AHEAD) {
                            prefetch(of_b.offsets, far as usize);
                            prefetch(
                                of_b.indices,
                                of_b.offsets[columns[position + AHEAD] as usize],
                            );
                        }
                        let column = columns[position] as usize;
                        let y = &of_b.indices[of_b.range(column)];
                        if y.len() > STEP {
                            if self.along_run(row, position..position + 1, &mut pass) {
                                return true;
                            }
                            continue;
                        }
                        let in_x = lists.matches(x, y);
                        if takes_one_count {
                            terms += u64::from(in_x.count_ones());
                        } else if in_x != 0 {
                            let overlap = Overlap {
                                streamed: Row::listed(of_b.offsets[column], y),
                                held: Row::listed(of_a.offsets[row], x),
                                holds_a: true,
                                table: None,
                                matches: Some([lists.matches(y, x), in_x]),
                            };
                            let entry = Entry { position, row, column };
                            if consumer.visit(&mut self.state, entry, &overlap) {
                                return true;
                            }
                        }
                    }
                }
                if takes_one_count {
                    consumer.count(&mut self.state, terms);
                }
                false
            },
        )
    }

    /// Visits or puts off some entries of one row of the mask.
    #[inline(never)]
    fn along_run(&mut self, row: usize, run: Range<usize>, pass: &mut Pass) -> bool {
        let Job { mask, a, b, .. } = self.job;
        let Pass { end, block, ref mut later } = *pass;
        let column_at = |position: usize| mask.indices[position.min(end - 1)] as usize;
        let of_a = a.row(row);
        if of_a.len() == 0 {
            return false;
        }
        for position in run.clone() {
            b.prefetch(column_at(position + AHEAD), column_at(position + 2 * AHEAD));
            let entry = Entry { position, row, column: column_at(position) };
            let of_b = b.row(entry.column);
            if let (Columns::Listed(x), Columns::Listed(y)) = (of_a.columns, of_b.columns)
                && y.len() > DEFERRAL_COST
                && let part = clip(of_a.start, x, y)
                && y.len() > DEFERRAL_COST + part.len()
            {
                let [len, place, row, column] =
                    [part.len(), position - block, row, entry.column].map(|n| n as u32);
                if len > 0 {
                    later.push(Deferred { start: part.start, len, place, row, column });
                }
            } else if self.visit(entry, of_b, of_a, Held::A, run.end - position) {
                return true;
            }
        }
        false
    }

    pub(super) fn along_columns(&mut self, task: &[Deferred], block: usize) -> bool {
        let indices = self.job.a.compressed.expect("only listed rows are put off").indices;
        let mut upcoming = task.iter().skip(AHEAD);
        task.chunk_by(|one, next| one.column == next.column).any(|group| {
            let column = group[0].column as usize;
            let held = self.job.b.row(column);
            group.iter().enumerate().any(|(done, &Deferred { start, len, place, row, .. })| {
                if let Some(next) = upcoming.next() {
                    let lines = (next.len as usize).min(128) / 16;
                    (0..lines + 2).for_each(|line| prefetch(indices, next.start + 16 * line));
                }
                let entry = Entry { position: block + place as usize, row: row as usize, column };
                let columns = Columns::Listed(&indices[start..][..len as usize]);
                self.visit(entry, Row { start, columns }, held, Held::B, group.len() - done)
            })
        })
    }

    /// `uses` is the number of entries, from this one on, that hold the same row.
    #[inline(always)]
    fn visit(
        &mut self,
        entry: Entry,
        streamed: Row<'a>,
        held: Row<'a>,
        which: Held,
        uses: usize,
    ) -> bool {
        let holds_a = which == Held::A;
        let mut overlap = Overlap { streamed, held, holds_a, table: None, matches: None };
        match (streamed.columns, held.columns) {
            (Columns::Listed([]), _) => return false,
            (Columns::Listed(columns), Columns::Listed(row)) => {
                if holds_a && columns.len() > CLIP_FROM {
                    overlap.streamed = clip(streamed.start, columns, row);
                }
                let loaded = self.table.holds(row);
                let repays = || uses * overlap.streamed.len() * SEARCH_COST >= row.len();
                if loaded || (row.len() > TINY && repays()) {
                    if !loaded {
                        self.table.load(row);
                    }
                    overlap.table = Some(&self.table);
                }
            }
            (Columns::Dense { .. }, Columns::Listed(_)) => {
                overlap = Overlap { streamed: held, held: streamed, holds_a: !holds_a, ..overlap };
            }
            _ => {}
        }
        self.job.consumer.visit(&mut self.state, entry, &overlap)
    }
}
