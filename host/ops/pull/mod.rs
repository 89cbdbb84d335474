//! Compressed × dense. The result is a bitmap, or full if it is known to have no gaps. If A is hypersparse,
//! it is too.

mod cpu;
mod device;
mod plain;
#[cfg(test)]
mod tests;
mod tuning;

use std::ops::Range;

use warpblas_kernels::view::MAX_POSITIONS;

pub(crate) use self::tuning::Tuning;
use super::walk::Walk;
use crate::device::Spare;
use crate::ops::prelude::*;
use crate::runtime::Input;
use crate::storage::{Cuts, Learnt};

pub(crate) struct Pull<'a> {
    pub(crate) walk: Walk,
    /// Whether B is one column, and the mask or terminal values should spare most of A.
    pub(crate) is_sparing: bool,
    pub(crate) kept: Kept<'a>,
}

/// What A keeps from one product on a device to the next.
#[derive(Clone, Copy)]
pub(crate) struct Kept<'a> {
    learnt: &'a Learnt,
    /// `None` unless A itself stays on the device.
    cuts: Option<&'a Spare<Cuts>>,
}

impl<'a> Kept<'a> {
    pub(crate) fn by(a: &'a Input) -> Self {
        let copies = a.array.copies();
        let side = usize::from(a.transposed);
        let cuts = copies.device.is_some().then_some(&copies.cuts[side]);
        Self { learnt: &copies.learnt[side], cuts }
    }
}

impl Op<3> for Pull<'_> {
    type Out = Array;
    const NAME: &'static str = "pull";

    fn check(&self, inputs @ [_, a, b]: &[Outline; 3]) -> Result<Cost> {
        assert!(
            !a.is_dense()
                && b.is_dense()
                && (b.columns == 1 || !(self.is_sparing || self.walk.is_flipped))
        );
        self.walk.check(
            inputs,
            STEPS_TO_VISIT * (a.entries + a.slots) as f64 * (b.columns as f64 / 4.0).max(1.0),
        )
    }

    fn reads_values(&self) -> [bool; 3] {
        self.walk.reads_values()
    }

    fn without_work(&self, [mask, a, b]: &[Outline; 3]) -> Option<Result<Array>> {
        (a.entries == 0 || b.entries == 0).then(|| Array::empty(mask.shape(), self.walk.element()))
    }

    fn scratch(&self, cx: &Context, [mask, a, b]: &[Outline; 3]) -> Option<u64> {
        let fits = a.positions <= cx.common.tile_positions as usize
            && a.slots * b.columns <= MAX_POSITIONS;
        (fits && (mask.is_dense() || mask.positions <= MAX_POSITIONS)).then_some(0)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<Array> {
        device::pull(cx, self, inputs, 0, Some(self.kept)).map(Array::from)
    }

    fn on_cpu(&self, inputs: [HostMatrix; 3]) -> Result<Array> {
        cpu::pull(&self.walk, &inputs).map(Array::from)
    }

    fn splits(&self, [_, a, _]: &[Outline; 3]) -> bool {
        a.rows > 1
    }

    fn in_tiles(&self, tiler: &Tiler, inputs: [HostMatrix; 3]) -> Result<Option<Array>> {
        let [_, a, b] = &inputs;
        let size = self.walk.semiring.monoid().element().size;
        let width = b.pattern.columns;
        let share = device::LEAST_SHARE;
        memory::check_room::<u8>((a.pattern.slots() * width).saturating_mul(size))?;
        let scratch = |rows: Range<usize>| {
            let Outline { slots, entries, .. } = Block::of_rows(a, rows).outline();
            let carries = ((slots + entries) / share * 5 / 4 + 2) * ((width + 3) * (size + 1) + 4);
            // The result, and a copy that is masked or compressed.
            (slots * width <= MAX_POSITIONS)
                .then(|| (slots * (width * (2 * size + 5) + 4) + carries + 1024) as u64)
        };
        let parts = [Part::Rows, Part::Rows, Part::Whole];
        tiler.stacked(&inputs, parts, scratch, |cx, parts, first_row| {
            device::pull(cx, self, parts, first_row, None)
        })
    }
}
