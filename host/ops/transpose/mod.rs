//! The transpose, as a matrix of its own.

use crate::ops::prelude::*;
use crate::primitives::transpose;

pub(crate) struct Transpose;

impl Op<1> for Transpose {
    type Out = Array;
    const NAME: &str = "transpose";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::of(STEPS_TO_SORT, matrix.positions))
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        transpose::on_device(cx, matrix).map(Array::from)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        transpose::on_cpu(&matrix).map(Array::from)
    }
}

/// Gives its input, which for a transposed one is the copy that the runtime makes and keeps.
pub(crate) struct AsItIs;

impl Op<1> for AsItIs {
    type Out = Array;
    const NAME: &str = "transpose";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::in_loop(STEPS_TO_SORT, if matrix.is_dense_line() { 0 } else { matrix.positions }))
    }

    fn on_device(&self, _: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        Ok(matrix.into())
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        Ok(matrix.into())
    }
}
