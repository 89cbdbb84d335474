//! Ranks numbers that lie close together, by counting the bits of those present.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::column::Column;
use crate::Result;
use crate::cpu::bits::ones;
use crate::cpu::memory;
use crate::io::labels::SortedIds;

/// The widest span of values for each id read. It keeps the bitmap within 6 bytes an edge.
const SPAN_PER_ID: usize = 16;

pub(super) struct Bitmap {
    least: u32,
    words: Vec<u64>,
    ranks: Vec<u32>,
}

impl Bitmap {
    /// `None` if the numbers are too far apart. Every column must be narrow.
    pub(super) fn new(columns: &[&mut Column]) -> Result<Option<(Self, SortedIds)>> {
        let join = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
        let (least, greatest) = (columns.par_iter())
            .map(|column| column.words().iter().map(|&id| (id, id)).fold((u32::MAX, 0), join))
            .reduce(|| (u32::MAX, 0), join);
        let span = greatest.saturating_sub(least) as usize + 1;
        if span > SPAN_PER_ID * columns.iter().map(|column| column.len()).sum::<usize>() {
            return Ok(None);
        }
        let mut words = memory::with_capacity(span.div_ceil(64))?;
        words.resize_with(span.div_ceil(64), AtomicU64::default);
        columns.par_iter().for_each(|column| {
            for id in column.words().iter().map(|id| id - least) {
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
        let bitmap = Self { least, words, ranks };
        let ids = if count == span {
            SortedIds::Consecutive { first: least.into(), count }
        } else {
            SortedIds::Plain(bitmap.numbers(count)?)
        };
        Ok(Some((bitmap, ids)))
    }

    fn numbers(&self, count: usize) -> Result<Vec<u64>> {
        let mut numbers = memory::with_capacity(count)?;
        for (first, word) in (u64::from(self.least)..).step_by(64).zip(self.words.iter().copied()) {
            numbers.extend(ones(word).map(|at| first + at as u64));
        }
        Ok(numbers)
    }

    #[inline(always)]
    pub(super) fn rank(&self, id: u32) -> u32 {
        let id = (id - self.least) as usize;
        self.ranks[id / 64] + (self.words[id / 64] & ((1 << (id % 64)) - 1)).count_ones()
    }
}
