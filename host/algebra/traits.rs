//! The sealed traits that say which operators suit which types.

use super::{Scalar, Value};

pub(super) mod sealed {
    use warpblas_kernels::algebra::{MonoidOp, MultiplyOp};

    use crate::algebra::{RawFunction, RawMonoid, RawSemiring};

    pub(crate) trait LowerMonoid<T> {
        fn lower(&self) -> RawMonoid;
    }

    pub(crate) trait LowerSemiring<A, B> {
        fn lower(&self) -> RawSemiring;
    }

    pub(crate) trait LowerBinary<A, B> {
        fn lower(&self) -> RawFunction;
    }

    pub(crate) trait MonoidCode {
        const MONOID: MonoidOp;
    }

    pub(crate) trait MultiplyCode<T> {
        const MULTIPLY: MultiplyOp;
    }

    pub(crate) trait Unsigned {}
}

/// An operator that reduces values of type `T` to one.
///
/// To add your own, see [`CustomMonoid`](super::CustomMonoid).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a monoid on `{T}`",
    note = "logical monoids need `bool`, and bitwise ones an unsigned type"
)]
#[allow(private_bounds, reason = "it is sealed")]
pub trait Monoid<T>: sealed::LowerMonoid<T> {}

/// A built-in operator that makes a term from `x = A(i,k)` and `y = B(k,j)`, both of type `T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a multiply on `{T}`",
    note = "bitwise multiplies need an unsigned type"
)]
#[allow(private_bounds, reason = "it is sealed")]
pub trait Multiply<T>: sealed::MultiplyCode<T> {
    /// The term's type: `i64` for a positional multiply, and otherwise `T`.
    type Output: Scalar;
}

/// A multiply for values of types `A` and `B`, and a monoid for its terms.
///
/// To add your own, see [`CustomSemiring`](super::CustomSemiring).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a semiring on `{A}` and `{B}`",
    note = "operands of different types need a type to be cast to, as in `PlusTimes.of::<f64>()`"
)]
#[allow(private_bounds, reason = "it is sealed")]
pub trait Semiring<A, B>: sealed::LowerSemiring<A, B> {
    /// The type of the result.
    type Output: Value;
}

/// A function of two values, for the element-wise operations and as an accumulator.
///
/// These are the built-in monoids, the multiplies that read values, the comparisons, a
/// [`CustomBinary`](super::CustomBinary), a [`CustomMonoid`](super::CustomMonoid), and a [`CustomSemiring`](super::CustomSemiring), which
/// stands for its multiply. [`First`](super::First) and [`Second`](super::Second) take any types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function of `{A}` and `{B}`",
    note = "a built-in operator takes two values of one type; `apply` with `Cast` converts a matrix"
)]
#[allow(private_bounds, reason = "it is sealed")]
#[doc(alias = "GrB_BinaryOp")]
pub trait Binary<A, B>: sealed::LowerBinary<A, B> {
    /// The type of the result.
    type Output: Value;
}

/// `u8`, `u16`, `u32` and `u64`, on which the bitwise operators are defined.
#[allow(private_bounds, reason = "it is sealed")]
pub trait Unsigned: Scalar + sealed::Unsigned {}

macro_rules! unsigned {
    ($($rust:ty),*) => {$(
        impl sealed::Unsigned for $rust {}
        impl Unsigned for $rust {}
    )*};
}
unsigned!(u8, u16, u32, u64);
