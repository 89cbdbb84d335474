//! Ranks numbers that lie close together, by counting the bits of those present.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Result;
use crate::cpu::bits::ones;
use crate::cpu::{memory, parallel};
use crate::io::labels::SortedIds;

/// The widest span of values for each id read. It keeps the bitmap within 6 bytes an edge.
const SPAN_PER_ID: u64 = 16;

pub(in crate::io) struct Bitmap {
    range: RangeInclusive<u32>,
    words: Vec<u64>,
    ranks: Vec<u32>,
    count: usize,
}

impl Bitmap {
    /// Whether so many ids, of which the greatest is this far above the least, are close enough.
    pub(in crate::io) fn suits(span: u64, ids: usize) -> bool {
        span <= u32::MAX.into() && span < SPAN_PER_ID * ids as u64
    }

    /// That of the ids in these parts, unless they are too far apart.
    pub(super) fn if_suited(parts: &[&[u32]]) -> Result<Option<Self>> {
        let join = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
        let extremes = |part: &&[u32]| part.iter().map(|&id| (id, id)).fold((u32::MAX, 0), join);
        let (least, greatest) =
            parallel::map(parts, extremes).into_iter().fold((u32::MAX, 0), join);
        let ids = parts.iter().map(|part| part.len()).sum();
        let suits = Self::suits(greatest.saturating_sub(least).into(), ids);
        suits.then(|| Self::new(parts, least..=greatest)).transpose()
    }

    /// Takes ids that lie in a range.
    pub(in crate::io) fn new(parts: &[&[u32]], range: RangeInclusive<u32>) -> Result<Self> {
        let least = *range.start();
        let words = memory::zeroed::<AtomicU64>((range.end() - least) as usize / 64 + 1)?;
        parallel::map(parts, |part| {
            for id in part.iter().map(|id| id - least) {
                let word = &words[id as usize / 64];
                let bit = 1 << (id % 64);
                // Most ids repeat, and a load leaves the cache line shared.
                if word.load(Relaxed) & bit == 0 {
                    word.fetch_or(bit, Relaxed);
                }
            }
        });
        let words: Vec<u64> = words.into_iter().map(AtomicU64::into_inner).collect();
        let mut ranks = memory::with_capacity(words.len())?;
        let mut count = 0;
        for word in &words {
            ranks.push(count as u32);
            count += word.count_ones() as usize;
        }
        Ok(Self { range, words, ranks, count })
    }

    /// Whether every number in its range is an id.
    pub(in crate::io) fn has_all(&self) -> bool {
        self.count > (self.range.end() - self.range.start()) as usize
    }

    pub(super) fn ids(&self) -> Result<SortedIds> {
        let first = u64::from(*self.range.start());
        match self.has_all() {
            true => Ok(SortedIds::Consecutive { first, count: self.count }),
            false => self.numbers().map(SortedIds::Plain),
        }
    }

    /// The distinct ids, ascending.
    pub(in crate::io) fn numbers(&self) -> Result<Vec<u64>> {
        let mut numbers = memory::with_capacity(self.count)?;
        for (first, &word) in (u64::from(*self.range.start())..).step_by(64).zip(&self.words) {
            numbers.extend(ones(word).map(|at| first + at as u64));
        }
        Ok(numbers)
    }

    #[inline(always)]
    pub(in crate::io) fn rank(&self, id: u32) -> u32 {
        let id = (id - self.range.start()) as usize;
        self.ranks[id / 64] + (self.words[id / 64] & ((1 << (id % 64)) - 1)).count_ones()
    }
}
