//! An open Matrix Market file, whose values await a type.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use warpblas_kernels::algebra::{Scalar, Type};

use super::header::{Header, has_banner};
use crate::Matrix;
use crate::Result;
use crate::io::fault::{fault, in_file};
use crate::io::report::Report;
use crate::io::text::{Progress, Text};
use crate::storage::HostMatrix;

/// An open Matrix Market file, gzipped or not. Look at its type and shape, then [`read`](Self::read) it.
///
/// ```
/// use warpblas::{algebra::Type, io::MatrixFile};
///
/// let text = "%%MatrixMarket matrix coordinate integer symmetric\n3 3 1\n2 1 -7\n";
/// let file = MatrixFile::from_reader("small.mtx", text.as_bytes())?;
/// assert_eq!((file.value_type(), file.rows()), (Type::I64, 3));
/// assert_eq!(file.read::<i8>()?.get(0, 1), Some(-7));
/// # Ok::<(), warpblas::Error>(())
/// ```
pub struct MatrixFile<'a> {
    name: String,
    header: Header,
    pub(in crate::io) text: Text<'a>,
}

impl<'a> MatrixFile<'a> {
    /// Opens a file or a pipe, and reads its header.
    ///
    /// # Errors
    /// If the file cannot be read, or its header is missing or malformed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(&path.display().to_string(), Text::open(path, None))
    }

    /// Reads the header from a stream. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_reader(name: &str, reader: impl Read + 'a) -> Result<Self> {
        Self::new(name, Text::from_reader(Box::new(reader), None, None))
    }

    fn new(name: &str, text: Result<Text<'a>>) -> Result<Self> {
        in_file(name, || {
            let mut text = text?;
            if text.is_parquet()? {
                return Err(fault(None, "this is Parquet, and a matrix must be Matrix Market"));
            }
            if !has_banner(&mut text)? {
                let reason = "this is not Matrix Market: it must start with a banner such as \
                              \"%%MatrixMarket matrix coordinate real general\"";
                return Err(fault(1, reason));
            }
            let header = Header::read(&mut text, &mut Report::default())?;
            Ok(Self { name: name.to_owned(), header, text })
        })
    }

    /// Calls `callback` now and then with the bytes read so far, and the file's size if it is known.
    #[must_use]
    pub fn on_progress(
        mut self,
        callback: impl Fn(u64, Option<u64>) + Send + Sync + 'static,
    ) -> Self {
        self.text.progress = Progress(Some(Arc::new(callback)));
        self
    }

    /// The type in the file's `%%GraphBLAS type` line, else `f64` for real, `u64` for
    /// unsigned-integer, and `i64` for integer or pattern.
    pub fn value_type(&self) -> Type {
        self.header.value_type()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.header.shape[0]
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.header.shape[1]
    }

    /// Reads the entries, on the current rayon pool. An array gives a full matrix, and a pattern an
    /// iso matrix of ones.
    ///
    /// # Errors
    /// If an entry is malformed, out of range or repeated, a value does not fit in `T`, the count is
    /// not the one promised, or memory runs out.
    pub fn read<T: Scalar>(self) -> Result<Matrix<T>> {
        self.read_raw(T::SCALAR).map(Matrix::from_raw)
    }

    fn read_raw(mut self, of: Type) -> Result<HostMatrix> {
        in_file(&self.name, || self.header.read_matrix(&mut self.text, of))
    }
}

impl fmt::Debug for MatrixFile<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("MatrixFile");
        fields.field("name", &self.name).field("header", &self.header).finish_non_exhaustive()
    }
}
