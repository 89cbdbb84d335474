//! Brings the inputs of a call to where it runs.

use std::collections::HashSet;
use std::sync::Arc;

use super::Cost;
use crate::Result;
use crate::primitives::{Context, scalar, transpose};
use crate::storage::{
    Array, DeviceMatrix, DevicePattern, Format, HostMatrix, Outline, Uploads, Values,
};

/// An array, or its transpose.
#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) array: Array,
    pub(crate) transposed: bool,
}

impl From<Array> for Input {
    fn from(array: Array) -> Self {
        Self { array, transposed: false }
    }
}

impl Input {
    pub(crate) fn flipped(self) -> Self {
        Self { transposed: !self.transposed, ..self }
    }

    pub(crate) fn outline(&self) -> Outline {
        if self.transposed { self.array.outline().transposed() } else { self.array.outline() }
    }

    /// The one value of a full iso matrix that is only on the host.
    pub(super) fn uniform_value(&self) -> Option<Values> {
        let is_full = self.array.outline().format == Format::Full;
        (is_full && self.array.copies().device.is_none()).then(|| self.array.iso())?
    }

    /// The array keeps the download and the transpose.
    pub(crate) fn on_host(&self) -> Result<HostMatrix> {
        let matrix = self.array.kept_on_host()?;
        let kept = &self.array.copies().host_transpose;
        match kept.get() {
            _ if !self.transposed => Ok(matrix.clone()),
            Some(kept) => Ok(kept.clone()),
            None => transpose::on_cpu(matrix).map(|made| kept.get_or_init(|| made).clone()),
        }
    }

    /// An array that was made on the device keeps the transpose, unless that is free. An upload lasts for
    /// one call.
    pub(crate) fn on_device(
        &self,
        cx: &Context,
        uploads: &mut Uploads,
        is_read: bool,
    ) -> Result<DeviceMatrix> {
        let copies = self.array.copies();
        let Some(matrix) = copies.device.clone() else {
            let host = trimmed(self.array.to_host()?, is_read);
            let shape = host.pattern.shape();
            let matrix = if !host.iso || host.pattern.format() != Format::Full {
                uploads.upload_with_values(&cx.device, &host, is_read)?
            } else if is_read {
                scalar::iso(cx, DevicePattern::dense(shape, None), host.values)?
            } else {
                scalar::unread(cx, shape, host.values)?
            };
            return if self.transposed { transpose::on_device(cx, matrix) } else { Ok(matrix) };
        };
        match copies.device_transpose.get() {
            _ if !self.transposed => Ok(matrix),
            Some(kept) => Ok(kept),
            None if matrix.outline().is_dense_line() => transpose::on_device(cx, matrix),
            None => transpose::on_device(cx, matrix)
                .inspect(|made| copies.device_transpose.set(&cx.device, made.clone())),
        }
    }
}

/// The matrix, or if its values are not read one that is cheaper to upload.
pub(super) fn trimmed(matrix: HostMatrix, is_read: bool) -> HostMatrix {
    if is_read { matrix } else { HostMatrix::structure_of(matrix.pattern) }
}

/// Adds the bytes that would go to a device, and to the host. Inputs with one pattern count once.
pub(super) fn add_transfers(cost: &mut Cost, inputs: &[Input], reads: &[bool]) {
    let mut seen = HashSet::new();
    for (Input { array, .. }, &is_read) in inputs.iter().zip(reads) {
        let outline = array.outline();
        let copies = array.copies();
        match (copies.host.get(), &copies.device) {
            (Some(it), None) if seen.insert(Arc::as_ptr(&it.pattern).addr()) => {
                cost.to_device += trimmed(it.clone(), is_read).outline().device_bytes();
            }
            (None, Some(it)) if seen.insert(Arc::as_ptr(&it.pattern).addr()) => {
                cost.to_host += outline.device_bytes()
            }
            _ => {}
        }
    }
}
