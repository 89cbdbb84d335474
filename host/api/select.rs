//! Keeping some of a matrix's entries.

use super::operand::ValueOf;
use super::operand::sealed::FromArray;
use super::{Operand, Stored};
use crate::untyped::Calls;
use crate::{Engine, Mask, Result, Select};

impl Engine {
    /// The entries of a matrix that pass a test, as a sparse or hypersparse matrix of its shape.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, Select};
    ///
    /// let matrix = Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// let lower = Engine::auto()?.select(&matrix, Select::Lower)?;
    /// assert_eq!(lower.iter().collect::<Vec<_>>(), [(1, 0, 3)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If values of a user's type would be compared, or the device fails.
    pub fn select<M: Stored>(&self, matrix: &M, test: Select<M::Value>) -> Result<M> {
        self.select_masked(Mask::NONE, matrix, test)
    }

    /// [`Self::select`], of the entries that a mask allows. The matrix may be a transposed view.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, Select};
    ///
    /// let matrix = Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// let corner = Matrix::iso_from_positions(2, 2, [(1, 1)], true)?;
    /// let kept = Engine::auto()?.select_masked(!corner.structure(), &matrix, Select::Greater(2))?;
    /// assert_eq!(kept.iter().collect::<Vec<_>>(), [(1, 0, 3)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if the mask has another shape.
    #[doc(alias = "GrB_select")]
    pub fn select_masked<A: Operand>(
        &self,
        mask: Mask<'_>,
        a: A,
        test: Select<ValueOf<A>>,
    ) -> Result<A::Matrix> {
        FromArray::view(Calls(self).select(mask.into(), &a.operand(), test)?)
    }
}
