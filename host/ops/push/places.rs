//! Gives each column in one row of C a place for its sum, on the CPU, and then lists them in order.

use std::mem::take;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::cpu::bits::ones;

/// The places of one row.
pub(super) trait Places {
    fn of(&mut self, column: u32) -> usize;

    /// Ends the row, and visits its columns in order, each with its place.
    fn drain(self, visit: impl FnMut(u32, usize));
}

/// Numbers the columns as they turn up, however far apart they are.
#[derive(Default)]
pub(super) struct Numbered {
    numbers: FxHashMap<u32, u32>,
    /// Each column, with its number in the low half.
    listed: Vec<u64>,
}

impl Numbered {
    /// As [`Places::drain`], in the order of the list.
    #[inline(always)]
    pub(super) fn drain_as_listed(&mut self, mut visit: impl FnMut(u32, usize)) {
        // Clearing takes as long as the table is large.
        self.numbers.clear();
        self.numbers.shrink_to(64 * self.listed.len() + 1024);
        self.listed.drain(..).for_each(|both| visit((both >> 32) as u32, both as u32 as usize));
    }
}

impl Places for &mut Numbered {
    #[inline(always)]
    fn of(&mut self, column: u32) -> usize {
        let number = self.numbers.entry(column).or_insert_with(|| {
            self.listed.push(u64::from(column) << 32 | self.listed.len() as u64);
            self.listed.len() as u32 - 1
        });
        *number as usize
    }

    #[inline(always)]
    fn drain(self, visit: impl FnMut(u32, usize)) {
        self.listed.sort_unstable();
        self.drain_as_listed(visit);
    }
}

/// Has a place for every column of a span, so it needs no branch and no sort.
#[derive(Default)]
pub(super) struct Window {
    bits: Vec<[u64; 8]>,
    used: Vec<[u8; 8]>,
}

impl Window {
    /// The columns that one step passes over if none of them is used.
    pub(super) const STEP: usize = 8 * 64;

    #[inline(always)]
    pub(super) fn over(&mut self, span: Range<u32>) -> Span<'_> {
        let steps = span.len().div_ceil(Self::STEP);
        if self.used.len() < steps {
            self.bits.resize(steps, [0; 8]);
            self.used.resize(steps, [0; 8]);
        }
        Span { first: span.start, bits: &mut self.bits[..steps], used: &mut self.used[..steps] }
    }
}

pub(super) struct Span<'a> {
    first: u32,
    /// A bit for each column.
    bits: &'a mut [[u64; 8]],
    /// 1 for each word of those that has any set.
    used: &'a mut [[u8; 8]],
}

impl Places for Span<'_> {
    #[inline(always)]
    fn of(&mut self, column: u32) -> usize {
        let place = (column - self.first) as usize;
        self.bits.as_flattened_mut()[place / 64] |= 1 << (place % 64);
        self.used.as_flattened_mut()[place / 64] = 1;
        place
    }

    #[inline(always)]
    fn drain(self, mut visit: impl FnMut(u32, usize)) {
        for (step, (words, used)) in self.bits.iter_mut().zip(self.used).enumerate() {
            for word in ones(u64::from_le_bytes(take(used))).map(|bit| bit / 8) {
                for bit in ones(take(&mut words[word])) {
                    let place = Window::STEP * step + 64 * word + bit;
                    visit(self.first + place as u32, place);
                }
            }
        }
    }
}
