//! The sealed traits that say which operators suit which types.

use super::{Scalar, Value, bf16, f16};

pub(super) mod sealed {
    use warpblas_kernels::algebra::{MonoidOp, Operator, Scalar};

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

    pub trait MonoidCode {
        const MONOID: MonoidOp;
        /// The type in which it combines comparisons of `T`.
        type OfComparisons<T: Scalar>: Scalar;
    }

    pub trait MultiplyCode<T> {
        const MULTIPLY: Operator;
        /// The type in which the monoid `M` combines its terms.
        type Sum<M: MonoidCode>: Scalar;
    }

    pub(crate) trait Integer {}

    pub(crate) trait Unsigned {}

    pub(crate) trait Float {}
}

/// An operator that reduces values of type `T` to one.
///
/// To add your own, see [`CustomMonoid`](super::CustomMonoid).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a monoid on `{T}`",
    note = "logical monoids need `bool`, and bitwise ones an integer"
)]
#[allow(private_bounds, reason = "it is sealed")]
pub trait Monoid<T>: sealed::LowerMonoid<T> {}

/// A built-in operator that makes a term from `x = A(i,k)` and `y = B(k,j)`, both of type `T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a multiply on `{T}`",
    note = "bitwise multiplies need an integer"
)]
pub trait Multiply<T>: sealed::MultiplyCode<T> {
    /// The term's type: `i64` for a positional multiply, `bool` for a comparison, and otherwise `T`.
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
/// These are the built-in multiplies that are not positional, a
/// [`CustomBinary`](super::CustomBinary), a [`CustomMonoid`](super::CustomMonoid), and a [`CustomSemiring`](super::CustomSemiring), which
/// stands for its multiply. [`First`](super::First) and [`Second`](super::Second) take any types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function of `{A}` and `{B}`",
    note = "operands of different types need a type to be cast to, as in `Plus.of::<f64>()`"
)]
#[allow(private_bounds, reason = "it is sealed")]
#[doc(alias = "GrB_BinaryOp")]
pub trait Binary<A, B>: sealed::LowerBinary<A, B> {
    /// The type of the result.
    type Output: Value;
}

/// `i8` to `i64` and `u8` to `u64`, on which the bitwise operators are defined.
#[allow(private_bounds, reason = "it is sealed")]
pub trait Integer: Scalar + sealed::Integer {}

/// `u8`, `u16`, `u32` and `u64`.
#[allow(private_bounds, reason = "it is sealed")]
pub trait Unsigned: Integer + sealed::Unsigned {}

/// `f16`, `bf16`, `f32` and `f64`, on which the roots, exponentials and logarithms are defined.
#[allow(private_bounds, reason = "it is sealed")]
pub trait Float: Scalar + sealed::Float {}

macro_rules! mark_kinds {
    ($($variant:ident $rust:ident $kind:ident,)*) => {
        $(mark_kinds!(@one $kind $rust);)*
    };
    (@one Logical $rust:ty) => {};
    (@one Signed $rust:ty) => {
        mark_kinds!(@one Integer $rust);
    };
    (@one Unsigned $rust:ty) => {
        mark_kinds!(@one Integer $rust);
        impl sealed::Unsigned for $rust {}
        impl Unsigned for $rust {}
    };
    (@one Half $rust:ty) => {
        mark_kinds!(@one Float $rust);
    };
    (@one $kind:ident $rust:ty) => {
        impl sealed::$kind for $rust {}
        impl $kind for $rust {}
    };
}
warpblas_kernels::type_table!([mark_kinds]);

/// Calls a macro with the generics and the type that stand for a table row's domains.
macro_rules! on_domains {
    (Logical, $then:ident!($($argument:tt)*)) => {
        $then!([] bool, $($argument)*);
    };
    ($bound:ident, $then:ident!($($argument:tt)*)) => {
        $then!([T: $crate::algebra::$bound] T, $($argument)*);
    };
}
pub(crate) use on_domains;

/// The type of a table row's result, for arguments of type `$of`.
macro_rules! result_type {
    (Same, $of:ty) => {
        $of
    };
    (Bool, $of:ty) => {
        bool
    };
    (I64, $of:ty) => {
        i64
    };
}
pub(crate) use result_type;
