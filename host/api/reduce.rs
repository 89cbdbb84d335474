//! Reductions.

use super::operand::ValueOf;
use super::operand::sealed::{FromArray, ToInput};
use super::{Mask, Operand, Vector};
use crate::algebra::{Monoid, RawMonoid, Value};
use crate::ops::{reduce::Reduce, reduce_rows::ReduceRows};
use crate::storage::Values;
use crate::{Engine, Result};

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
    /// If the matrix belongs to another engine, or the device fails.
    #[doc(alias("GrB_reduce", "reduce_scalar"))]
    pub fn reduce<'a, M>(
        &self,
        matrix: &'a M,
        monoid: impl Monoid<ValueOf<&'a M>>,
    ) -> Result<ValueOf<&'a M>>
    where
        &'a M: Operand,
    {
        self.run(&Reduce(RawMonoid::of(&monoid)), [matrix.input(self)?.array]).map(scalar)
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
    /// If the mask has another size, an argument belongs to another engine, or the device fails.
    #[doc(alias("GrB_Matrix_reduce_Monoid", "reduce_rowwise", "reduce_columnwise"))]
    pub fn reduce_to_vector<A: Operand>(
        &self,
        mask: Mask<'_>,
        a: A,
        monoid: impl Monoid<ValueOf<A>>,
    ) -> Result<Vector<ValueOf<A>>> {
        self.under(mask, self.reduce_each_row(a.input(self)?, RawMonoid::of(&monoid))?)
    }

    /// Combines the entries of each row, also of `&a.transposed()`. The result has one column, and an entry for each row that
    /// has any.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, algebra::Plus};
    ///
    /// let matrix = Matrix::from_triplets(3, 3, [(0, 0, 1), (0, 2, 2), (2, 1, 5)])?;
    /// let sums = Engine::auto()?.reduce_rows(&matrix, Plus)?;
    /// assert_eq!(sums.iter().collect::<Vec<_>>(), [(0, 0, 3), (2, 0, 5)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the matrix belongs to another engine, or the device fails.
    pub fn reduce_rows<'a, M>(
        &self,
        matrix: &'a M,
        monoid: impl Monoid<ValueOf<&'a M>>,
    ) -> Result<<&'a M as Operand>::Matrix>
    where
        &'a M: Operand,
    {
        let op = ReduceRows { monoid: RawMonoid::of(&monoid), each: None, may_be_dense: false };
        FromArray::from_array(self, self.run(&op, [matrix.input(self)?])?)
    }
}

/// The one value that a reduction gives.
pub(crate) fn scalar<T: Value>(value: Values) -> T {
    value.as_slice().expect("a monoid's result is of its own type")[0]
}
