//! The built-in operators as types, and the value types that each accepts.

use warpblas_kernels::algebra::{BuiltinMonoid, MonoidOp, MultiplyOp};

use super::traits::sealed::{LowerMonoid, MonoidCode, MultiplyCode};
use super::{Monoid, Multiply, RawMonoid, Scalar, Unsigned};

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name;
    )*};
}

pub(super) use operators;

operators! {
    /// `x + y`, a monoid and a multiply. Integers wrap. On `bool` it is or.
    Plus,
    /// `x × y`, a monoid and a multiply. Integers wrap. On `bool` it is and.
    Times,
    /// The lesser, skipping NaN; a monoid and a multiply.
    Min,
    /// The greater, skipping NaN; a monoid and a multiply.
    Max,
    /// The monoid that gives one of its terms.
    Any,
    /// Logical or: a monoid on `bool`, and a multiply that gives 0 or 1 on any type.
    Lor,
    /// Logical and: a monoid on `bool`, and a multiply that gives 0 or 1 on any type.
    Land,
    /// Logical exclusive or: a monoid on `bool`, and a multiply that gives 0 or 1 on any type.
    Lxor,
    /// Logical equivalence, a monoid on `bool`.
    Lxnor,
    /// Bitwise or, a monoid and a multiply on unsigned types.
    Bor,
    /// Bitwise and, a monoid and a multiply on unsigned types.
    Band,
    /// Bitwise exclusive or, a monoid and a multiply on unsigned types.
    Bxor,
    /// The multiply `x − y`. Integers wrap. On `bool` it is exclusive or.
    Minus,
    /// The multiply `x / y`. An integer divided by 0 saturates, and 0 / 0 is 0.
    Div,
    /// The multiply that gives A's value.
    First,
    /// The multiply that gives B's value.
    Second,
    /// The multiply that gives 1, so that [`Plus`] counts the terms.
    Pair,
    /// The multiply that gives `i`, the row of `A(i,k)`, as an `i64`.
    FirstI,
    /// The multiply that gives `k`, the column of `A(i,k)`, as an `i64`.
    FirstJ,
    /// The multiply that gives `k`, the row of `B(k,j)`, as an `i64`.
    SecondI,
    /// The multiply that gives `j`, the column of `B(k,j)`, as an `i64`.
    SecondJ,
}

macro_rules! monoids {
    ($generics:tt $of:ty: $($name:ident),*) => { $(monoids!(@one $generics $of: $name);)* };
    (@one [$($generics:tt)*] $of:ty: $name:ident) => {
        impl MonoidCode for $name {
            const MONOID: MonoidOp = MonoidOp::$name;
        }

        impl<$($generics)*> LowerMonoid<$of> for $name {
            fn lower(&self) -> RawMonoid {
                RawMonoid::Builtin(BuiltinMonoid { op: Self::MONOID, of: <$of>::SCALAR })
            }
        }

        impl<$($generics)*> Monoid<$of> for $name {}
    };
}

monoids!([T: Scalar] T: Plus, Times, Min, Max, Any);
monoids!([] bool: Lor, Land, Lxor, Lxnor);
monoids!([T: Unsigned] T: Bor, Band, Bxor);

macro_rules! multiplies {
    ($T:ident: $bound:ident => $output:ty: $($name:ident),*) => {$(
        impl<$T: $bound> MultiplyCode<$T> for $name {
            const MULTIPLY: MultiplyOp = MultiplyOp::$name;
        }

        impl<$T: $bound> Multiply<$T> for $name {
            type Output = $output;
        }
    )*};
}

multiplies!(T: Scalar => T: Times, Plus, Minus, Div, Min, Max, First, Second, Pair, Lor, Land, Lxor);
multiplies!(T: Unsigned => T: Bor, Band, Bxor);
multiplies!(T: Scalar => i64: FirstI, FirstJ, SecondI, SecondJ);
