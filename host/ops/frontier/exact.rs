//! Sums of weights that are never rounded.

use bytemuck::Zeroable;

/// Up to this magnitude, an `f64` holds every whole number.
const ALL_WHOLE: f64 = (1_u64 << 53) as f64;

/// `odd × 2^exponent`, which may be any weight but zero.
#[derive(Clone, Copy)]
pub(super) struct Dyadic {
    odd: i64,
    pub(super) exponent: i32,
}

/// A finite number as a multiple of its last place, and the exponent of that place.
fn in_last_places(weight: f64) -> (i64, i32) {
    let fraction = (weight.to_bits() & ((1 << 52) - 1)) as i64;
    let (places, exponent) = match (weight.abs().to_bits() >> 52) as i32 {
        0 => (fraction, -1074),
        biased => (fraction | 1 << 52, biased - 1075),
    };
    (if weight < 0.0 { -places } else { places }, exponent)
}

impl Dyadic {
    /// The weight as it is stored.
    pub(super) fn of(weight: f64) -> Option<Self> {
        let (places, exponent) = in_last_places(weight);
        let zeros = places.trailing_zeros();
        (places != 0).then(|| Self { odd: places >> zeros, exponent: exponent + zeros as i32 })
    }

    /// What the weight counts for in a cycle. A whole number up to 2⁵³ is itself. Any other may have
    /// been rounded down, so it gets half a unit in its last place more.
    pub(super) fn raised(weight: f64) -> Option<Self> {
        if weight.abs() <= ALL_WHOLE && weight as i64 as f64 == weight {
            return Self::of(weight);
        }
        let (places, exponent) = in_last_places(weight);
        Some(Self { odd: 2 * places + 1, exponent: exponent - 1 })
    }

    /// The magnitude is less than 2 to this power.
    pub(super) fn ceiling(self) -> i32 {
        self.exponent + self.odd.unsigned_abs().ilog2() as i32 + 1
    }
}

/// A count of some unit, with the lowest word first. Zero lies in the middle of the range, so that sums of
/// either sign compare as unsigned numbers do.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Sum<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Sum<WORDS> {
    pub(super) const GREATEST: Self = Self([u64::MAX; WORDS]);

    pub(super) const ZERO: Self = {
        let mut words = [0; WORDS];
        words[WORDS - 1] = 1 << 63;
        Self(words)
    };

    /// The unit is `2^unit`. It must divide the term, and the result must fit.
    pub(super) fn plus(mut self, term: Dyadic, unit: i32) -> Self {
        let shift = (term.exponent - unit) as usize;
        let mut carry = i128::from(term.odd) << (shift % 64);
        for word in &mut self.0[shift / 64..] {
            carry += i128::from(*word);
            *word = carry as u64;
            carry >>= 64;
        }
        self
    }

    pub(super) fn is_below(&self, other: &Self) -> bool {
        self.0.iter().rev().lt(other.0.iter().rev())
    }
}
