//! Arithmetic that `core` lacks. rustc never fuses `a * b + c` by itself.

mod exponential;
mod float;
mod halves;

pub use float::GpuFloat;
pub use halves::{narrow_bf16, narrow_f16, widen_bf16, widen_f16};

use crate::target;

/// `a * b + c`, rounded once.
#[inline(always)]
pub fn fma_f32(a: f32, b: f32, c: f32) -> f32 {
    target::fma_f32(a, b, c)
}

/// `a * b + c`, rounded once.
#[inline(always)]
pub fn fma_f64(a: f64, b: f64, c: f64) -> f64 {
    target::fma_f64(a, b, c)
}

/// The square root, rounded to nearest.
#[inline(always)]
pub fn sqrt_f32(x: f32) -> f32 {
    target::sqrt_f32(x)
}

/// The square root, rounded to nearest.
#[inline(always)]
pub fn sqrt_f64(x: f64) -> f64 {
    target::sqrt_f64(x)
}
