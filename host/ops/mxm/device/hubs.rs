//! Counts the matches in the hub columns with bitmaps, and leaves the other columns to the buckets.

use warpblas_kernels::algebra::{BuiltinSemiring, MonoidOp, Operator};
use warpblas_kernels::ops::mxm::Sink;
use warpblas_kernels::ops::mxm::hubs::{HubArgs, HubBitmaps, SHARED_PER_WARP, WORDS};

use super::launcher::Launcher;
use super::{Product, buckets};
use crate::ops::prelude::*;

/// Keeps the shared memory of a block under what every card has.
const BLOCK: u32 = 128;

/// Whether the product counts in integers, and its bitmaps are at most twice the size of its operands.
/// They only save time, so they are not made on a device that is short of memory.
pub(super) fn may_apply(launcher: &Launcher) -> bool {
    let RawSemiring::Builtin(BuiltinSemiring { monoid, multiply, domain, .. }) =
        *launcher.product.semiring
    else {
        return false;
    };
    let Product { a, b, .. } = *launcher.product;
    let operands: usize = [a, b].iter().map(|it| it.pattern.entries + it.pattern.rows).sum();
    let bitmaps: usize =
        launcher.product.distinct_operands().map(|it| it.pattern.rows * WORDS as usize).sum();
    (monoid, multiply) == (MonoidOp::Plus, Operator::Pair)
        && matches!(launcher.sink, Sink::Total | Sink::ValuesAndBits)
        && (domain.is_signed() || domain.is_unsigned())
        && launcher
            .product
            .distinct_operands()
            .all(|matrix| matrix.pattern.format() == Format::Sparse)
        && bitmaps <= 2 * operands
        && launcher.cx.device.has_room_for(4 * 4 * bitmaps as u64)
}

/// A bitmap for each row, and the row's end without its hub columns.
fn split(cx: &Context, matrix: &DeviceMatrix) -> Result<(Buffer<u32>, Buffer<u32>)> {
    let rows = matrix.pattern.rows;
    let bitmaps = cx.device.allocate(rows * WORDS as usize)?;
    let ends = cx.device.allocate(rows)?;
    let args = HubArgs { matrix: matrix.view(), bitmaps: bitmaps.pointer(), ends: ends.pointer() };
    let grid = rows.div_ceil(BLOCK as usize) as u32;
    let shared_bytes = BLOCK / WARP_SIZE * SHARED_PER_WARP;
    let shape = Shape { grid, block: BLOCK, shared_bytes, blocks_per_sm: 0 };
    // SAFETY: the matrix is sparse, and both outputs have their places for each of its rows.
    unsafe { cx.launch::<HubBitmaps>(Constants::default(), shape, &args)? };
    Ok((bitmaps, ends))
}

/// Computes a product for which [`may_apply`] holds. `length` is as for [`buckets::run`].
pub(super) fn run(launcher: &Launcher, length: f64) -> Result<()> {
    let parts = launcher.product.distinct_operands().map(|matrix| split(launcher.cx, matrix));
    let (bitmaps, ends): (Vec<_>, Vec<_>) = parts.collect::<Result<_>>()?;
    let of_both =
        |arrays: &[Buffer<u32>]| [arrays[0].pointer(), arrays[arrays.len() - 1].pointer()];
    // SAFETY: each end lies within its row, and `ends` outlives the launches.
    let count_others = || buckets::run(&unsafe { launcher.with_row_ends(of_both(&ends)) }, length);
    // SAFETY: `split` has made these for A and B.
    let count_hubs = move || unsafe { launcher.hubs(of_both(&bitmaps)) };
    if launcher.sink == Sink::Total {
        // The bitmaps go before the buckets take their memory.
        count_hubs()?;
        drop(count_hubs);
        count_others()
    } else {
        // The hubs meet the entries in order, so they can add to what is stored at little cost.
        count_others()?;
        count_hubs()
    }
}
