//! Counts of paths that cannot overflow, and sums that do not depend on their order.

use bytemuck::Zeroable;
use warpblas_kernels::ops::many_sources::numbers::{SCALE, rescaling};

/// A number of paths: the value, times [`SCALE`] to the power of the scale.
#[derive(Clone, Copy, Default, Zeroable)]
pub(super) struct Count {
    pub(super) value: f64,
    pub(super) scale: u32,
}

impl Count {
    pub(super) const ONE: Self = Self { value: 1.0, scale: 0 };

    #[inline]
    pub(super) fn plus(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        let value_of = |count: Self| count.value * rescaling(scale - count.scale);
        Self { value: value_of(self) + value_of(other), scale }
    }

    /// The same number, with room to add to it.
    #[inline]
    pub(super) fn reduced(self) -> Self {
        match self.value < SCALE {
            true => self,
            false => Self { value: self.value / SCALE, scale: self.scale + 1 },
        }
    }
}

/// A sum of dependencies in fixed point, so that it is the same whichever thread takes a source. Each is below
/// 2³², and so is their number.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Total(u128);

impl Total {
    const FRACTION_BITS: u32 = 63;
    const ONE: f64 = (1_u64 << Self::FRACTION_BITS) as f64;

    /// The processor converts to `i64` in one step, but not to `u128`.
    #[inline]
    pub(super) fn add(&mut self, dependency: f64) {
        let whole = dependency as i64;
        let fraction = ((dependency - whole as f64) * Self::ONE) as i64;
        self.0 += (whole as u128) << Self::FRACTION_BITS | fraction as u128;
    }

    pub(super) fn sum(parts: impl Iterator<Item = Self>) -> f64 {
        parts.map(|part| part.0).sum::<u128>() as f64 / Self::ONE
    }
}
