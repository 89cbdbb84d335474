//! What becomes of each entry's sum.

use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_ballot};

use super::multiplier::{Multiplier, Partial};
use crate::collective::{group_reduce, lane_id};
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Semiring, Sum};

/// The kinds of result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    /// Folds all sums into `total` with an atomic, and stores nothing.
    Total,
    /// Stores each sum in `values`, and sets its bit in `present`. Zombies keep a clear bit.
    ValuesAndBits,
    /// Stores each sum in `values`, where there can be no zombie.
    Values,
    /// Sets the bits in `present` only, for an iso result.
    Bits,
    /// Counts each match in the `tallies`, at its entries of the mask, A and B. Needs plus_pair.
    Tally,
}

impl Sink {
    #[inline(always)]
    pub(crate) fn is_current(self) -> bool {
        constant!(Sink) == self as u32
    }
}

/// A thread's way to the outputs. The whole warp calls each method.
pub(super) struct Output<S: Semiring> {
    product: Multiplier<S>,
    total: Sum<S::Monoid>,
}

impl<S: Semiring> Output<S> {
    #[inline(always)]
    pub fn new(product: Multiplier<S>) -> Self {
        Self { product, total: product.monoid.neutral() }
    }

    /// Takes each lane's sum. If `in_order`, the positions are consecutive, in one word of bits.
    #[inline(always)]
    pub fn put(&mut self, position: u32, sum: Partial<S>, in_order: bool) {
        let Multiplier { monoid, outputs, .. } = self.product;
        let exists = sum.terms != 0;
        if exists {
            let value = self.product.value(sum);
            if Sink::Total.is_current() {
                self.total = monoid.add(self.total, value);
            } else if Sink::Tally.is_current() {
                outputs.tallies[0].atomic_add(position as usize, sum.terms);
            } else if !Sink::Bits.is_current() {
                monoid.codec().store(outputs.values, position as usize, value);
            }
        }
        if Sink::ValuesAndBits.is_current() || Sink::Bits.is_current() {
            let mut bits = u32::from(exists);
            if in_order {
                let of_warp = warp_vote_ballot(FULL_MASK, exists);
                bits = if lane_id() == 0 { of_warp } else { 0 };
            }
            if bits != 0 {
                outputs.present.atomic_or(position as usize / 32, bits << (position % 32));
            }
        }
    }

    #[inline(always)]
    pub fn finish(self) {
        if Sink::Total.is_current() {
            let total = group_reduce(self.product.monoid, self.total, WARP_SIZE);
            if lane_id() == 0 {
                self.product.monoid.commit(self.product.outputs.total, total);
            }
        }
    }
}
