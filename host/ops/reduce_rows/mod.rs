//! Reduces each row of a matrix.

mod cpu;

use std::ops::Range;

use crate::ops::prelude::*;
use crate::primitives::compact::{compact_slots, without_gaps};
use crate::primitives::scalar;
use crate::primitives::segmented_reduce::segmented_reduce;
use crate::runtime::Input;
use crate::storage::{DevicePattern, prefers_hypersparse};

/// Gives one column, with an entry for each row that has any. The matrix may hold halves that the monoid
/// [widens](RawMonoid::widens).
pub(crate) struct ReduceRows {
    pub(crate) monoid: RawMonoid,
    /// If given, the value that every entry stands for. Ones give the rows' lengths.
    pub(crate) each: Option<Values>,
    /// Whether the result may be a bitmap, which on a device takes no wait.
    pub(crate) may_be_dense: bool,
}

impl ReduceRows {
    fn terms(&self, matrix: HostMatrix) -> HostMatrix {
        match self.each.clone() {
            Some(value) => HostMatrix::with_one_value(matrix.pattern, value),
            None => matrix,
        }
    }

    fn launch(&self, cx: &Context, matrix: DeviceMatrix) -> Result<DeviceMatrix> {
        let mut matrix = without_gaps(cx, matrix)?;
        if let Some(value) = self.each.clone() {
            matrix = scalar::iso(cx, matrix.pattern, value)?;
        }
        let from = &*matrix.pattern;
        let present = cx.device.zeroed(from.slots().div_ceil(32))?;
        // SAFETY: the view is of a matrix with no gaps, and there is a bit for each slot.
        let sums = unsafe {
            segmented_reduce(
                cx,
                matrix.view(),
                matrix.form(),
                matrix.element,
                from.entries,
                &self.monoid,
                present.pointer(),
            )?
        };
        let element = self.monoid.element();
        if self.may_be_dense && from.format() != Format::Hypersparse {
            let pattern = DevicePattern::dense([from.rows, 1], Some(present));
            return Ok(DeviceMatrix::new(pattern, element, sums));
        }
        let by_slot = DeviceMatrix::new(DevicePattern::column(from.slots()), element, sums);
        compact_slots(cx, by_slot, &present, from)
    }
}

impl Op<1> for ReduceRows {
    type Out = Array;
    const NAME: &str = "reduce_rows";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        self.monoid.check_terms(self.each.as_ref().map_or(matrix.element, Values::element))?;
        let cost = Cost::of(STEPS_TO_VISIT, matrix.positions).with(&self.monoid);
        Ok(Cost { follows_inputs: self.may_be_dense, ..cost })
    }

    fn reads_values(&self) -> [bool; 1] {
        [self.each.is_none()]
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        self.launch(cx, matrix).map(Array::from)
    }

    fn splits(&self, [matrix]: &[Outline; 1]) -> bool {
        self.may_be_dense && matrix.rows > 1
    }

    fn in_tiles(&self, tiler: &Tiler, inputs: [HostMatrix; 1]) -> Result<Option<Array>> {
        let matrix = &inputs[0];
        let size = self.monoid.element().size as u64;
        // A bitmap is first made sparse.
        let scratch = |rows: Range<usize>| {
            let part = Block::of_rows(matrix, rows).outline();
            let copy =
                if part.format == Format::Bitmap { part.positions } else { part.positions / 16 };
            Some((copy + 2 * part.slots + 64) as u64 * (size + 8))
        };
        tiler.stacked(&inputs, [Part::Rows], scratch, |cx, [part], _| self.launch(cx, part))
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        let matrix = self.terms(matrix);
        let pattern = &matrix.pattern;
        let sums = match pattern.format() {
            _ if !self.may_be_dense => cpu::listed_row_sums,
            Format::Full if pattern.entries > 0 => cpu::full_row_sums,
            Format::Sparse if !prefers_hypersparse(pattern.rows, pattern.entries) => cpu::row_sums,
            _ => cpu::listed_row_sums,
        };
        sums(&matrix, &self.monoid).map(Array::from)
    }

    fn on_cpu_as_stored(&self, [input]: &[Input; 1]) -> Option<Result<Array>> {
        let stored = input.array.outline();
        let scatters = input.transposed
            && self.may_be_dense
            && !stored.is_dense()
            && !prefers_hypersparse(stored.columns, stored.entries);
        scatters.then(|| {
            let matrix = self.terms(input.array.kept_on_host()?.clone());
            cpu::column_sums(&matrix, &self.monoid).map(Array::from)
        })
    }
}
