//! Iso matrices whose value reaches the device in a launch, so that a loop over scalars uploads nothing.

use std::sync::Arc;

use bytemuck::Zeroable;
use warpblas_kernels::constants::Constants;
use warpblas_kernels::primitives::scalar::{ScalarArgs, StoreScalar};
use warpblas_simt::warp::WARP_SIZE;

use super::Context;
use crate::Result;
use crate::device::Shape;
use crate::storage::{DeviceMatrix, DevicePattern, Values};

pub(crate) fn iso(
    cx: &Context,
    pattern: impl Into<Arc<DevicePattern>>,
    value: Values,
) -> Result<DeviceMatrix> {
    let bytes = value.bytes();
    let words = cx.device.allocate::<u64>(value.bytes().len().div_ceil(8))?;
    let mut args =
        ScalarArgs { to: words.pointer(), count: words.len() as u64, ..Zeroable::zeroed() };
    bytemuck::bytes_of_mut(&mut args.words)[..bytes.len()].copy_from_slice(bytes);
    let shape = Shape { block: WARP_SIZE, ..cx.blocks(1) };
    // SAFETY: the kernel stores `count` words.
    unsafe { cx.launch::<StoreScalar>(Constants::default(), shape, &args)? };
    let matrix = DeviceMatrix::new(pattern, value.element(), words.into_cast());
    Ok(DeviceMatrix { iso: Some(value), ..matrix })
}

/// The same pattern with one value, if one is given.
pub(crate) fn or_iso(
    cx: &Context,
    matrix: DeviceMatrix,
    value: Option<&Values>,
) -> Result<DeviceMatrix> {
    value.map_or(Ok(matrix.clone()), |value| iso(cx, matrix.pattern, value.clone()))
}

/// The same matrix, with its value on the device if it was [`unread`].
pub(crate) fn stored(cx: &Context, matrix: &DeviceMatrix) -> Result<DeviceMatrix> {
    or_iso(cx, matrix.clone(), matrix.iso.as_ref().filter(|_| matrix.values.len() == 0))
}

/// A full iso matrix whose value the device does not get, so no kernel may read it there.
pub(crate) fn unread(cx: &Context, shape: [usize; 2], value: Values) -> Result<DeviceMatrix> {
    let pattern = DevicePattern::dense(shape, None);
    let matrix = DeviceMatrix::new(pattern, value.element(), cx.device.allocate(0)?);
    Ok(DeviceMatrix { iso: Some(value), ..matrix })
}
