//! Computes a new value for each entry.

use super::operand::sealed::{FromArray, ToArray};
use super::operand::{Like, ValueOf};
use super::unary::{Mapping, sealed::ToMapping};
use super::{Operand, Unary, Vector};
use crate::algebra::{Binary, RawFunction, Value};
use crate::untyped::{self, Calls, Side};
use crate::{Engine, Mask, Result};

mod sealed {
    pub(crate) trait ToBound {
        fn bound(&self) -> crate::untyped::Bound;
    }
}

/// The given argument of a [`BindFirst`] or a [`BindSecond`]: one value, a [`PerRow`] or a [`PerColumn`].
#[allow(private_bounds, reason = "it is sealed")]
pub trait Bound: sealed::ToBound {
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

impl<T: Value> sealed::ToBound for T {
    fn bound(&self) -> untyped::Bound {
        untyped::Bound::All((*self).into())
    }
}

impl<T: Value> Bound for T {
    type Value = T;
}

macro_rules! broadcast {
    ($($name:ident),*) => {$(
        impl<T: Value> sealed::ToBound for $name<'_, T> {
            fn bound(&self) -> untyped::Bound {
                untyped::Bound::$name(self.0.handle().clone())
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

broadcast!(PerRow, PerColumn);

impl<T, B: Bound, F: Binary<B::Value, T>> ToMapping<T> for BindFirst<F, B> {
    fn mapping(&self) -> Mapping {
        Mapping { given: Some((Side::First, self.1.bound())), ..RawFunction::of(&self.0).into() }
    }
}

impl<T, B: Bound, F: Binary<B::Value, T>> Unary<T> for BindFirst<F, B> {
    type Output = F::Output;
}

impl<T, B: Bound, F: Binary<T, B::Value>> ToMapping<T> for BindSecond<F, B> {
    fn mapping(&self) -> Mapping {
        Mapping { given: Some((Side::Second, self.1.bound())), ..RawFunction::of(&self.0).into() }
    }
}

impl<T, B: Bound, F: Binary<T, B::Value>> Unary<T> for BindSecond<F, B> {
    type Output = F::Output;
}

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
    /// If the sizes do not agree, or the device fails.
    #[doc(alias("GrB_apply", "map"))]
    pub fn apply<A: Operand, F: Unary<ValueOf<A>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        function: F,
    ) -> Result<Like<A, F::Output>> {
        let Mapping { function, given } = function.mapping();
        FromArray::view(match given {
            Some((side, bound)) => {
                Calls(self).bind(mask.into(), &a.operand(), function, side, bound)?
            }
            None => Calls(self).apply(mask.into(), &a.operand(), function)?,
        })
    }
}
