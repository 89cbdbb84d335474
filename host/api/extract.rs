//! Takes parts of a matrix or a vector, and makes a matrix of a diagonal.

use super::operand::ValueOf;
use super::operand::sealed::{FromArray, ToArray};
use super::{Operand, Resident, Vector};
use crate::algebra::Value;
use crate::untyped::Calls;
use crate::{Engine, Mask, Result, Subscript};

impl<'a, T: Value> From<&'a Vector<T>> for Subscript<'a> {
    fn from(vector: &'a Vector<T>) -> Self {
        vector.handle().into()
    }
}

impl Engine {
    /// The matrix of some rows and columns, in the order given. An index may be repeated. The mask has
    /// the result's shape.
    ///
    /// ```
    /// use warpblas::{Engine, Mask, Matrix, Vector};
    ///
    /// let engine = Engine::auto()?;
    /// let a = Matrix::from_dense(3, 3, (1..=9).collect())?;
    /// let corners = engine.extract(Mask::NONE, &a, &[2, 0], &[0, 2])?;
    /// assert_eq!(corners.into_dense()?, [7, 9, 1, 3]);
    ///
    /// let rows = Vector::from_dense(vec![false, true, true])?;
    /// let columns = engine.upload_vector(&Vector::from_dense(vec![2_u32, 2])?)?;
    /// assert_eq!(engine.extract(Mask::NONE, &a, &rows, &columns)?.into_dense()?, [6, 6, 9, 9]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an index is outside the shape, or the device fails.
    #[doc(alias("GrB_extract", "submatrix", "slice"))]
    pub fn extract<'a, A: Operand>(
        &self,
        mask: Mask<'_>,
        a: A,
        rows: impl Into<Subscript<'a>>,
        columns: impl Into<Subscript<'a>>,
    ) -> Result<A::Matrix> {
        let block = [rows.into(), columns.into()];
        FromArray::view(Calls(self).extract(mask.into(), &a.operand(), block)?)
    }

    /// Some columns of one row, as a vector. A column is a row of the transpose, and a vector has only
    /// row 0.
    ///
    /// ```
    /// use warpblas::{Engine, Mask, Matrix};
    ///
    /// let engine = Engine::auto()?;
    /// let a = Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// let column = engine.extract_row(Mask::NONE, a.transposed(), 1, ..)?;
    /// assert_eq!(engine.extract_row(Mask::NONE, &column, 0, &[1, 1, 0])?.to_dense(0)?, [4, 4, 2]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::extract`].
    #[doc(alias("GrB_Col_extract", "GrB_Vector_extract"))]
    pub fn extract_row<'a, A: Operand>(
        &self,
        mask: Mask<'_>,
        a: A,
        row: usize,
        columns: impl Into<Subscript<'a>>,
    ) -> Result<Vector<ValueOf<A>>> {
        let block = [Subscript::one(row), columns.into()];
        Vector::view(Calls(self).extract(mask.into(), &a.operand(), block)?)
    }

    /// The square matrix with a vector on the diagonal that is `offset` above the main one.
    ///
    /// ```
    /// use warpblas::{Engine, Vector};
    ///
    /// let engine = Engine::auto()?;
    /// let below = engine.diag(&Vector::from_dense(vec![5, 6])?, -1)?;
    /// assert_eq!(below.download()?.iter().collect::<Vec<_>>(), [(1, 0, 5), (2, 1, 6)]);
    /// assert_eq!(engine.diagonal(&below, -1)?.to_dense(0)?, [5, 6]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If that is past the limit on rows, or the device fails.
    #[doc(alias = "GrB_Matrix_diag")]
    pub fn diag<T: Value>(&self, vector: &Vector<T>, offset: i64) -> Result<Resident<T>> {
        Resident::view(Calls(self).diag(Mask::NONE.into(), vector.handle(), offset)?)
    }

    /// The diagonal that is `offset` above the main one. [`Self::diag`] has an example.
    ///
    /// # Errors
    /// If the device fails.
    #[doc(alias = "GxB_Vector_diag")]
    pub fn diagonal<A: Operand>(&self, a: A, offset: i64) -> Result<Vector<ValueOf<A>>> {
        Vector::view(Calls(self).diagonal(Mask::NONE.into(), &a.operand(), offset)?)
    }
}
