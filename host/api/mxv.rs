//! Products of a matrix and a vector.

use super::operand::ValueOf;
use super::operand::sealed::{FromArray, ToArray};
use super::{Operand, Vector};
use crate::algebra::{RawSemiring, Semiring, Value};
use crate::untyped::{self, Calls};
use crate::{Engine, Mask, Result};

impl Engine {
    /// `w<m> = A·x`: an entry for each allowed row of A that shares an index with `x`.
    ///
    /// With a [`Resident`](crate::Resident) matrix, each call pushes a light vector or pulls a heavy
    /// one, and the transpose that one of those needs is made once. [`Vector`] has an example.
    ///
    /// # Errors
    /// If the sizes do not agree, or the device fails.
    #[doc(alias("GrB_mxv", "spmv"))]
    pub fn mxv<A: Operand, X: Value, S: Semiring<ValueOf<A>, X>>(
        &self,
        mask: Mask<'_>,
        a: A,
        x: &Vector<X>,
        semiring: S,
    ) -> Result<Vector<S::Output>> {
        let semiring = untyped::Semiring(RawSemiring::of(&semiring));
        Vector::view(Calls(self).mxv(mask.into(), [&a.operand(), x.handle()], semiring)?)
    }

    /// `w<m> = x·A`: as [`Self::mxv`] with the transpose, but the multiply takes `x`'s value first.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, Vector, algebra::AnyPair};
    ///
    /// // One step along a path, to what has not been seen.
    /// let path = Matrix::iso_from_positions(3, 3, [(0, 1), (1, 0), (1, 2), (2, 1)], true)?;
    /// let seen = Vector::from_entries(3, [(0, 0), (1, 1)])?;
    /// let here = Vector::from_entries(3, [(1, true)])?;
    /// let next = Engine::auto()?.vxm(!seen.structure(), &here, &path, AnyPair)?;
    /// assert_eq!(next.to_entries()?, [(2, true)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::mxv`].
    #[doc(alias = "GrB_vxm")]
    pub fn vxm<X: Value, A: Operand, S: Semiring<X, ValueOf<A>>>(
        &self,
        mask: Mask<'_>,
        x: &Vector<X>,
        a: A,
        semiring: S,
    ) -> Result<Vector<S::Output>> {
        let semiring = untyped::Semiring(RawSemiring::of(&semiring));
        Vector::view(Calls(self).vxm(mask.into(), [x.handle(), &a.operand()], semiring)?)
    }
}
