//! A matrix as a file: Matrix Market, or a table of its entries.

use warpblas_kernels::algebra::{Scalar, Type, cast};

use super::bare::write_raw;
use super::cells::{Cell, Kind};
use super::file::OutputFile;
use super::format::{Content, OutputFormat};
use super::sheet::{Field, Sheet};
use crate::algebra::loops::load;
use crate::graph::Row;
use crate::io::Labels;
use crate::storage::HostMatrix;
use crate::{Matrix, Result};

impl OutputFile {
    /// Writes Matrix Market, as [`write_matrix`](super::write_matrix) does. Parquet gets the columns `row`,
    /// `column` and `value`, with indices from 1 as there, and the shape as its metadata `warpblas.rows` and
    /// `warpblas.columns`.
    ///
    /// ```
    /// use warpblas::io::{Content, MatrixFile, OutputFile};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("a.mtx.gz");
    /// let matrix = warpblas::Matrix::from_triplets(2, 3, [(0, 2, 0.1)])?;
    /// OutputFile::new(&path, Content::Matrix)?.write_matrix(&matrix)?;
    /// assert_eq!(MatrixFile::open(path)?.read::<f64>()?.get(0, 2), Some(0.1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the format cannot hold a matrix, or the file cannot be written.
    pub fn write_matrix<T: Scalar>(&self, matrix: &Matrix<T>) -> Result<()> {
        self.write_host_matrix(matrix.raw(), T::SCALAR)
    }

    fn write_host_matrix(&self, matrix: &HostMatrix, of: Type) -> Result<()> {
        self.check(Content::Entries)?;
        if self.format() != OutputFormat::Parquet {
            return self.write_with(|out| write_raw(out, matrix, of));
        }
        let pattern = &matrix.pattern;
        let indices = Labels::starting_at(1, pattern.rows.max(pattern.columns));
        let values = Field::new("value", kind(of), |row| cell(load(matrix.value(row.at)), of));
        let sheet =
            Sheet { keys: &["row", "column"], ids: (&indices).into(), fields: vec![values] };
        let entries = pattern.walk(0..pattern.positions());
        let rows = entries.map(|(i, j, at)| Row::of_pair([i as u32, j as u32], at));
        let shape = [
            ("warpblas.rows", pattern.rows.to_string()),
            ("warpblas.columns", pattern.columns.to_string()),
        ];
        self.write_sheet(&sheet, Box::new(rows), &shape).map(drop)
    }
}

/// Narrower numbers are widened, which is exact.
fn kind(of: Type) -> Kind {
    match of {
        Type::Bool => Kind::Truth,
        Type::U64 => Kind::Unsigned,
        _ if of.is_float() => Kind::Real,
        _ => Kind::Integer,
    }
}

fn cell(bits: u64, of: Type) -> Cell<'static> {
    let unused = 64 - 8 * of.size();
    match of {
        Type::Bool => Cell::Truth(bits != 0),
        _ if of.is_float() => Cell::Real(f64::from_bits(cast(of, Type::F64, bits))),
        _ if of.is_signed() => Cell::Integer((bits << unused) as i64 >> unused),
        _ => Cell::Count(bits),
    }
}
