//! Element-wise operations on two matrices, or on two vectors.

use super::operand::sealed::FromArray;
use super::operand::{Like, Retyped, ValueOf};
use super::{Operand, Stored};
use crate::algebra::{Binary, RawFunction};
use crate::untyped::Calls;
use crate::{Engine, Mask, Result};

impl Engine {
    /// The union of two patterns: `op` where both have an entry, and a lone entry as it is. If `op` is a
    /// comparison, the result is `bool`, and a lone entry is true unless it is zero.
    ///
    /// ```
    /// use warpblas::{Engine, Mask, Vector, algebra::Minus};
    ///
    /// let a = Vector::from_entries(3, [(0, 5), (1, 2)])?;
    /// let b = Vector::from_entries(3, [(1, 2), (2, 7)])?;
    /// let c = Engine::auto()?.ewise_add(Mask::NONE, &a, &b, Minus)?;
    /// assert_eq!(c.to_entries()?, [(0, 5), (1, 0), (2, 7)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shapes differ, a lone entry would need a cast to or from a user's type, or the device fails.
    #[doc(alias("GrB_eWiseAdd", "union"))]
    pub fn ewise_add<A, B, F>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        op: F,
    ) -> Result<<A::Matrix as Retyped>::To<F::Output>>
    where
        A: Operand,
        B: Operand<Matrix: Stored<Value = ValueOf<A>>>,
        F: Binary<ValueOf<A>, ValueOf<A>>,
    {
        let op = RawFunction::of(&op).into();
        FromArray::view(Calls(self).ewise_add(mask.into(), [&a.operand(), &b.operand()], op)?)
    }

    /// The intersection of two patterns: `op` where both have an entry.
    ///
    /// ```
    /// use warpblas::{Engine, Mask, Vector, algebra::Times};
    ///
    /// let a = Vector::from_entries(3, [(0, 5), (1, 2)])?;
    /// let b = Vector::from_entries(3, [(1, 2), (2, 7)])?;
    /// assert_eq!(Engine::auto()?.ewise_mult(Mask::NONE, &a, &b, Times)?.to_entries()?, [(1, 4)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::ewise_add`].
    #[doc(alias("GrB_eWiseMult", "intersection"))]
    pub fn ewise_mult<A: Operand, B: Operand, F: Binary<ValueOf<A>, ValueOf<B>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        op: F,
    ) -> Result<Like<A, F::Output>> {
        let op = RawFunction::of(&op).into();
        FromArray::view(Calls(self).ewise_mult(mask.into(), [&a.operand(), &b.operand()], op)?)
    }
}
