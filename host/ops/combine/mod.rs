//! Combines two matrices by a [`Rule`]. Every element-wise operation, and the output stage, is made
//! of these.

use std::ops::Range;
use warpblas_kernels::algebra::Coordinate;

use warpblas_kernels::view::MAX_POSITIONS;

use crate::algebra::Reach;
use crate::ops::prelude::*;
use crate::primitives::axis::Axis;
use crate::primitives::combine::{self, Rule};
use crate::primitives::{convert, interleave};

/// A vector with an entry in one place of this many is quicker as a bitmap.
pub(crate) const DENSE_FROM: usize = 16;

/// Whether a bitmap of this size is small in itself, or beside a matrix with this many entries.
pub(crate) fn is_worth_a_bitmap(size: usize, entries: usize) -> bool {
    size / DENSE_FROM <= entries.max(4096)
}

pub(crate) struct Combine {
    pub(crate) rule: Rule,
    /// The result's.
    pub(crate) shape: [usize; 2],
}

impl Combine {
    /// Whether it is a union that stays compressed.
    fn interleaves(&self, operands @ [a, b]: &[Outline; 2]) -> bool {
        let is_dense_vector =
            self.shape[0] == 1 && (a.entries + b.entries) * DENSE_FROM >= self.shape[1];
        let are_compressed =
            !a.is_dense() && !b.is_dense() && self.rule.axes.iter().all(Option::is_none);
        self.rule.frame(operands).is_none() && are_compressed && !is_dense_vector
    }

    /// The most positions that the result has, if it has this many rows.
    fn positions(&self, operands: &[Outline; 2], rows: usize) -> usize {
        match self.rule.frame(operands) {
            Some(side) => operands[side].positions,
            None if self.interleaves(operands) => operands[0].entries + operands[1].entries,
            None => rows * self.shape[1],
        }
    }

    fn launch(
        &self,
        cx: &Context,
        operands: [DeviceMatrix; 2],
        rows: Range<usize>,
        interleaves: bool,
    ) -> Result<DeviceMatrix> {
        // SAFETY: `check` has passed, and `interleaves` has seen that the operands suit it.
        unsafe {
            match interleaves {
                true => interleave::on_device(cx, &self.rule, &operands),
                false => combine::on_device(
                    cx,
                    &self.rule,
                    operands,
                    ([rows.len(), self.shape[1]], rows.start),
                ),
            }
        }
    }
}

impl Op<2> for Combine {
    type Out = Array;
    const NAME: &str = "combine";
    const TAKES_UNREAD: bool = true;

    fn check(&self, operands: &[Outline; 2]) -> Result<Cost> {
        self.rule.check(operands, self.shape)?;
        let cost = Cost::in_loop(STEPS_TO_VISIT, self.positions(operands, self.shape[0]));
        let reach = self.rule.function.map_or(Reach::Anywhere, |function| function.reach());
        let to_host = self.rule.axes.iter().flatten().flatten().map(Axis::bytes_to_host).sum();
        Ok(Cost { reach, to_host, ..cost })
    }

    fn reads_values(&self) -> [bool; 2] {
        self.rule.reads()
    }

    fn scratch(&self, cx: &Context, operands: &[Outline; 2]) -> Option<u64> {
        let fits = |it: &Outline| {
            (it.is_iso && it.is_dense()) || it.positions <= cx.common.tile_positions as usize
        };
        (operands.iter().all(fits)
            || (self.shape[0] == 1 && operands.iter().all(|it| it.positions <= MAX_POSITIONS)))
        .then_some(0)
    }

    fn on_device(&self, cx: &Context, operands: [DeviceMatrix; 2]) -> Result<Array> {
        let interleaves = self.interleaves(&operands.each_ref().map(DeviceMatrix::outline));
        self.launch(cx, operands, 0..self.shape[0], interleaves).map(Array::from)
    }

    fn on_cpu(&self, operands: [HostMatrix; 2]) -> Result<Array> {
        self.rule.axes.iter().flatten().flatten().try_for_each(Axis::fetch)?;
        match self.interleaves(&operands.each_ref().map(HostMatrix::outline)) {
            true => interleave::on_cpu(&self.rule, &operands).map(Array::from),
            false => combine::on_cpu(&self.rule, operands, self.shape).map(Array::from),
        }
    }

    fn splits(&self, operands: &[Outline; 2]) -> bool {
        // A tile's positions are not those of the whole.
        let gives_positions = self
            .rule
            .function
            .is_some_and(|function| function.coordinate() == Some(Coordinate::Position));
        let is_stored = |it: &Outline| !it.is_iso || it.format != Format::Full;
        self.shape[0] > 1 && !gives_positions && operands.iter().any(is_stored)
    }

    fn in_tiles(&self, tiler: &Tiler, operands: [HostMatrix; 2]) -> Result<Option<Array>> {
        let whole = operands.each_ref().map(HostMatrix::outline);
        let cut = self.rule.axes.each_ref().map(Option::is_none);
        let size = self.rule.element(whole.map(|it| it.element)).size;
        let interleaves = self.interleaves(&whole);
        memory::check_room::<u8>(self.positions(&whole, self.shape[0]) / 8)?;
        let scratch = |rows: Range<usize>| {
            let parts = [0, 1].map(|side| {
                if cut[side] {
                    Block::of_rows(&operands[side], rows.clone()).outline()
                } else {
                    whole[side]
                }
            });
            let positions = self.positions(&parts, rows.len());
            let slots = (parts[0].slots + parts[1].slots).min(rows.len());
            // The values before and after compacting, the columns, and the bits with their ranks.
            (positions <= MAX_POSITIONS)
                .then_some((positions * (2 * size + 5) + 24 * slots + 1024) as u64)
        };
        let parts = cut.map(|is_cut| if is_cut { Part::Rows } else { Part::Whole });
        tiler.stacked(&operands, parts, scratch, |cx, parts, first_row| {
            let rows = parts[usize::from(!cut[0])].pattern.rows;
            let made = self.launch(cx, parts, first_row..first_row + rows, interleaves)?;
            // Each tile takes its own smaller operand as the frame, but all must have one kind of format.
            let is_dense =
                !interleaves && self.rule.frame(&whole).is_none_or(|side| whole[side].is_dense());
            match (is_dense, made.pattern.is_dense()) {
                (false, true) => convert::compressed(cx, made),
                // SAFETY: this format needs no promise.
                (true, false) => unsafe { convert::on_device(cx, made, Format::Bitmap) },
                _ => Ok(made),
            }
        })
    }
}
