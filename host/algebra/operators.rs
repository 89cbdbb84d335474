//! The built-in operators as types, made from the tables in `warpblas-kernels`.

use std::marker::PhantomData;

use warpblas_kernels::algebra::{BuiltinMonoid, MonoidOp, Operator};
use warpblas_kernels::{monoid_table, operator_table};

use super::traits::sealed::{LowerBinary, LowerMonoid, MonoidCode, MultiplyCode};
use super::traits::{on_domains, result_type};
use super::{Binary, Monoid, Multiply, RawFunction, RawMonoid, Scalar, Value};

/// Converts a value to `T`, as Rust's `as` does; to `bool`, any nonzero value is true.
///
/// ```
/// use warpblas::{Engine, Mask, Matrix, algebra::Cast};
///
/// let a = Matrix::from_dense(1, 2, vec![2.75, -1.0])?;
/// let whole = Engine::auto()?.apply(Mask::NONE, &a, Cast::<u8>::new())?;
/// assert_eq!(whole.into_dense()?, [2, 0]);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cast<T>(PhantomData<T>);

impl<T: Scalar> Cast<T> {
    /// The conversion.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

/// A built-in function of two values that first casts both, of any built-in types, to `D`.
///
/// ```
/// use warpblas::{Engine, Mask, Vector, algebra::Less};
///
/// let counts = Vector::from_dense(vec![1_u8, 2])?;
/// let limits = Vector::from_dense(vec![1.5_f32, 1.5])?;
/// let is_under = Engine::auto()?.ewise_mult(Mask::NONE, &counts, &limits, Less.of::<f64>())?;
/// assert_eq!(is_under.to_dense(false)?, [true, false]);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CastBinary<F, D>(F, PhantomData<D>);

impl<F: Binary<D, D>, D: Scalar, A: Scalar, B: Scalar> LowerBinary<A, B> for CastBinary<F, D> {
    fn lower(&self) -> RawFunction {
        self.0.lower()
    }
}

impl<F: Binary<D, D>, D: Scalar, A: Scalar, B: Scalar> Binary<A, B> for CastBinary<F, D> {
    type Output = F::Output;
}

/// Declares an operator's type, and the traits that it has by what it takes. `Unary` is beside `apply`.
macro_rules! operator {
    ($docs:tt $op:ident Storage $domains:ident $output:ident) => {};
    ([$($doc:tt)*] $op:ident $takes:ident $domains:ident $output:ident) => {
        $($doc)*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $op;

        operator!(@traits $op $takes $domains $output);
    };
    (@traits $op:ident Binary Value $output:ident) => {
        on_domains!(Scalar, multiply!($op $output));
    };
    (@traits $op:ident Binary $domains:ident $output:ident) => {
        on_domains!($domains, multiply!($op $output));
        on_domains!($domains, binary!($op $output));

        impl $op {
            /// Casts both arguments to `D` first. See [`CastBinary`].
            pub const fn of<D: Scalar>(self) -> CastBinary<Self, D> {
                CastBinary(self, PhantomData)
            }
        }
    };
    (@traits $op:ident Term $domains:ident $output:ident) => {
        on_domains!($domains, multiply!($op $output));
    };
    (@traits $($unary:tt)*) => {};
}

/// The type in which the monoid `$monoid` combines a multiply's terms.
macro_rules! sum_type {
    (Bool, $of:ty, $monoid:ident) => { $monoid::OfComparisons<$of> };
    ($output:ident, $of:ty, $monoid:ident) => { result_type!($output, $of) };
}

macro_rules! multiply {
    ([$($generics:tt)*] $of:ty, $op:ident $output:ident) => {
        impl<$($generics)*> MultiplyCode<$of> for $op {
            const MULTIPLY: Operator = Operator::$op;
            type Sum<M: MonoidCode> = sum_type!($output, $of, M);
        }

        impl<$($generics)*> Multiply<$of> for $op {
            type Output = result_type!($output, $of);
        }
    };
}

macro_rules! binary {
    ([$($generics:tt)*] $of:ty, $op:ident $output:ident) => {
        impl<$($generics)*> LowerBinary<$of, $of> for $op {
            fn lower(&self) -> RawFunction {
                RawFunction::builtin(Operator::$op, <$of>::SCALAR)
            }
        }

        impl<$($generics)*> Binary<$of, $of> for $op {
            type Output = result_type!($output, $of);
        }
    };
}

macro_rules! operators {
    ($($(#[$doc:meta])* $op:ident $name:literal $takes:ident($domains:ident) -> $output:ident $code:tt)*) => {
        $(operator!([$(#[$doc])*] $op $takes $domains $output);)*
    };
}
operator_table!([operators]);

/// The operators that only move a value, and so take users' types too.
macro_rules! moving {
    ($op:ident<$($generic:ident),*>($a:ty, $b:ty) -> $output:ty = $raw:ident) => {
        impl<$($generic: Value),*> LowerBinary<$a, $b> for $op {
            fn lower(&self) -> RawFunction {
                RawFunction::$raw
            }
        }

        impl<$($generic: Value),*> Binary<$a, $b> for $op {
            type Output = $output;
        }
    };
}
moving!(First<A, B>(A, B) -> A = First);
moving!(Second<A, B>(A, B) -> B = Second);
moving!(Any<T>(T, T) -> T = Second);

macro_rules! monoid {
    ([$($generics:tt)*] $of:ty, $op:ident) => {
        impl<$($generics)*> LowerMonoid<$of> for $op {
            fn lower(&self) -> RawMonoid {
                RawMonoid::Builtin(BuiltinMonoid { op: Self::MONOID, of: <$of>::SCALAR })
            }
        }

        impl<$($generics)*> Monoid<$of> for $op {}
    };
}

macro_rules! monoids {
    ($($op:ident $name:literal ($domains:ident) $of_comparisons:ident,)*) => {$(
        impl MonoidCode for $op {
            const MONOID: MonoidOp = MonoidOp::$op;
            type OfComparisons<T: Scalar> = result_type!($of_comparisons, T);
        }

        on_domains!($domains, monoid!($op));
    )*};
}
monoid_table!([monoids]);
