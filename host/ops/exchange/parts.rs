//! Gives another library the indices of compressed rows.

use warpblas_kernels::algebra::Type;
use warpblas_kernels::primitives::keys::Widen;

use crate::ops::prelude::*;
use crate::primitives::keys::{arrays, map};
use crate::storage::DevicePattern;

/// Copies of the offsets and the columns of a sparse matrix, each as a row of `i32` or `i64`. A row may
/// be too long for a vector, and is then good only for its values.
pub(crate) struct Parts(pub(crate) Type);

impl Parts {
    fn row_on_device(&self, cx: &Context, from: &Buffer<u32>, len: usize) -> Result<Array> {
        let copy = if self.0 == Type::I32 {
            cx.device.copy_of(from, len)?.into_cast()
        } else {
            let to = cx.device.allocate::<u64>(len)?;
            // SAFETY: both arrays have `len` elements.
            unsafe { map::<Widen>(cx, arrays(from, &to), len, 0)? };
            to.into_cast()
        };
        let pattern = DevicePattern::dense([1, len], None);
        Ok(DeviceMatrix::new(pattern, Element::of_type(self.0), copy).into())
    }

    fn row_on_cpu(&self, len: usize, index: impl Fn(usize) -> usize + Sync) -> Result<Array> {
        let values = match self.0 {
            Type::I32 => Values::from_vec(memory::tabulated(len, |at| index(at) as i32)?),
            _ => Values::from_vec(memory::tabulated(len, |at| index(at) as i64)?),
        };
        Ok(HostMatrix::with_values(Pattern::full([1, len]), values).into())
    }
}

impl Op<1> for Parts {
    type Out = [Array; 2];
    const NAME: &str = "indices";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        assert!(matrix.format == Format::Sparse);
        let is_narrow = i32::try_from(matrix.entries.max(matrix.columns)).is_ok();
        if self.0 != Type::I64 && !(self.0 == Type::I32 && is_narrow) {
            return Err(Error::invalid(format!("these indices cannot be given as {}", self.0)));
        }
        Ok(Cost::in_loop(STEPS_TO_VISIT, matrix.entries))
    }

    fn reads_values(&self) -> [bool; 1] {
        [false]
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<[Array; 2]> {
        let (offsets, indices) = matrix.pattern.arrays();
        Ok([
            self.row_on_device(cx, offsets, offsets.len())?,
            self.row_on_device(cx, indices, matrix.pattern.entries)?,
        ])
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<[Array; 2]> {
        let arrays = matrix.pattern.compressed().expect("it has been checked");
        Ok([
            self.row_on_cpu(arrays.offsets.len(), |at| arrays.offsets[at])?,
            self.row_on_cpu(arrays.indices.len(), |at| arrays.indices[at] as usize)?,
        ])
    }
}
