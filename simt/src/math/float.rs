//! The methods of `f32` and `f64` that `core` lacks.

use libm::Libm;

use super::exponential::{exp_f32, exp_f64, log_f32, log_f64};
use super::{fma_f32, fma_f64, sqrt_f32, sqrt_f64};

mod sealed {
    pub trait Float {}
    impl Float for f32 {}
    impl Float for f64 {}
}

macro_rules! gpu_float {
    ($(#[$doc:meta])* unary { $($unary:ident = $of_one:ident,)* } binary { $($binary:ident = $of_two:ident,)* }) => {
        $(#[$doc])*
        #[allow(missing_docs, reason = "each is the standard library's method of that name")]
        pub trait GpuFloat: Copy + PartialOrd + sealed::Float {
            $(fn $unary(self) -> Self;)*
            $(fn $binary(self, other: Self) -> Self;)*
            fn sqrt(self) -> Self;
            fn exp(self) -> Self;
            fn ln(self) -> Self;
            fn log(self, base: Self) -> Self;
            fn powi(self, n: i32) -> Self;
            fn mul_add(self, a: Self, b: Self) -> Self;
            fn sin_cos(self) -> (Self, Self);
            fn fract(self) -> Self;
            fn signum(self) -> Self;
            fn div_euclid(self, other: Self) -> Self;
            fn rem_euclid(self, other: Self) -> Self;
        }

        gpu_float!(f32: sqrt_f32 exp_f32 log_f32 fma_f32, [$($unary $of_one)*] [$($binary $of_two)*]);
        gpu_float!(f64: sqrt_f64 exp_f64 log_f64 fma_f64, [$($unary $of_one)*] [$($binary $of_two)*]);
    };
    ($float:ty: $sqrt:ident $exp:ident $ln:ident $fma:ident, [$($unary:ident $of_one:ident)*] [$($binary:ident $of_two:ident)*]) => {
        impl GpuFloat for $float {
            $(#[inline] fn $unary(self) -> Self { Libm::<Self>::$of_one(self) })*
            $(#[inline] fn $binary(self, other: Self) -> Self { Libm::<Self>::$of_two(self, other) })*

            #[inline(always)]
            fn sqrt(self) -> Self {
                $sqrt(self)
            }

            #[inline(always)]
            fn exp(self) -> Self {
                $exp(self)
            }

            #[inline(always)]
            fn ln(self) -> Self {
                $ln(self)
            }

            #[inline]
            fn log(self, base: Self) -> Self {
                $ln(self) / $ln(base)
            }

            #[inline]
            fn powi(self, n: i32) -> Self {
                libm::pow(self.into(), n.into()) as Self
            }

            #[inline(always)]
            fn mul_add(self, a: Self, b: Self) -> Self {
                $fma(self, a, b)
            }

            #[inline]
            fn sin_cos(self) -> (Self, Self) {
                Libm::<Self>::sincos(self)
            }

            #[inline]
            fn fract(self) -> Self {
                self - GpuFloat::trunc(self)
            }

            #[inline]
            fn signum(self) -> Self {
                <$float>::signum(self)
            }

            #[inline]
            fn div_euclid(self, other: Self) -> Self {
                let quotient = GpuFloat::trunc(self / other);
                if Libm::<Self>::fmod(self, other) < 0.0 { quotient - other.signum() } else { quotient }
            }

            #[inline]
            fn rem_euclid(self, other: Self) -> Self {
                let remainder = Libm::<Self>::fmod(self, other);
                if remainder < 0.0 { remainder + other.abs() } else { remainder }
            }
        }
    };
}

gpu_float! {
    /// The standard library's methods on `f32` and `f64`, for kernels.
    ///
    /// | Methods | From | Error, in units in the last place |
    /// |---|---|---|
    /// | `sqrt`, `mul_add` | The hardware | Rounded once |
    /// | `floor`, `ceil`, `round`, `trunc`, `fract`, `abs`, `signum`, `copysign`, `…_euclid` | `libm` | As in the standard library |
    /// | `exp`, `ln` | Short series, which stay in registers | 2 |
    /// | The other powers, logarithms, and circular and hyperbolic functions | `libm` | 4 |
    ///
    /// On the host, `x.exp()` is the standard library's own method, whose last bits may differ.
    /// `GpuFloat::exp(x)` gives the same bits there as on a GPU.
    ///
    /// ```
    /// use warpblas_simt::GpuFloat;
    ///
    /// assert!((GpuFloat::tanh(0.5_f32) - 0.462_117_16).abs() < 1e-7);
    /// ```
    unary {
        floor = floor, ceil = ceil, round = round, trunc = trunc, abs = fabs, cbrt = cbrt,
        exp2 = exp2, exp_m1 = expm1, log2 = log2, log10 = log10, ln_1p = log1p,
        sin = sin, cos = cos, tan = tan, asin = asin, acos = acos, atan = atan,
        sinh = sinh, cosh = cosh, tanh = tanh, asinh = asinh, acosh = acosh, atanh = atanh,
    }
    binary { copysign = copysign, powf = pow, hypot = hypot, atan2 = atan2, }
}
