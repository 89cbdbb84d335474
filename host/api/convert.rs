//! Changes of shape and of format, which stay on the device.

use super::{Stored, Vector};
use crate::algebra::Value;
use crate::untyped::Calls;
use crate::{Engine, Format, Result};

impl Engine {
    /// The same entries in another format, as [`Matrix::to_format`](crate::Matrix::to_format) gives on
    /// the host. [`Self::to_full`] has an example.
    ///
    /// # Errors
    /// If memory cannot hold that format, it is [`Format::Full`] and a position has no entry, or the device
    /// fails.
    #[doc(alias = "GxB_SPARSITY_CONTROL")]
    pub fn to_format<M: Stored>(&self, matrix: &M, format: Format) -> Result<M> {
        M::view(Calls(self).to_format(matrix.handle(), format)?)
    }

    /// A full matrix or vector, with `fill` wherever there is no entry.
    ///
    /// ```
    /// use warpblas::{Engine, Format, Matrix};
    ///
    /// let engine = Engine::auto()?;
    /// let a = engine.upload(&Matrix::from_triplets(1, 3, [(0, 1, 7)])?)?;
    /// assert_eq!(engine.to_format(&a, Format::Bitmap)?.entries(), 1);
    /// assert_eq!(engine.to_full(&a, -1)?.download()?.into_dense()?, [-1, 7, -1]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory cannot hold it, or the device fails.
    #[doc(alias = "to_dense")]
    pub fn to_full<M: Stored>(&self, matrix: &M, fill: M::Value) -> Result<M> {
        M::view(Calls(self).to_full(matrix.handle(), fill.into())?)
    }

    /// Gives a matrix another shape. The entries that lie outside it are dropped.
    ///
    /// ```
    /// let mut a = warpblas::Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// warpblas::Engine::auto()?.resize(&mut a, 3, 1)?;
    /// assert_eq!(a.rows(), 3);
    /// assert_eq!(a.iter().collect::<Vec<_>>(), [(0, 0, 1), (1, 0, 3)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape is past the limit, or the device fails. The matrix is then unchanged.
    #[doc(alias = "GrB_Matrix_resize")]
    pub fn resize<M: Stored>(&self, matrix: &mut M, rows: usize, columns: usize) -> Result<()> {
        *matrix = M::view(Calls(self).resize(matrix.handle(), [rows, columns])?)?;
        Ok(())
    }

    /// As [`Self::resize`], for a vector.
    ///
    /// # Errors
    /// As for [`Self::resize`].
    #[doc(alias = "GrB_Vector_resize")]
    pub fn resize_vector<T: Value>(&self, vector: &mut Vector<T>, size: usize) -> Result<()> {
        self.resize(vector, 1, size)
    }
}
