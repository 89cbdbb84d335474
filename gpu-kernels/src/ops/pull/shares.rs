//! Cuts A into equal shares of its slots and entries together, so that neither long rows nor runs of
//! empty ones unbalance the work.
//!
//! A share stores the slots that end in it, and leaves a carry for the one that does not.

use core::ops::Range;

use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x, index_1d, thread_idx_x};

use super::PullArgs;
use super::sample::is_skewed;
use crate::primitives::is_given;

/// A part of A.
pub(super) struct Share {
    /// Those that end in it. The next one is carried.
    pub slots: Range<u32>,
    pub positions: Range<u32>,
}

impl PullArgs {
    /// The slots and entries before a share.
    #[inline(always)]
    fn before(&self, share: usize) -> u64 {
        let all = u64::from(self.factors.count) + u64::from(self.factors.a.slots);
        all.min(share as u64 * u64::from(self.per_share))
    }

    /// The last slot that has at most this many slots and entries before it.
    #[inline(always)]
    fn last_slot_by(&self, items: u64) -> u32 {
        let a = self.factors.a;
        let count = self.factors.count;
        let spare =
            |slot: u32| items as i64 - i64::from(a.offsets.read(slot as usize)) - i64::from(slot);
        // Where rows are alike, a few guesses spare most of a search's chain of loads.
        let slots_per_item = a.slots as f32 / (a.slots as f32 + count as f32);
        let mut low = 0;
        let mut high = a.slots;
        let mut guess = 0;
        let mut gap = items as i64;
        for _ in 0..3 {
            guess = (i64::from(guess) + (gap as f32 * slots_per_item) as i64)
                .max(low.into())
                .min(high.into()) as u32;
            let after = spare((guess + 1).min(a.slots));
            gap = spare(guess);
            match (gap >= 0, after >= 0) {
                (false, _) => high = guess - 1,
                (true, false) => (low, high) = (guess, guess),
                (true, true) => low = (guess + 1).min(high),
            }
        }
        let mut slot = 0;
        let mut bit = 1 << (high | 1).ilog2();
        while bit > 0 {
            let probe = slot | bit;
            slot = if probe <= low || (probe <= high && spare(probe) >= 0) { probe } else { slot };
            bit /= 2;
        }
        slot
    }

    #[inline(always)]
    pub(super) fn share(&self, share: usize) -> Share {
        let slots = self.cuts.read(share)..self.cuts.read(share + 1);
        let start = (self.before(share) - u64::from(slots.start)) as u32;
        Share { positions: start..(self.before(share + 1) - u64::from(slots.end)) as u32, slots }
    }
}

crate::kernel! {
    /// A thread for each share, and one for the end, finds the last slot that starts by its own start.
    /// Together they clear the result's bits, if any. If A is to be tried for skew, one more block does that.
    CutShares = "pull_cut", |args: &PullArgs| {
        let a = args.factors.a;
        let mut word = index_1d();
        let blocks = grid_dim_x() - u32::from(args.least_repeats != 0);
        if block_idx_x() == blocks {
            let is_skewed = is_skewed(&args.factors, args.least_repeats);
            if thread_idx_x() == 0 {
                args.cuts.store(args.shares as usize + 1, is_skewed.into());
            }
            return;
        }
        while is_given(args.present) && word < (a.slots as usize * args.factors.b.columns as usize).div_ceil(32) {
            args.present.store(word, 0);
            word += blocks as usize * block_dim_x() as usize;
        }
        if index_1d() <= args.shares as usize {
            let slot = args.last_slot_by(args.before(index_1d()));
            args.cuts.store(index_1d(), slot);
        }
    }
}
