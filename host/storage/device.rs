//! A matrix in device memory, with its value type erased.

use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use warpblas_kernels::algebra::Value;
use warpblas_kernels::view::{Form, View};

use super::{Element, Format, Outline, Values};
use crate::Result;
use crate::device::{Buffer, Device};

/// The arrays of a [`DevicePattern`], as `View` describes them. They keep a host matrix's
/// invariants, which is what lets kernels index by them unchecked.
#[derive(Debug)]
pub(crate) enum DeviceLayout {
    Compressed { row_ids: Option<Arc<Buffer<u32>>>, offsets: Buffer<u32>, indices: Indices },
    Dense { present: Option<Arc<Bitmap>> },
}

/// A bit for each position. Spare bits are 0.
#[derive(Debug)]
pub(crate) struct Bitmap {
    pub(crate) words: Buffer<u32>,
    /// How many are set. Finding that out takes a wait, so it is left until someone asks.
    pub(crate) count: OnceLock<usize>,
}

/// Columns, followed by zeros up to a multiple of four, as kernels load four at once.
#[derive(Debug)]
pub(crate) struct Indices(Buffer<u32>);

impl Indices {
    /// Room for `entries` columns, which are yet to be written.
    pub(crate) fn allocate(device: &Device, entries: usize) -> Result<Self> {
        let buffer = device.allocate(entries.next_multiple_of(4))?;
        device.fill(&buffer, entries..buffer.len(), 0)?;
        Ok(Self(buffer))
    }

    /// Uploads `entries` columns, which `fill` gives as for [`Device::write_with`].
    pub(crate) fn upload(
        device: &Device,
        entries: usize,
        fill: impl Fn(usize, &mut [u32]) + Sync,
    ) -> Result<Self> {
        let padded = |first: usize, to: &mut [u32]| {
            let (columns, padding) = to.split_at_mut(entries.saturating_sub(first).min(to.len()));
            fill(first.min(entries), columns);
            padding.fill(0);
        };
        device.upload_with(entries.next_multiple_of(4), padded).map(Self)
    }

    pub(crate) fn buffer(&self) -> &Buffer<u32> {
        &self.0
    }
}

/// A matrix without its values. A compressed one has at most `MAX_POSITIONS` entries.
#[derive(Debug)]
pub(crate) struct DevicePattern {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// Of a bitmap that was computed here, only a bound: see [`Self::known_entries`].
    pub(crate) entries: usize,
    pub(crate) layout: DeviceLayout,
}

impl DevicePattern {
    /// That of a full matrix of one column.
    pub(crate) fn column(rows: usize) -> Self {
        Self::dense([rows, 1], None)
    }

    /// A bitmap that is yet to be counted, or without `words` a full pattern.
    pub(crate) fn dense([rows, columns]: [usize; 2], words: Option<Buffer<u32>>) -> Self {
        let present = words.map(|words| Arc::new(Bitmap { words, count: OnceLock::new() }));
        Self { rows, columns, entries: rows * columns, layout: DeviceLayout::Dense { present } }
    }

    pub(crate) fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    pub(crate) fn bitmap(&self) -> Option<&Bitmap> {
        if let DeviceLayout::Dense { present } = &self.layout { present.as_deref() } else { None }
    }

    /// `None` for a bitmap that has not been counted.
    pub(crate) fn known_entries(&self) -> Option<usize> {
        self.bitmap().map_or(Some(self.entries), |bitmap| bitmap.count.get().copied())
    }

    pub(crate) fn format(&self) -> Format {
        match &self.layout {
            DeviceLayout::Compressed { row_ids: Some(_), .. } => Format::Hypersparse,
            DeviceLayout::Compressed { row_ids: None, .. } => Format::Sparse,
            DeviceLayout::Dense { present: Some(_) } => Format::Bitmap,
            DeviceLayout::Dense { present: None } => Format::Full,
        }
    }

    pub(crate) fn row_ids(&self) -> Option<Arc<Buffer<u32>>> {
        if let DeviceLayout::Compressed { row_ids, .. } = &self.layout {
            row_ids.clone()
        } else {
            None
        }
    }

    /// The offsets and the columns of one that is known to be compressed.
    pub(crate) fn arrays(&self) -> (&Buffer<u32>, &Buffer<u32>) {
        match &self.layout {
            DeviceLayout::Compressed { offsets, indices, .. } => (offsets, indices.buffer()),
            DeviceLayout::Dense { .. } => unreachable!("the matrix is compressed"),
        }
    }

    pub(crate) fn is_dense(&self) -> bool {
        matches!(self.layout, DeviceLayout::Dense { .. })
    }

    pub(crate) fn slots(&self) -> usize {
        match &self.layout {
            DeviceLayout::Compressed { offsets, .. } => offsets.len() - 1,
            DeviceLayout::Dense { .. } => self.rows,
        }
    }

    pub(crate) fn positions(&self) -> usize {
        if self.is_dense() { self.rows * self.columns } else { self.entries }
    }
}

/// A pattern and its values. Cloning shares both.
#[derive(Clone, Debug)]
pub(crate) struct DeviceMatrix {
    pub(crate) pattern: Arc<DevicePattern>,
    pub(crate) element: Element,
    /// One for each position, or one in all if iso.
    pub(crate) values: Arc<Buffer<u8>>,
    /// The host's copy of the one value of an iso matrix.
    pub(crate) iso: Option<Values>,
}

impl DeviceMatrix {
    pub(crate) fn new(
        pattern: impl Into<Arc<DevicePattern>>,
        element: Element,
        values: Buffer<u8>,
    ) -> Self {
        Self { pattern: pattern.into(), element, values: Arc::new(values), iso: None }
    }

    pub(crate) fn iso(
        device: &Device,
        pattern: impl Into<Arc<DevicePattern>>,
        value: Values,
    ) -> Result<Self> {
        let matrix = Self::new(pattern, value.element(), device.upload(value.bytes())?);
        Ok(Self { iso: Some(value), ..matrix })
    }

    /// A full matrix of one column.
    pub(crate) fn column<T: Value + Pod>(values: Buffer<T>) -> Self {
        Self::new(DevicePattern::column(values.len()), Element::of::<T>(), values.into_cast())
    }

    /// A full matrix of one row.
    pub(crate) fn row<T: Value + Pod>(values: Buffer<T>) -> Self {
        Self::new(
            DevicePattern::dense([1, values.len()], None),
            Element::of::<T>(),
            values.into_cast(),
        )
    }

    pub(crate) fn outline(&self) -> Outline {
        let pattern @ &DevicePattern { rows, columns, entries, .. } = &*self.pattern;
        let slots = pattern.slots();
        let positions = pattern.positions();
        let format = pattern.format();
        let element = self.element;
        let is_iso = self.iso.is_some();
        let entries = pattern.known_entries().unwrap_or(entries);
        Outline { rows, columns, entries, slots, positions, format, element, is_iso }
    }

    /// The bytes that moving an entry's value takes, which are none if it is iso.
    pub(crate) fn value_size(&self) -> usize {
        if self.iso.is_some() { 0 } else { self.element.size }
    }

    /// The `Form` constant for a kernel that reads only the pattern.
    pub(crate) fn pattern_form(&self) -> u32 {
        match self.pattern.format() {
            Format::Hypersparse => Form::HYPERSPARSE,
            Format::Sparse => 0,
            Format::Bitmap => Form::DENSE | Form::BITMAP,
            Format::Full => Form::DENSE,
        }
    }

    /// The `Form` constant for a kernel that reads the values too.
    pub(crate) fn form(&self) -> u32 {
        self.pattern_form() | if self.iso.is_some() { Form::ISO } else { 0 }
    }

    pub(crate) fn view(&self) -> View {
        let mut view = View {
            values: self.values.pointer(),
            slots: self.pattern.slots() as u32,
            columns: self.pattern.columns as u32,
            ..bytemuck::Zeroable::zeroed()
        };
        match &self.pattern.layout {
            DeviceLayout::Compressed { row_ids, offsets, indices } => {
                view.row_ids = Buffer::pointer_or_null(row_ids.as_deref());
                view.offsets = offsets.pointer();
                view.ends = view.offsets.offset(1);
                view.indices = indices.buffer().pointer();
            }
            DeviceLayout::Dense { present } => {
                view.present = Buffer::pointer_or_null(present.as_ref().map(|it| &it.words));
            }
        }
        view
    }
}
