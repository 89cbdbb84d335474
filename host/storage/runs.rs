//! Where a block's positions lie in its matrix: a run in each row.

use std::ops::Range;

use super::Pattern;
use crate::cpu::{memory, parallel};

/// The slots in one parallel task.
pub(crate) const GROUP: usize = 2048;

/// The slots of these rows.
pub(crate) fn slots_of(pattern: &Pattern, rows: &Range<usize>) -> Range<usize> {
    match pattern.compressed() {
        Some(matrix) => matrix.slot_from(rows.start)..matrix.slot_from(rows.end),
        None => rows.clone(),
    }
}

/// The positions in these slots.
pub(crate) fn positions_of(pattern: &Pattern, slots: &Range<usize>) -> Range<usize> {
    match pattern.compressed() {
        Some(matrix) => matrix.offsets[slots.start]..matrix.offsets[slots.end],
        None => slots.start * pattern.columns..slots.end * pattern.columns,
    }
}

/// The positions of one slot that lie in `columns`.
#[inline]
pub(crate) fn run_of(pattern: &Pattern, slot: usize, columns: &Range<usize>) -> Range<usize> {
    let Some(matrix) = pattern.compressed() else {
        return slot * pattern.columns + columns.start..slot * pattern.columns + columns.end;
    };
    let start = matrix.offsets[slot];
    let row = &matrix.indices[matrix.range(slot)];
    // Most rows lie wholly on one side of a cut.
    let below = |column: usize| match *row {
        [] => 0,
        [first, ..] if first as usize >= column => 0,
        [.., last] if (last as usize) < column => row.len(),
        _ => row.partition_point(|&other| (other as usize) < column),
    };
    start + below(columns.start)..start + below(columns.end)
}

/// The runs of a block, in groups that can be read apart.
pub(crate) struct Runs {
    groups: Vec<Vec<Range<usize>>>,
    /// The block's positions before each group, and then all of them.
    starts: Vec<usize>,
}

impl Runs {
    /// Whole rows, which are one run.
    pub(crate) fn whole(positions: Range<usize>) -> Self {
        Self { starts: vec![0, positions.len()], groups: vec![vec![positions]] }
    }

    /// A run for each slot.
    pub(crate) fn cut(pattern: &Pattern, slots: &Range<usize>, columns: &Range<usize>) -> Self {
        let group = |slots: Range<usize>| {
            let runs: Vec<_> = slots.map(|slot| run_of(pattern, slot, columns)).collect();
            (runs.iter().map(Range::len).sum::<usize>(), runs)
        };
        let (mut starts, groups): (Vec<_>, Vec<_>) =
            parallel::map(parallel::cut(slots.clone(), GROUP), group).into_iter().unzip();
        starts.push(0);
        memory::lengths_to_offsets(&mut starts);
        Self { groups, starts }
    }

    pub(crate) fn positions(&self) -> usize {
        self.starts[self.groups.len()]
    }

    /// The offsets of a [`Self::cut`] block, from slot `first` to the end of the last.
    pub(crate) fn offsets(&self, first: usize) -> impl Iterator<Item = usize> {
        let start = self.starts[first / GROUP];
        let ends = self.groups[first / GROUP..].iter().flatten().scan(start, |end, run| {
            *end += run.len();
            Some(*end)
        });
        std::iter::once(start).chain(ends).skip(first % GROUP)
    }

    /// The runs that hold the block's items from `first` on, with `width` items to a position.
    pub(crate) fn from(&self, first: usize, width: usize) -> impl Iterator<Item = Range<usize>> {
        let group = self.starts.partition_point(|&start| start * width <= first) - 1;
        let mut before = first - self.starts[group] * width;
        self.groups[group..].iter().flatten().map(move |run| {
            let skipped = before.min(run.len() * width);
            before -= skipped;
            run.start * width + skipped..run.end * width
        })
    }

    /// Fills `to` with the block's items from `first` on, out of the matrix's array.
    pub(crate) fn gather<T: Copy>(&self, all: &[T], width: usize, first: usize, mut to: &mut [T]) {
        for run in self.from(first, width).filter(|run| !run.is_empty()) {
            let (now, later) = to.split_at_mut(run.len().min(to.len()));
            now.copy_from_slice(&all[run.start..][..now.len()]);
            if later.is_empty() {
                break;
            }
            to = later;
        }
    }
}
