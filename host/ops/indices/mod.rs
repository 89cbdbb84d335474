//! Makes a checked [`List`] of a caller's indices, wherever they are, and puts one in order.

mod narrow;
mod sort;

pub(crate) use narrow::{Integers, NarrowSlice, NarrowVector};
pub(crate) use sort::SortList;
use warpblas_kernels::primitives::indices::NOTHING;

use crate::ops::prelude::*;
use crate::primitives::indices::List;

/// The least of the numbers that a launch notes in a word, if it notes any.
fn least_noted(
    cx: &Context,
    launch: impl FnOnce(Global<u32>) -> Result<()>,
) -> Result<Option<u32>> {
    let least = cx.device.allocate::<u32>(1)?;
    cx.device.fill(&least, 0..1, u8::MAX)?;
    launch(least.pointer())?;
    Ok(Some(least.download()?[0]).filter(|&least| least != NOTHING))
}

/// The cost of work on a list of this length that belongs on a device.
fn kept_on_device(steps: f64, len: usize) -> Cost {
    Cost { to_host: size_of::<u32>() as u64 * len as u64, ..Cost::in_loop(steps, len) }
}

/// The columns of a compressed row's entries.
pub(crate) struct ListColumns;

impl Op<1> for ListColumns {
    type Out = List;
    const NAME: &str = "list a mask";

    fn check(&self, [row]: &[Outline; 1]) -> Result<Cost> {
        assert!(row.rows == 1 && !row.is_dense());
        Ok(Cost::in_loop(STEPS_TO_VISIT, row.entries))
    }

    fn reads_values(&self) -> [bool; 1] {
        [false]
    }

    fn on_device(&self, cx: &Context, [row]: [DeviceMatrix; 1]) -> Result<List> {
        let columns = cx.device.copy_of(row.pattern.arrays().1, row.pattern.entries)?;
        // SAFETY: a matrix's entries lie within its shape.
        Ok(unsafe { List::of_device(columns, row.pattern.columns) })
    }

    fn on_cpu(&self, [row]: [HostMatrix; 1]) -> Result<List> {
        let columns = memory::copied(row.pattern.compressed().expect("it is checked").indices)?;
        // SAFETY: a matrix's entries lie within its shape.
        Ok(unsafe { List::of_host(columns, row.pattern.columns) })
    }
}
