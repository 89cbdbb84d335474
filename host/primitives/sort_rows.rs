//! Puts the columns of each row in order on a device, in passes that follow the longest row's logarithm.

use std::mem;

use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::sort_rows::{
    FindLongestRow, LongestRowArgs, MergeRuns, MergeRunsArgs,
};
use warpblas_simt::warp::WARP_SIZE;

use super::Context;
use super::copy_runs::Skeleton;
use crate::Result;
use crate::storage::DeviceMatrix;

/// Each pass merges `ways` runs, which is a power of two.
///
/// # Safety
/// The matrix must be compressed, with no column twice in a row. Nothing else may hold its entries, which
/// are overwritten.
pub(crate) unsafe fn sort_rows(
    cx: &Context,
    mut matrix: DeviceMatrix,
    ways: u32,
) -> Result<DeviceMatrix> {
    let longest = longest_row(cx, &matrix)?;
    if longest <= 1 {
        return Ok(matrix);
    }
    let pattern = &matrix.pattern;
    let entries = pattern.entries;
    let (offsets, _) = pattern.arrays();
    let offsets = cx.device.copy_of(offsets, offsets.len())?;
    let skeleton =
        Skeleton { shape: pattern.shape(), row_ids: pattern.row_ids(), offsets, entries };
    let mut spare = skeleton.allocate(cx, &matrix)?;
    let spread = cx.spread(entries, WARP_SIZE);
    let constants = Constants::default().with(Constant::ValueSize, matrix.value_size() as u32);
    let mut run = 1;
    while run < longest {
        let group = run * u64::from(ways);
        let args = MergeRunsArgs {
            from: matrix.view(),
            to: spare.view(),
            run: run as u32,
            group_mask: u32::try_from(group - 1).unwrap_or(u32::MAX),
            count: entries as u32,
            per_warp: spread.per_warp,
        };
        // SAFETY: both have the same rows, and distinct columns have distinct ranks within their group.
        unsafe { cx.launch::<MergeRuns>(constants, spread.shape, &args)? };
        mem::swap(&mut matrix, &mut spare);
        run = group;
    }
    Ok(matrix)
}

fn longest_row(cx: &Context, matrix: &DeviceMatrix) -> Result<u64> {
    let longest = cx.device.zeroed::<u32>(1)?;
    let args = LongestRowArgs { matrix: matrix.view(), longest: longest.pointer() };
    let shape = cx.thread_each(matrix.pattern.slots());
    // SAFETY: it reads the offsets, which `sort_rows` has been promised, and raises one word.
    unsafe { cx.launch::<FindLongestRow>(Constants::default(), shape, &args)? };
    Ok(longest.download()?[0].into())
}
