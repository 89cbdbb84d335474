//! A search on a device that gives up after a few levels.

use warpblas_kernels::ops::frontier::FrontierArgs;
use warpblas_kernels::ops::frontier::search::SearchRound;

use super::{Tuning, device};
use crate::ops::prelude::*;

/// The level of each vertex up to about `depth` arcs from the source, or somewhat more, and 0 for the others.
///
/// # Safety
/// The first matrix must have passed `check` with this source, and the second must be its transpose.
pub(in crate::ops) unsafe fn levels_nearby(
    cx: &Context,
    arcs: [&DeviceMatrix; 2],
    source: u32,
    depth: u32,
) -> Result<Buffer<u32>> {
    let vertices = arcs[0].pattern.rows;
    let levels = cx.device.allocate::<u32>(vertices)?;
    let words = vertices.div_ceil(32);
    let seen = [cx.device.allocate(words)?, cx.device.allocate(words)?];
    let args = FrontierArgs {
        values: levels.pointer().cast(),
        marks: seen.each_ref().map(Buffer::pointer),
        source,
        tuning: Tuning::of(cx).search_sparing,
        ..Zeroable::zeroed()
    };
    // SAFETY: the caller's promise, and there is a level and two bits for each vertex.
    unsafe { device::run::<SearchRound>(cx, arcs, args, depth, &|_| {})? };
    Ok(levels)
}
