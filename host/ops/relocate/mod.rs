//! Moves each entry of a matrix to the place that two axes give for its own, in the same order.

use std::sync::Arc;

use warpblas_kernels::primitives::keys::EntryKeysArgs;

use crate::ops::prelude::*;
use crate::primitives::axis::Axis;
use crate::primitives::compact::without_gaps;
use crate::primitives::keys::pattern_of;
use crate::primitives::move_entries::{keys_of, pattern_of_places};

/// The result is compressed. It shares the values, unless they have gaps.
pub(crate) struct Relocate {
    axes: [Axis; 2],
    shape: [usize; 2],
}

impl Relocate {
    /// # Safety
    /// The axes must send the entries of the matrix that it runs on to distinct places within `shape`, and
    /// keep them in order.
    pub(crate) unsafe fn new(axes: [Axis; 2], shape: [usize; 2]) -> Self {
        Self { axes, shape }
    }
}

impl Op<1> for Relocate {
    type Out = Array;
    const NAME: &str = "relocate";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        let to_host = self.axes.iter().map(Axis::bytes_to_host).sum();
        Ok(Cost { to_host, ..Cost::in_loop(STEPS_TO_VISIT, matrix.positions) })
    }

    fn without_work(&self, [matrix]: &[Outline; 1]) -> Option<Result<Array>> {
        (matrix.entries == 0).then(|| Array::empty(self.shape, matrix.element))
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        let Self { axes: [rows, columns], shape } = self;
        let mut lists = Vec::new();
        let axes = [rows.upload(cx, 0, &mut lists)?, columns.upload(cx, 0, &mut lists)?];
        let matrix = without_gaps(cx, matrix)?;
        // SAFETY: it has no gaps now, and there are no names.
        let keys = unsafe { keys_of(cx, &matrix, EntryKeysArgs { axes, ..Zeroable::zeroed() })? };
        let format = Format::compressed_for(shape[0], keys.len());
        let pattern = Arc::new(pattern_of(cx, keys, *shape, format)?);
        Ok(DeviceMatrix { pattern, ..matrix }.into())
    }

    fn on_cpu(&self, [mut matrix]: [HostMatrix; 1]) -> Result<Array> {
        self.axes.iter().try_for_each(Axis::fetch)?;
        if matrix.pattern.bitmap().is_some() {
            matrix = matrix.to_format(Format::Sparse)?;
        }
        let from = &matrix.pattern;
        let mut places = memory::zeroed::<[u32; 2]>(from.entries)?;
        parallel::map(places.chunks_mut(GRAIN).zip(from.tasks()), |(places, positions)| {
            from.walk(positions).for_each(|(row, column, position)| {
                let moved = |axis: &Axis| axis.of([row as u32, column as u32]);
                places[position % GRAIN] =
                    self.axes.each_ref().map(|axis| moved(axis).expect("each entry has a place"));
            });
        });
        let pattern = Arc::new(pattern_of_places(&places, self.shape)?);
        Ok(HostMatrix { pattern, ..matrix }.into())
    }
}
