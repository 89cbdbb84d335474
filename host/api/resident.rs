//! Matrices that stay on an engine's device between calls.

use std::{fmt, marker::PhantomData};

use super::operand::sealed;
use crate::algebra::Value;
use crate::device::Device;
use crate::storage::{Array, Format, Matrix, Outline, Uploads};
use crate::{Backend, Engine, Error, Result};

/// A matrix that an engine keeps where it computes, so that calls need not upload it again. Only
/// that engine and its clones can use it.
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
    engine: Engine,
    array: Array,
    value: PhantomData<T>,
}

impl<T: Value> Resident<T> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.array.outline().rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.array.outline().columns
    }

    /// The number of stored entries.
    pub fn entries(&self) -> usize {
        self.array.outline().entries
    }

    /// How the entries are stored.
    pub fn format(&self) -> Format {
        self.array.outline().format
    }

    /// Whether one value stands for all entries.
    pub fn is_iso(&self) -> bool {
        self.array.outline().is_iso
    }

    /// Copies the matrix to the host.
    ///
    /// # Errors
    /// If the copy fails, or host memory cannot hold it.
    pub fn download(&self) -> Result<Matrix<T>> {
        sealed::FromArray::from_array(&self.engine, self.array.clone())
    }
}

impl<T> fmt::Debug for Resident<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outline { rows, columns, entries, format, .. } = self.array.outline();
        write!(formatter, "Resident({rows} × {columns}, {entries} entries, {format})")
    }
}

impl<T> sealed::ToArray for Resident<T> {
    fn array(&self, engine: &Engine) -> Result<Array> {
        self.engine.check_is(engine).map(|()| self.array.clone())
    }
}

impl<T> sealed::FromArray for Resident<T> {
    fn from_array(engine: &Engine, array: Array) -> Result<Self> {
        engine.count(&array)?;
        Ok(Self { engine: engine.clone(), array, value: PhantomData })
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
        let matrix = matrix.raw();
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
        sealed::FromArray::from_array(self, array)
    }
}
