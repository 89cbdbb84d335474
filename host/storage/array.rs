//! A matrix with the copies that have been made of it.

use std::sync::{Arc, OnceLock};

use super::{DeviceMatrix, Element, Format, HostMatrix, Outline, Pattern, Values};
use crate::Result;
use crate::device::{Buffer, Spare};

/// What operations take and give. It is made on the host or on a device. Clones share the copies.
#[derive(Clone)]
pub(crate) struct Array(Arc<Copies>);

/// It has a host copy, a device copy or both.
#[derive(Default)]
pub(crate) struct Copies {
    pub(crate) host: OnceLock<HostMatrix>,
    /// On the first device of the engine that made it.
    pub(crate) device: Option<DeviceMatrix>,
    pub(crate) host_transpose: OnceLock<HostMatrix>,
    pub(crate) device_transpose: Spare<DeviceMatrix>,
    /// Of its pattern, and of its transpose's.
    pub(crate) learnt: [Learnt; 2],
    /// The same two, if it has a device copy.
    pub(crate) cuts: [Spare<Cuts>; 2],
}

/// The slot at which each equal share of a pattern starts, as the last product found them.
#[derive(Clone)]
pub(crate) struct Cuts {
    pub(crate) per_share: usize,
    pub(crate) slots: Arc<Buffer<u32>>,
}

/// What products on a device have found out about a sparse pattern. It changes no value of a result.
#[derive(Default)]
pub(crate) struct Learnt {
    pub(crate) has_empty_rows: OnceLock<bool>,
    /// Whether many entries name the same few columns.
    pub(crate) is_skewed: OnceLock<bool>,
}

impl From<HostMatrix> for Array {
    fn from(matrix: HostMatrix) -> Self {
        Self(Arc::new(Copies { host: matrix.into(), ..Copies::default() }))
    }
}

impl From<DeviceMatrix> for Array {
    fn from(matrix: DeviceMatrix) -> Self {
        Self(Arc::new(Copies { device: Some(matrix), ..Copies::default() }))
    }
}

impl Array {
    /// A matrix with its upload.
    pub(crate) fn both(host: HostMatrix, device: DeviceMatrix) -> Self {
        Self(Arc::new(Copies { host: host.into(), device: Some(device), ..Copies::default() }))
    }

    /// A full matrix of a checked shape, with one value.
    pub(crate) fn uniform(shape: [usize; 2], value: Values) -> Self {
        HostMatrix::with_one_value(Pattern::full(shape), value).into()
    }

    /// A matrix of a checked shape with no entries.
    pub(crate) fn empty(shape: [usize; 2], element: Element) -> Result<Self> {
        HostMatrix::empty(shape, Format::compressed_for(shape[0], 0), element).map(Self::from)
    }

    /// The same copies, without the transposes that it keeps or what has been learnt of it.
    pub(crate) fn afresh(&self) -> Self {
        let Copies { host, device, .. } = &*self.0;
        Self(Arc::new(Copies { host: host.clone(), device: device.clone(), ..Copies::default() }))
    }

    pub(crate) fn copies(&self) -> &Copies {
        &self.0
    }

    /// Whether the two are clones.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The number of clones, with this one.
    pub(crate) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// For a write, if there is no clone. Only one copy is left, which is the device's if there is one.
    pub(crate) fn only_copy(&mut self) -> Option<&mut Copies> {
        let copies = Arc::get_mut(&mut self.0)?;
        let device = copies.device.take();
        let host =
            if device.is_some() { OnceLock::new() } else { std::mem::take(&mut copies.host) };
        *copies = Copies { host, device, ..Copies::default() };
        Some(copies)
    }

    /// Asks the host's copy if there is one, and else the device's.
    fn ask<R>(&self, host: fn(&HostMatrix) -> R, device: fn(&DeviceMatrix) -> R) -> R {
        let answer = self.0.host.get().map(host).or_else(|| self.0.device.as_ref().map(device));
        answer.expect("an array has a copy")
    }

    pub(crate) fn outline(&self) -> Outline {
        self.ask(HostMatrix::outline, DeviceMatrix::outline)
    }

    /// The one value of an iso matrix.
    pub(crate) fn iso(&self) -> Option<Values> {
        self.ask(|matrix| matrix.iso.then(|| matrix.values.clone()), |matrix| matrix.iso.clone())
    }

    /// The matrix on the host. If that takes a download, the array does not keep it.
    pub(crate) fn to_host(&self) -> Result<HostMatrix> {
        self.ask(|matrix| Ok(matrix.clone()), DeviceMatrix::download)
    }

    /// The matrix on the host, which the array keeps.
    pub(crate) fn kept_on_host(&self) -> Result<&HostMatrix> {
        match self.0.host.get() {
            Some(matrix) => Ok(matrix),
            None => self.to_host().map(|matrix| self.0.host.get_or_init(|| matrix)),
        }
    }

    /// `None` for a bitmap on a device that has not been counted.
    pub(crate) fn known_entries(&self) -> Option<usize> {
        self.ask(|matrix| Some(matrix.pattern.entries), |matrix| matrix.pattern.known_entries())
    }

    /// As [`Self::to_host`], but the values can then be taken without a copy if no clone is left.
    pub(crate) fn into_host(self) -> Result<HostMatrix> {
        self.to_host()
    }

    /// As [`Self::to_host`], without the pattern.
    pub(crate) fn values(&self) -> Result<Values> {
        self.ask(|matrix| Ok(matrix.values.clone()), DeviceMatrix::download_values)
    }
}
