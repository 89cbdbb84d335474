//! Vectors, which stay where they were computed.

use std::{fmt, marker::PhantomData};

use super::Matrix;
use super::operand::{sealed::FromArray, stored};
use crate::algebra::Value;
use crate::untyped::{self, Calls};
use crate::{Engine, Format, Result};

/// A vector, sparse or dense as suits it. An index either holds an entry or is empty.
///
/// One that you build is on the host. One that a call gives stays where it was computed, and another
/// engine takes it by way of the host. Even the number of its entries is fetched only when you ask, so
/// reading it can fail. Clones share their arrays.
///
/// It is [`Stored`](crate::Stored), so [`Engine::reduce`] and the element-wise calls take it, as a matrix of one row.
///
/// ```
/// use warpblas::{Engine, Mask, Matrix, Vector, algebra::PlusTimes};
///
/// let a = Matrix::from_triplets(3, 2, [(0, 1, 2), (1, 0, 1), (1, 1, 3)])?;
/// let y = Engine::auto()?.mxv(Mask::NONE, &a, &Vector::from_dense(vec![10, 100])?, PlusTimes)?;
/// assert_eq!((y.size(), y.entries()?, y.get(1)?), (3, 2, Some(310)));
/// assert_eq!(y.to_dense(0)?, [200, 310, 0]);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "GrB_Vector")]
pub struct Vector<T> {
    handle: untyped::Matrix,
    value: PhantomData<T>,
}

impl<T: Value> Vector<T> {
    fn of_row(row: Matrix<T>) -> Result<Self> {
        Self::view(row.into())
    }

    /// A vector with no entries.
    ///
    /// # Errors
    /// If the size is over 2³² − 1, as for every constructor.
    pub fn new(size: usize) -> Result<Self> {
        Self::from_entries(size, [])
    }

    /// Builds from `(index, value)` in any order.
    ///
    /// # Errors
    /// If an index is outside the size, or is given twice.
    #[doc(alias("GrB_Vector_build", "from_coo"))]
    pub fn from_entries(
        size: usize,
        entries: impl IntoIterator<Item = (usize, T)>,
    ) -> Result<Self> {
        let triplets = entries.into_iter().map(|(index, value)| (0, index, value));
        Matrix::from_triplets(1, size, triplets).and_then(Self::of_row)
    }

    /// Takes a value for every index, without copying them.
    pub fn from_dense(values: Vec<T>) -> Result<Self> {
        Matrix::from_dense(1, values.len(), values).and_then(Self::of_row)
    }

    /// One value, stored once, at every index.
    #[doc(alias = "from_scalar")]
    pub fn iso_full(size: usize, value: T) -> Result<Self> {
        Matrix::iso_full(1, size, value).and_then(Self::of_row)
    }

    /// The number of indices.
    pub fn size(&self) -> usize {
        self.handle.shape()[1]
    }

    /// The number of entries, stored zeros too. The first call may wait for the device.
    ///
    /// # Errors
    /// If the device fails, as for every way to read it.
    #[doc(alias = "nvals")]
    pub fn entries(&self) -> Result<usize> {
        self.handle.entries()
    }

    /// Whether it has no entries, whatever its size.
    pub fn is_empty(&self) -> Result<bool> {
        self.entries().map(|entries| entries == 0)
    }

    /// Its copy on the host, which is made once.
    fn row(&self) -> Result<Matrix<T>> {
        self.handle.on_host().cloned().map(Matrix::from_raw)
    }

    /// The entry at an index; `None` if that is empty or outside the size. The first call copies the
    /// whole vector to the host.
    #[doc(alias = "extractElement")]
    pub fn get(&self, index: usize) -> Result<Option<T>> {
        if index >= self.size() {
            return Ok(None);
        }
        Ok(self.handle.get([0, index])?.map(|value| value.typed()))
    }

    /// Writes one entry. It waits, as in [`Matrix::set`].
    ///
    /// # Errors
    /// If the index is outside the size.
    #[doc(alias = "setElement")]
    pub fn set(&mut self, index: usize, value: T) -> Result<()> {
        self.handle.set([0, index], value.into())
    }

    /// Removes one entry, if there is one.
    ///
    /// # Errors
    /// As for [`Self::set`].
    #[doc(alias = "removeElement")]
    pub fn remove(&mut self, index: usize) -> Result<()> {
        self.handle.remove([0, index])
    }

    /// Every `(index, value)`, by index.
    #[doc(alias("extractTuples", "to_coo"))]
    pub fn to_entries(&self) -> Result<Vec<(usize, T)>> {
        let row = self.row()?;
        let mut entries = crate::cpu::memory::with_capacity(row.entries())?;
        entries.extend(row.iter().map(|(_, index, value)| (index, value)));
        Ok(entries)
    }

    /// A value for every index, with `fill` where there is no entry.
    pub fn to_dense(&self, fill: T) -> Result<Vec<T>> {
        // A dense vector is filled where it is, and then comes down straight into the result.
        let is_dense = matches!(self.handle.format(), Format::Bitmap | Format::Full);
        let lacks_copy =
            self.handle.up_to_date().is_some_and(|it| it.copies().host.get().is_none());
        let own = if is_dense && lacks_copy { self.handle.clone() } else { self.row()?.into() };
        let full = Calls(&own.home()).to_full(&own, fill.into())?.fetched()?;
        Matrix::from_raw(full).into_dense()
    }
}

stored!(Vector);

impl<T> FromArray for Vector<T> {
    fn view(handle: untyped::Matrix) -> Result<Self> {
        Ok(Self { handle: handle.into_vector()?.staying(), value: PhantomData })
    }
}

impl Engine {
    /// Copies a vector to the engine's first device, so that calls need not upload it again.
    ///
    /// ```
    /// let vector = warpblas::Engine::auto()?.upload_vector(&warpblas::Vector::from_dense(vec![4, 2])?)?;
    /// assert_eq!(vector.to_entries()?, [(0, 4), (1, 2)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::upload`].
    pub fn upload_vector<T: Value>(&self, vector: &Vector<T>) -> Result<Vector<T>> {
        Vector::view(self.upload(&vector.row()?)?.into())
    }
}

impl<T> fmt::Debug for Vector<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Vector(size {}, {})", self.handle.shape()[1], self.handle.format())
    }
}
