//! What shortest paths need to know of the weights before they start.

use super::exact::Dyadic;

/// The most weights that are looked at to find a typical one.
const SAMPLE: u64 = 4096;

/// Chooses the method, and the first step.
#[derive(Clone, Copy)]
pub(crate) enum Scale {
    /// No arc that is reached is negative.
    Unsigned { typical: f64 },
    /// Some may be. No sum is rounded in the first `exact_rounds` rounds of a device.
    Signed { exact_rounds: u32 },
}

impl Scale {
    pub(crate) const UNWEIGHTED: Self = Self::Unsigned { typical: 1.0 };

    /// Which of so many weights [`Self::unsigned`] wants to see.
    pub(crate) fn sampled(weights: usize) -> impl Iterator<Item = usize> {
        let count = weights as u64;
        // A large prime as the stride does not fall in with a pattern in the list.
        (0..count.min(SAMPLE)).map(move |at| (at * 2_654_435_761 % count) as usize)
    }

    /// The typical weight is the mean, unless heavy ones have pulled that far up. Then it is four times the
    /// first octile of the positive ones, which is the same if they are spread evenly from zero.
    pub(crate) fn unsigned(mut sample: Vec<f64>, mean: f64) -> Self {
        sample.retain(|&weight| weight > 0.0);
        if sample.is_empty() {
            return Self::Unsigned { typical: mean };
        }
        let place = sample.len() / 8;
        let octile = *sample.select_nth_unstable_by(place, f64::total_cmp).1;
        Self::Unsigned { typical: if mean > 8.0 * octile { 4.0 * octile } else { mean } }
    }

    /// Takes each arc's weight, and the sum of their magnitudes.
    ///
    /// Each sum is a multiple of the greatest power of two that divides all weights, and is exact up to
    /// 2⁵³ of those. A round follows no arc twice, so it moves a sum by at most the total.
    pub(crate) fn signed(weights: impl Iterator<Item = f64>, total: f64) -> Self {
        let exponents = weights.filter_map(Dyadic::of).map(|weight| weight.exponent);
        let exact_rounds = exponents.min().map_or(u32::MAX, |unit| {
            let spare_bits = f64::from(unit + 53) - total.log2().ceil() - 1.0;
            spare_bits.exp2() as u32
        });
        Self::Signed { exact_rounds }
    }
}
