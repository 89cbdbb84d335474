//! Compressed × compressed on the CPU (Gustavson): one pass counts each row's entries, and one makes them.

use std::mem::replace;
use std::ops::Range;

use warpblas_kernels::ops::factors::Masking;

use super::places::{Numbered, Places, Window};
use crate::ops::prelude::*;
use crate::ops::walk::Walk;
use crate::primitives::sums::{Summer, with_summer};
use crate::storage::{Compressed, prefers_hypersparse};

/// The rows that are counted to estimate the size of a result that may not fit.
const SAMPLES: usize = 16;

/// The inputs, with A and B compressed.
pub(super) fn compressed([mask, a, b]: [HostMatrix; 3]) -> Result<[HostMatrix; 3]> {
    let compressed = |it: HostMatrix| match it.pattern.compressed() {
        Some(_) => Ok(it),
        None if prefers_hypersparse(it.pattern.rows, it.pattern.entries) => {
            it.to_format(Format::Hypersparse)
        }
        None => it.to_format(Format::Sparse),
    };
    Ok([mask, compressed(a)?, compressed(b)?])
}

/// A product whose terms have been counted.
pub(super) struct Plan<'a> {
    walk: &'a Walk,
    inputs: &'a [HostMatrix; 3],
    a: Compressed<'a>,
    b: Compressed<'a>,
    /// The terms before each slot of A, and in all.
    terms: Vec<usize>,
    /// The same for the most entries that the slots can have.
    bounds: Vec<usize>,
}

impl<'a> Plan<'a> {
    /// Fails if the result would be far too large for host memory.
    pub(super) fn new(walk: &'a Walk, inputs: &'a [HostMatrix; 3]) -> Result<Self> {
        let [a, b] =
            [1, 2].map(|at| inputs[at].pattern.compressed().expect("the operands are compressed"));
        let of_slot = |slot: usize| {
            a.indices[a.range(slot)].iter().map(|&k| b.row_range(k as usize).len()).sum()
        };
        let mut terms =
            memory::tabulated(
                a.slots() + 1,
                |slot| if slot < a.slots() { of_slot(slot) } else { 0 },
            )?;
        let mut bounds =
            memory::tabulated(terms.len(), |slot| terms[slot].min(inputs[2].pattern.columns))?;
        memory::lengths_to_offsets(&mut terms);
        memory::lengths_to_offsets(&mut bounds);
        let plan = Self { walk, inputs, a, b, terms, bounds };
        plan.check_size().map(|()| plan)
    }

    /// The terms of some slots, and the most entries that they can have.
    pub(super) fn sizes(&self, slots: Range<usize>) -> [usize; 2] {
        [&self.terms, &self.bounds].map(|before| before[slots.end] - before[slots.start])
    }

    fn entry_bytes(&self) -> usize {
        4 + if self.walk.iso.is_some() { 0 } else { self.walk.element().size }
    }

    /// Counting a result takes as long as making it, so one that may not fit is first estimated from
    /// rows that are chosen by their bounds.
    fn check_size(&self) -> Result<()> {
        let fits = |entries: usize| {
            memory::check_room::<u8>(entries.saturating_mul(self.entry_bytes())).is_ok()
        };
        let [_, bound] = self.sizes(0..self.a.slots());
        if fits(bound / 2) {
            return Ok(());
        }
        let shares: Result<Vec<f64>> = parallel::map(0..SAMPLES, |sample| {
            let slot = self.bounds.partition_point(|&before| {
                before <= bound / SAMPLES * sample + bound / SAMPLES / 2
            }) - 1;
            let mut entries = [0];
            self.count(slot..slot + 1, &mut entries)
                .map(|()| entries[0] as f64 / self.sizes(slot..slot + 1)[1] as f64)
        })
        .into_iter()
        .collect();
        let estimate = (bound as f64 * shares?.iter().sum::<f64>() / SAMPLES as f64) as usize;
        if fits(estimate / 2) { Ok(()) } else { Err(self.refusal("about ", estimate)) }
    }

    fn refusal(&self, about: &str, entries: usize) -> Error {
        let gibibytes = entries as f64 * self.entry_bytes() as f64 / f64::from(1 << 30);
        Error::too_large(format!(
            "the product has {about}{entries} entries ({gibibytes:.1} GiB), which host memory cannot hold; \
             use a mask, or multiply some rows at a time"
        ))
    }

    /// Ranges of slots with about as many terms each: a few for each thread, since each needs a table.
    fn tasks(&self) -> Vec<Range<usize>> {
        let slots = self.a.slots();
        let mut tasks = Vec::new();
        let mut start = 0;
        let share = (self.terms[slots] / (8 * parallel::threads())).max(GRAIN);
        while start < slots {
            let end = start
                + self.terms[start..slots]
                    .partition_point(|before| before - self.terms[start] < share);
            tasks.push(start..end);
            start = end;
        }
        tasks
    }

    /// Columns that hold a slot's entries, if they are few enough to give each a place. A task of this many
    /// terms must repay setting those up.
    #[inline(always)]
    fn span(&self, slot: usize, of_task: usize) -> Option<Range<u32>> {
        let Self { a, b, .. } = self;
        let [terms, _] = self.sizes(slot..slot + 1);
        let width = self.inputs[2].pattern.columns;
        let most = (Window::STEP * terms).min(4 * of_task);
        if width <= most / 16 {
            return Some(0..width as u32);
        }
        let mut start = u32::MAX;
        let mut end = 0;
        for &k in &a.indices[a.range(slot)] {
            if let row @ [first, ..] = &b.indices[b.row_range(k as usize)] {
                start = start.min(*first);
                end = end.max(row[row.len() - 1] + 1);
            }
        }
        Some(start..end).filter(|span| span.len() <= most)
    }

    /// Visits a slot's terms, each with its positions in A and B, and its `[k, j]`.
    #[inline(always)]
    fn terms_of(&self, slot: usize, mut visit: impl FnMut([usize; 2], [u32; 2])) {
        let (a, b) = (self.a, self.b);
        for (in_a, &k) in a.range(slot).zip(&a.indices[a.range(slot)]) {
            let row = b.row_range(k as usize);
            for (in_b, &j) in row.clone().zip(&b.indices[row]) {
                visit([in_a, in_b], [k, j]);
            }
        }
    }

    fn count(&self, slots: Range<usize>, lengths: &mut [usize]) -> Result<()> {
        let width = self.inputs[2].pattern.columns;
        let [terms, _] = self.sizes(slots.clone());
        // For each column, one more than the last slot that had it; if the terms repay such a table.
        let mut last = memory::zeroed::<u32>(if width / 64 <= terms { width } else { 0 })?;
        let last = &mut last[..];
        let mut numbered = Numbered::default();
        for (slot, length) in slots.zip(lengths) {
            let i = self.a.row_of(slot);
            let stamp = slot as u32 + 1;
            let mut count = 0;
            let allows = |j: u32| self.walk.allows(&self.inputs[0], i, j as usize);
            if last.is_empty() {
                self.terms_of(slot, |_, [_, j]| _ = (&mut numbered).of(j));
                numbered.drain_as_listed(|j, _| count += usize::from(allows(j)));
            } else {
                let mut is_new = |j: u32| replace(&mut last[j as usize], stamp) != stamp;
                if self.walk.masking == Masking::Absent {
                    self.terms_of(slot, |_, [_, j]| count += usize::from(is_new(j)));
                } else {
                    self.terms_of(slot, |_, [_, j]| count += usize::from(is_new(j) && allows(j)));
                }
            }
            *length = count;
        }
        Ok(())
    }

    /// Writes a row at the start of `indices` and `values`, and gives its length. `sums` has one for each
    /// place, which is neutral before and after.
    #[inline(never)]
    fn fill_row<S: Summer<'a>>(
        &self,
        slot: usize,
        mut places: impl Places,
        summer: &mut S,
        sums: &mut [S::Unit],
        indices: &mut [u32],
        values: &mut [S::Unit],
    ) -> usize {
        let i = self.a.row_of(slot);
        let units = summer.neutral().len();
        let mut at = 0;
        self.terms_of(slot, |positions, [k, j]| {
            summer.add(sums, places.of(j), positions, [i as u32, k, j]);
        });
        summer.finish(sums);
        let has_mask = self.walk.masking != Masking::Absent;
        places.drain(
            #[inline(always)]
            |j, place| {
                let sum = &mut sums[place * units..][..units];
                if !has_mask || self.walk.allows(&self.inputs[0], i, j as usize) {
                    indices[at] = j;
                    values[at * units..][..units].copy_from_slice(sum);
                    at += 1;
                }
                sum.copy_from_slice(summer.neutral());
            },
        );
        at
    }

    fn fill<S: Summer<'a>>(&self, slots: Range<usize>, indices: &mut [u32], values: &mut [u8]) {
        let mut window = Window::default();
        let mut numbered = Numbered::default();
        let mut summer = S::new(self.walk.operands(self.inputs));
        let mut sums = Vec::new();
        let mut at = 0;
        let values: &mut [S::Unit] =
            if values.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(values) };
        let [terms, _] = self.sizes(slots.clone());
        for slot in slots {
            let span = self.span(slot, terms);
            let units = summer.neutral().len();
            let places = span.as_ref().map_or(self.sizes(slot..slot + 1)[1], Range::len);
            while sums.len() < places * units {
                sums.extend_from_slice(summer.neutral());
            }
            let indices = &mut indices[at..];
            let values = &mut values[at * units..];
            at += match span {
                Some(span) => {
                    self.fill_row(slot, window.over(span), &mut summer, &mut sums, indices, values)
                }
                None => self.fill_row(slot, &mut numbered, &mut summer, &mut sums, indices, values),
            };
        }
    }

    pub(super) fn push(&self) -> Result<HostMatrix> {
        let tasks = self.tasks();
        let slots = self.a.slots();
        let walk = self.walk;
        let mut offsets = memory::zeroed_on_huge_pages::<usize>(slots + 1)?;
        let lengths = memory::pieces(&mut offsets, tasks.iter().map(Range::len));
        parallel::map(tasks.iter().cloned().zip(lengths), |(slots, lengths)| {
            self.count(slots, lengths)
        })
        .into_iter()
        .collect::<Result<()>>()?;
        memory::lengths_to_offsets(&mut offsets);
        let entries = offsets[slots];
        memory::check_room::<u8>(entries.saturating_mul(self.entry_bytes()))
            .map_err(|_| self.refusal("", entries))?;
        let mut indices = memory::zeroed_on_huge_pages(entries)?;
        let lengths = tasks.iter().map(|task| offsets[task.end] - offsets[task.start]);
        let mut fill = |values: &mut [u8]| {
            memory::prefer_huge_pages(values);
            let indices = memory::pieces(&mut indices, lengths.clone());
            let values = memory::pieces(
                values,
                lengths.clone().map(|length| length * (self.entry_bytes() - 4)),
            );
            parallel::map(
                tasks.iter().cloned().zip(indices).zip(values),
                |((slots, indices), values)| with_summer!(walk.operands(self.inputs), S => self.fill::<S>(slots, indices, values)),
            );
            Ok(())
        };
        let values = match &walk.iso {
            Some(value) => fill(&mut []).map(|()| value.clone())?,
            None => Values::filled_by(walk.element(), entries, fill)?,
        };
        let row_ids = self.a.row_ids.map(memory::copied).transpose()?;
        Ok(HostMatrix::new(
            Pattern::from_compressed(self.inputs[0].pattern.shape(), row_ids, offsets, indices),
            values,
            walk.iso.is_some(),
        ))
    }
}
