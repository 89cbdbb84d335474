//! Reduces each row of a matrix.

use std::sync::Arc;

use crate::ops::prelude::*;
use crate::primitives::compact::{compact, without_gaps};
use crate::primitives::{reduce_on_cpu::reduce_segments, segmented_reduce::segmented_reduce};
use crate::storage::{DeviceLayout, DevicePattern, prefers_hypersparse};

/// Gives one column, with an entry for each row that has any.
pub(crate) struct ReduceRows {
    pub(crate) monoid: RawMonoid,
    /// If given, the value that every entry stands for. Ones give the rows' lengths.
    pub(crate) each: Option<Values>,
}

impl Op<1> for ReduceRows {
    type Out = Array;
    const NAME: &str = "reduce_rows";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        self.each
            .as_ref()
            .map_or(matrix.element, Values::element)
            .check("the monoid", self.monoid.element())?;
        Ok(Cost::of(STEPS_TO_VISIT, matrix.positions).with(&self.monoid))
    }

    fn reads_values(&self) -> [bool; 1] {
        [self.each.is_none()]
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        let mut matrix = without_gaps(cx, matrix)?;
        if let Some(value) = self.each.clone() {
            matrix = DeviceMatrix::iso(&cx.device, matrix.pattern, value)?;
        }
        let (from, viewed) = (&*matrix.pattern, (matrix.view(), matrix.form()));
        let present = cx.device.zeroed(from.slots().div_ceil(32))?;
        // SAFETY: the view is of a matrix with no gaps, and there is a bit for each slot.
        let sums =
            unsafe { segmented_reduce(cx, viewed, from.entries, &self.monoid, present.pointer())? };
        let by_slot = DeviceMatrix::new(DevicePattern::column(from.slots()), matrix.element, sums);
        let mut column = compact(cx, by_slot, &present)?;
        let to = Arc::get_mut(&mut column.pattern).expect("the pattern has just been made");
        to.rows = from.rows;
        if let DeviceLayout::Compressed { row_ids, .. } = &mut to.layout {
            *row_ids = from.row_ids();
        }
        Ok(column.into())
    }

    fn on_cpu(&self, [mut matrix]: [HostMatrix; 1]) -> Result<Array> {
        if let Some(value) = self.each.clone() {
            matrix = HostMatrix::new(matrix.pattern, value, true);
        }
        let (pattern, rows) = (&matrix.pattern, matrix.pattern.rows_in_use()?);
        let row = |at: usize| pattern.row_range(rows[at] as usize);
        let values = reduce_segments(&matrix, &self.monoid, rows.len(), row)?;
        let hypersparse = prefers_hypersparse(pattern.rows, rows.len());
        let indices = memory::zeroed(rows.len())?;
        let pattern = Pattern::from_sorted([pattern.rows, 1], hypersparse, |at| rows[at], indices)?;
        Ok(HostMatrix::new(pattern, values, false).into())
    }
}
