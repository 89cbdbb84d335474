//! Reductions.

use super::operand::ValueOf;
use super::operand::sealed::{FromArray, ToInput};
use super::{Operand, Vector};
use crate::algebra::{Monoid, RawMonoid};
use crate::untyped::{self, Calls};
use crate::{Engine, Mask, Result};

impl Engine {
    /// Combines all entries of a matrix, a vector or `&a.transposed()`. With none, it gives the monoid's identity.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, algebra::Max};
    ///
    /// let matrix = Matrix::from_triplets(9, 9, [(0, 3, -1.5), (8, 2, 4.0)])?;
    /// assert_eq!(Engine::auto()?.reduce(&matrix, Max)?, 4.0);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the device fails.
    #[doc(alias("GrB_reduce", "reduce_scalar"))]
    pub fn reduce<'a, M>(
        &self,
        matrix: &'a M,
        monoid: impl Monoid<ValueOf<&'a M>>,
    ) -> Result<ValueOf<&'a M>>
    where
        &'a M: Operand,
    {
        let monoid = untyped::Monoid(RawMonoid::of(&monoid));
        Ok(Calls(self).reduce(&matrix.operand(), monoid)?.typed())
    }

    /// Combines the entries of each row, or through `a.transposed()` of each column. The vector has an
    /// entry for each that has any.
    ///
    /// ```
    /// use warpblas::{Engine, Mask, Matrix, algebra::Plus};
    ///
    /// let a = Matrix::from_triplets(2, 3, [(0, 0, 1), (0, 2, 2), (1, 2, 5)])?;
    /// let by_column = Engine::auto()?.reduce_to_vector(Mask::NONE, a.transposed(), Plus)?;
    /// assert_eq!(by_column.to_entries()?, [(0, 1), (2, 7)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the mask has another size, or the device fails.
    #[doc(alias("GrB_Matrix_reduce_Monoid", "reduce_rowwise", "reduce_columnwise"))]
    pub fn reduce_to_vector<A: Operand>(
        &self,
        mask: Mask<'_>,
        a: A,
        monoid: impl Monoid<ValueOf<A>>,
    ) -> Result<Vector<ValueOf<A>>> {
        let monoid = untyped::Monoid(RawMonoid::of(&monoid));
        Vector::view(Calls(self).reduce_to_vector(mask.into(), &a.operand(), monoid)?)
    }
}
