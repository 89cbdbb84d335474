//! Changes of format that stay on the device.

use super::Stored;
use crate::storage::Values;
use crate::{Engine, Format, Result};

impl Engine {
    /// The same entries in another format, as [`Matrix::to_format`](crate::Matrix::to_format) gives on
    /// the host. [`Self::to_full`] has an example.
    ///
    /// # Errors
    /// If memory cannot hold that format, it is [`Format::Full`] and a position has no entry, the matrix
    /// belongs to another engine, or the device fails.
    #[doc(alias = "GxB_SPARSITY_CONTROL")]
    pub fn to_format<M: Stored>(&self, matrix: &M, format: Format) -> Result<M> {
        M::from_array(self, self.reformat(matrix.array(self)?, format)?)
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
    /// If memory cannot hold it, the matrix belongs to another engine, or the device fails.
    #[doc(alias = "to_dense")]
    pub fn to_full<M: Stored>(&self, matrix: &M, fill: M::Value) -> Result<M> {
        M::from_array(self, self.fill_gaps(matrix.array(self)?, Values::from_vec(vec![fill]))?)
    }
}
