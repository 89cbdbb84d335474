//! The traits that users implement for operators of their own.

use bytemuck::Pod;

use super::Value;

/// An associative and commutative operator with an identity.
///
/// ```
/// use warpblas_kernels::algebra::UserMonoid;
///
/// struct SaturatingSum;
///
/// impl UserMonoid for SaturatingSum {
///     type Value = u8;
///     const IDENTITY: u8 = 0;
///
///     fn add(a: u8, b: u8) -> u8 {
///         a.saturating_add(b)
///     }
/// }
/// assert_eq!(SaturatingSum::add(200, 100), 255);
/// ```
pub trait UserMonoid: 'static {
    /// The type of the terms and the result.
    type Value: Value + Pod;

    /// The value that leaves every term as it is.
    const IDENTITY: Self::Value;

    /// Combines two terms. The order and the grouping of the terms are not specified.
    fn add(a: Self::Value, b: Self::Value) -> Self::Value;

    /// Whether no further term can change `value`, so that a fold may stop.
    #[inline(always)]
    fn is_terminal(_value: Self::Value) -> bool {
        false
    }
}

/// A multiply whose terms a [`UserMonoid`] combines.
///
/// ```
/// use warpblas_kernels::algebra::{UserMonoid, UserSemiring};
///
/// struct Hamming;
///
/// impl UserMonoid for Hamming {
///     type Value = u32;
///     const IDENTITY: u32 = 0;
///
///     fn add(a: u32, b: u32) -> u32 {
///         a.wrapping_add(b)
///     }
/// }
///
/// impl UserSemiring for Hamming {
///     type A = u64;
///     type B = u64;
///     type Monoid = Self;
///
///     fn multiply(a: u64, b: u64) -> u32 {
///         (a ^ b).count_ones()
///     }
/// }
///
/// // Only for a GPU, and in a `no_std` crate of its own.
/// warpblas_kernels::export_semiring!(Hamming);
/// assert_eq!(Hamming::multiply(0b0110, 0b0011), 2);
/// ```
pub trait UserSemiring: 'static {
    /// The type that A stores.
    type A: Value + Pod;
    /// The type that B stores.
    type B: Value + Pod;
    /// Combines the terms.
    type Monoid: UserMonoid;

    /// The term for `A(i,k)` and `B(k,j)`.
    fn multiply(a: Self::A, b: Self::B) -> <Self::Monoid as UserMonoid>::Value;
}

/// A function of one value, for `apply`.
///
/// ```
/// use warpblas_kernels::algebra::UserUnary;
///
/// struct LeakyRelu;
///
/// impl UserUnary for LeakyRelu {
///     type Input = f32;
///     type Output = f32;
///
///     fn apply(x: f32) -> f32 {
///         x.max(x / 4.0)
///     }
/// }
///
/// warpblas_kernels::export_unary!(LeakyRelu);
/// assert_eq!(LeakyRelu::apply(-2.0), -0.5);
/// ```
pub trait UserUnary: 'static {
    /// The type of the argument.
    type Input: Value + Pod;
    /// The type of the result.
    type Output: Value + Pod;

    /// Computes it.
    fn apply(x: Self::Input) -> Self::Output;
}

/// A function of two values, for the element-wise operations and as an accumulator.
///
/// ```
/// use warpblas_kernels::algebra::UserBinary;
///
/// struct Apart;
///
/// impl UserBinary for Apart {
///     type A = i32;
///     type B = i32;
///     type Output = u32;
///
///     fn apply(a: i32, b: i32) -> u32 {
///         a.abs_diff(b)
///     }
/// }
///
/// warpblas_kernels::export_binary!(Apart);
/// assert_eq!(Apart::apply(-2, 3), 5);
/// ```
pub trait UserBinary: 'static {
    /// The type of the first argument.
    type A: Value + Pod;
    /// The type of the second argument.
    type B: Value + Pod;
    /// The type of the result.
    type Output: Value + Pod;

    /// Computes it.
    fn apply(a: Self::A, b: Self::B) -> Self::Output;
}
