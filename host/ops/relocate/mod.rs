//! Moves each entry of a matrix to the place that two axes give for its own.

use warpblas_kernels::primitives::keys::EntryKeysArgs;

use crate::ops::prelude::*;
use crate::primitives::axis::Axis;
use crate::primitives::{compact::without_gaps, move_entries};

/// The result is compressed.
pub(crate) struct Relocate {
    axes: [Axis; 2],
    shape: [usize; 2],
}

impl Relocate {
    /// # Safety
    /// The axes must send the entries of the matrix that it runs on to distinct places within `shape`.
    /// Unless one has a list, they must keep them in order.
    pub(crate) unsafe fn new(axes: [Axis; 2], shape: [usize; 2]) -> Self {
        Self { axes, shape }
    }
}

impl Op<1> for Relocate {
    type Out = Array;
    const NAME: &str = "relocate";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::in_loop(STEPS_TO_SORT, matrix.positions))
    }

    fn without_work(&self, [matrix]: &[Outline; 1]) -> Option<Result<Array>> {
        (matrix.entries == 0).then(|| Array::empty(self.shape, matrix.element))
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        let Self { axes: [rows, columns], shape } = self;
        let mut lists = Vec::new();
        let axes = [rows.upload(cx, 0, &mut lists)?, columns.upload(cx, 0, &mut lists)?];
        let matrix = without_gaps(cx, matrix)?;
        let moves = EntryKeysArgs { axes, ..Zeroable::zeroed() };
        let unsorted = if rows.is_listed() || columns.is_listed() { *shape } else { [1, 1] };
        let format = Format::compressed_for(shape[0], matrix.pattern.entries);
        let to = move_entries::Target { shape: *shape, format, unsorted };
        // SAFETY: the promise of `new`'s caller.
        unsafe { move_entries::on_device(cx, matrix, moves, to) }.map(Array::from)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        let to = |place| {
            self.axes.each_ref().map(|axis| axis.of(place).expect("each entry has a place"))
        };
        move_entries::on_cpu(&matrix, self.shape, to).map(Array::from)
    }
}
