//! Reductions.

use super::Stored;
use crate::algebra::{Monoid, RawMonoid, Value};
use crate::ops::{reduce::Reduce, reduce_rows::ReduceRows};
use crate::storage::Values;
use crate::{Engine, Result};

impl Engine {
    /// Combines all entries of a matrix. With none, it gives the monoid's identity.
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
    pub fn reduce<M: Stored>(&self, matrix: &M, monoid: impl Monoid<M::Value>) -> Result<M::Value> {
        self.run(&Reduce(RawMonoid::of(&monoid)), [matrix.array(self)?]).map(scalar)
    }

    /// Combines the entries of each row. The result has one column, and an entry for each row that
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
    pub fn reduce_rows<M: Stored>(&self, matrix: &M, monoid: impl Monoid<M::Value>) -> Result<M> {
        self.map(&ReduceRows { monoid: RawMonoid::of(&monoid), each: None }, matrix)
    }
}

/// The one value that a reduction gives.
pub(crate) fn scalar<T: Value>(value: Values) -> T {
    value.as_slice().expect("a monoid's result is of its own type")[0]
}
