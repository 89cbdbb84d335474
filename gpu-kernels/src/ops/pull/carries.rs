//! Adds each share's carry to the slot that it left unfinished. They are added in order, so floats repeat exactly.
//!
//! `Mode` is 1 if B has several columns, of which a thread then takes four.

use core::ops::Range;

use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any, warp_vote_ballot};

use super::PullArgs;
use crate::collective::{from_lane, group_reduce, lane_id};
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Sum};
use crate::primitives::set_bits;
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
        let mut sums = Self::empty();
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

/// The share in which a slot ends.
#[inline(always)]
fn ends_in(args: &PullArgs, slot: u32) -> usize {
    let items = u64::from(args.factors.a.offsets.read(slot as usize + 1)) + u64::from(slot);
    (items / u64::from(args.per_share.max(1))) as usize
}

crate::kernel! {
    /// A thread for each carry. The first that carries a slot adds all its carries.
    AddCarries<M: Monoid> = "pull_add_carries", |args: &PullArgs| {
        let monoid = M::current();
        let width = args.factors.b.columns as usize;
        let threads = if taken() == 1 { 1 } else { width.div_ceil(4).max(1) };
        let slot = first_to_carry(args, index_1d() / threads);
        let first = 4 * (index_1d() % threads);
        // These are asked for beside the run's end, and not after its carries.
        let at = slot.unwrap_or(0) as usize * width + first;
        let mut own = Sums::<M>::empty();
        unroll!(column in 4 => if slot.is_some() && column < taken() && first + column < width {
            own.found |= (args.present.atomic_load((at + column) / 32) >> ((at + column) % 32) & 1) << column;
            own.values[column] = monoid.codec().load(args.values, at + column);
        });
        let run = if let Some(slot) = slot { index_1d()..ends_in(args, slot) * threads } else { 0..0 };
        let sums = if taken() == 1 { Sums::<M>::with_help(args, run) } else { Sums::of_run(args, run, threads) };
        unroll!(column in 4 => if column < taken() && sums.found >> column & 1 != 0 {
            let sum = sums.values[column];
            let sum = if own.found >> column & 1 != 0 { monoid.add(sum, own.values[column]) } else { sum };
            monoid.codec().store(args.values, at + column, sum);
        });
        set_bits(args.present, at, sums.found & !own.found);
    }
}
