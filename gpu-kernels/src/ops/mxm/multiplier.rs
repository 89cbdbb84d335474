//! Turns the matches between two rows into a sum of terms.

use bytemuck::Zeroable;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_ballot};

use super::mask::Pair;
use super::{DotArgs, Outputs, Sink};
use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, group_reduce, group_sum, lane_id};
use crate::operators::{Codec, Monoid, Semiring, Sum};
use crate::view::Matrix;

/// A sum that may have no terms yet.
#[derive(Clone, Copy)]
pub(super) struct Partial<S: Semiring> {
    /// Not kept up if the semiring only counts.
    pub value: Sum<S::Monoid>,
    /// The number of terms. After lanes have combined, only whether it is zero can be relied on,
    /// unless the semiring only counts.
    pub terms: u32,
}

/// The `[i, j]` of an entry in the whole matrix.
#[derive(Clone, Copy)]
pub(super) struct Anchor(pub [u32; 2]);

pub(super) type Factors<S> =
    (<<S as Semiring>::A as Codec>::Value, <<S as Semiring>::B as Codec>::Value);

/// An aligned group of lanes that work on one entry.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    /// A power of two, and the same throughout the warp.
    pub width: u32,
}

impl Lanes {
    pub const WARP: Self = Self { width: WARP_SIZE };

    #[inline(always)]
    pub fn rank(self) -> u32 {
        lane_id() & (self.width - 1)
    }

    #[inline(always)]
    pub fn first(self) -> u32 {
        lane_id() - self.rank()
    }

    #[inline(always)]
    pub fn mask(self) -> u32 {
        FULL_MASK >> (WARP_SIZE - self.width) << self.first()
    }
}

/// What a thread needs to compute terms.
#[derive(Clone, Copy)]
pub(super) struct Multiplier<S: Semiring> {
    pub semiring: S,
    pub monoid: S::Monoid,
    pub a: Matrix,
    pub b: Matrix,
    pub outputs: Outputs,
    origin: [u32; 2],
}

impl<S: Semiring> Multiplier<S> {
    #[inline(always)]
    pub fn new(args: &DotArgs) -> Self {
        let (a, b) = (args.operands.a(), args.operands.b());
        let DotArgs { outputs, origin, .. } = *args;
        Self { semiring: S::current(), monoid: Monoid::current(), a, b, outputs, origin }
    }

    #[inline(always)]
    pub fn empty(&self) -> Partial<S> {
        Partial { value: self.monoid.neutral(), terms: 0 }
    }

    /// A pair's sparse rows of A and B, which are empty unless it is allowed.
    #[inline(always)]
    pub fn rows(&self, pair: Pair) -> (Sorted, Sorted) {
        (self.a.row(pair.i, pair.allowed), self.b.row(pair.j, pair.allowed))
    }

    #[inline(always)]
    pub fn anchor(&self, pair: Pair) -> Anchor {
        Anchor([self.origin[0] + pair.i, self.origin[1] + pair.j])
    }

    /// The anchor that lane `source` holds, if the semiring needs it. The whole warp calls this.
    #[inline(always)]
    pub fn anchor_from(&self, Anchor([i, j]): Anchor, source: u32) -> Anchor {
        if self.semiring.is_positional() {
            Anchor([from_lane(i, source), from_lane(j, source)])
        } else {
            Anchor([0; 2])
        }
    }

    /// Whether it matters where in the two rows a match lies, and not just that there is one.
    #[inline(always)]
    pub fn needs_positions(&self) -> bool {
        self.semiring.a().is_some() || self.semiring.b().is_some() || Sink::Tally.is_current()
    }

    /// Visits a match at these positions of A and B, and gives the values that the semiring reads.
    #[inline(always)]
    pub fn visit(&self, in_a: usize, in_b: usize) -> Factors<S> {
        if self.semiring.only_counts() && Sink::Tally.is_current() {
            self.outputs.tallies[1].atomic_add(in_a, 1);
            self.outputs.tallies[2].atomic_add(in_b, 1);
        }
        let (mut a, mut b) = (Zeroable::zeroed(), Zeroable::zeroed());
        if let Some(codec) = self.semiring.a() {
            a = self.a.value(codec, in_a);
        }
        if let Some(codec) = self.semiring.b() {
            b = self.b.value(codec, in_b);
        }
        (a, b)
    }

    /// Adds the term for column `k` to a value.
    #[inline(always)]
    pub fn add_term(&self, value: &mut Sum<S::Monoid>, (a, b): Factors<S>, at: Anchor, k: u32) {
        if !self.semiring.only_counts() {
            *value = self.monoid.add(*value, self.semiring.multiply(a, b, [at.0[0], k, at.0[1]]));
        }
    }

    /// Visits a match in column `k`, and adds its term.
    #[inline(always)]
    pub fn add_match(&self, sum: &mut Partial<S>, [in_a, in_b]: [usize; 2], at: Anchor, k: u32) {
        self.add_term(&mut sum.value, self.visit(in_a, in_b), at, k);
        sum.terms += 1;
    }

    /// The value of a sum that has terms.
    #[inline(always)]
    pub fn value(&self, sum: Partial<S>) -> Sum<S::Monoid> {
        if self.semiring.only_counts() { self.monoid.of_ones(sum.terms) } else { sum.value }
    }

    #[inline(always)]
    pub fn is_terminal(&self, sum: Partial<S>) -> bool {
        self.monoid.can_stop() && sum.terms != 0 && self.monoid.is_terminal(self.value(sum))
    }

    /// Combines the shares that each group holds, and hands the sum to the lanes that `own` its entry
    /// by setting `mine`. The whole warp calls this.
    ///
    /// A grand total does not care whose term is whose, so there each lane keeps its own share.
    #[inline(always)]
    pub fn gather(&self, mine: &mut Partial<S>, mut share: Partial<S>, lanes: Lanes, own: bool) {
        let counts = self.semiring.only_counts();
        if Sink::Total.is_current() {
            mine.terms += share.terms;
            if !counts {
                mine.value = self.monoid.add(mine.value, share.value);
            }
            return;
        }
        if counts {
            share.terms = group_sum(share.terms, lanes.width);
        } else {
            share.value = group_reduce(self.monoid, share.value, lanes.width);
            share.terms = if Sink::Values.is_current() {
                1
            } else {
                warp_vote_ballot(FULL_MASK, share.terms != 0) & lanes.mask()
            };
        }
        if own {
            *mine = share;
        }
    }
}
