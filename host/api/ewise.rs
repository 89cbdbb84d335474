//! Element-wise operations on two matrices, or on two vectors.

use super::operand::{Like, ValueOf};
use super::{Mask, Operand};
use crate::algebra::{Binary, RawFunction};
use crate::primitives::combine::Rule;
use crate::{Engine, Result};

impl Engine {
    /// The union of two patterns: `op` where both have an entry, and a lone entry as it is.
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
    /// If the shapes differ, an argument belongs to another engine, or the device fails.
    #[doc(alias("GrB_eWiseAdd", "union"))]
    pub fn ewise_add<A: Operand, B: Operand<Matrix: super::Stored<Value = ValueOf<A>>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        op: impl Binary<ValueOf<A>, ValueOf<A>, Output = ValueOf<A>>,
    ) -> Result<A::Matrix> {
        self.under(mask, self.union([a.input(self)?, b.input(self)?], RawFunction::of(&op))?)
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
        self.under(
            mask,
            self.combine(
                Rule::intersection(RawFunction::of(&op)),
                [a.input(self)?, b.input(self)?],
            )?,
        )
    }
}
