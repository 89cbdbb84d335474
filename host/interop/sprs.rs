//! Sparse matrices to and from `sprs`.

use std::any::Any;

use sprs::{CsMatI, SpIndex};

use crate::algebra::Value;
use crate::cpu::memory;
use crate::primitives::transpose;
use crate::storage::check_shape;
use crate::{Error, Matrix, Result};

/// A CSR matrix hands over its values, its offsets if they are `usize`, and its indices if they
/// are `u32`. A CSC matrix is transposed into rows.
///
/// ```
/// let identity = sprs::CsMat::<f32>::eye(3);
/// let matrix = warpblas::Matrix::try_from(identity.clone())?;
/// assert_eq!(matrix.get(2, 2), Some(1.0));
/// assert_eq!(sprs::CsMat::try_from(matrix)?, identity);
/// # Ok::<(), warpblas::Error>(())
/// ```
impl<T: Value, I: SpIndex + 'static, P: SpIndex + 'static> TryFrom<CsMatI<T, I, P>> for Matrix<T> {
    type Error = Error;

    fn try_from(matrix: CsMatI<T, I, P>) -> Result<Self> {
        check_shape(matrix.shape().into())?;
        let outer = matrix.outer_dims();
        let inner = matrix.inner_dims();
        let by_column = matrix.is_csc();
        let (offsets, indices, values) = matrix.into_raw_storage();
        let mut offsets: Vec<usize> = retype(offsets)?;
        // sprs lets offsets count from any number.
        if let Some(&base @ 1..) = offsets.first() {
            offsets.iter_mut().for_each(|offset| *offset = offset.wrapping_sub(base));
        }
        let stored = Self::from_csr(outer, inner, offsets, retype(indices)?, values)?;
        if by_column { transpose::on_cpu(stored.raw()).map(Self::from_raw) } else { Ok(stored) }
    }
}

/// Gives CSR. The arrays move as in [`Matrix::into_csr`], where `I` is `u32` and `P` is `usize`.
/// Index types that are too narrow are an error.
impl<T: Value, I: SpIndex + 'static, P: SpIndex + 'static> TryFrom<Matrix<T>> for CsMatI<T, I, P> {
    type Error = Error;

    fn try_from(matrix: Matrix<T>) -> Result<Self> {
        let shape = (matrix.rows(), matrix.columns());
        let (offsets, indices, values) = matrix.into_csr()?;
        Self::try_new(shape, retype(offsets)?, retype(indices)?, values)
            .map_err(|(.., cause)| Error::too_large(format!("sprs refuses the matrix: {cause}")))
    }
}

/// The same numbers in another type, or the same vector if the type is the same.
fn retype<From: SpIndex + 'static, To: SpIndex + 'static>(
    mut numbers: Vec<From>,
) -> Result<Vec<To>> {
    if let Some(same) = (&mut numbers as &mut dyn Any).downcast_mut::<Vec<To>>() {
        return Ok(std::mem::take(same));
    }
    let mut converted = memory::with_capacity(numbers.len())?;
    for number in numbers {
        converted.push(number.try_index().and_then(To::try_from_usize).ok_or_else(|| {
            let to = std::any::type_name::<To>();
            Error::too_large(format!("the index or offset {number:?} does not fit in {to}"))
        })?);
    }
    Ok(converted)
}
