//! The value types of a ranking.

use crate::algebra::Scalar;

/// The types that ranks can have: `f32` and `f64`.
pub trait Real: Scalar + Default + Into<f64> {
    /// The nearest value.
    #[doc(hidden)]
    fn nearest(value: f64) -> Self;
}

impl Real for f32 {
    fn nearest(value: f64) -> Self {
        value as Self
    }
}

impl Real for f64 {
    fn nearest(value: f64) -> Self {
        value
    }
}
