//! Compressed × compressed, row by row, in time and memory that follow the terms and the result. C has
//! A's slots, and sorted rows.

mod cpu;
mod device;
mod launcher;
mod places;
mod rows;
mod scatter;
mod sorted;
mod tuning;
mod vector;

use std::ops::Range;

use warpblas_kernels::view::MAX_POSITIONS;

pub(crate) use self::tuning::Tuning;
use super::walk::Walk;
use crate::ops::prelude::*;

pub(crate) struct Push {
    pub(crate) walk: Walk,
    /// Whether A is one row, and C may be a bitmap.
    pub(crate) may_be_dense: bool,
}

fn guess_terms([_, a, b]: &[Outline; 3]) -> f64 {
    a.entries as f64 * b.mean_length()
}

impl Op<3> for Push {
    type Out = Array;
    const NAME: &str = "push";

    fn check(&self, inputs @ [_, a, _]: &[Outline; 3]) -> Result<Cost> {
        assert!(a.rows == 1 || !self.may_be_dense);
        self.walk.check(inputs, guess_terms(inputs))
    }

    fn reads_values(&self) -> [bool; 3] {
        self.walk.reads_values()
    }

    fn without_work(&self, [mask, a, b]: &[Outline; 3]) -> Option<Result<Array>> {
        (a.entries == 0 || b.entries == 0).then(|| Array::empty(mask.shape(), self.walk.element()))
    }

    fn scratch(&self, cx: &Context, [mask, a, b]: &[Outline; 3]) -> Option<u64> {
        let most = if a.rows == 1 { MAX_POSITIONS } else { cx.common.tile_positions as usize };
        (a.positions <= most
            && b.positions <= MAX_POSITIONS
            && (mask.is_dense() || mask.positions <= MAX_POSITIONS))
            .then_some(0)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<Array> {
        let [_, a, b] = inputs.each_ref().map(|it| &it.pattern);
        match a.rows == 1 && a.format() != Format::Hypersparse && !b.is_dense() {
            true => vector::push(cx, self, inputs),
            false => device::push(cx, &self.walk, inputs, 0).map(Array::from),
        }
    }

    fn on_cpu(&self, inputs: [HostMatrix; 3]) -> Result<Array> {
        cpu::Plan::new(&self.walk, &cpu::compressed(inputs)?)?.push().map(Array::from)
    }

    fn splits(&self, [_, a, _]: &[Outline; 3]) -> bool {
        a.rows > 1
    }

    fn in_tiles(&self, tiler: &Tiler, inputs: [HostMatrix; 3]) -> Result<Option<Array>> {
        let inputs = cpu::compressed(inputs)?;
        let plan = cpu::Plan::new(&self.walk, &inputs)?;
        let size = self.walk.semiring.monoid().element().size;
        let tuning = Tuning::of(&tiler.contexts[0]);
        let scratch = |rows: Range<usize>| {
            let a = Block::of_rows(&inputs[1], rows);
            let [terms, bound] = plan.sizes(a.slots());
            let own = 32 * a.slots().len() + 8 * a.positions + 2048;
            let batch = terms.min(tuning.sorted_terms as usize + inputs[2].pattern.entries);
            // C, the part of it that is kept from sorting, the ranks or the strips' tables, and a batch.
            (bound <= MAX_POSITIONS).then(|| {
                (2 * bound * (4 + size) + 2 * terms + batch * (32 + 2 * size) + own) as u64
            })
        };
        let parts = [Part::Rows, Part::Rows, Part::Whole];
        tiler.stacked(&inputs, parts, scratch, |cx, parts, first_row| {
            device::push(cx, &self.walk, parts, first_row)
        })
    }
}

/// The number of terms in `A·B`, where both are compressed.
pub(crate) struct Terms;

impl Op<2> for Terms {
    type Out = u64;
    const NAME: &str = "terms";

    fn check(&self, [a, b]: &[Outline; 2]) -> Result<Cost> {
        assert!(!a.is_dense() && !b.is_dense() && a.columns == b.rows);
        Ok(Cost::in_loop(STEPS_TO_VISIT, a.entries))
    }

    fn reads_values(&self) -> [bool; 2] {
        [false; 2]
    }

    fn on_device(&self, cx: &Context, [a, b]: [DeviceMatrix; 2]) -> Result<u64> {
        rows::count_terms(cx, [a.clone(), a, b])
    }

    fn on_cpu(&self, [a, b]: [HostMatrix; 2]) -> Result<u64> {
        let [a, b] = [&a, &b].map(|it| it.pattern.compressed().expect("both are compressed"));
        let terms = |columns: &[u32]| {
            columns.iter().map(|&k| b.row_range(k as usize).len() as u64).sum::<u64>()
        };
        Ok(parallel::map(a.indices.chunks(GRAIN), terms).into_iter().sum())
    }
}
