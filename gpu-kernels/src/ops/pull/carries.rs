//! Adds each share's carry to the slot that it left unfinished. They are added in order, so floats repeat exactly.
//!
//! `Mode` is 1 if B has several columns, of which a thread then takes four.
//!
//! A giant row leaves thousands of carries. For a vector a warp shares them. For several columns, [`FoldCarries`]
//! first sums them in groups, with a thread for each.

use core::ops::Range;

use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any, warp_vote_ballot};

use super::PullArgs;
use crate::collective::{from_lane, group_reduce, lane_id};
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Sum};
use crate::primitives::{is_given, set_bits};
use crate::unroll;

/// The columns that a thread takes.
#[inline(always)]
fn taken() -> usize {
    if constant!(Mode) == 0 { 1 } else { 4 }
}

/// A thread's sums for one slot.
#[derive(Clone, Copy)]
pub(super) struct Sums<M: Monoid> {
    pub values: [Sum<M>; 4],
    /// A bit for each that has a term.
    pub found: u32,
}

impl<M: Monoid> Sums<M> {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self { values: [M::current().neutral(); 4], found: 0 }
    }

    /// The carry that a thread of the product left.
    #[inline(always)]
    fn left_by(args: &PullArgs, thread: usize) -> Self {
        let codec = M::current().codec();
        let values = match taken() {
            1 => [codec.read(args.carries, thread); 4],
            _ => codec.read_quad(args.carries, thread),
        };
        Self { values, found: args.carried.read(thread).into() }
    }

    /// The sum of every `step`-th carry in a range.
    #[inline(always)]
    fn of_run(args: &PullArgs, run: Range<usize>, step: usize) -> Self {
        Self::empty().plus_run(args, run, step)
    }

    #[inline(always)]
    fn plus_run(self, args: &PullArgs, run: Range<usize>, step: usize) -> Self {
        let mut sums = self;
        let mut next = run.start;
        while next < run.end {
            // A hub has thousands, so several are read at once.
            let mut carries = [Self::empty(); 8];
            unroll!(k in 8 => if next + k * step < run.end { carries[k] = Self::left_by(args, next + k * step) });
            unroll!(k in 8 => {
                sums.found |= carries[k].found;
                unroll!(column in 4 => if column < taken() {
                    sums.values[column] = M::current().add(sums.values[column], carries[k].values[column]);
                });
            });
            next += 8 * step;
        }
        sums
    }

    /// The sum of what some shares carry for one of `threads` quads. Whole groups of them have been folded.
    #[inline(always)]
    fn of_shares(args: &PullArgs, shares: Range<usize>, quad: usize, threads: usize) -> Self {
        let fold = args.fold as usize;
        let groups = match fold != 0 && shares.len() >= 2 * fold {
            true => shares.start.div_ceil(fold)..shares.end / fold,
            false => 0..0,
        };
        let folded = args.shares as usize;
        let mut sums = Self::empty();
        let mut next = shares.start;
        // One loop for the three parts, since a copy of the loads for each would double the registers.
        while next < shares.end {
            let (rows, after) = if next < groups.start * fold {
                (next..groups.start * fold, groups.start * fold)
            } else if next < groups.end * fold {
                (folded + groups.start..folded + groups.end, groups.end * fold)
            } else {
                (next..shares.end, shares.end)
            };
            sums = sums.plus_run(args, rows.start * threads + quad..rows.end * threads, threads);
            next = after;
        }
        sums
    }

    /// [`Self::of_run`] for one column, where the warp helps with long runs. The whole warp calls this.
    #[inline(always)]
    fn with_help(args: &PullArgs, run: Range<usize>) -> Self {
        let needs_help = run.len() > 8;
        let mut sums = Self::of_run(args, if needs_help { 0..0 } else { run.clone() }, 1);
        let mut waiting = warp_vote_ballot(FULL_MASK, needs_help);
        while waiting != 0 {
            let owner = waiting.trailing_zeros();
            let start = (from_lane(run.start as u32, owner) + lane_id()) as usize;
            let end = from_lane(run.end as u32, owner) as usize;
            let part = Self::of_run(args, start..end, WARP_SIZE as usize);
            let whole = group_reduce(M::current(), part.values[0], WARP_SIZE);
            let has_term = warp_vote_any(FULL_MASK, part.found != 0);
            if lane_id() == owner {
                sums.values[0] = whole;
                sums.found = has_term.into();
            }
            waiting &= waiting - 1;
        }
        sums
    }
}

/// The slot that a share carries, unless an earlier one does too.
#[inline(always)]
fn first_to_carry(args: &PullArgs, share: usize) -> Option<u32> {
    if share >= args.shares as usize {
        return None;
    }
    let earlier = args.cuts.read(share);
    let slot = args.cuts.read(share + 1);
    (slot != args.factors.a.slots && (share == 0 || earlier != slot)).then_some(slot)
}

/// Where a slot ends.
struct End {
    share: usize,
    /// Whether it has an entry in that share, given that it has any.
    has_entry: bool,
}

impl End {
    #[inline(always)]
    fn of(args: &PullArgs, slot: u32) -> Self {
        let items = u64::from(args.factors.a.offsets.read(slot as usize + 1)) + u64::from(slot);
        let per_share = u64::from(args.per_share.max(1));
        let share = items / per_share;
        Self { share: share as usize, has_entry: items != share * per_share }
    }
}

crate::kernel! {
    /// A thread for each whole group of shares and four columns. It sums their carries, if all are for one slot.
    FoldCarries<M: Monoid> = "pull_fold_carries", |args: &PullArgs| {
        let threads = (args.factors.b.columns as usize).div_ceil(4).max(1);
        let first = index_1d() / threads * args.fold as usize;
        let end = first + args.fold as usize;
        if end <= args.shares as usize && args.cuts.read(first + 1) == args.cuts.read(end) {
            let run = first * threads + index_1d() % threads..end * threads;
            let sums = Sums::<M>::of_run(args, run, threads);
            let at = args.shares as usize * threads + index_1d();
            M::current().codec().store_quad(args.carries, at, sums.values);
            args.carried.store(at, sums.found as u8);
        }
    }
}

crate::kernel! {
    /// A thread for each carry. The first that carries a slot adds all its carries.
    AddCarries<M: Monoid> = "pull_add_carries", |args: &PullArgs| {
        let monoid = M::current();
        let width = args.factors.b.columns as usize;
        let threads = if taken() == 1 { 1 } else { width.div_ceil(4).max(1) };
        let share = index_1d() / threads;
        let quad = index_1d() % threads;
        let slot = first_to_carry(args, share);
        let has_bits = is_given(args.present);
        // These are asked for beside the run's end, and not after its carries.
        let at = slot.unwrap_or(0) as usize * width + 4 * quad;
        let mut own = Sums::<M>::empty();
        unroll!(column in 4 => if slot.is_some() && column < taken() && 4 * quad + column < width {
            if has_bits {
                own.found |= (args.present.atomic_load((at + column) / 32) >> ((at + column) % 32) & 1) << column;
            }
            own.values[column] = monoid.codec().load(args.values, at + column);
        });
        let end = if let Some(slot) = slot { End::of(args, slot) } else { End { share, has_entry: false } };
        if !has_bits && end.has_entry {
            own.found = u32::MAX;
        }
        let sums = match taken() {
            1 => Sums::<M>::with_help(args, share..end.share),
            _ => Sums::of_shares(args, share..end.share, quad, threads),
        };
        unroll!(column in 4 => if column < taken() && sums.found >> column & 1 != 0 {
            let sum = sums.values[column];
            let sum = if own.found >> column & 1 != 0 { monoid.add(sum, own.values[column]) } else { sum };
            monoid.codec().store(args.values, at + column, sum);
        });
        if has_bits {
            set_bits(args.present, at, sums.found & !own.found);
        }
    }
}
