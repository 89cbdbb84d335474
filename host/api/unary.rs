//! The functions of one value.

use warpblas_kernels::algebra::{FunctionOp, Type};

use crate::algebra::*;
use crate::untyped::{Bound, Function, Side};

/// A function, with the argument that is given if it takes two.
pub(crate) struct Mapping {
    pub(super) function: Function,
    pub(super) given: Option<(Side, Bound)>,
}

impl From<RawFunction> for Mapping {
    fn from(function: RawFunction) -> Self {
        Self { function: function.into(), given: None }
    }
}

pub(super) mod sealed {
    pub(crate) trait ToMapping<T> {
        fn mapping(&self) -> super::Mapping;
    }
}

/// What [`Engine::apply`](crate::Engine::apply) computes from each value of type `T`.
///
/// | To get | Write |
/// |---|---|
/// | a function of the value | [`Negate`], [`Abs`], [`Reciprocal`], [`Lnot`], [`One`], [`Sqrt`], [`Exp`], [`Log`] |
/// | another type | [`Cast::<f32>::new()`](Cast) |
/// | a function of your own | [`CustomUnary`] |
/// | its place | [`RowIndex`], [`ColumnIndex`] |
/// | a [`Binary`] function, with one argument given | [`BindSecond`](crate::BindSecond), [`BindFirst`](crate::BindFirst) |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function of one `{T}`",
    note = "a function of two values needs its other argument, as in `BindSecond(Times, 2.0)`"
)]
#[allow(private_bounds, reason = "it is sealed")]
#[doc(alias("GrB_UnaryOp", "GrB_IndexUnaryOp"))]
pub trait Unary<T>: sealed::ToMapping<T> {
    /// The type of the result.
    type Output: Value;
}

impl<F: UserUnary> sealed::ToMapping<F::Input> for CustomUnary<F> {
    fn mapping(&self) -> Mapping {
        self.lower().into()
    }
}

impl<F: UserUnary> Unary<F::Input> for CustomUnary<F> {
    type Output = F::Output;
}

macro_rules! unary {
    ($generics:tt $of:ty => $output:ty: $($name:ty = $op:ident),*) => {$(
        unary!($generics $of => $output, $name, RawFunction::builtin(FunctionOp::$op, <$of>::SCALAR, <$output>::SCALAR));
    )*};
    ([$($generics:tt)*] $of:ty => $output:ty, $name:ty, $function:expr) => {
        impl<$($generics)*> sealed::ToMapping<$of> for $name {
            fn mapping(&self) -> Mapping {
                $function.into()
            }
        }

        impl<$($generics)*> Unary<$of> for $name {
            type Output = $output;
        }
    };
}

unary!([T: Scalar] T => T: Negate = Negate, Abs = Abs, Reciprocal = Reciprocal, Lnot = Not, One = Pair);
unary!([] f32 => f32: Sqrt = Sqrt, Exp = Exp, Log = Log);
unary!([] f64 => f64: Sqrt = Sqrt, Exp = Exp, Log = Log);
unary!([T: Scalar, U: Scalar] T => U: Cast<U> = Cast);
unary!([T: Value] T => i64, ColumnIndex, RawFunction::of_place(FunctionOp::Column, Type::I64));
unary!([T: Value] T => i64, RowIndex, RawFunction::of_place(FunctionOp::Row, Type::I64));
