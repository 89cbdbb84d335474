//! Changes a matrix's format, and counts a bitmap's entries.

use warpblas_kernels::view::MAX_POSITIONS;

use crate::ops::prelude::*;
use crate::primitives::{convert, scan::count_entries};
use crate::storage::check_no_gaps;

/// The same entries in this format.
pub(crate) struct Reformat(pub(crate) Format);

impl Op<1> for Reformat {
    type Out = Array;
    const NAME: &str = "to_format";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::in_loop(STEPS_TO_VISIT, matrix.positions))
    }

    fn scratch(&self, _: &Context, [matrix]: &[Outline; 1]) -> Option<u64> {
        (matrix.positions <= MAX_POSITIONS).then_some(0)
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        if self.0 == Format::Full {
            check_no_gaps(matrix.pattern.shape(), count_entries(cx, &matrix.pattern)?)?;
        }
        // SAFETY: a matrix that is to be full has just been seen to have no gaps.
        unsafe { convert::on_device(cx, matrix, self.0) }.map(Array::from)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        matrix.to_format(self.0).map(Array::from)
    }
}

/// The number of entries.
pub(crate) struct Count;

impl Op<1> for Count {
    type Out = usize;
    const NAME: &str = "count";

    fn check(&self, _: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::in_loop(0.0, 0))
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<usize> {
        count_entries(cx, &matrix.pattern)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<usize> {
        Ok(matrix.pattern.entries)
    }
}
