//! Puts a matrix together from another library's arrays, and takes one apart for it.

mod compress;
mod parts;

use std::sync::Arc;

pub use compress::Signed;
pub(crate) use compress::{Compress, compress_lists};
pub(crate) use parts::Parts;
use warpblas_kernels::ops::exchange::{GatherStrided, StridedArgs};

use crate::ops::prelude::*;

/// A packed copy of an array of values of `size` bytes.
///
/// # Safety
/// There must be a value at each place of the shape.
pub(crate) unsafe fn strided(
    cx: &Context,
    from: Global<u8>,
    size: usize,
    [rows, columns]: [usize; 2],
    strides: [i64; 2],
) -> Result<Buffer<u8>> {
    let count = rows * columns;
    let to = cx.device.allocate(count.saturating_mul(size))?;
    let args = StridedArgs {
        from,
        to: to.pointer(),
        count: count as u64,
        columns: columns as u64,
        strides,
    };
    let constants = Constants::default().with(Constant::ValueSize, size as u32);
    // SAFETY: the caller's promise, and there is room for the copy.
    unsafe { cx.launch::<GatherStrided>(constants, cx.thread_each(count), &args) }.map(|()| to)
}

/// The same matrix, with a value of its own for each position.
pub(crate) struct Unshare;

impl Op<1> for Unshare {
    type Out = Array;
    const NAME: &str = "copy";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::in_loop(STEPS_TO_VISIT, matrix.positions))
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        let DeviceMatrix { pattern, element, values, iso } = matrix;
        let copy = match iso {
            // SAFETY: with no strides, only the one value is read.
            Some(_) => unsafe {
                strided(cx, values.pointer(), element.size, [1, pattern.positions()], [0; 2])?
            },
            None => cx.device.copy_of(&values, pattern.positions() * element.size)?,
        };
        Ok(DeviceMatrix::new(pattern, element, copy).into())
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        matrix.into_parts().map(|(pattern, values)| HostMatrix::with_values(pattern, values).into())
    }
}

/// The pattern of one matrix with the values of another, position for position. It copies nothing.
pub(crate) struct Revalue;

impl Op<2> for Revalue {
    type Out = Array;
    const NAME: &str = "new values";

    fn check(&self, both @ [pattern, values]: &[Outline; 2]) -> Result<Cost> {
        let has_gaps = both.iter().any(|it| it.format == Format::Bitmap);
        if has_gaps || pattern.positions != values.positions {
            let [entries, values] = both.map(|it| it.entries);
            return Err(Error::invalid(format!("there are {values} values for {entries} entries")));
        }
        Ok(Cost::in_loop(0.0, 0))
    }

    fn reads_values(&self) -> [bool; 2] {
        [false, true]
    }

    fn on_device(&self, _: &Context, [frame, values]: [DeviceMatrix; 2]) -> Result<Array> {
        Ok(DeviceMatrix { pattern: frame.pattern, ..values }.into())
    }

    fn on_cpu(&self, [frame, values]: [HostMatrix; 2]) -> Result<Array> {
        Ok(HostMatrix { pattern: Arc::clone(&frame.pattern), ..values }.into())
    }
}
