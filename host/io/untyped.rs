//! Matrix Market files for the [`untyped`](crate::untyped) calls.

use super::{MatrixFile, OutputFile};
use crate::algebra::Type;
use crate::storage::with_scalar;
use crate::untyped::Matrix;
use crate::{Error, Result};

#[doc(hidden)]
impl MatrixFile<'_> {
    /// [`Self::read`], as a type that is known only at run time.
    pub fn read_as(self, of: Type) -> Result<Matrix> {
        with_scalar!(of, T => self.read::<T>().map(Matrix::from))
    }
}

impl Matrix {
    /// As [`OutputFile::write_matrix`].
    pub fn write(&self, file: &OutputFile) -> Result<()> {
        let of = self.value_type().ok_or_else(|| Error::invalid("its type is not built in"))?;
        with_scalar!(of, T => file.write_matrix(&self.typed::<T>()?))
    }
}
