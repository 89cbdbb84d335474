//! Vectors, which stay where they were computed.

use std::{fmt, marker::PhantomData};

use super::operand::sealed::{FromArray, ToArray};
use super::{Mask, Stored};
use crate::algebra::{Scalar, Value};
use crate::storage::{Array, Matrix};
use crate::{Engine, Error, Result};

/// A vector, sparse or dense as suits it. An index either holds an entry or is empty.
///
/// One that you build is on the host. One that a call gives stays where it was computed, and only that
/// engine and its clones can use it. Even the number of its entries is fetched only when you ask, so
/// reading it can fail. Clones share their arrays.
///
/// It is [`Stored`], so [`Engine::reduce`] and the element-wise calls take it, as a matrix of one row.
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
    /// `None` if it was built on the host.
    engine: Option<Engine>,
    array: Array,
    value: PhantomData<T>,
}

impl<T: Value> Vector<T> {
    fn of_row(row: Matrix<T>) -> Self {
        Self { engine: None, array: row.into_raw().into(), value: PhantomData }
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
        Matrix::from_triplets(1, size, triplets).map(Self::of_row)
    }

    /// Takes a value for every index, without copying them.
    pub fn from_dense(values: Vec<T>) -> Result<Self> {
        Matrix::from_dense(1, values.len(), values).map(Self::of_row)
    }

    /// One value, stored once, at every index.
    #[doc(alias = "from_scalar")]
    pub fn iso_full(size: usize, value: T) -> Result<Self> {
        Matrix::iso_full(1, size, value).map(Self::of_row)
    }

    /// The number of indices.
    pub fn size(&self) -> usize {
        self.array.outline().columns
    }

    /// The number of entries, stored zeros too. The first call may wait for the device.
    ///
    /// # Errors
    /// If the device fails, as for every way to read it.
    #[doc(alias = "nvals")]
    pub fn entries(&self) -> Result<usize> {
        self.engine
            .as_ref()
            .map_or(Ok(self.array.outline().entries), |engine| engine.count(&self.array))
    }

    /// Whether it has no entries, whatever its size.
    pub fn is_empty(&self) -> Result<bool> {
        self.entries().map(|entries| entries == 0)
    }

    /// Its copy on the host, which is made once.
    fn row(&self) -> Result<Matrix<T>> {
        let fetch = || self.array.kept_on_host().cloned();
        self.engine
            .as_ref()
            .map_or_else(fetch, |engine| engine.install(fetch))
            .map(Matrix::from_raw)
    }

    /// The entry at an index; `None` if that is empty or outside the size. The first call copies the
    /// whole vector to the host.
    #[doc(alias = "extractElement")]
    pub fn get(&self, index: usize) -> Result<Option<T>> {
        self.row().map(|row| row.get(0, index))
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
        let row = self.row()?;
        let mut values = crate::cpu::memory::tabulated(self.size(), |_| fill)?;
        row.iter().for_each(|(_, index, value)| values[index] = value);
        Ok(values)
    }

    /// A [`Mask`] that allows every index that has an entry, whatever its value.
    #[doc(alias = "S")]
    pub fn structure(&self) -> Mask<'_> {
        Mask::of(self, true)
    }
}

impl<T: Scalar> Vector<T> {
    /// A [`Mask`] that allows the indices whose stored value is not zero. NaN is not zero.
    #[doc(alias = "V")]
    pub fn nonzeros(&self) -> Mask<'_> {
        Mask::of(self, false)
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
        Vector::from_array(self, self.upload(&vector.row()?)?.array(self)?)
    }
}

impl<T> fmt::Debug for Vector<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outline = self.array.outline();
        write!(formatter, "Vector(size {}, {})", outline.columns, outline.format)
    }
}

impl<T: Value> Stored for Vector<T> {
    type Value = T;
    type With<U: Value> = Vector<U>;
}

impl<T> ToArray for Vector<T> {
    fn array(&self, engine: &Engine) -> Result<Array> {
        self.engine.iter().try_for_each(|owner| owner.check_is(engine)).map(|()| self.array.clone())
    }
}

impl<T> FromArray for Vector<T> {
    const KIND: super::sealed::Kind = super::sealed::Kind::Vector;

    fn from_array(engine: &Engine, array: Array) -> Result<Self> {
        check_one_row(array.outline().shape())?;
        Ok(Self { engine: Some(engine.clone()), array, value: PhantomData })
    }
}

pub(super) fn check_one_row([rows, _]: [usize; 2]) -> Result<()> {
    let refusal = || format!("a vector is one row, but this result has {rows}; pass a matrix");
    (rows == 1).then_some(()).ok_or_else(|| Error::invalid(refusal()))
}
