//! Matrices that stay on an engine's device between calls.

use std::{fmt, marker::PhantomData};

use super::operand::{sealed::FromArray, sealed::ToArray, stored};
use super::{Matrix, Transposed};
use crate::algebra::Value;
use crate::device::Device;
use crate::storage::{Format, Uploads};
use crate::{Backend, Engine, Error, Result, untyped};

/// A matrix that an engine keeps where it computes, so that calls need not upload it again. An
/// engine that is not that one or its clone takes it by way of the host, as it would a [`Matrix`].
///
/// On the CPU back end, and when a result is too large for the device, it is kept on the host.
///
/// If a product needs its transpose, it keeps that too, until the device needs the room or
/// [`Engine::release_memory`] is called.
///
/// ```
/// use warpblas::{Engine, Matrix, algebra::PlusTimes};
///
/// let engine = Engine::auto()?;
/// let a = engine.upload(&Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?)?;
/// let square = engine.mxm(a.structure(), &a, &a, PlusTimes)?;
/// let fourth = engine.mxm(a.structure(), &square, &square, PlusTimes)?;
/// assert_eq!(fourth.download()?.get(0, 0), Some(199));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
pub struct Resident<T> {
    handle: untyped::Matrix,
    entries: usize,
    value: PhantomData<T>,
}

impl<T: Value> Resident<T> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.handle.shape()[0]
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.handle.shape()[1]
    }

    /// The number of stored entries.
    pub fn entries(&self) -> usize {
        self.entries
    }

    /// How the entries are stored.
    pub fn format(&self) -> Format {
        self.handle.format()
    }

    /// Whether one value stands for all entries.
    pub fn is_iso(&self) -> bool {
        self.handle.is_iso()
    }

    /// Copies the matrix to the host.
    ///
    /// # Errors
    /// If the copy fails, or host memory cannot hold it.
    pub fn download(&self) -> Result<Matrix<T>> {
        self.handle.typed()
    }

    /// The entry at a position; `None` if that is empty or outside the shape. The first call copies the
    /// whole matrix to the host, where the copy is kept.
    ///
    /// # Errors
    /// As for [`Self::download`].
    #[doc(alias = "extractElement")]
    pub fn get(&self, row: usize, column: usize) -> Result<Option<T>> {
        if row >= self.rows() || column >= self.columns() {
            return Ok(None);
        }
        Ok(self.handle.get([row, column])?.map(|value| value.typed()))
    }

    /// As [`Matrix::set`]. It uses the host's copy, as [`Self::get`] does, and the device merges the writes.
    ///
    /// # Errors
    /// Also as for [`Self::download`].
    #[doc(alias = "setElement")]
    pub fn set(&mut self, row: usize, column: usize, value: T) -> Result<()> {
        let had_entry = self.handle.get([row, column])?.is_some();
        self.handle.set([row, column], value.into())?;
        self.entries += usize::from(!had_entry);
        Ok(())
    }

    /// As [`Matrix::remove`].
    ///
    /// # Errors
    /// As for [`Self::set`].
    #[doc(alias = "removeElement")]
    pub fn remove(&mut self, row: usize, column: usize) -> Result<()> {
        if self.handle.get([row, column])?.is_some() {
            self.handle.remove([row, column])?;
            self.entries -= 1;
        }
        Ok(())
    }

    /// The same matrix, of which no call has kept or learnt anything. A benchmark times first calls on it.
    #[doc(hidden)]
    pub fn afresh(&self, engine: &Engine) -> Result<Self> {
        Self::from_array(engine, self.array(engine)?.afresh())
    }

    /// A view of the transpose.
    pub fn transposed(&self) -> Transposed<'_, Self> {
        Transposed::of(self)
    }
}

stored!(Resident);

impl<T> FromArray for Resident<T> {
    fn view(handle: untyped::Matrix) -> Result<Self> {
        let entries = handle.entries_without_merging()?;
        Ok(Self { handle: handle.into_matrix().staying(), entries, value: PhantomData })
    }
}

#[doc(hidden)]
impl<T> From<Resident<T>> for untyped::Matrix {
    fn from(matrix: Resident<T>) -> Self {
        matrix.handle.kept()
    }
}

impl<T> fmt::Debug for Resident<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rows, columns] = self.handle.shape();
        let format = self.handle.format();
        write!(formatter, "Resident({rows} × {columns}, {} entries, {format})", self.entries)
    }
}

impl Engine {
    /// Copies a matrix to the engine's first device, as a [`Resident`]. This starts the driver.
    ///
    /// ```
    /// let matrix = warpblas::Matrix::from_triplets(2, 2, [(0, 1, 0.5)])?;
    /// let resident = warpblas::Engine::auto()?.upload(&matrix)?;
    /// assert_eq!(resident.download()?, matrix);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the device cannot hold it. The auto back end keeps it on the host instead, and warns.
    pub fn upload<T: Value>(&self, matrix: &Matrix<T>) -> Result<Resident<T>> {
        self.keep(matrix, Device::clone)
    }

    /// As [`Self::upload`], but to managed memory that is advised read-mostly and prefetched.
    ///
    /// ```
    /// let matrix = warpblas::Matrix::from_triplets(2, 2, [(0, 1, 0.5)])?;
    /// let resident = warpblas::Engine::auto()?.upload_managed(&matrix)?;
    /// assert_eq!(resident.download()?, matrix);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is more than the card has free: paging is far slower than tiling a host matrix.
    pub fn upload_managed<T: Value>(&self, matrix: &Matrix<T>) -> Result<Resident<T>> {
        self.keep(matrix, Device::managed)
    }

    fn keep<T: Value>(
        &self,
        matrix: &Matrix<T>,
        handle: fn(&Device) -> Device,
    ) -> Result<Resident<T>> {
        let matrix = matrix.handle().on_host()?;
        let upload = |device: Device| self.install(|| Uploads::default().upload(&device, matrix));
        let array = match self.contexts()?.first().map(|cx| upload(handle(&cx.device))) {
            Some(Err(error)) if self.shared.settings.backend == Backend::Auto => {
                tracing::warn!("the matrix stays on the host: {error}");
                matrix.clone().into()
            }
            Some(Err(Error::OutOfDeviceMemory { .. })) if self.has_cpu_fallback => {
                matrix.clone().into()
            }
            Some(uploaded) => uploaded?.into(),
            None => matrix.clone().into(),
        };
        Resident::from_array(self, array)
    }
}
