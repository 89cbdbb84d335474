//! Permutes the rows and the columns of a square matrix alike.

pub(crate) mod names;

use warpblas_kernels::primitives::keys::EntryKeysArgs;

use crate::ops::prelude::*;
use crate::primitives::{compact::without_gaps, move_entries};

/// Takes the matrix, and one or two columns of `u32`: the arrays of [`names::Names`].
pub(crate) struct Relabel {
    to_upper: bool,
}

impl Relabel {
    /// # Safety
    /// It may run only with names that are a permutation of the matrix's rows.
    pub(crate) unsafe fn new() -> Self {
        Self { to_upper: false }
    }

    /// One that mirrors any entry that lands below the diagonal.
    ///
    /// # Safety
    /// As for [`Self::new`], and it may run only on a triangular matrix, so that no two entries meet.
    pub(crate) unsafe fn to_upper() -> Self {
        Self { to_upper: true }
    }

    pub(super) fn launch(
        &self,
        cx: &Context,
        matrix: DeviceMatrix,
        names: &[DeviceMatrix],
    ) -> Result<DeviceMatrix> {
        let shape = [matrix.pattern.rows; 2];
        let numbers = |it: &DeviceMatrix| it.values.pointer().cast();
        let moves = EntryKeysArgs {
            names: numbers(&names[0]),
            listed: names.get(1).map_or(Global::NULL, numbers),
            named: names[0].pattern.entries as u32,
            to_upper: self.to_upper.into(),
            ..Zeroable::zeroed()
        };
        let matrix = without_gaps(cx, matrix)?;
        let format = Format::compressed_for(shape[0], matrix.pattern.entries);
        let to = move_entries::Target { shape, format, unsorted: shape };
        // SAFETY: the promise that its maker gave.
        unsafe { move_entries::on_device(cx, matrix, moves, to) }
    }
}

impl<const N: usize> Op<N> for Relabel {
    type Out = Array;
    const NAME: &str = "relabel";

    fn check(&self, inputs: &[Outline; N]) -> Result<Cost> {
        Ok(Cost::of(STEPS_TO_SORT, inputs[0].positions))
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; N]) -> Result<Array> {
        let mut names = Vec::from(inputs);
        self.launch(cx, names.remove(0), &names).map(Array::from)
    }

    fn on_cpu(&self, inputs: [HostMatrix; N]) -> Result<Array> {
        let names =
            names::Names { new: inputs[1].typed(), listed: inputs.get(2).map(HostMatrix::typed) };
        let moved = move_entries::on_cpu(&inputs[0], inputs[0].pattern.shape(), |place| {
            let [i, j] = place.map(|number| names.of(number));
            if self.to_upper { [i.min(j), i.max(j)] } else { [i, j] }
        });
        moved.map(Array::from)
    }
}
