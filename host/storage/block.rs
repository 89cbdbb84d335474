//! A rectangle of a host matrix, which is uploaded as a matrix of its own, in the same format.

use std::ops::Range;
use std::sync::Arc;

use warpblas_kernels::view::MAX_POSITIONS;

use super::runs::{Runs, positions_of, slots_of};
use super::{
    Bitmap, Compressed, DeviceLayout, DeviceMatrix, DevicePattern, HostMatrix, Indices, Outline,
    bit,
};
use crate::cpu::{GRAIN, memory, parallel};
use crate::device::Device;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Block<'a> {
    pub(crate) matrix: &'a HostMatrix,
    pub(crate) rows: Range<usize>,
    pub(crate) columns: Range<usize>,
    /// The matrix's positions that lie in the rectangle.
    pub(crate) positions: usize,
}

impl<'a> Block<'a> {
    /// Whole rows.
    pub(crate) fn of_rows(matrix: &'a HostMatrix, rows: Range<usize>) -> Self {
        let pattern = &matrix.pattern;
        let positions = positions_of(pattern, &slots_of(pattern, &rows)).len();
        Self { matrix, rows, columns: 0..pattern.columns, positions }
    }

    pub(crate) fn slots(&self) -> Range<usize> {
        slots_of(&self.matrix.pattern, &self.rows)
    }

    /// Its entries are a bound if the matrix is a bitmap.
    pub(crate) fn outline(&self) -> Outline {
        let part = self.matrix.outline().part(self.slots().len(), self.positions);
        Outline { rows: self.rows.len(), columns: self.columns.len(), ..part }
    }

    /// Whether one upload would serve for both.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let ours = &self.matrix.values;
        let theirs = &other.matrix.values;
        let same_values = match self.matrix.iso && other.matrix.iso {
            true => ours.bytes() == theirs.bytes(),
            false => std::ptr::eq(ours.bytes(), theirs.bytes()),
        };
        Arc::ptr_eq(&self.matrix.pattern, &other.matrix.pattern)
            && (&self.rows, &self.columns) == (&other.rows, &other.columns)
            && (same_values && ours.element().scalar == theirs.element().scalar)
    }

    fn has_whole_rows(&self) -> bool {
        self.columns.len() == self.matrix.pattern.columns
    }

    pub(crate) fn runs(&self) -> Runs {
        match self.has_whole_rows() {
            true => Runs::whole(positions_of(&self.matrix.pattern, &self.slots())),
            false => Runs::cut(&self.matrix.pattern, &self.slots(), &self.columns),
        }
    }

    /// Makes no copy on the host but that of a bitmap's bits.
    pub(crate) fn upload(&self, device: &Device) -> Result<DeviceMatrix> {
        let matrix = self.matrix;
        let runs = self.runs();
        let pattern = self.upload_pattern(device, &runs)?;
        if matrix.iso {
            return DeviceMatrix::iso(device, pattern, matrix.values.clone());
        }
        let element = matrix.element();
        let all = matrix.values.bytes();
        let gather = |first, to: &mut [u8]| runs.gather(all, element.size, first, to);
        Ok(DeviceMatrix::new(
            pattern,
            element,
            device.upload_with(runs.positions() * element.size, gather)?,
        ))
    }

    pub(super) fn upload_pattern(&self, device: &Device, runs: &Runs) -> Result<DevicePattern> {
        let whole = &self.matrix.pattern;
        let positions = runs.positions();
        let bitmap = |words: &[u32], set: usize| -> Result<_> {
            let present = Bitmap { words: device.upload(words)?, count: set.into() };
            Ok((DeviceLayout::Dense { present: Some(Arc::new(present)) }, set))
        };
        let (layout, entries) = match (whole.compressed(), whole.bitmap()) {
            (Some(arrays), _) => (self.compressed(device, arrays, runs)?, positions),
            (None, None) => (DeviceLayout::Dense { present: None }, positions),
            (None, Some(all)) if positions == whole.positions() => bitmap(all, whole.entries)?,
            (None, Some(all)) => {
                cut_bits(all, runs).and_then(|(words, set)| bitmap(&words, set))?
            }
        };
        Ok(DevicePattern { rows: self.rows.len(), columns: self.columns.len(), entries, layout })
    }

    fn compressed(&self, device: &Device, all: Compressed, runs: &Runs) -> Result<DeviceLayout> {
        let entries = runs.positions();
        if entries > MAX_POSITIONS {
            return Err(Error::too_large(format!(
                "a sparse matrix of {entries} entries cannot stay on a device, where the limit is \
                 {MAX_POSITIONS}; pass it from the host, and the work is tiled"
            )));
        }
        let slots = self.slots();
        let row_ids = all.row_ids.map(|ids| {
            let ids = &ids[slots.clone()];
            device.upload_with(ids.len(), |first, to: &mut [u32]| {
                assign(to, ids[first..].iter().map(|&row| row as usize - self.rows.start));
            })
        });
        let whole = &all.offsets[slots.start..];
        let offsets = device.upload_with(slots.len() + 1, |first, to: &mut [u32]| {
            match self.has_whole_rows() {
                true => assign(to, whole[first..].iter().map(|offset| offset - whole[0])),
                false => assign(to, runs.offsets(first)),
            }
        })?;
        let indices = Indices::upload(device, entries, |first, to| {
            runs.gather(all.indices, 1, first, to);
            if self.columns.start > 0 {
                to.iter_mut().for_each(|column| *column -= self.columns.start as u32);
            }
        })?;
        Ok(DeviceLayout::Compressed {
            row_ids: row_ids.transpose()?.map(Arc::new),
            offsets,
            indices,
        })
    }
}

fn assign(to: &mut [u32], from: impl Iterator<Item = usize>) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = from as u32);
}

/// The bits of a block, and how many are set.
fn cut_bits(all: &[u32], runs: &Runs) -> Result<(Vec<u32>, usize)> {
    let mut words = memory::zeroed::<u32>(runs.positions().div_ceil(32))?;
    let set = parallel::map(words.chunks_mut(GRAIN / 32).enumerate(), |(task, words)| {
        for (to, from) in runs.from(task * GRAIN, 1).flatten().take(GRAIN).enumerate() {
            words[to / 32] |= u32::from(bit(all, from)) << (to % 32);
        }
        words.iter().map(|word| word.count_ones() as usize).sum::<usize>()
    });
    Ok((words, set.iter().sum()))
}
