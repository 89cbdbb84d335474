//! Computes a new value for each entry.

use warpblas_kernels::algebra::{FunctionOp, Type};

use super::operand::sealed::{FromArray, Kind, ToArray};
use super::operand::{Like, ValueOf};
use super::{Mask, Operand, Vector};
use crate::algebra::*;
use crate::primitives::axis::Axis;
use crate::primitives::combine::Rule;
use crate::storage::{Array, Values};
use crate::{Engine, Error, Result};

/// An array with an entry for each place of a shape that gets one, and how to find it.
type Given = (Array, Option<[Axis; 2]>);

mod sealed {
    use super::{Array, Engine, Given, Kind, Result};

    pub(crate) trait Apply<T> {
        fn apply(&self, engine: &Engine, array: Array, kind: Kind) -> Result<Array>;
    }

    pub(crate) trait Spread {
        fn spread(&self, engine: &Engine, shape: [usize; 2]) -> Result<Given>;
    }
}

/// What [`Engine::apply`] computes from each value of type `T`.
///
/// | To get | Write |
/// |---|---|
/// | a function of the value | [`Negate`], [`Abs`], [`Reciprocal`], [`Lnot`], [`One`], [`Sqrt`], [`Exp`], [`Log`] |
/// | another type | [`Cast::<f32>::new()`](Cast) |
/// | a function of your own | [`CustomUnary`] |
/// | its place | [`RowIndex`], [`ColumnIndex`] |
/// | a [`Binary`] function, with one argument given | [`BindSecond`], [`BindFirst`] |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function of one `{T}`",
    note = "a function of two values needs its other argument, as in `BindSecond(Times, 2.0)`"
)]
#[allow(private_bounds, reason = "it is sealed")]
#[doc(alias("GrB_UnaryOp", "GrB_IndexUnaryOp"))]
pub trait Unary<T>: sealed::Apply<T> {
    /// The type of the result.
    type Output: Value;
}

/// The given argument of a [`BindFirst`] or a [`BindSecond`]: one value, a [`PerRow`] or a [`PerColumn`].
#[allow(private_bounds, reason = "it is sealed")]
pub trait Bound: sealed::Spread {
    /// The type of its values.
    type Value: Value;
}

/// A function of two values, whose first is given: `BindFirst(Div, 1.0)` is `1.0 / x`.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "apply_BinaryOp1st")]
pub struct BindFirst<F, B>(pub F, pub B);

/// A function of two values, whose second is given: `BindSecond(Div, 2.0)` is `x / 2.0`.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "apply_BinaryOp2nd")]
pub struct BindSecond<F, B>(pub F, pub B);

/// A value for each row of a matrix. A row that has none loses its entries.
#[derive(Debug)]
#[doc(alias = "broadcast")]
pub struct PerRow<'a, T>(pub &'a Vector<T>);

/// A value for each column of a matrix. A column that has none loses its entries.
#[derive(Debug)]
pub struct PerColumn<'a, T>(pub &'a Vector<T>);

impl<T: Value> sealed::Spread for T {
    fn spread(&self, _: &Engine, shape: [usize; 2]) -> Result<Given> {
        Ok((Array::uniform(shape, Values::from_vec(vec![*self])), None))
    }
}

impl<T: Value> Bound for T {
    type Value = T;
}

/// Gives a vector's values to the rows of a shape if `side` is 0, and else to its columns.
pub(super) fn spread_along(vector: Array, shape: [usize; 2], side: usize) -> Result<Given> {
    let size = vector.outline().columns;
    let needed = shape[side];
    let what = ["rows", "columns"][side];
    if size != needed {
        return Err(Error::invalid(format!(
            "a vector of size {size} cannot give a value to each of {needed} {what}"
        )));
    }
    Ok((vector, Some([Axis::ZERO, [Axis::rows, Axis::columns][side](size)])))
}

macro_rules! broadcast {
    ($($name:ident: $side:literal),*) => {$(
        impl<T: Value> sealed::Spread for $name<'_, T> {
            fn spread(&self, engine: &Engine, shape: [usize; 2]) -> Result<Given> {
                spread_along(self.0.array(engine)?, shape, $side)
            }
        }

        impl<T: Value> Bound for $name<'_, T> {
            type Value = T;
        }

        impl<T> Clone for $name<'_, T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $name<'_, T> {}
    )*};
}

broadcast!(PerRow: 0, PerColumn: 1);

/// The function of an array's entries and a bound argument, which is its operand number `side`.
pub(super) fn bind(
    engine: &Engine,
    function: RawFunction,
    array: Array,
    (given, axes): Given,
    side: usize,
) -> Result<Array> {
    let mut rule = Rule::intersection(function);
    let mut operands = [array.into(), given.into()];
    rule.axes[side] = axes;
    operands.swap(1, side);
    engine.combine(rule, operands)
}

impl<T, B: Bound, F: Binary<B::Value, T>> sealed::Apply<T> for BindFirst<F, B> {
    fn apply(&self, engine: &Engine, array: Array, _: Kind) -> Result<Array> {
        let given = self.1.spread(engine, array.outline().shape())?;
        bind(engine, RawFunction::of(&self.0), array, given, 0)
    }
}

impl<T, B: Bound, F: Binary<B::Value, T>> Unary<T> for BindFirst<F, B> {
    type Output = F::Output;
}

impl<T, B: Bound, F: Binary<T, B::Value>> sealed::Apply<T> for BindSecond<F, B> {
    fn apply(&self, engine: &Engine, array: Array, _: Kind) -> Result<Array> {
        let given = self.1.spread(engine, array.outline().shape())?;
        bind(engine, RawFunction::of(&self.0), array, given, 1)
    }
}

impl<T, B: Bound, F: Binary<T, B::Value>> Unary<T> for BindSecond<F, B> {
    type Output = F::Output;
}

impl<F: UserUnary> sealed::Apply<F::Input> for CustomUnary<F> {
    fn apply(&self, engine: &Engine, array: Array, _: Kind) -> Result<Array> {
        engine.map_entries(array, self.lower())
    }
}

impl<F: UserUnary> Unary<F::Input> for CustomUnary<F> {
    type Output = F::Output;
}

macro_rules! unary {
    ($generics:tt $of:ty => $output:ty: $($name:ty = $op:ident),*) => {$(
        unary!($generics $of => $output, $name, |_| RawFunction::builtin(FunctionOp::$op, <$of>::SCALAR, <$output>::SCALAR));
    )*};
    ([$($generics:tt)*] $of:ty => $output:ty, $name:ty, $function:expr) => {
        impl<$($generics)*> sealed::Apply<$of> for $name {
            fn apply(&self, engine: &Engine, array: Array, kind: Kind) -> Result<Array> {
                engine.map_entries(array, $function(kind))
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
unary!([T: Value] T => i64, ColumnIndex, |_| RawFunction::of_place(FunctionOp::Column, Type::I64));
unary!([T: Value] T => i64, RowIndex, |kind| {
    RawFunction::of_place(if kind == Kind::Vector { FunctionOp::Column } else { FunctionOp::Row }, Type::I64)
});

impl Engine {
    /// A function of each entry that the mask allows.
    ///
    /// ```
    /// use warpblas::algebra::{Div, Exp, Max, Minus, Plus};
    /// use warpblas::{BindSecond, Engine, Mask, Matrix, PerRow};
    ///
    /// // A softmax by rows.
    /// let engine = Engine::auto()?;
    /// let scores = Matrix::from_triplets(2, 3, [(0, 0, 9.0), (0, 2, 9.0), (1, 1, 4.0)])?;
    /// let highest = engine.reduce_to_vector(Mask::NONE, &scores, Max)?;
    /// let lowered = engine.apply(Mask::NONE, &scores, BindSecond(Minus, PerRow(&highest)))?;
    /// let powers = engine.apply(Mask::NONE, &lowered, Exp)?;
    /// let sums = engine.reduce_to_vector(Mask::NONE, &powers, Plus)?;
    /// let shares = engine.apply(Mask::NONE, &powers, BindSecond(Div, PerRow(&sums)))?;
    /// assert_eq!(shares.iter().collect::<Vec<_>>(), [(0, 0, 0.5), (0, 2, 0.5), (1, 1, 1.0_f64)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the sizes do not agree, an argument belongs to another engine, or the device fails.
    #[doc(alias("GrB_apply", "map"))]
    pub fn apply<A: Operand, F: Unary<ValueOf<A>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        function: F,
    ) -> Result<Like<A, F::Output>> {
        let array = self.oriented(a.input(self)?)?;
        let mask = mask.lower(self, array.outline().shape())?;
        FromArray::from_array(
            self,
            function.apply(self, self.restrict(array, &mask)?, A::Matrix::KIND)?,
        )
    }
}
