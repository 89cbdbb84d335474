//! The products of two matrices.

use super::operand::sealed::FromArray;
use super::operand::{Like, ValueOf};
use super::{Operand, Stored};
use crate::algebra::{Binary, RawFunction, RawSemiring, Semiring};
use crate::untyped::{self, Calls};
use crate::{Engine, Mask, Result};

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
    /// If the shapes do not agree, memory cannot hold the result, or the device fails.
    #[doc(alias("GrB_mxm", "spgemm", "spmm", "sddmm"))]
    pub fn mxm<A: Operand, B: Operand, S: Semiring<ValueOf<A>, ValueOf<B>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        semiring: S,
    ) -> Result<<A::Matrix as Stored>::With<S::Output>> {
        let semiring = untyped::Semiring(RawSemiring::of(&semiring));
        FromArray::view(Calls(self).mxm(mask.into(), [&a.operand(), &b.operand()], semiring)?)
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
        let semiring = untyped::Semiring(RawSemiring::of(&semiring));
        Ok(Calls(self).mxm_reduce(mask, [&a.operand(), &b.operand()], semiring)?.typed())
    }

    /// The Kronecker product: a copy of B's pattern for each entry of A, with `op(a, b)` as the values. If
    /// B is `p × q`, the entries `A(i,j)` and `B(k,l)` give `C(i·p + k, j·q + l)`.
    ///
    /// ```
    /// use warpblas::{Engine, Mask, Matrix, algebra::Times};
    ///
    /// let a = Matrix::from_dense(1, 2, vec![1, 10])?;
    /// let b = Matrix::from_dense(1, 2, vec![2, 3])?;
    /// assert_eq!(Engine::auto()?.kronecker(Mask::NONE, &a, &b, Times)?.into_dense()?, [2, 3, 20, 30]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the result's shape is past the limit or is not the mask's, memory cannot hold the result without
    /// its mask, or the device fails.
    #[doc(alias("GrB_kronecker", "kron"))]
    pub fn kronecker<A: Operand, B: Operand, F: Binary<ValueOf<A>, ValueOf<B>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        op: F,
    ) -> Result<Like<A, F::Output>> {
        let op = RawFunction::of(&op).into();
        FromArray::view(Calls(self).kronecker(mask.into(), [&a.operand(), &b.operand()], op)?)
    }
}
