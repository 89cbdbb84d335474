//! The functions of one value.

use warpblas_kernels::algebra::Operator;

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
/// | a function of the value | [`Negate`], [`Abs`], [`Sqrt`], [`Exp`] and the others under "Implementors" |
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
    ([$($generics:tt)*] $of:ty, $name:ty => $output:ty, $function:expr) => {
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

/// Makes a [`Unary`] of a row of the table, if it takes one value or an entry's place.
macro_rules! unary_row {
    ($generics:tt $of:ty, $op:ident Unary $output:ident) => {
        unary!($generics $of, $op => result_type!($output, $of), RawFunction::builtin(Operator::$op, <$of>::SCALAR));
    };
    ($generics:tt $of:ty, $op:ident Entry I64) => {
        unary!($generics $of, $op => i64, RawFunction::of_place(Operator::$op, Type::I64));
    };
    ($generics:tt $of:ty, $op:ident $takes:ident $output:ident) => {};
}

macro_rules! unary_rows {
    ($($(#[$doc:meta])* $op:ident $name:literal $takes:ident($domains:ident) -> $output:ident $code:tt)*) => {
        $(on_domains!($domains, unary_row!($op $takes $output));)*
    };
}
warpblas_kernels::operator_table!([unary_rows]);

unary!([T: Scalar, U: Scalar] T, Cast<U> => U, RawFunction::cast(T::SCALAR, U::SCALAR));
