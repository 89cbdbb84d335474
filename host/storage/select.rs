//! Keeps some of a matrix's entries: they are marked with a bit each, and then moved together.

use std::ops::Range;

use super::convert::recompress;
use super::{Format, HostMatrix, Pattern, Values};
use crate::Result;
use crate::cpu::bits::{ones, set_first};
use crate::cpu::{GRAIN, memory, parallel};

impl Pattern {
    /// A bit for each position that holds an entry.
    pub(crate) fn marks(&self) -> Result<Vec<u32>> {
        // An iso full matrix may have more entries than could ever be visited.
        memory::check_room::<u8>(self.entries)?;
        if let Some(words) = self.bitmap() {
            return memory::copied(words);
        }
        let mut words = memory::zeroed(self.entries.div_ceil(32))?;
        set_first(&mut words, self.entries);
        Ok(words)
    }
}

impl HostMatrix {
    /// The entries for which `keep(row, column, position)` holds, in a compressed format.
    pub(crate) fn select(
        &self,
        format: Format,
        keep: impl Fn(usize, usize, usize) -> bool + Sync,
    ) -> Result<Self> {
        let mut marks = self.pattern.marks()?;
        let tasks = self.pattern.tasks().into_iter().zip(marks.chunks_mut(GRAIN / 32));
        parallel::map(tasks, |(task, marks)| {
            self.pattern.walk(task).for_each(|(i, j, at)| {
                marks[at % GRAIN / 32] &= !(u32::from(!keep(i, j, at)) << (at % 32));
            });
        });
        self.marked(format, &marks)
    }

    /// The entries whose position has its bit set, in a compressed format. No other bit may be set.
    pub(crate) fn marked(&self, format: Format, marks: &[u32]) -> Result<Self> {
        let ranks = Ranks::new(marks)?;
        let entries = ranks.below(self.pattern.positions());
        if entries == self.pattern.entries && format == self.pattern.format() {
            return Ok(self.clone());
        }

        let element = self.element();
        let tasks = self.pattern.tasks();
        let lengths = tasks.iter().map(|task| ranks.below(task.end) - ranks.below(task.start));
        let mut indices = memory::zeroed_on_huge_pages(entries)?;
        let tasks = tasks.iter().cloned().zip(memory::pieces(&mut indices, lengths));
        let tasks = tasks.map(|task| (if self.iso { 0 } else { task.1.len() }, task));
        let values = Values::filled_by_tasks(element, tasks, |(task, indices), values| {
            // The indices first hold the entries' places in the task.
            list_marks(&marks[task.start / 32..task.end.div_ceil(32)], indices);
            let positions = indices.iter().map(|&place| task.start + place as usize);
            element.gather(self.values.bytes(), positions, values);
            self.pattern.look_up_columns(task, indices);
            Ok(())
        })?;
        let pattern = self.pattern.with_kept(format, &ranks, indices)?;
        Ok(Self::new(pattern, if self.iso { self.values.clone() } else { values }, self.iso))
    }
}

/// Fills `places` with those of the set bits.
fn list_marks(marks: &[u32], places: &mut [u32]) {
    let mut len = 0;
    for (first, &word) in (0..).step_by(32).zip(marks) {
        for at in ones(word.into()) {
            places[len] = first + at as u32;
            len += 1;
        }
    }
}

impl Pattern {
    /// Replaces each place among some positions by its column.
    fn look_up_columns(&self, positions: Range<usize>, places: &mut [u32]) {
        let position = |place: u32| positions.start + place as usize;
        match self.compressed() {
            Some(from) => places.iter_mut().for_each(|it| *it = from.indices[position(*it)]),
            None if self.rows == 1 => places.iter_mut().for_each(|it| *it = position(*it) as u32),
            None => places.iter_mut().for_each(|it| *it = (position(*it) % self.columns) as u32),
        }
    }

    /// The pattern of the marked entries, given their columns.
    fn with_kept(&self, format: Format, ranks: &Ranks, indices: Vec<u32>) -> Result<Self> {
        let from = self.compressed();
        let offset =
            |slot: usize| ranks.below(from.map_or(slot * self.columns, |it| it.offsets[slot]));
        if format == Format::Sparse && self.format() != Format::Hypersparse {
            let offsets = memory::tabulated(self.rows + 1, offset)?;
            return Ok(Self::from_compressed(self.shape(), None, offsets, indices));
        }
        let mut row_ids = Vec::new();
        let mut offsets = vec![0];
        let mut start = 0;
        for slot in 0..self.slots() {
            if start == indices.len() {
                break;
            }
            let end = offset(slot + 1);
            if end > start {
                memory::push(&mut row_ids, from.map_or(slot, |it| it.row_of(slot)) as u32)?;
                memory::push(&mut offsets, end)?;
            }
            start = end;
        }
        let listed = Self::from_compressed(self.shape(), Some(row_ids), offsets, indices);
        match listed.compressed() {
            Some(arrays) if format == Format::Sparse => recompress(arrays, self.shape(), format),
            _ => Ok(listed),
        }
    }
}

/// Counts the marks below any position.
struct Ranks<'a> {
    marks: &'a [u32],
    /// The marks before each word, and in all.
    before: Vec<usize>,
}

impl<'a> Ranks<'a> {
    fn new(marks: &'a [u32]) -> Result<Self> {
        let count = |at: usize| marks.get(at).map_or(0, |word| word.count_ones() as usize);
        let mut before = memory::tabulated(marks.len() + 1, count)?;
        memory::lengths_to_offsets(&mut before);
        Ok(Self { marks, before })
    }

    #[inline]
    fn below(&self, position: usize) -> usize {
        let word = self.marks.get(position / 32).copied().unwrap_or(0);
        self.before[position / 32] + (word & ((1 << (position % 32)) - 1)).count_ones() as usize
    }
}
