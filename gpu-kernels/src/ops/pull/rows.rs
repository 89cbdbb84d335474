//! Sparse × vector, row by row: only the rows that the mask allows are read, each up to a terminal sum.
//!
//! A lane takes a row and reads its first entries alone, which in a search is nearly always enough.
//! The warp then finishes the rows that are left, one at a time.

use bytemuck::Zeroable;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any, warp_vote_ballot};

use super::PullArgs;
use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, group_reduce, lane_id};
use crate::operators::{Codec, Monoid, Semiring, Sum};
use crate::ops::factors::{Factors, monoid_of};

/// A sum of some of a row's terms.
struct Partial<S: Semiring> {
    sum: Sum<S::Monoid>,
    has_term: bool,
}

impl<S: Semiring> Partial<S> {
    #[inline(always)]
    fn empty() -> Self {
        Self { sum: S::Monoid::current().neutral(), has_term: false }
    }

    #[inline(always)]
    fn add_entry(&mut self, factors: &Factors, row: u32, position: u32) {
        let k = factors.a().column_at(position);
        if factors.b().holds(k as usize) {
            let term = factors.term::<S>([position as usize, k as usize], [row, k, 0]);
            self.sum = S::Monoid::current().add(self.sum, term);
            self.has_term = true;
        }
    }

    #[inline(always)]
    fn is_terminal(&self) -> bool {
        self.has_term && S::Monoid::current().is_terminal(self.sum)
    }
}

/// The sum of some entries of a row. The whole warp calls this with the same arguments.
#[inline(always)]
fn by_warp<S: Semiring>(factors: &Factors, row: u32, mut rest: Sorted) -> Partial<S> {
    let mut mine = Partial::<S>::empty();
    while rest.start < rest.end && !warp_vote_any(FULL_MASK, mine.is_terminal()) {
        if lane_id() < rest.len() {
            mine.add_entry(factors, row, rest.start + lane_id());
        }
        rest.start += WARP_SIZE;
    }
    let sum = group_reduce(S::Monoid::current(), mine.sum, WARP_SIZE);
    Partial { sum, has_term: warp_vote_any(FULL_MASK, mine.has_term) }
}

crate::kernel! {
    /// A thread for each slot.
    PullRows<S: Semiring> = "pull_rows", |args: &PullArgs| {
        let factors = &args.factors;
        let a = args.factors.a();
        let (monoid, codec) = monoid_of::<S>();
        let slot = index_1d();
        let live = index_1d() < a.view.slots as usize;
        let row = if live { a.row_in(slot as u32) } else { 0 };
        let mut rest = if live && factors.allows([row, 0]) { a.slot(slot as u32) } else { a.run(0, 0) };
        let mut mine = Partial::<S>::empty();
        let alone = rest.start + rest.len().min(args.per_share);
        while rest.start < alone && !mine.is_terminal() {
            mine.add_entry(factors, row, rest.start);
            rest.start += 1;
        }
        let mut left = warp_vote_ballot(FULL_MASK, !rest.is_empty() && !mine.is_terminal());
        while left != 0 {
            let owner = left.trailing_zeros();
            let theirs = a.run(from_lane(rest.start, owner), from_lane(rest.end, owner));
            let more = by_warp::<S>(factors, from_lane(row, owner), theirs);
            if lane_id() == owner {
                mine = Partial { sum: monoid.add(mine.sum, more.sum), has_term: mine.has_term | more.has_term };
            }
            left &= left - 1;
        }
        let bits = warp_vote_ballot(FULL_MASK, mine.has_term);
        if live {
            codec.store(args.values, slot, if mine.has_term { mine.sum } else { Zeroable::zeroed() });
            if lane_id() == 0 {
                args.present.store(slot / 32, bits);
            }
        }
    }
}
