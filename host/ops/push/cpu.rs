//! Compressed × compressed on the CPU (Gustavson): one pass counts each row's entries, and one makes them.

use std::hint::select_unpredictable;
use std::ops::Range;

use rustc_hash::FxHashMap;
use warpblas_kernels::ops::factors::Masking;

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

/// Numbers the columns of one row of C as they turn up.
struct Places {
    columns: Vec<u32>,
    /// One more than each column's number, or 0. It is empty if C is too wide for that to pay.
    table: Vec<u32>,
    hashed: FxHashMap<u32, u32>,
    /// A bit for each column of the table. They are clear between rows.
    bits: Vec<u64>,
}

impl Places {
    fn new(width: usize, terms: usize) -> Result<Self> {
        let len = if width / 64 <= terms { width } else { 0 };
        Ok(Self {
            columns: Vec::new(),
            table: memory::zeroed(len)?,
            hashed: FxHashMap::default(),
            bits: memory::zeroed(len.div_ceil(64))?,
        })
    }

    /// Numbers the columns in some rows of B, of which at most `most` differ. Visits each with its row's label,
    /// its position and its number.
    #[inline(always)]
    fn number<L: Copy>(
        &mut self,
        rows: impl Iterator<Item = (L, Range<usize>)>,
        (indices, most): (&[u32], usize),
        mut visit: impl FnMut(L, usize, u32, usize),
    ) {
        self.columns.resize(most + 1, 0);
        let (columns, table, mut count) = (&mut self.columns[..], &mut self.table[..], 0);
        // It has no branch, since whether a column is new cannot be foreseen.
        let mut number = |column: u32, place: &mut u32| {
            columns[count] = column;
            count += usize::from(*place == 0);
            *place = select_unpredictable(*place == 0, count as u32, *place);
            *place as usize - 1
        };
        for (label, row) in rows {
            let entries = row.clone().zip(indices[row].iter().copied());
            if table.is_empty() {
                for (at, j) in entries {
                    visit(label, at, j, number(j, self.hashed.entry(j).or_default()));
                }
            } else {
                entries.for_each(|(at, j)| visit(label, at, j, number(j, &mut table[j as usize])));
            }
        }
        self.columns.truncate(count);
    }

    /// Sorts the columns, which keep their numbers.
    fn sort(&mut self) {
        let ends = self
            .columns
            .iter()
            .fold([u32::MAX, 0], |[least, most], &it| [least.min(it), most.max(it)]);
        let words = ends[0] as usize / 64..ends[1] as usize / 64 + 1;
        if self.table.is_empty() || self.columns.is_empty() || words.len() > 8 * self.columns.len()
        {
            return self.columns.sort_unstable();
        }
        self.columns
            .drain(..)
            .for_each(|column| self.bits[column as usize / 64] |= 1 << (column % 64));
        for (word, bits) in words.clone().zip(&mut self.bits[words]) {
            while *bits != 0 {
                self.columns.push(64 * word as u32 + bits.trailing_zeros());
                *bits &= *bits - 1;
            }
        }
    }

    /// Visits each column with its number, and forgets them.
    #[inline(always)]
    fn drain(&mut self, mut visit: impl FnMut(u32, usize)) {
        for &column in &self.columns {
            let place = match self.table.get_mut(column as usize) {
                Some(place) => std::mem::take(place),
                None => self.hashed.remove(&column).expect("it was numbered"),
            };
            visit(column, place as usize - 1);
        }
    }
}

/// Notes the columns of a row that has many terms for its width, with no branch.
#[derive(Default)]
struct Flags(Vec<u8>);

impl Flags {
    /// A byte for each column, all clear.
    fn of_width(&mut self, width: usize) -> &mut [u8] {
        self.0.resize(width.next_multiple_of(8), 0);
        &mut self.0
    }

    /// Visits the columns whose bytes are 1, in order, and clears those.
    #[inline]
    fn drain(&mut self, mut visit: impl FnMut(usize)) {
        for (word, flags) in self.0.as_chunks_mut().0.iter_mut().enumerate() {
            let mut left = u64::from_le_bytes(std::mem::take(flags));
            while left != 0 {
                visit(8 * word + left.trailing_zeros() as usize / 8);
                left &= left - 1;
            }
        }
    }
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
        let (slots, mut tasks, mut start) = (self.a.slots(), Vec::new(), 0);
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

    fn places(&self, slots: &Range<usize>) -> Result<Places> {
        Places::new(self.inputs[2].pattern.columns, self.sizes(slots.clone())[0])
    }

    /// The width of C, if a slot has enough terms to repay going through all its columns.
    fn dense_width(&self, slot: usize) -> Option<usize> {
        Some(self.inputs[2].pattern.columns)
            .filter(|&width| 4 * self.sizes(slot..slot + 1)[0] >= width)
    }

    fn count(&self, slots: Range<usize>, lengths: &mut [usize]) -> Result<()> {
        let (Self { a, b, .. }, mut places) = (self, self.places(&slots)?);
        let mut flags = Flags::default();
        for (slot, length) in slots.zip(lengths) {
            if let Some(width) = self.dense_width(slot) {
                let seen = flags.of_width(width);
                for &k in &a.indices[a.range(slot)] {
                    b.indices[b.row_range(k as usize)].iter().for_each(|&j| seen[j as usize] = 1);
                }
                if self.walk.masking == Masking::Absent {
                    *length =
                        seen.iter_mut().map(|flag| u32::from(std::mem::take(flag))).sum::<u32>()
                            as usize;
                } else {
                    flags.drain(|j| {
                        *length += usize::from(self.walk.allows(&self.inputs[0], a.row_of(slot), j))
                    });
                }
                continue;
            }
            let rows = a.indices[a.range(slot)].iter().map(|&k| ((), b.row_range(k as usize)));
            places.number(rows, (b.indices, self.sizes(slot..slot + 1)[1]), |(), _, _, _| ());
            let (i, mut allowed) = (a.row_of(slot), 0);
            places.drain(|j, _| {
                allowed += usize::from(self.walk.allows(&self.inputs[0], i, j as usize))
            });
            *length = allowed;
        }
        Ok(())
    }

    fn fill<S: Summer<'a>>(
        &self,
        slots: Range<usize>,
        indices: &mut [u32],
        values: &mut [u8],
    ) -> Result<()> {
        let (Self { a, b, .. }, mut places, mut summer) =
            (self, self.places(&slots)?, S::new(self.walk.operands(self.inputs)));
        let values: &mut [S::Unit] =
            if values.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(values) };
        let (mut sums, mut flags, mut at) = (Vec::new(), Flags::default(), 0);
        let neutral = summer.neutral().to_vec();
        let make_room = |sums: &mut Vec<S::Unit>, count: usize| {
            while sums.len() < count * neutral.len() {
                sums.extend_from_slice(&neutral);
            }
        };
        for slot in slots {
            let (i, units) = (a.row_of(slot), summer.neutral().len());
            let sources = a
                .range(slot)
                .zip(&a.indices[a.range(slot)])
                .map(|(in_a, &k)| ((in_a, k), b.row_range(k as usize)));
            // Moves a sum to the result. A closure would not be inlined, and would copy by `memcpy`.
            macro_rules! take {
                ($j:expr, $sums:ident[$sum:expr]) => {{
                    let sum = &mut $sums[$sum * units..][..units];
                    if self.walk.allows(&self.inputs[0], i, $j as usize) {
                        indices[at] = $j;
                        values[at * units..][..units].copy_from_slice(sum);
                        at += 1;
                    }
                    sum.copy_from_slice(&neutral[..units]);
                }};
            }
            if let Some(width) = self.dense_width(slot) {
                make_room(&mut sums, width);
                let (seen, sums) = (flags.of_width(width), &mut sums[..]);
                for ((in_a, k), row) in sources {
                    for (in_b, &j) in row.clone().zip(&b.indices[row]) {
                        seen[j as usize] = 1;
                        summer.add(sums, j as usize, [in_a, in_b], [i as u32, k, j]);
                    }
                }
                summer.finish(sums);
                flags.drain(|j| take!(j as u32, sums[j]));
                continue;
            }
            let [_, most] = self.sizes(slot..slot + 1);
            make_room(&mut sums, most);
            let sums = &mut sums[..];
            places.number(sources, (b.indices, most), |(in_a, k), in_b, j, sum| {
                summer.add(sums, sum, [in_a, in_b], [i as u32, k, j])
            });
            summer.finish(sums);
            places.sort();
            places.drain(|j, sum| take!(j, sums[sum]));
        }
        Ok(())
    }

    pub(super) fn push(&self) -> Result<HostMatrix> {
        let (tasks, slots, walk) = (self.tasks(), self.a.slots(), self.walk);
        let mut offsets = memory::zeroed::<usize>(slots + 1)?;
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
        let (mut indices, lengths) = (
            memory::zeroed_on_huge_pages(entries)?,
            tasks.iter().map(|task| offsets[task.end] - offsets[task.start]),
        );
        let mut fill = |values: &mut [u8]| {
            memory::prefer_huge_pages(values);
            let indices = memory::pieces(&mut indices, lengths.clone());
            let values = memory::pieces(
                values,
                lengths.clone().map(|length| length * (self.entry_bytes() - 4)),
            );
            let outcomes = parallel::map(
                tasks.iter().cloned().zip(indices).zip(values),
                |((slots, indices), values)| with_summer!(walk.operands(self.inputs), S => self.fill::<S>(slots, indices, values)),
            );
            outcomes.into_iter().collect::<Result<()>>()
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
