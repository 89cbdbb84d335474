//! Reduction to a scalar.

use std::ops::Range;

use crate::algebra::loops::Adder;
use crate::ops::prelude::*;
use crate::primitives::reduce::reduce_array;
use crate::primitives::reduce_on_cpu::{combine, reduce};
use crate::primitives::scan::{count_entries, start_counting};
use crate::storage::Layout;

/// Adding one value costs the CPU this share of a merge's step.
const STEPS_PER_VALUE: f64 = 0.05;

/// Gives one value. The matrix may hold halves that the monoid [widens](RawMonoid::widens).
pub(crate) struct Reduce(pub(crate) RawMonoid);

impl Op<1> for Reduce {
    type Out = Values;
    const NAME: &str = "reduce";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        self.0.check_terms(matrix.element)?;
        let values = if matrix.is_iso { 0 } else { matrix.positions };
        Ok(Cost::of(STEPS_PER_VALUE, values).with(&self.0))
    }

    fn without_work(&self, [matrix]: &[Outline; 1]) -> Option<Result<Values>> {
        (matrix.entries == 0).then(|| self.0.of_nothing())
    }

    fn scratch(&self, cx: &Context, [matrix]: &[Outline; 1]) -> Option<u64> {
        (matrix.is_dense() || matrix.positions <= cx.common.tile_positions as usize).then_some(0)
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Values> {
        let pattern = &matrix.pattern;
        let view = matrix.view();
        if let Some(value) = matrix.iso.clone() {
            let entries = count_entries(cx, pattern)?;
            return self.on_cpu([HostMatrix::with_one_value(Pattern::full([1, entries]), value)]);
        }
        // A product with this vector would need its count, which the wait for the sum can bring too.
        let uncounted = pattern.bitmap().filter(|it| it.count.get().is_none());
        let counting = uncounted.map(|it| start_counting(cx, &it.words)).transpose()?;
        // SAFETY: a matrix has a value for each position, and a bitmap a bit.
        let sum = unsafe {
            reduce_array(
                cx,
                view.values,
                matrix.element,
                view.present,
                pattern.positions(),
                &self.0,
            )?
        };
        if let Some((bitmap, counting)) = uncounted.zip(counting) {
            let count = counting.receive_too()? as usize;
            bitmap.count.get_or_init(|| count);
        }
        // Only a sum that is still where it started can be that of a bitmap with no entries.
        let may_be_wrong =
            sum.bytes() != self.0.identity() && sum.bytes() == Adder::new(&self.0).neutral;
        if may_be_wrong && count_entries(cx, pattern)? == 0 { self.0.of_nothing() } else { Ok(sum) }
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Values> {
        reduce(&matrix, &self.0)
    }

    fn splits(&self, _: &[Outline; 1]) -> bool {
        true
    }

    fn in_tiles(&self, tiler: &Tiler, [matrix]: [HostMatrix; 1]) -> Result<Option<Values>> {
        if matrix.iso {
            return self.on_cpu([matrix]).map(Some);
        }
        // The values as one dense column, so that no index is uploaded.
        let rows = matrix.pattern.positions();
        let entries = matrix.pattern.entries;
        let layout =
            Layout::Dense { present: matrix.pattern.bitmap().map(memory::copied).transpose()? };
        let column =
            HostMatrix::with_values(Pattern { rows, columns: 1, entries, layout }, matrix.values);
        // A value for each block of threads, which takes at least 512, or an atomic's word.
        let scratch = |rows: Range<usize>| {
            Some((rows.len().div_ceil(512) * self.0.element().size).next_multiple_of(16) as u64)
        };
        let total = |Turn { cx, matrices: [part], .. }: Turn<1>, _: &mut ()| {
            (part.pattern.entries > 0).then(|| self.on_device(cx, [part.clone()])).transpose()
        };
        tiler.by_rows(&[column], [Part::Rows], scratch, |tiles| {
            combine(&tiles.deal(total)?, &self.0)
        })
    }
}
