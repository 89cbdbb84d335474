//! The operators that only the element-wise operations take, and which operators are [`Binary`].

use std::marker::PhantomData;

use warpblas_kernels::algebra::FunctionOp;

use super::operators::*;
use super::traits::sealed::LowerBinary;
use super::{Binary, RawFunction, Scalar, Unsigned, Value};

operators! {
    /// `x == y`, as a `bool`. Values compare as in Rust.
    #[doc(alias = "eq")]
    Equal,
    /// `x != y`, as a `bool`. It is the one comparison that a NaN passes.
    #[doc(alias = "ne")]
    NotEqual,
    /// `x < y`, as a `bool`.
    #[doc(alias = "lt")]
    Less,
    /// `x <= y`, as a `bool`.
    #[doc(alias = "le")]
    AtMost,
    /// `x > y`, as a `bool`.
    #[doc(alias = "gt")]
    Greater,
    /// `x >= y`, as a `bool`.
    #[doc(alias = "ge")]
    AtLeast,
    /// `−x`. Integers wrap, and a `bool` stays as it is.
    #[doc(alias = "ainv")]
    Negate,
    /// `|x|`. The least signed integer stays as it is.
    Abs,
    /// `1 / x`, as [`Div`] computes it.
    #[doc(alias = "minv")]
    Reciprocal,
    /// 1 if `x` is zero, and else 0.
    #[doc(alias = "not")]
    Lnot,
    /// 1, whatever `x` is.
    One,
    /// The square root of a float.
    Sqrt,
    /// `eˣ`, of a float.
    Exp,
    /// The natural logarithm of a float.
    Log,
    /// An entry's row, or its index in a vector, as an `i64`.
    RowIndex,
    /// An entry's column, or its index in a vector, as an `i64`.
    ColumnIndex,
}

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
#[doc(alias = "identity")]
pub struct Cast<T>(PhantomData<T>);

impl<T: Scalar> Cast<T> {
    /// The conversion.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

macro_rules! binary {
    ($generics:tt $a:ty, $b:ty => $output:ty: $($name:ident = $raw:expr),*) => {
        $(binary!(@one $generics $a, $b => $output: $name = $raw);)*
    };
    ($generics:tt $of:ty => $output:ty: $($name:ident),*) => {
        binary!($generics $of, $of => $output:
            $($name = RawFunction::builtin(FunctionOp::$name, <$of>::SCALAR, <$output>::SCALAR)),*);
    };
    (@one [$($generics:tt)*] $a:ty, $b:ty => $output:ty: $name:ident = $raw:expr) => {
        impl<$($generics)*> LowerBinary<$a, $b> for $name {
            fn lower(&self) -> RawFunction {
                $raw
            }
        }

        impl<$($generics)*> Binary<$a, $b> for $name {
            type Output = $output;
        }
    };
}

binary!([T: Scalar] T => T: Times, Plus, Minus, Div, Min, Max, Pair, Lor, Land, Lxor);
binary!([T: Unsigned] T => T: Bor, Band, Bxor);
binary!([T: Scalar] T => bool: Equal, NotEqual, Less, AtMost, Greater, AtLeast);
binary!([] bool, bool => bool: Lxnor = LowerBinary::<bool, bool>::lower(&Equal));
binary!([A: Value, B: Value] A, B => A: First = RawFunction::First);
binary!([A: Value, B: Value] A, B => B: Second = RawFunction::Second);
binary!([T: Value] T, T => T: Any = RawFunction::Second);
