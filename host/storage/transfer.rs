//! Moves whole matrices between the host and a device.

use std::ptr;
use std::sync::Arc;

use super::{
    Block, DeviceLayout, DeviceMatrix, DevicePattern, HostMatrix, Layout, Pattern, Values,
};
use crate::Result;
use crate::cpu::memory;
use crate::device::{Buffer, Device};

/// The uploads of one call. A pattern or values that several matrices share go up once.
#[derive(Default)]
pub(crate) struct Uploads(Vec<(HostMatrix, DeviceMatrix)>);

impl Uploads {
    pub(crate) fn upload(&mut self, device: &Device, matrix: &HostMatrix) -> Result<DeviceMatrix> {
        self.upload_with_values(device, matrix, true)
    }

    /// Unless it is to be `read`, the device does not get the one value of an iso matrix.
    pub(crate) fn upload_with_values(
        &mut self,
        device: &Device,
        matrix: &HostMatrix,
        read: bool,
    ) -> Result<DeviceMatrix> {
        let block = Block::of_rows(matrix, 0..matrix.pattern.rows);
        let bytes = matrix.values.bytes();
        let runs = block.runs();
        let pattern = match self.0.iter().find(|(it, _)| Arc::ptr_eq(&it.pattern, &matrix.pattern))
        {
            Some((_, uploaded)) => Arc::clone(&uploaded.pattern),
            None => Arc::new(block.upload_pattern(device, &runs)?),
        };
        let has_them = |(it, uploaded): &&(HostMatrix, DeviceMatrix)| {
            ptr::eq(it.values.bytes(), bytes) && uploaded.values.len() > 0
        };
        let values = match self.0.iter().find(has_them) {
            _ if matrix.iso && !read => Arc::new(device.allocate(0)?),
            Some((_, uploaded)) => Arc::clone(&uploaded.values),
            None => Arc::new(device.upload(bytes)?),
        };
        let iso = matrix.iso.then(|| matrix.values.clone());
        let uploaded = DeviceMatrix { pattern, element: matrix.element(), values, iso };
        self.0.push((matrix.clone(), uploaded.clone()));
        Ok(uploaded)
    }
}

impl DeviceMatrix {
    pub(crate) fn download(&self) -> Result<HostMatrix> {
        let DevicePattern { rows, columns, mut entries, ref layout } = *self.pattern;
        let layout = match layout {
            DeviceLayout::Dense { present } => {
                let present = present.as_ref().map(|it| it.words.download()).transpose()?;
                if let Some(words) = &present {
                    entries = words.iter().map(|word| word.count_ones() as usize).sum();
                }
                Layout::Dense { present }
            }
            DeviceLayout::Compressed { row_ids, offsets, indices: from } => {
                let narrow = offsets.download()?;
                let mut indices = memory::zeroed(entries)?;
                let offsets = memory::tabulated(narrow.len(), |slot| narrow[slot] as usize)?;
                from.buffer().read(0, &mut indices)?;
                let row_ids = row_ids.as_deref().map(Buffer::download).transpose()?;
                Layout::Compressed { row_ids, offsets, indices }
            }
        };
        let pattern = Pattern { rows, columns, entries, layout };
        Ok(HostMatrix::new(pattern, self.download_values()?, self.iso.is_some()))
    }

    pub(crate) fn download_values(&self) -> Result<Values> {
        let read = |to: &mut [u8]| self.values.read(0, to);
        self.iso
            .clone()
            .map_or_else(|| Values::filled_by(self.element, self.pattern.positions(), read), Ok)
    }
}
