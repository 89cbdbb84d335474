//! Cuts A into equal shares of its slots and entries together, so that neither long rows nor runs of
//! empty ones unbalance the work.
//!
//! A share stores the slots that end in it, and leaves a carry for the one that does not. The carries
//! are added afterwards, in order, so floats repeat exactly.

use core::ops::Range;

use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x, index_1d, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any, warp_vote_ballot};

use super::PullArgs;
use super::sample::is_skewed;
use crate::collective::{from_lane, group_reduce, lane_id};
use crate::operators::{Codec, Monoid, Sum};
use crate::primitives::set_bits;
use crate::unroll;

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
        let (a, count) = (self.factors.a, self.factors.count);
        let spare =
            |slot: u32| items as i64 - i64::from(a.offsets.read(slot as usize)) - i64::from(slot);
        // Where rows are alike, a few guesses spare most of a search's chain of loads.
        let slots_per_item = a.slots as f32 / (a.slots as f32 + count as f32);
        let (mut low, mut high, mut guess, mut gap) = (0, a.slots, 0, items as i64);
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
        let (mut slot, mut bit) = (0, 1 << (high | 1).ilog2());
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
    /// Together they clear the result's bits. If A is to be tried for skew, one more block does that.
    CutShares = "pull_cut", |args: &PullArgs| {
        let (a, mut word, blocks) = (args.factors.a, index_1d(), grid_dim_x() - u32::from(args.least_repeats != 0));
        if block_idx_x() == blocks {
            let is_skewed = is_skewed(&args.factors, args.least_repeats);
            if thread_idx_x() == 0 {
                args.cuts.store(args.shares as usize + 1, is_skewed.into());
            }
            return;
        }
        while word < (a.slots as usize * args.factors.b.columns as usize).div_ceil(32) {
            args.present.store(word, 0);
            word += blocks as usize * block_dim_x() as usize;
        }
        if index_1d() <= args.shares as usize {
            let slot = args.last_slot_by(args.before(index_1d()));
            args.cuts.store(index_1d(), slot);
        }
    }
}

/// The sum of every `step`-th carry in a range of shares, for one column, and whether it has a term.
#[inline(always)]
fn add_up<M: Monoid>(
    args: &PullArgs,
    shares: Range<usize>,
    step: usize,
    column: usize,
) -> (Sum<M>, bool) {
    let (monoid, width, mut share) = (M::current(), args.factors.b.columns as usize, shares.start);
    let (mut sum, mut has_term) = (monoid.neutral(), false);
    while share < shares.end {
        // A hub has thousands, so several are read at once.
        let mut carries = [(monoid.neutral(), 0); 8];
        unroll!(k in 8 => if share + k * step < shares.end {
            let at = (share + k * step) * width + column;
            carries[k] = (monoid.codec().read(args.carries, at), args.carried.read(at));
        });
        unroll!(k in 8 => (sum, has_term) = (monoid.add(sum, carries[k].0), has_term | (carries[k].1 != 0)));
        share += 8 * step;
    }
    (sum, has_term)
}

/// The slot that a share carries, unless an earlier one does too.
#[inline(always)]
fn first_to_carry(args: &PullArgs, share: usize) -> Option<u32> {
    if share >= args.shares as usize {
        return None;
    }
    let (earlier, slot) = (args.cuts.read(share), args.cuts.read(share + 1));
    (slot != args.factors.a.slots && (share == 0 || earlier != slot)).then_some(slot)
}

/// The share in which a slot ends.
#[inline(always)]
fn ends_in(args: &PullArgs, slot: u32) -> usize {
    let items = u64::from(args.factors.a.offsets.read(slot as usize + 1)) + u64::from(slot);
    (items / u64::from(args.per_share.max(1))) as usize
}

crate::kernel! {
    /// A thread for each share and column. The first share that carries a slot adds all its carries,
    /// with the help of its warp if there are many and B is one column.
    AddCarries<M: Monoid> = "pull_add_carries", |args: &PullArgs| {
        let (monoid, width) = (M::current(), args.factors.b.columns.max(1) as usize);
        let (share, column) = (index_1d() / width, index_1d() % width);
        let slot = first_to_carry(args, share);
        // These are asked for beside the run's end, and not after its carries.
        let (at, mut own) = (slot.unwrap_or(0) as usize * width + column, (0, monoid.neutral()));
        if slot.is_some() {
            own = (args.present.atomic_load(at / 32), monoid.codec().load(args.values, at));
        }
        let run = if let Some(slot) = slot { share..ends_in(args, slot) } else { 0..0 };
        let needs_help = width == 1 && run.len() > 8;
        let (mut sum, mut has_term) = add_up::<M>(args, if needs_help { 0..0 } else { run.clone() }, 1, column);
        let mut waiting = warp_vote_ballot(FULL_MASK, needs_help);
        while waiting != 0 {
            let owner = waiting.trailing_zeros();
            let theirs = (from_lane(run.start as u32, owner) + lane_id()) as usize..from_lane(run.end as u32, owner) as usize;
            let part = add_up::<M>(args, theirs, WARP_SIZE as usize, 0);
            let whole = (group_reduce(monoid, part.0, WARP_SIZE), warp_vote_any(FULL_MASK, part.1));
            if lane_id() == owner {
                (sum, has_term) = whole;
            }
            waiting &= waiting - 1;
        }
        if has_term {
            if own.0 >> (at % 32) & 1 != 0 {
                sum = monoid.add(sum, own.1);
            } else {
                set_bits(args.present, at, 1);
            }
            monoid.codec().store(args.values, at, sum);
        }
    }
}
