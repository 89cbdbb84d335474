//! The product of two matrices, stored or reduced.

use super::operand::ValueOf;
use super::operand::sealed::FromArray;
use super::reduce::scalar;
use super::{Mask, Operand, Stored};
use crate::algebra::{RawSemiring, Semiring};
use crate::compose::Product;
use crate::runtime::Input;
use crate::{Engine, Result};

impl Engine {
    /// The masked product `C<M> = A·B`.
    ///
    /// `C(i,j)` exists exactly when the mask allows it and some `k` has both `A(i,k)` and `B(k,j)`
    /// stored. C is a [`Resident`](crate::Resident) if `a` is, and otherwise a
    /// [`Matrix`](crate::Matrix). Under a light mask, `a, b.transposed()` is the form that needs no
    /// copy. With [`Mask::NONE`] or a complement it is `a, b`, and the work follows the terms.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, algebra::MinPlus};
    ///
    /// // The cheapest way from 0 to 2 in exactly two steps.
    /// let cost = Matrix::from_triplets(4, 4, [(0, 1, 5), (1, 2, 1), (0, 3, 2), (3, 2, 2)])?;
    /// let wanted = Matrix::iso_from_positions(4, 4, [(0, 2), (2, 0)], true)?;
    /// let two_steps = Engine::auto()?.mxm(wanted.structure(), &cost, &cost, MinPlus)?;
    /// assert_eq!(two_steps.iter().collect::<Vec<_>>(), [(0, 2, 4)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shapes do not agree, memory cannot hold the result, a matrix belongs to another engine, or
    /// the device fails.
    #[doc(alias("GrB_mxm", "spgemm", "spmm", "sddmm"))]
    pub fn mxm<A: Operand, B: Operand, S: Semiring<ValueOf<A>, ValueOf<B>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        semiring: S,
    ) -> Result<<A::Matrix as Stored>::With<S::Output>> {
        let product =
            self.plan(mask, a.input(self)?, b.input(self)?, RawSemiring::of(&semiring))?;
        FromArray::from_array(self, self.product(&product)?)
    }

    /// [`Self::mxm`], reduced by the semiring's own monoid. Under a light mask, C is never stored.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, algebra::PlusPair};
    ///
    /// // Each triangle of a graph lies once in its upper triangle.
    /// let u = Matrix::iso_from_positions(4, 4, [(0, 1), (0, 2), (1, 2), (2, 3)], true)?;
    /// let count = PlusPair.of::<u64>();
    /// assert_eq!(Engine::auto()?.mxm_reduce(u.structure(), &u, u.transposed(), count)?, 1);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::mxm`].
    pub fn mxm_reduce<A: Operand, B: Operand, S: Semiring<ValueOf<A>, ValueOf<B>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        semiring: S,
    ) -> Result<S::Output> {
        let product =
            self.plan(mask, a.input(self)?, b.input(self)?, RawSemiring::of(&semiring))?;
        self.total(&product).map(scalar)
    }

    pub(super) fn plan(
        &self,
        mask: Mask,
        a: Input,
        b: Input,
        semiring: RawSemiring,
    ) -> Result<Product> {
        Product::new(mask.lower(self, [a.outline().rows, b.outline().columns])?, a, b, semiring)
    }
}
