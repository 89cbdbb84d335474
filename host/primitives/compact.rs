//! Keeps the entries of a matrix whose bits are set.

use std::sync::Arc;

use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::compact::{CompactArgs, CompactEntries, CompactOffsets};
use warpblas_kernels::view::MAX_POSITIONS;
use warpblas_simt::warp::WARP_SIZE;

use super::Context;
use super::scan::{Weight, scan};
use crate::Result;
use crate::device::Buffer;
use crate::storage::{DeviceLayout, DeviceMatrix, DevicePattern, Indices};

/// The result is hypersparse if `matrix` is, and otherwise sparse. Only the kept values are read.
///
/// `keep` has a bit for each position, clear at the gaps of a bitmap and beyond the end.
pub(crate) fn compact(
    cx: &Context,
    matrix: DeviceMatrix,
    keep: &Buffer<u32>,
) -> Result<DeviceMatrix> {
    let from = &*matrix.pattern;
    let device = &cx.device;
    let positions = from.positions();
    assert!(positions <= MAX_POSITIONS && keep.len() == positions.div_ceil(32));
    let ranks = device.allocate(keep.len() + 1)?;
    let total = scan(cx, keep, &ranks, Weight::SetBits)?;
    let own_bits = from.bitmap().filter(|bitmap| std::ptr::eq(&bitmap.words, keep));
    let entries = match own_bits.and_then(|bitmap| bitmap.count.get()) {
        Some(&counted) => counted,
        None => total.receive()? as usize,
    };
    if entries == positions && !from.is_dense() {
        return Ok(matrix);
    }

    let value_size = matrix.value_size();
    let offsets = device.allocate(from.slots() + 1)?;
    let indices = Indices::allocate(device, entries)?;
    let values = device.allocate(entries * value_size)?;
    let spread = cx.spread(positions, WARP_SIZE);
    let constants = Constants::default()
        .with(Constant::FormA, matrix.pattern_form())
        .with(Constant::ValueSize, value_size as u32);
    let args = CompactArgs {
        from: matrix.view(),
        keep: keep.pointer(),
        ranks: ranks.pointer(),
        offsets: offsets.pointer(),
        indices: indices.buffer().pointer(),
        values: values.pointer(),
        count: positions as u32,
        per_warp: spread.per_warp,
    };
    // SAFETY: a kept position's rank is below `entries`, and `offsets` has a place for each thread
    // that stores.
    unsafe {
        cx.launch::<CompactEntries>(constants, spread.shape, &args)?;
        cx.launch::<CompactOffsets>(constants, cx.thread_each(offsets.len()), &args)?;
    }

    let layout = DeviceLayout::Compressed { row_ids: from.row_ids(), offsets, indices };
    let pattern = Arc::new(DevicePattern { entries, layout, ..*from });
    let values = if matrix.iso.is_some() { matrix.values } else { Arc::new(values) };
    Ok(DeviceMatrix { pattern, values, ..matrix })
}

/// The same matrix, but sparse if it is a bitmap.
pub(crate) fn without_gaps(cx: &Context, matrix: DeviceMatrix) -> Result<DeviceMatrix> {
    match matrix.pattern.bitmap() {
        Some(bitmap) => compact(cx, matrix.clone(), &bitmap.words),
        None => Ok(matrix),
    }
}

/// The entries of a dense matrix whose rows stand for the slots of `like`, with those slots' rows.
pub(crate) fn compact_slots(
    cx: &Context,
    by_slot: DeviceMatrix,
    keep: &Buffer<u32>,
    like: &DevicePattern,
) -> Result<DeviceMatrix> {
    assert!(by_slot.pattern.is_dense() && by_slot.pattern.rows == like.slots());
    let mut matrix = compact(cx, by_slot, keep)?;
    let to = Arc::get_mut(&mut matrix.pattern).expect("the pattern has just been made");
    to.rows = like.rows;
    if let DeviceLayout::Compressed { row_ids, .. } = &mut to.layout {
        *row_ids = like.row_ids();
    }
    Ok(matrix)
}
