//! A Matrix Market file that is named on the command line.

use std::io;
use std::path::Path;

use warpblas::algebra::Type;
use warpblas::io::MatrixFile;
use warpblas::{Format, untyped::Matrix};

use super::source::{STDIN, is_stdin, watch};
use crate::failure::{Failure, Result};
use crate::progress;
use crate::session::{Phase, Session};

/// A file whose header has been read.
pub struct OpenMatrix {
    session: &'static Session,
    file: MatrixFile<'static>,
}

impl OpenMatrix {
    pub fn new(session: &'static Session, path: &Path) -> Result<Self> {
        session.expect_input(0);
        let file = match is_stdin(path) {
            true => MatrixFile::from_reader(STDIN, io::stdin()),
            false => MatrixFile::open(path),
        };
        Ok(Self { session, file: file?.on_progress(progress::show_bytes) })
    }

    /// Says that the work on this matrix is heavy enough for a GPU if the file is large.
    pub fn for_heavy_work(self) -> Self {
        Self { file: self.file.on_progress(watch(self.session)), ..self }
    }

    pub fn value_type(&self) -> Type {
        self.file.value_type()
    }

    /// Reads the values as this type, or as the file's own.
    pub fn read(self, of: Option<Type>) -> Result<Matrix> {
        let of = of.unwrap_or(self.value_type());
        Ok(self.session.on_host(Phase::Read, || self.file.read_as(of))?)
    }
}

/// The matrix from `path`, in the format that was asked for, if any.
pub fn in_format(
    session: &Session,
    matrix: Matrix,
    path: &Path,
    format: Option<Format>,
) -> Result<Matrix> {
    let Some(format) = format else { return Ok(matrix) };
    let converted = session.on_host(Phase::Prepare, || matrix.to_format_on_host(format));
    converted.map_err(|error| Failure::Run(format!("{}: {error}", path.display())))
}
