//! The calls that take a part of a matrix, or give its entries another shape or format.

use super::{AnyValue, Calls, Matrix, Output, Subscript};
use crate::compose::Indices;
use crate::ops::transpose::Transpose;
use crate::runtime::Input;
use crate::storage::Array;
use crate::{Format, Result};

/// Where the diagonal this far above the main one starts.
fn diagonal_start(offset: i64) -> [usize; 2] {
    let distance = usize::try_from(offset.unsigned_abs()).unwrap_or(usize::MAX);
    if offset < 0 { [distance, 0] } else { [0, distance] }
}

#[allow(missing_docs)]
impl Calls<'_> {
    pub fn extract(self, output: Output, a: &Matrix, block: [Subscript; 2]) -> Result<Matrix> {
        let part = self.part(a, self.region(a, &block)?)?;
        Ok(self.write_whole(output, part)?.like(a))
    }

    /// Of a transposed view, only the part is transposed. But its whole rows are the stored columns, which
    /// take a pass to find, so for those a transpose that will be kept is worth making.
    pub(super) fn part(self, a: &Matrix, [rows, columns]: [Indices; 2]) -> Result<Array> {
        let Input { array, transposed } = a.input(self.0)?;
        let keeps_rows = columns.is_all(a.shape()[1])
            && a.keeps_transpose(self.0)
            && !array.outline().is_dense();
        if !transposed || keeps_rows {
            return self.0.extract_region(a.array(self.0)?, &[rows, columns]);
        }
        let stored = self.0.extract_region(array, &[columns, rows])?;
        self.0.oriented(Input::from(stored).flipped())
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
