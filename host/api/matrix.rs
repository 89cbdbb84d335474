//! The typed view of a matrix that is on the host.

use std::{fmt, marker::PhantomData, sync::Arc};

use super::Transposed;
use super::operand::{sealed::FromArray, stored};
use crate::algebra::Value;
use crate::cpu::memory;
use crate::storage::{
    Arrangement, Coordinate, Element, Format, HostMatrix, Layout, Pattern, Values, check_place,
    check_shape, check_value_count,
};
use crate::{Result, untyped};

/// A matrix in host memory, stored by row in one of four [`Format`]s.
///
/// A position either holds an entry or is empty; a stored zero is an entry. There are at most
/// 2³² − 1 rows and columns. Clones share their arrays, but a write to one leaves the others. Two
/// matrices are equal if they have the same shape and entries, whatever their formats.
///
/// Every constructor checks its input, and returns [`Error::Invalid`](crate::Error::Invalid) for a
/// broken rule or [`Error::TooLarge`](crate::Error::TooLarge) for what memory cannot hold.
///
/// ```
/// use warpblas::{Format, Matrix};
/// let a = Matrix::from_triplets(2, 3, [(1, 2, 5.0), (0, 1, 0.0)])?;
/// assert_eq!((a.get(1, 2), a.get(0, 1), a.get(0, 0)), (Some(5.0), Some(0.0), None));
/// assert_eq!(a.to_format(Format::Bitmap)?, a);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
pub struct Matrix<T: Value> {
    /// It has no owner, and is not transposed.
    handle: untyped::Matrix,
    value: PhantomData<T>,
}

stored!(Matrix);

impl<T: Value> FromArray for Matrix<T> {
    fn view(handle: untyped::Matrix) -> Result<Self> {
        handle.element().check("the caller", Element::of::<T>())?;
        Ok(Self { handle: handle.to_host()?.into_matrix(), value: PhantomData })
    }
}

#[doc(hidden)]
impl<T: Value> From<Matrix<T>> for untyped::Matrix {
    fn from(matrix: Matrix<T>) -> Self {
        matrix.handle
    }
}

impl untyped::Matrix {
    /// The typed matrix, if its values are `T`.
    pub fn typed<T: Value>(&self) -> Result<Matrix<T>> {
        self.element().check("the caller", Element::of::<T>())?;
        self.fetched().map(Matrix::from_raw)
    }
}

impl<T: Value> Matrix<T> {
    /// Builds from `(row, column, value)` in any order. The result is hypersparse if the rows far
    /// outnumber the entries, and otherwise sparse.
    ///
    /// # Errors
    /// If a position is outside the shape, or is given twice.
    ///
    /// ```
    /// let side = 4_000_000_000;
    /// let a = warpblas::Matrix::from_triplets(side, side, [(side - 1, 7, 1u8)])?;
    /// assert_eq!(a.format(), warpblas::Format::Hypersparse);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn from_triplets(
        rows: usize,
        columns: usize,
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        let mut values = Vec::new();
        let places = triplets
            .into_iter()
            .map(|(row, column, value)| memory::push(&mut values, value).map(|()| [row, column]));
        let arrangement = arrange([rows, columns], places)?;
        arrangement.into_matrix(&Values::from_vec(values)).map(Self::from_raw)
    }

    /// Like [`from_triplets`](Self::from_triplets), with one value, stored once, for all entries.
    ///
    /// ```
    /// let a = warpblas::Matrix::iso_from_positions(2, 2, [(0, 1), (1, 0)], true)?;
    /// assert!(a.is_iso() && a.get(1, 0) == Some(true));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn iso_from_positions(
        rows: usize,
        columns: usize,
        positions: impl IntoIterator<Item = (usize, usize)>,
        value: T,
    ) -> Result<Self> {
        let arrangement = arrange([rows, columns], positions.into_iter().map(|at| Ok(at.into())))?;
        arrangement.into_iso_matrix(Values::from_vec(vec![value])).map(Self::from_raw)
    }

    /// Takes compressed sparse rows without copying them. Row `i` has the columns and values at
    /// `offsets[i]..offsets[i + 1]`.
    ///
    /// # Errors
    /// Unless `rows + 1` offsets run from 0 to the number of indices without falling, the columns
    /// of each row rise and lie inside the shape, and there is one value for each index.
    ///
    /// ```
    /// let a = warpblas::Matrix::from_csr(2, 3, vec![0, 2, 3], vec![0, 2, 1], vec![7, 8, 9])?;
    /// assert_eq!(a.get(0, 2), Some(8));
    /// assert_eq!(a.into_csr()?, (vec![0, 2, 3], vec![0, 2, 1], vec![7, 8, 9]));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn from_csr(
        rows: usize,
        columns: usize,
        offsets: Vec<usize>,
        indices: Vec<u32>,
        values: Vec<T>,
    ) -> Result<Self> {
        Self::valued(Pattern::from_csr([rows, columns], offsets, indices)?, values)
    }

    /// Like [`from_csr`](Self::from_csr), with one value, stored once, for all entries.
    ///
    /// ```
    /// let a = warpblas::Matrix::iso_from_csr(2, 3, vec![0, 1, 2], vec![2, 0], 1.5)?;
    /// assert_eq!((a.get(0, 2), a.get(1, 0)), (Some(1.5), Some(1.5)));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn iso_from_csr(
        rows: usize,
        columns: usize,
        offsets: Vec<usize>,
        indices: Vec<u32>,
        value: T,
    ) -> Result<Self> {
        Ok(Self::iso(Pattern::from_csr([rows, columns], offsets, indices)?, value))
    }

    /// Takes the values of a full matrix, row after row, without copying them.
    ///
    /// # Errors
    /// Unless there are `rows * columns` values.
    ///
    /// ```
    /// let a = warpblas::Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// assert_eq!(a.get(1, 0), Some(3));
    /// assert_eq!(a.into_dense()?, [1, 2, 3, 4]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn from_dense(rows: usize, columns: usize, values: Vec<T>) -> Result<Self> {
        check_shape([rows, columns])?;
        Self::valued(Pattern::full([rows, columns]), values)
    }

    /// A full matrix with one value, stored once, at every position.
    ///
    /// ```
    /// let ones = warpblas::Matrix::iso_full(1_000_000, 1_000_000, 1)?;
    /// assert_eq!(ones.entries(), 1_000_000_000_000);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn iso_full(rows: usize, columns: usize, value: T) -> Result<Self> {
        check_shape([rows, columns])?;
        Ok(Self::iso(Pattern::full([rows, columns]), value))
    }

    /// The offsets, column indices and values of [`from_csr`](Self::from_csr). The arrays of a
    /// sparse matrix are not copied, unless another matrix shares them.
    ///
    /// # Errors
    /// If memory cannot hold those arrays.
    pub fn into_csr(self) -> Result<(Vec<usize>, Vec<u32>, Vec<T>)> {
        let sparse = self.handle.on_host()?.to_format(Format::Sparse)?;
        drop(self);
        let (pattern, values) = sparse.into_parts()?;
        let (offsets, indices) = match Arc::try_unwrap(pattern).map(|pattern| pattern.layout) {
            Ok(Layout::Compressed { offsets, indices, .. }) => (offsets, indices),
            Ok(Layout::Dense { .. }) => unreachable!("the matrix is sparse"),
            Err(shared) => {
                let arrays = shared.compressed().expect("the matrix is sparse");
                (memory::copied(arrays.offsets)?, memory::copied(arrays.indices)?)
            }
        };
        Ok((offsets, indices, values.into_vec()?))
    }

    /// The values, row after row. They are not copied, unless another matrix shares them.
    ///
    /// # Errors
    /// If a position has no entry.
    pub fn into_dense(self) -> Result<Vec<T>> {
        let full = self.handle.on_host()?.to_format(Format::Full)?;
        drop(self);
        full.into_parts()?.1.into_vec()
    }

    /// The same entries in another format. An iso matrix stays iso.
    ///
    /// ```
    /// use warpblas::{Format, Matrix};
    /// let a = Matrix::from_triplets(1, 2, [(0, 1, 7)])?;
    /// assert_eq!(a.to_format(Format::Bitmap)?.format(), Format::Bitmap);
    /// assert!(a.to_format(Format::Full).is_err());
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory cannot hold that format, or if it is [`Format::Full`] and a position has no entry.
    pub fn to_format(&self, format: Format) -> Result<Self> {
        self.handle.on_host()?.to_format(format).map(Self::from_raw)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.handle.shape()[0]
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.handle.shape()[1]
    }

    /// The number of entries, stored zeros too.
    pub fn entries(&self) -> usize {
        self.handle.entries().expect("a matrix on the host is counted without fail")
    }

    /// How the entries are stored.
    pub fn format(&self) -> Format {
        self.handle.format()
    }

    /// Whether one stored value stands for all entries.
    pub fn is_iso(&self) -> bool {
        self.raw().iso
    }

    /// The entry at a position; `None` if that is empty or outside the shape.
    pub fn get(&self, row: usize, column: usize) -> Option<T> {
        match self.handle.up_to_date() {
            Some(_) => self.raw().pattern.position(row, column).map(self.value_at()),
            None => self.handle.get([row, column]).ok().flatten().map(|value| value.typed()),
        }
    }

    /// Writes one entry, in a time that hardly depends on the matrix's size. Such writes wait, and are
    /// merged in a few passes when the matrix is next used as a whole. [`Self::get`] and [`Self::entries`] do not merge them.
    ///
    /// ```
    /// let mut a = warpblas::Matrix::from_dense(1, 3, vec![1, 2, 3])?;
    /// a.set(0, 0, 9)?;
    /// a.remove(0, 1)?;
    /// assert_eq!(a.iter().collect::<Vec<_>>(), [(0, 0, 9), (0, 2, 3)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the position is outside the shape, or memory has no room for the merge. Should memory run out
    /// after that, a read that cannot return an error panics.
    #[doc(alias = "setElement")]
    pub fn set(&mut self, row: usize, column: usize, value: T) -> Result<()> {
        self.handle.set([row, column], value.into())
    }

    /// Removes one entry, if there is one. It waits as [`Self::set`] does.
    ///
    /// # Errors
    /// As for [`Self::set`].
    #[doc(alias = "removeElement")]
    pub fn remove(&mut self, row: usize, column: usize) -> Result<()> {
        self.handle.remove([row, column])
    }

    /// A view of the transpose.
    pub fn transposed(&self) -> Transposed<'_, Self> {
        Transposed::of(self)
    }

    /// Every `(row, column, value)`, by row and then by column.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, T)> + '_ {
        let pattern = &self.raw().pattern;
        let value_at = self.value_at();
        pattern
            .walk(0..pattern.positions())
            .map(move |(row, column, at)| (row, column, value_at(at)))
    }

    /// Panics if the values are of another type.
    pub(crate) fn from_raw(raw: HostMatrix) -> Self {
        assert!(raw.values.as_slice::<T>().is_some(), "the values are of another type");
        Self { handle: raw.into(), value: PhantomData }
    }

    pub(crate) fn raw(&self) -> &HostMatrix {
        self.handle.on_host().expect("the first write found room for the merge")
    }

    pub(crate) fn into_raw(self) -> HostMatrix {
        self.raw().clone()
    }

    fn valued(pattern: Pattern, values: Vec<T>) -> Result<Self> {
        check_value_count(&pattern, values.len())?;
        Ok(Self::from_raw(HostMatrix::with_values(pattern, Values::from_vec(values))))
    }

    fn iso(pattern: Pattern, value: T) -> Self {
        Self::from_raw(HostMatrix::with_one_value(pattern, Values::from_vec(vec![value])))
    }

    pub(super) fn value_at(&self) -> impl Fn(usize) -> T + '_ {
        let raw = self.raw();
        let values = raw.typed::<T>();
        move |position| values[if raw.iso { 0 } else { position }]
    }
}

/// Checks and sorts the places of entries.
fn arrange(
    shape: [usize; 2],
    places: impl Iterator<Item = Result<[usize; 2]>>,
) -> Result<Arrangement> {
    check_shape(shape)?;
    let mut coordinates = memory::with_capacity(places.size_hint().0)?;
    for (source, place) in places.enumerate() {
        let [row, column] = check_place(shape, source, place?)?;
        memory::push(&mut coordinates, Coordinate { row, column, source })?;
    }
    let arrangement = Arrangement::new(shape, coordinates)?;
    arrangement.first_repeat().map_or(Ok(arrangement), |repeat| Err(repeat.into()))
}

impl<T: Value + PartialEq> PartialEq for Matrix<T> {
    fn eq(&self, other: &Self) -> bool {
        let outline = |matrix: &Self| (matrix.rows(), matrix.columns(), matrix.entries());
        let uniform = |matrix: &Self| matrix.is_iso() && matrix.format() == Format::Full;
        outline(self) == outline(other)
            && match uniform(self) && uniform(other) {
                // These may have more entries than could ever be visited.
                true => self.get(0, 0) == other.get(0, 0),
                false => self.iter().eq(other.iter()),
            }
    }
}

impl<T: Value + fmt::Debug> fmt::Debug for Matrix<T> {
    /// Shows the shape, the format and the first entries.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 100;
        let iso = if self.is_iso() { " iso" } else { "" };
        write!(formatter, "{} × {} {}{iso} ", self.rows(), self.columns(), self.format())?;
        let mut list = formatter.debug_list();
        list.entries(self.iter().take(SHOWN));
        if self.entries() > SHOWN { list.finish_non_exhaustive() } else { list.finish() }
    }
}
