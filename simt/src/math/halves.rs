//! Floats of 16 bits, as their bits, to and from `f32`.
//!
//! Widening is exact. Narrowing rounds to the nearest, with ties to even. A NaN stays a NaN.

use crate::target;

/// The value of an IEEE half.
#[inline(always)]
pub fn widen_f16(bits: u16) -> f32 {
    target::widen_f16(bits)
}

/// The nearest IEEE half.
#[inline(always)]
pub fn narrow_f16(x: f32) -> u16 {
    target::narrow_f16(x)
}

/// The value of a bfloat16.
#[inline(always)]
pub fn widen_bf16(bits: u16) -> f32 {
    target::widen_bf16(bits)
}

/// The nearest bfloat16.
#[inline(always)]
pub fn narrow_bf16(x: f32) -> u16 {
    target::narrow_bf16(x)
}
