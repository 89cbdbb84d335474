//! The arithmetic of one edge, which the kernels and the CPU share.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;

use super::real::Real;
use crate::algebra::Type;

/// A softmax so far: the sum of `exp(score − highest)`.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Running<R> {
    pub highest: R,
    pub sum: R,
}

/// What the terms of two softmaxes are multiplied by when they join.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Rescale<R> {
    pub earlier: R,
    pub later: R,
}

impl<R: Real> Running<R> {
    /// Its highest is finite, so that a score of −∞ gets a share of 0 and not NaN.
    pub const EMPTY: Self = Self { highest: R::LEAST, sum: R::ZERO };

    /// Takes in another. Only the one with the lower highest changes, so this needs one `exp`.
    #[inline(always)]
    pub fn join(&mut self, other: Self) -> Rescale<R> {
        let is_higher = other.highest > self.highest;
        let gap = other.highest - self.highest;
        let lower = (if is_higher { -gap } else { gap }).exp();
        let earlier = if is_higher { lower } else { R::ONE };
        let later = if is_higher { R::ONE } else { lower };
        self.highest = if is_higher { other.highest } else { self.highest };
        self.sum = self.sum * earlier + other.sum * later;
        Rescale { earlier, later }
    }

    /// Takes in one score.
    #[inline(always)]
    pub fn add(&mut self, score: R) -> Rescale<R> {
        self.join(Self { highest: score, sum: R::ONE })
    }

    /// With no score above −∞, every share is 0.
    #[inline(always)]
    pub fn total(self) -> Total<R> {
        let inverse = if self.sum == R::ZERO { R::ZERO } else { R::ONE / self.sum };
        Total { highest: self.highest, inverse }
    }
}

/// A finished softmax. The logarithm of its sum would be one number, but is lost beside a large score.
#[derive(Clone, Copy, Zeroable)]
#[allow(missing_docs)]
pub struct Total<R> {
    pub highest: R,
    pub inverse: R,
}

impl<R: Real> Total<R> {
    /// The share of one of its scores.
    #[inline(always)]
    pub fn share(self, score: R) -> R {
        (score - self.highest).exp() * self.inverse
    }
}

/// The derivative of a score by the dot product or the sum that it is made from. Their product is the score.
#[inline(always)]
pub fn score_slope<R: Real>(is_additive: bool, factor: R, likeness: R) -> R {
    if is_additive && likeness > R::ZERO { R::ONE } else { factor }
}

/// The greater, or a NaN, which training must not hide.
#[inline(always)]
pub fn greater<R: Real>(best: R, term: R) -> R {
    if term > best || term.is_nan() { term } else { best }
}

/// Whether a term is one of those that gave a maximum or a minimum, which was then stored.
#[inline(always)]
pub fn wins<R: Real>(term: R, result: R, stored: Type) -> bool {
    term.rounded(stored) == result || term.is_nan()
}

/// Drops shares by a hash, so that every pass drops the same and none is recorded.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Dropout {
    /// A share is dropped if its 32-bit hash is below this.
    threshold: u64,
    /// What the others are multiplied by.
    boost: f64,
}

impl Dropout {
    /// The chance is from 0 to 1.
    pub fn with_chance(chance: f64) -> Self {
        Self { threshold: (chance * (1_u64 << 32) as f64) as u64, boost: 1.0 / (1.0 - chance) }
    }

    /// What the share at a place among all edges' heads is multiplied by. The hash is SplitMix64.
    #[inline(always)]
    pub fn factor<R: Real>(self, seed: u64, place: usize) -> R {
        let mut bits = seed.wrapping_add((place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        if bits >> 32 < self.threshold { R::ZERO } else { R::of(self.boost) }
    }
}
