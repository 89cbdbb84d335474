//! Transposes a compressed matrix on a device without sorting, if all its columns are short.

use std::sync::Arc;

use bytemuck::Zeroable;
use warpblas_kernels::algebra::{BuiltinMonoid, MonoidOp, Type};
use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::short_columns::{
    DrawTickets, OrderRows, PlaceByTickets, ShortColumnsArgs,
};
use warpblas_simt::Global;
use warpblas_simt::warp::WARP_SIZE;

use super::Context;
use super::reduce::reduce_array;
use super::scan::{Weight, scan};
use crate::Result;
use crate::algebra::{RawMonoid, loops::load};
use crate::storage::{DeviceLayout, DeviceMatrix, DevicePattern, Indices};

/// Ordering a column costs the square of its length.
const LONGEST: u64 = 64;

/// With longer columns on average, one is too likely to be over [`LONGEST`] for a try to pay.
const MEAN_LENGTH: usize = 8;

/// The sparse transpose, or `None` if it is better sorted.
pub(super) fn transpose(cx: &Context, matrix: &DeviceMatrix) -> Result<Option<DeviceMatrix>> {
    let device = &cx.device;
    let DevicePattern { rows, columns, entries, .. } = &*matrix.pattern;
    if *entries < cx.common.tickets_from as usize || *entries > MEAN_LENGTH * columns {
        return Ok(None);
    }
    let offsets = device.zeroed(columns + 1)?;
    let tickets = device.allocate(*entries)?;
    let spread = cx.spread(*entries, WARP_SIZE);
    let mut args = ShortColumnsArgs {
        from: matrix.view(),
        tickets: tickets.pointer(),
        count: *entries as u32,
        per_warp: spread.per_warp,
        ..Zeroable::zeroed()
    };
    args.to.offsets = offsets.pointer();
    let greatest = RawMonoid::Builtin(BuiltinMonoid { op: MonoidOp::Max, of: Type::U32 });
    // SAFETY: there is a ticket for each entry, and a `u32` for each column.
    let longest = unsafe {
        cx.launch::<DrawTickets>(Constants::default(), cx.thread_each(*entries), &args)?;
        reduce_array(
            cx,
            offsets.pointer().cast(),
            greatest.element(),
            Global::NULL,
            offsets.len(),
            &greatest,
        )?
    };
    if load(longest.bytes()) > LONGEST {
        return Ok(None);
    }
    scan(cx, &offsets, &offsets, Weight::Itself)?;
    let sources = device.allocate(*entries)?;
    let size = matrix.value_size();
    let layout = DeviceLayout::Compressed {
        row_ids: None,
        offsets,
        indices: Indices::allocate(device, *entries)?,
    };
    let pattern =
        Arc::new(DevicePattern { rows: *columns, columns: *rows, entries: *entries, layout });
    let values = if size == 0 {
        Arc::clone(&matrix.values)
    } else {
        Arc::new(device.allocate(entries * size)?)
    };
    let transpose = DeviceMatrix { pattern, values, ..matrix.clone() };
    args.to = transpose.view();
    args.sources = sources.pointer();
    let constants = Constants::default()
        .with(Constant::FormA, matrix.pattern_form())
        .with(Constant::ValueSize, size as u32);
    // SAFETY: a column's tickets are distinct and below its length, and so are the ranks of its sources.
    unsafe {
        cx.launch::<PlaceByTickets>(constants, spread.shape, &args)?;
        cx.launch::<OrderRows>(constants, spread.shape, &args)?;
    }
    Ok(Some(transpose))
}
