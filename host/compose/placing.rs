//! Puts entries at their places in a larger array.

use super::{Indices, Masked};
use crate::algebra::RawFunction;
use crate::ops::relocate::Relocate;
use crate::ops::splice::Splice;
use crate::primitives::axis::Axis;
use crate::primitives::combine::Rule;
use crate::storage::{Array, Values, check_shape};
use crate::{Engine, Result};

impl Engine {
    /// An array of a region's shape, moved to that region of a larger shape.
    ///
    /// # Safety
    /// The array must have the region's shape. The indices must lie within `shape`, and ascend.
    pub(crate) unsafe fn moved_into(
        &self,
        array: Array,
        region: &[Indices; 2],
        shape: [usize; 2],
    ) -> Result<Array> {
        if Indices::are_all(region, shape) {
            return Ok(array);
        }
        // SAFETY: the caller's promise, and indices that ascend keep the entries' order.
        self.run(&unsafe { Relocate::new(Axis::forward(region), shape) }, [array])
    }

    /// A compressed array, with some of its rows replaced by those of another.
    ///
    /// # Safety
    /// The rows must ascend.
    pub(crate) unsafe fn with_rows(&self, old: Array, rows: &Indices, new: Array) -> Result<Array> {
        // SAFETY: the caller's promise.
        self.run(&unsafe { Splice::new(rows) }, [old, self.compressed(new)?])
    }

    /// One value at each place of a region that the mask allows.
    ///
    /// # Safety
    /// The indices must lie within the mask's shape, and ascend.
    pub(crate) unsafe fn spread_value(
        &self,
        value: Values,
        region: &[Indices; 2],
        mask: &Masked,
    ) -> Result<Array> {
        let allowed = mask.array.outline();
        let values = Array::uniform(Indices::shape(region), value);
        let follows_mask = !Indices::are_all(region, allowed.shape())
            && !mask.is_complement
            && allowed.positions < values.outline().positions;
        let placed = if follows_mask {
            let rule = Rule::intersection(RawFunction::First).through(0, Axis::backward(region));
            self.combine(rule, [values.into(), mask.array.clone().into()])?
        } else {
            // SAFETY: the caller's promise, and the values have the region's shape.
            unsafe { self.moved_into(values, region, allowed.shape())? }
        };
        self.restrict(placed, mask)
    }

    /// The entries that lie within another shape, in that shape.
    pub(crate) fn resized(&self, array: Array, shape: [usize; 2]) -> Result<Array> {
        check_shape(shape)?;
        let old = array.outline().shape();
        let common = [0, 1].map(|side| Indices::Range(0..old[side].min(shape[side])));
        let kept = self.extract_region(array, &common)?;
        // SAFETY: those entries are the region's, which lies within both shapes.
        unsafe { self.moved_into(kept, &common, shape) }
    }

    /// The square matrix with a vector on the diagonal that starts at this place of its edge.
    pub(crate) fn spread_diagonal(
        &self,
        vector: Array,
        [row, column]: [usize; 2],
    ) -> Result<Array> {
        let size = vector.outline().columns;
        let shape = [size.saturating_add(row).saturating_add(column); 2];
        check_shape(shape)?;
        let axes = [row, column].map(|first| Axis::columns(0).into_range(&(first..first + size)));
        // SAFETY: the entries of one row go to distinct places of the diagonal, in order.
        self.run(&unsafe { Relocate::new(axes, shape) }, [vector])
    }
}
