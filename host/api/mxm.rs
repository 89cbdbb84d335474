//! The masked product, stored or reduced.

use super::operand::sealed::FromArray;
use super::reduce::scalar;
use super::{Mask, Operand, Stored};
use crate::algebra::{RawSemiring, Semiring};
use crate::ops::mxm::{self, Mxm, Total};
use crate::runtime::Input;
use crate::storage::{Array, Values};
use crate::{Engine, Result};

type ValueOf<O> = <<O as Operand>::Matrix as Stored>::Value;

impl Engine {
    /// The masked product `C<M> = A·B`.
    ///
    /// `C(i,j)` exists exactly when the mask allows it and some `k` has both `A(i,k)` and `B(k,j)`
    /// stored. C is a [`Resident`](crate::Resident) if `a` is, and otherwise a
    /// [`Matrix`](crate::Matrix). `a, b.transposed()` is the form that needs no copy. For a
    /// product with no mask, pass [`Matrix::iso_full`](crate::Matrix::iso_full)'s structure.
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
    /// If the shapes do not agree, a matrix belongs to another engine, or the device fails.
    pub fn mxm<A: Operand, B: Operand, S: Semiring<ValueOf<A>, ValueOf<B>>>(
        &self,
        mask: Mask<'_>,
        a: A,
        b: B,
        semiring: S,
    ) -> Result<<A::Matrix as Stored>::With<S::Output>> {
        let c = self.product(mask, a.input(self)?, b.input(self)?, RawSemiring::of(&semiring))?;
        FromArray::from_array(self, c)
    }

    /// [`Self::mxm`], reduced by the semiring's own monoid, without storing C.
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
        self.total(mask, a.input(self)?, b.input(self)?, RawSemiring::of(&semiring)).map(scalar)
    }

    pub(super) fn product(
        &self,
        mask: Mask,
        a: Input,
        b: Input,
        semiring: RawSemiring,
    ) -> Result<Array> {
        let stored =
            mxm::Stored::new(Mxm { structural: mask.structural, semiring }, &a.array, &b.array);
        self.run(&stored, self.by_rows(mask, a, b)?)
    }

    pub(super) fn total(
        &self,
        mask: Mask,
        a: Input,
        b: Input,
        semiring: RawSemiring,
    ) -> Result<Values> {
        self.run(&Total(Mxm { structural: mask.structural, semiring }), self.by_rows(mask, a, b)?)
    }

    fn by_rows(&self, mask: Mask, a: Input, b: Input) -> Result<[Input; 3]> {
        Ok([mask.matrix.array(self)?.into(), a, Input { transposed: !b.transposed, ..b }])
    }
}
