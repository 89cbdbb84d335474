//! The types that layers compute in, and the halves that are only stored.

use core::ops::{Add, Div, Mul, Neg, Sub};

use bytemuck::Pod;
use warpblas_simt::GpuFloat;
use warpblas_simt::math::{narrow_bf16, narrow_f16, widen_bf16, widen_f16};

use crate::algebra::Type;

/// `f64` for arrays of that type, and `f32` for the other floats.
#[allow(missing_docs)]
pub trait Real:
    GpuFloat
    + Pod
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + From<f32>
    + Into<f64>
{
    const ZERO: Self;
    const ONE: Self;
    /// The least finite value.
    const LEAST: Self;
    const INFINITY: Self;

    fn of(value: f64) -> Self;
    fn of_count(count: u32) -> Self;
    fn to_f32(self) -> f32;
    fn is_nan(self) -> bool;

    /// Whether an array that is computed with in this type stores 16 bits.
    #[inline(always)]
    fn is_half(stored: Type) -> bool {
        size_of::<Self>() == 4 && stored != Type::F32
    }

    #[inline(always)]
    fn widen(half: Type, bits: u16) -> Self {
        if half == Type::F16 { widen_f16(bits) } else { widen_bf16(bits) }.into()
    }

    #[inline(always)]
    fn narrow(self, half: Type) -> u16 {
        if half == Type::F16 { narrow_f16(self.to_f32()) } else { narrow_bf16(self.to_f32()) }
    }

    /// What would be read back if this were stored.
    #[inline(always)]
    fn rounded(self, stored: Type) -> Self {
        if Self::is_half(stored) { Self::widen(stored, self.narrow(stored)) } else { self }
    }
}

macro_rules! reals {
    ($($real:ident)*) => {$(
        impl Real for $real {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const LEAST: Self = $real::MIN;
            const INFINITY: Self = $real::INFINITY;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn of_count(count: u32) -> Self {
                count as Self
            }

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                $real::is_nan(self)
            }
        }
    )*};
}
reals!(f32 f64);
