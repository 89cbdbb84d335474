//! Borrowed views of a matrix's arrays.

use std::fmt;

use warpblas_kernels::algebra::Value;

use super::Matrix;
use crate::Format;

/// One row of a [`Matrix`], in any format.
///
/// ```
/// let a = warpblas::Matrix::from_triplets(2, 9, [(1, 7, 0.5), (1, 2, 4.0)])?;
/// let row = a.row(1).unwrap();
/// assert_eq!((row.entries(), row.get(7)), (2, Some(0.5)));
/// assert_eq!(row.iter().collect::<Vec<_>>(), [(2, 4.0), (7, 0.5)]);
/// assert!(a.row(2).is_none());
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Row<'a, T: Value> {
    matrix: &'a Matrix<T>,
    row: usize,
}

impl<'a, T: Value> Row<'a, T> {
    /// The number of entries.
    pub fn entries(&self) -> usize {
        match self.matrix.format() {
            Format::Bitmap => self.iter().count(),
            _ => self.matrix.raw().pattern.row_range(self.row).len(),
        }
    }

    /// The entry in a column; `None` if that is empty or outside the shape.
    pub fn get(&self, column: usize) -> Option<T> {
        self.matrix.get(self.row, column)
    }

    /// Every `(column, value)`, by column.
    pub fn iter(&self) -> impl Iterator<Item = (usize, T)> + use<'a, T> {
        let pattern = &self.matrix.raw().pattern;
        let value_at = self.matrix.value_at();
        pattern.walk(pattern.row_range(self.row)).map(move |(_, column, at)| (column, value_at(at)))
    }
}

impl<T: Value + fmt::Debug> fmt::Debug for Row<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

/// The arrays of a sparse [`Matrix`]. Row `i` has the positions `offsets[i]..offsets[i + 1]`.
///
/// ```
/// let a = warpblas::Matrix::from_csr(2, 3, vec![0, 2, 3], vec![0, 2, 1], vec![7, 8, 9])?;
/// let csr = a.csr().unwrap();
/// assert_eq!((csr.offsets, csr.columns.get(1), csr.values[1]), (&[0, 2, 3][..], Some(2), 8));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Csr<'a, T> {
    /// One more than the rows.
    pub offsets: &'a [usize],
    /// The column at each position.
    pub columns: Columns<'a>,
    /// The value at each position, or the one value of an iso matrix.
    pub values: &'a [T],
}

/// The columns of a [`Csr`], whatever width they are stored in.
#[derive(Clone, Copy, Debug)]
pub struct Columns<'a>(&'a [u32]);

impl<'a> Columns<'a> {
    /// The column at a position; `None` past the last.
    pub fn get(&self, position: usize) -> Option<usize> {
        self.0.get(position).map(|&column| column as usize)
    }

    /// Every column, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.0.iter().map(|&column| column as usize)
    }

    /// The array itself, if it is stored in 32 bits, as every one that fits in them is.
    pub fn as_u32(&self) -> Option<&'a [u32]> {
        Some(self.0)
    }
}

impl<T: Value> Matrix<T> {
    /// A view of one row; `None` if that is outside the shape.
    pub fn row(&self, row: usize) -> Option<Row<'_, T>> {
        (row < self.rows()).then_some(Row { matrix: self, row })
    }

    /// A view of the arrays; `None` unless the format is [`Format::Sparse`].
    pub fn csr(&self) -> Option<Csr<'_, T>> {
        let arrays = self.raw().pattern.compressed().filter(|arrays| arrays.row_ids.is_none())?;
        Some(Csr {
            offsets: arrays.offsets,
            columns: Columns(arrays.indices),
            values: self.raw().typed(),
        })
    }
}
