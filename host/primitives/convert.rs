//! Changes a matrix's format on a device. On the CPU, a `HostMatrix` converts itself.

use std::sync::Arc;

use bytemuck::Zeroable;
use warpblas_kernels::primitives::keys::EntryKeysArgs;

use super::axis::Axis;
use super::combine::{self, Rule};
use super::compact::compact;
use super::{Context, move_entries, overwrite, scalar};
use crate::Result;
use crate::algebra::RawFunction;
use crate::device::Buffer;
use crate::storage::{DeviceMatrix, DevicePattern, Format, Values};

/// `count` set bits.
fn all_bits(cx: &Context, count: usize) -> Result<Buffer<u32>> {
    let bytes = cx.device.zeroed::<u8>(4 * count.div_ceil(32))?;
    cx.device.fill(&bytes, 0..count / 8, u8::MAX)?;
    cx.device.fill(&bytes, count / 8..count.div_ceil(8), !(u8::MAX << (count % 8)))?;
    Ok(bytes.into_cast())
}

/// The same matrix, but sparse if it is dense. It has at most `MAX_POSITIONS` positions.
pub(crate) fn compressed(cx: &Context, matrix: DeviceMatrix) -> Result<DeviceMatrix> {
    match (matrix.pattern.bitmap(), matrix.pattern.is_dense()) {
        (Some(bitmap), _) => compact(cx, matrix.clone(), &bitmap.words),
        (None, true) => compact(cx, matrix.clone(), &all_bits(cx, matrix.pattern.entries)?),
        (None, false) => Ok(matrix),
    }
}

/// The same entries in another format. It has at most `MAX_POSITIONS` positions.
///
/// # Safety
/// To become full, it must have no gaps.
pub(crate) unsafe fn on_device(
    cx: &Context,
    matrix: DeviceMatrix,
    format: Format,
) -> Result<DeviceMatrix> {
    let from = matrix.pattern.format();
    let shape @ [rows, columns] = matrix.pattern.shape();
    let dense = |words| DeviceMatrix {
        pattern: Arc::new(DevicePattern::dense(shape, words)),
        ..matrix.clone()
    };
    match (from, format) {
        _ if from == format => Ok(matrix),
        // Without gaps, all formats store their values in the same order.
        (_, Format::Full) => Ok(dense(None)),
        (Format::Full, Format::Bitmap) => Ok(dense(Some(all_bits(cx, rows * columns)?))),
        (_, Format::Bitmap) if rows == 1 => overwrite::spread(cx, &matrix),
        (_, Format::Bitmap) => {
            // Found through axes, the matrix cannot be the frame, which is then the full one.
            let rule = Rule::intersection(RawFunction::First)
                .through(0, [Axis::rows(rows), Axis::columns(columns)]);
            let frame = scalar::unread(cx, shape, Values::from_vec(vec![true]))?;
            // SAFETY: both have this shape, and the values are only moved.
            unsafe { combine::on_device(cx, &rule, [matrix, frame], (shape, 0)) }
        }
        // SAFETY: this format needs no promise.
        (Format::Bitmap | Format::Full, _) => unsafe {
            on_device(cx, compressed(cx, matrix)?, format)
        },
        _ => {
            let axes = [Axis::rows(rows).unlisted(), Axis::columns(columns).unlisted()];
            let moves = EntryKeysArgs { axes, ..Zeroable::zeroed() };
            let to = move_entries::Target { shape, format, unsorted: [1, 1] };
            // SAFETY: each entry stays where it is.
            unsafe { move_entries::on_device(cx, matrix, moves, to) }
        }
    }
}
