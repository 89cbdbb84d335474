//! Maps a place in one matrix to a row or a column of another.

use std::ops::Range;
use std::sync::Arc;

use warpblas_kernels::primitives::axis;
use warpblas_simt::Global;

use super::Context;
use super::indices::{Indices, List};
use crate::Result;
use crate::device::Buffer;

/// The host's form of the kernels' [`axis::Axis`], whose fields mean the same.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    coordinate: u32,
    shift: u32,
    len: u32,
    list: Option<List>,
    is_searched: bool,
}

/// An [`Axis`] with no list, for a tight loop.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    /// All ones for the coordinate that it takes, if any.
    takes: [u32; 2],
    shift: u32,
    len: u32,
}

impl Shift {
    #[inline(always)]
    pub(crate) fn of(self, [row, column]: [u32; 2]) -> Option<u32> {
        let index = (row & self.takes[0] | column & self.takes[1]).wrapping_add(self.shift);
        (index < self.len).then_some(index)
    }
}

impl Axis {
    /// Always 0.
    pub(crate) const ZERO: Self =
        Self { coordinate: 2, shift: 0, len: 1, list: None, is_searched: false };

    /// The row itself, if it is below `len`.
    pub(crate) fn rows(len: usize) -> Self {
        Self { coordinate: 0, len: len as u32, ..Self::ZERO }
    }

    /// The column itself, if it is below `len`.
    pub(crate) fn columns(len: usize) -> Self {
        Self { coordinate: 1, ..Self::rows(len) }
    }

    /// Maps this coordinate's `0..range.len()` to `range`.
    pub(crate) fn into_range(self, range: &Range<usize>) -> Self {
        Self { shift: range.start as u32, len: range.end as u32, ..self }
    }

    /// Maps this coordinate's `range` to `0..range.len()`, and the rest to nothing.
    pub(crate) fn out_of_range(self, range: &Range<usize>) -> Self {
        Self { shift: (range.start as u32).wrapping_neg(), len: range.len() as u32, ..self }
    }

    /// Maps this coordinate to the list's index there.
    pub(crate) fn into_list(self, list: List) -> Self {
        Self { len: list.len() as u32, list: Some(list), ..self }
    }

    /// Maps this coordinate to where an ascending list holds it, and the rest to nothing.
    pub(crate) fn out_of_list(self, list: List) -> Self {
        Self { is_searched: true, ..self.into_list(list) }
    }

    /// Maps a place in a region's own shape to the place that it stands for.
    pub(crate) fn forward([rows, columns]: &[Indices; 2]) -> [Self; 2] {
        let map = |indices: &Indices, axis: Self| match indices {
            Indices::Range(range) => axis.into_range(range),
            Indices::List(list) => axis.into_list(list.clone()),
        };
        [map(rows, Self::rows(0)), map(columns, Self::columns(0))]
    }

    /// The inverse, for a region whose lists ascend. It maps a place outside the region to nothing.
    pub(crate) fn backward([rows, columns]: &[Indices; 2]) -> [Self; 2] {
        let map = |indices: &Indices, axis: Self| match indices {
            Indices::Range(range) => axis.out_of_range(range),
            Indices::List(list) => axis.out_of_list(list.clone()),
        };
        [map(rows, Self::rows(0)), map(columns, Self::columns(0))]
    }

    /// What [`Self::fetch`] would download.
    pub(crate) fn bytes_to_host(&self) -> u64 {
        self.list.as_ref().map_or(0, List::bytes_to_host)
    }

    /// Brings its list to the host, for [`Self::of`].
    pub(crate) fn fetch(&self) -> Result<()> {
        self.list.iter().try_for_each(|list| list.on_host().map(drop))
    }

    /// Whether it takes the row.
    pub(crate) fn is_of_rows(&self) -> bool {
        self.coordinate == 0
    }

    /// Whether it maps every place in a shape to something.
    pub(crate) fn covers(&self, [rows, columns]: [usize; 2]) -> bool {
        let side = [rows, columns, 1][self.coordinate as usize];
        !self.is_searched && side + self.shift as usize <= self.len as usize
    }

    /// Whether all that it gives is below `side`.
    pub(crate) fn stays_below(&self, side: usize) -> bool {
        match &self.list {
            Some(list) if !self.is_searched => list.bound() <= side,
            _ => self.len as usize <= side,
        }
    }

    #[inline]
    pub(crate) fn of(&self, [row, column]: [u32; 2]) -> Option<u32> {
        let index = [row, column, 0][self.coordinate as usize].wrapping_add(self.shift);
        match self.list.as_ref().map(|list| list.host_copy().expect("it has been fetched")) {
            Some(list) if self.is_searched => list.binary_search(&index).ok().map(|at| at as u32),
            Some(list) => list.get(index as usize).copied(),
            None => (index < self.len).then_some(index),
        }
    }

    pub(crate) fn as_shift(&self) -> Option<Shift> {
        let takes = [0, 1].map(|it| if it == self.coordinate { u32::MAX } else { 0 });
        self.list.is_none().then_some(Shift { takes, shift: self.shift, len: self.len })
    }

    /// The kernels' form of an axis with no list.
    pub(crate) fn unlisted(&self) -> axis::Axis {
        let Self { coordinate, shift, len, .. } = *self;
        axis::Axis {
            list: Global::NULL,
            len,
            shift,
            coordinate,
            is_searched: self.is_searched.into(),
        }
    }

    /// The kernels' form, for places whose rows count from `first_row`. Its list is added to `lists`.
    pub(crate) fn upload(
        &self,
        cx: &Context,
        first_row: usize,
        lists: &mut Vec<Arc<Buffer<u32>>>,
    ) -> Result<axis::Axis> {
        let mut axis = self.unlisted();
        if self.is_of_rows() {
            axis.shift = axis.shift.wrapping_add(first_row as u32);
        }
        if let Some(list) = &self.list {
            axis.list = lists.push_mut(list.on_device(cx)?).pointer();
        }
        Ok(axis)
    }
}
