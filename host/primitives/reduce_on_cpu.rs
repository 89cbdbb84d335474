//! Reduces ranges of a matrix's positions on the CPU. It may hold halves that the monoid widens.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use warpblas_kernels::algebra::{BuiltinMonoid, MonoidOp, Type, cast};

use crate::Result;
use crate::algebra::RawMonoid;
use crate::algebra::loops::{Adder, any_widened, in_place_loops, load};
use crate::cpu::bits::ones;
use crate::cpu::{GRAIN, parallel};
use crate::storage::{HostMatrix, Pattern, Values, bit};

/// A row no longer than this is folded term by term.
const SHORT_ROW: usize = 31;

/// One value: the fold of all entries, or the identity if there are none.
pub(crate) fn reduce(matrix: &HostMatrix, monoid: &RawMonoid) -> Result<Values> {
    let mut sum = monoid.identity();
    if matrix.pattern.entries > 0 {
        let reducer = Reducer::new(matrix, monoid);
        reducer.reduce(0..matrix.pattern.positions(), &mut sum, &mut Vec::new());
    }
    Values::from_bytes(monoid.element(), &sum)
}

/// A value for each of `count` ranges of positions, which each hold an entry.
pub(crate) fn reduce_segments(
    matrix: &HostMatrix,
    monoid: &RawMonoid,
    count: usize,
    segment: impl Fn(usize) -> Range<usize> + Sync,
) -> Result<Values> {
    let reducer = Reducer::new(matrix, monoid);
    let size = monoid.element().size;
    let per_task = (GRAIN / (matrix.pattern.positions() / count.max(1)).max(8)).max(1);
    Values::filled_by(monoid.element(), count, |sums| {
        parallel::map(sums.chunks_mut(per_task * size).enumerate(), |(task, sums)| {
            let mut spare = Vec::new();
            for (sum, at) in sums.chunks_exact_mut(size).zip(task * per_task..) {
                reducer.reduce(segment(at), sum, &mut spare);
            }
        });
        Ok(())
    })
}

/// A value for each slot of a compressed matrix, which is zero if the slot is empty.
pub(crate) fn reduce_slots(matrix: &HostMatrix, monoid: &RawMonoid) -> Result<Values> {
    let arrays = matrix.pattern.compressed().expect("the matrix is compressed");
    let reducer = Reducer::new(matrix, monoid);
    let loops = in_place_loops(monoid);
    let size = monoid.element().size;
    let short = if matrix.iso || matrix.element().half().is_some() { 0 } else { SHORT_ROW };
    let tasks = parallel::balanced(arrays.slots(), 2 * GRAIN, |slot| slot + arrays.offsets[slot]);
    let tasks = tasks.into_iter().map(|slots| (slots.len(), slots));
    Values::filled_by_tasks(monoid.element(), tasks, |slots, sums| {
        let offsets = &arrays.offsets[slots.start..=slots.end];
        loops.fold_short(sums, offsets, matrix.values.bytes(), short);
        let mut spare = Vec::new();
        for (at, ends) in offsets.windows(2).enumerate() {
            if ends[1] - ends[0] > short {
                reducer.reduce(ends[0]..ends[1], &mut sums[at * size..][..size], &mut spare);
            }
        }
        Ok(())
    })
}

/// Reduces the totals of the parts that had entries.
pub(crate) fn combine(totals: &[Option<Values>], monoid: &RawMonoid) -> Result<Values> {
    let bytes: Vec<u8> = totals.iter().flatten().flat_map(Values::bytes).copied().collect();
    let values = Values::from_bytes(monoid.element(), &bytes)?;
    reduce(&HostMatrix::with_values(Pattern::full([1, values.len()]), values), monoid)
}

struct Reducer<'a> {
    matrix: &'a HostMatrix,
    adder: Adder,
    /// The type, if the monoid is `plus`.
    plus_of: Option<Type>,
}

impl<'a> Reducer<'a> {
    fn new(matrix: &'a HostMatrix, monoid: &RawMonoid) -> Self {
        let plus_of = match *monoid {
            RawMonoid::Builtin(BuiltinMonoid { op: MonoidOp::Plus, of }) => Some(of),
            _ => None,
        };
        Self { matrix, adder: Adder::new(monoid), plus_of }
    }

    /// Sets `sum` to the fold of the entries among `positions`, of which there is at least one.
    fn reduce(&self, positions: Range<usize>, sum: &mut [u8], spare: &mut Vec<u8>) {
        if self.matrix.iso {
            let count = match self.matrix.pattern.bitmap() {
                Some(words) if positions.len() < self.matrix.pattern.positions() => {
                    positions.filter(|&at| bit(words, at)).count()
                }
                _ => positions.len().min(self.matrix.pattern.entries),
            };
            spare.resize(sum.len(), 0);
            match self.matrix.element().half() {
                Some(half) => {
                    let term = cast(half, Type::F32, load(self.matrix.value(0))) as u32;
                    self.adder.repeat(&term.to_le_bytes(), count as u64, sum, spare);
                }
                None => self.adder.repeat(self.matrix.value(0), count as u64, sum, spare),
            }
        } else if positions.len() <= GRAIN {
            self.fold(positions, sum, spare);
        } else {
            sum.copy_from_slice(&self.fold_in_parallel(positions));
        }
    }

    fn fold_in_parallel(&self, positions: Range<usize>) -> Vec<u8> {
        // `combine` stops at the first terminal sum, so the tasks after it can be skipped.
        let first_terminal = AtomicUsize::new(usize::MAX);
        let task = |start: usize| {
            if start > first_terminal.load(Relaxed) {
                return None;
            }
            let mut sum = self.adder.neutral.clone();
            if self.fold(start..positions.end.min(start + GRAIN), &mut sum, &mut Vec::new())? {
                first_terminal.fetch_min(start, Relaxed);
            }
            Some(sum)
        };
        let partials = parallel::map(positions.clone().step_by(GRAIN), task);
        self.adder.combine(partials.into_iter().flatten()).expect("there is an entry")
    }

    /// Returns whether the sum is terminal, or `None` if there was no entry.
    fn fold(&self, positions: Range<usize>, sum: &mut [u8], spare: &mut Vec<u8>) -> Option<bool> {
        let element = self.matrix.element();
        let values = self.matrix.values.bytes();
        let all = &values[positions.start * element.size..positions.end * element.size];
        // A bitmap's gaps hold zeros, which change no sum but one that is itself zero.
        if let Some(of) = self.plus_of.filter(|_| self.matrix.pattern.bitmap().is_some()) {
            sum.copy_from_slice(&self.adder.neutral);
            let is_terminal = self.add(sum, all);
            if of.is_nonzero(load(sum)) {
                return Some(is_terminal);
            }
        }
        let terms = match self.matrix.pattern.bitmap() {
            None => all,
            Some(words) => {
                spare.resize(positions.len() * element.size, 0);
                let mut filled = 0;
                for (word, all) in
                    (positions.start / 32..positions.end.div_ceil(32)).map(|at| (at, words[at]))
                {
                    let part = positions.start.max(32 * word)..positions.end.min(32 * word + 32);
                    let bits = all >> (part.start % 32) & u32::MAX >> (32 - part.len());
                    let to = &mut spare[filled..];
                    let count = bits.count_ones() as usize;
                    if count == part.len() {
                        to[..count * element.size].copy_from_slice(
                            &values[part.start * element.size..part.end * element.size],
                        );
                    } else {
                        element.gather(values, ones(bits.into()).map(|at| part.start + at), to);
                    }
                    filled += count * element.size;
                }
                spare.truncate(filled);
                spare
            }
        };
        sum.copy_from_slice(&self.adder.neutral);
        (!terms.is_empty()).then(|| self.add(sum, terms))
    }

    /// Adds some of the matrix's values to a sum, and says whether that is now terminal.
    #[inline]
    fn add(&self, sum: &mut [u8], terms: &[u8]) -> bool {
        match self.matrix.element().half() {
            Some(half) => any_widened(half, terms, |_, wide| (self.adder.fold)(sum, wide)),
            None => (self.adder.fold)(sum, terms),
        }
    }
}
