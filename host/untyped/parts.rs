//! The calls that take a part of a matrix, or give its entries another shape or format.

use super::{AnyValue, Calls, Matrix, Output, Subscript};
use crate::ops::transpose::Transpose;
use crate::runtime::Input;
use crate::{Format, Result};

/// Where the diagonal this far above the main one starts.
fn diagonal_start(offset: i64) -> [usize; 2] {
    let distance = usize::try_from(offset.unsigned_abs()).unwrap_or(usize::MAX);
    if offset < 0 { [distance, 0] } else { [0, distance] }
}

#[allow(missing_docs)]
impl Calls<'_> {
    pub fn extract(self, output: Output, a: &Matrix, block: [Subscript; 2]) -> Result<Matrix> {
        let [rows, columns] = a.shape();
        let region = [block[0].lower(rows)?, block[1].lower(columns)?];
        let part = self.0.extract_region(a.array(self.0)?, &region)?;
        Ok(self.write_whole(output, part)?.like(a))
    }

    pub fn diag(self, output: Output, vector: &Matrix, offset: i64) -> Result<Matrix> {
        let square = self.0.spread_diagonal(self.vector(vector)?, diagonal_start(offset))?;
        self.write_whole(output, square)
    }

    pub fn diagonal(self, output: Output, a: &Matrix, offset: i64) -> Result<Matrix> {
        let Input { array, transposed } = a.input(self.0)?;
        let [row, column] = diagonal_start(offset);
        let start = if transposed { [column, row] } else { [row, column] };
        self.write_whole(output, self.0.take_diagonal(array, start)?)?.into_vector()
    }

    pub fn transpose(self, output: Output, a: &Matrix) -> Result<Matrix> {
        let Input { array, transposed } = a.input(self.0)?;
        self.write_whole(output, if transposed { array } else { self.0.run(&Transpose, [array])? })
    }

    pub fn resize(self, a: &Matrix, shape: [usize; 2]) -> Result<Matrix> {
        Ok(self.result(self.0.resized(a.array(self.0)?, shape)?)?.like(a))
    }

    pub fn to_format(self, a: &Matrix, format: Format) -> Result<Matrix> {
        Ok(self.result(self.0.reformat(a.array(self.0)?, format)?)?.like(a))
    }

    /// A full matrix of the type of `fill`.
    pub fn to_full(self, a: &Matrix, AnyValue(fill): AnyValue) -> Result<Matrix> {
        let Input { array, transposed } = self.cast(a.input(self.0)?, fill.element())?;
        let full = self.result(self.0.fill_gaps(array, fill)?)?;
        Ok(if transposed { full.transposed() } else { full }.like(a))
    }
}
