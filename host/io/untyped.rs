//! Matrix Market files for the [`untyped`](crate::untyped) calls.

use std::io::{self, Write};

use super::{MatrixFile, write_matrix};
use crate::Result;
use crate::algebra::Type;
use crate::storage::with_scalar;
use crate::untyped::Matrix;

#[doc(hidden)]
impl MatrixFile<'_> {
    /// [`Self::read`], as a type that is known only at run time.
    pub fn read_as(self, of: Type) -> Result<Matrix> {
        with_scalar!(of, T => self.read::<T>().map(Matrix::from))
    }
}

impl Matrix {
    /// As [`write_matrix`].
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let of = self.value_type().ok_or_else(|| io::Error::other("its type is not built in"))?;
        with_scalar!(of, T => write_matrix(out, &self.typed::<T>().map_err(io::Error::other)?))
    }
}
