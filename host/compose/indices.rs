//! *Regions*, which are some rows and some columns, and the order of a list of indices.

use super::{Indices, Masked};
use crate::ops::indices::{ListColumns, SortList};
use crate::primitives::axis::Axis;
use crate::primitives::indices::{List, SortedList};
use crate::runtime::Input;
use crate::{Engine, Result};

impl Indices {
    /// The index, if it is a range of one.
    pub(crate) fn only(&self) -> Option<usize> {
        match self {
            Self::Range(range) if range.len() == 1 => Some(range.start),
            _ => None,
        }
    }

    pub(crate) fn is_all(&self, side: usize) -> bool {
        matches!(self, Self::Range(range) if range.len() == side)
    }

    pub(crate) fn shape(region: &[Self; 2]) -> [usize; 2] {
        region.each_ref().map(Self::len)
    }

    /// Whether a region is the whole of this shape, in order.
    pub(crate) fn are_all([rows, columns]: &[Self; 2], shape: [usize; 2]) -> bool {
        rows.is_all(shape[0]) && columns.is_all(shape[1])
    }

    /// Maps a place in a region's own shape to the place that it stands for.
    pub(super) fn forward([rows, columns]: &[Self; 2]) -> [Axis; 2] {
        let map = |indices: &Self, axis: Axis| match indices {
            Self::Range(range) => axis.into_range(range),
            Self::List(list) => axis.into_list(list.clone()),
        };
        [map(rows, Axis::rows(0)), map(columns, Axis::columns(0))]
    }

    /// The inverse, for a region whose lists ascend. It maps a place outside the region to nothing.
    pub(super) fn backward([rows, columns]: &[Self; 2]) -> [Axis; 2] {
        let map = |indices: &Self, axis: Axis| match indices {
            Self::Range(range) => axis.out_of_range(range),
            Self::List(list) => axis.out_of_list(list.clone()),
        };
        [map(rows, Axis::rows(0)), map(columns, Axis::columns(0))]
    }
}

/// Indices in order.
pub(crate) struct Ordered {
    /// Ascending, and once each.
    pub(crate) distinct: Indices,
    /// Where each was given, if none is repeated.
    pub(crate) sources: Indices,
    /// The least that was given twice.
    pub(crate) repeat: Option<u32>,
}

impl Engine {
    /// A list is sorted where it is.
    pub(super) fn sorted(&self, list: &List) -> Result<SortedList> {
        match list.host_copy() {
            Some(_) => self.install(|| SortList(list).on_host()),
            None => self.run(&SortList(list), [] as [Input; 0]),
        }
    }

    pub(crate) fn ordered(&self, indices: &Indices) -> Result<Ordered> {
        let in_order = Indices::Range(0..indices.len());
        let Indices::List(list) = indices else {
            return Ok(Ordered { distinct: indices.clone(), sources: in_order, repeat: None });
        };
        let SortedList { distinct, sources, repeats } = self.sorted(list)?;
        Ok(Ordered {
            distinct: Indices::List(distinct),
            sources: sources.map_or(in_order, Indices::List),
            repeat: repeats.map(|it| it.least),
        })
    }

    /// The indices that a vector's mask allows.
    pub(crate) fn allowed_indices(&self, mask: &Masked) -> Result<Indices> {
        let shape = mask.array.outline().shape();
        if mask.allows_all() {
            return Ok(Indices::Range(0..shape[1]));
        }
        let allowed = self.restrict(Masked::none(shape).array, mask)?;
        self.run(&ListColumns, [self.compressed(allowed)?]).map(Indices::List)
    }
}
