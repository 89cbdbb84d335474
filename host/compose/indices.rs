//! Some of the rows or columns of an array. Two of them make a *region*.

use std::ops::Range;
use std::sync::Arc;

use crate::cpu::memory;
use crate::primitives::axis::Axis;
use crate::{Error, Result};

/// Indices that lie within one side of an array.
#[derive(Clone)]
pub(crate) enum Indices {
    Range(Range<usize>),
    List(Arc<Vec<u32>>),
}

impl Indices {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::List(list) => list.len(),
        }
    }

    /// The index, if there is exactly one.
    pub(crate) fn only(&self) -> Option<usize> {
        (self.len() == 1).then(|| match self {
            Self::Range(range) => range.start,
            Self::List(list) => list[0] as usize,
        })
    }

    pub(super) fn is_all(&self, side: usize) -> bool {
        matches!(self, Self::Range(range) if range.len() == side)
    }

    /// The same indices, ascending and once each.
    pub(crate) fn distinct(&self) -> Result<Self> {
        let Self::List(list) = self else { return Ok(self.clone()) };
        let mut sorted = memory::copied(list)?;
        sorted.sort_unstable();
        sorted.dedup();
        Ok(Self::List(Arc::new(sorted)))
    }

    /// Fails if an index is given twice. `distinct` is what [`Self::distinct`] gave.
    pub(crate) fn check_no_repeats(&self, distinct: &Self) -> Result<()> {
        match self {
            Self::List(list) if list.len() > distinct.len() => {
                let mut sorted = memory::copied(list)?;
                sorted.sort_unstable();
                let repeat = sorted.windows(2).find(|pair| pair[0] == pair[1]);
                let index = repeat.expect("there are fewer distinct indices")[0];
                Err(Error::invalid(format!("cannot assign to index {index} twice")))
            }
            _ => Ok(()),
        }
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
            Self::List(list) => axis.into_list(Arc::clone(list)),
        };
        [map(rows, Axis::rows(0)), map(columns, Axis::columns(0))]
    }

    /// The inverse, for a region whose lists ascend. It maps a place outside the region to nothing.
    pub(super) fn backward([rows, columns]: &[Self; 2]) -> [Axis; 2] {
        let map = |indices: &Self, axis: Axis| match indices {
            Self::Range(range) => axis.out_of_range(range),
            Self::List(list) => axis.out_of_list(Arc::clone(list)),
        };
        [map(rows, Axis::rows(0)), map(columns, Axis::columns(0))]
    }
}
