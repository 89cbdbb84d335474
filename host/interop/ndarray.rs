//! Full matrices to and from `ndarray`.

use ndarray::{Array2, ArrayView2};

use crate::algebra::Value;
use crate::cpu::memory;
use crate::{Error, Matrix, Result};

/// Gives a full matrix. An array in row-major order hands over its memory.
///
/// ```
/// let array = ndarray::array![[1, 2], [3, 4]];
/// let matrix = warpblas::Matrix::try_from(array.clone())?;
/// assert_eq!(matrix.get(1, 0), Some(3));
/// assert_eq!(ndarray::Array2::try_from(matrix)?, array);
/// # Ok::<(), warpblas::Error>(())
/// ```
impl<T: Value> TryFrom<Array2<T>> for Matrix<T> {
    type Error = Error;

    fn try_from(array: Array2<T>) -> Result<Self> {
        if !array.is_standard_layout() {
            return array.view().try_into();
        }
        let (rows, columns) = array.dim();
        // An array that was sliced in place still owns the elements around it.
        let (mut values, start) = array.into_raw_vec_and_offset();
        values.drain(..start.unwrap_or(0));
        values.truncate(rows * columns);
        Self::from_dense(rows, columns, values)
    }
}

/// Copies the view into a full matrix.
impl<T: Value> TryFrom<ArrayView2<'_, T>> for Matrix<T> {
    type Error = Error;

    fn try_from(view: ArrayView2<'_, T>) -> Result<Self> {
        let mut values = memory::with_capacity(view.len())?;
        view.iter().for_each(|&value| values.push(value));
        Self::from_dense(view.nrows(), view.ncols(), values)
    }
}

/// Moves the values as [`Matrix::into_dense`] does, so a position with no entry is an error.
impl<T: Value> TryFrom<Matrix<T>> for Array2<T> {
    type Error = Error;

    fn try_from(matrix: Matrix<T>) -> Result<Self> {
        let shape = (matrix.rows(), matrix.columns());
        Self::from_shape_vec(shape, matrix.into_dense()?)
            .map_err(|cause| Error::too_large(cause.to_string()))
    }
}
