//! Transposing.

use super::Stored;
use crate::untyped::Calls;
use crate::{Engine, Mask, Result};

impl Engine {
    /// A copy of a matrix with rows and columns swapped. Products need only the free view,
    /// [`Matrix::transposed`](crate::Matrix::transposed).
    ///
    /// A bitmap or full matrix keeps its format. Any other is hypersparse if its new rows far
    /// outnumber its entries, and otherwise sparse.
    ///
    /// ```
    /// let row = warpblas::Matrix::from_triplets(1, 3, [(0, 2, 7)])?;
    /// let column = warpblas::Engine::auto()?.transpose(&row)?;
    /// assert_eq!((column.rows(), column.get(2, 0)), (3, Some(7)));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the device fails.
    pub fn transpose<M: Stored>(&self, matrix: &M) -> Result<M> {
        M::view(Calls(self).transpose(Mask::NONE.into(), matrix.handle())?)
    }
}
