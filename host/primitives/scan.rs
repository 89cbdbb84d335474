//! Exclusive prefix sums on a device.

use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::scan::{ScanArgs, ScanRanges, ScanRows, ScanRowsArgs, SumRanges};
use warpblas_simt::Global;
use warpblas_simt::warp::WARP_SIZE;

use super::Context;
use crate::Result;
use crate::device::{Buffer, Mailbox, Shape};
use crate::storage::{Bitmap, DevicePattern};

/// What an element adds to a scan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    Itself,
    SetBits,
}

/// Scans each of `rows` equal rows of `counts` in place. Their length is a multiple of four.
///
/// # Safety
/// `totals` must have room for `rows` words.
pub(crate) unsafe fn scan_rows(
    cx: &Context,
    counts: &Buffer<u32>,
    rows: usize,
    totals: Global<u32>,
) -> Result<()> {
    let quads = counts.len() / rows / 4;
    let block = if quads > cx.common.block as usize { 1024 } else { cx.common.block };
    let shape = Shape { block, shared_bytes: block / WARP_SIZE * 4, ..cx.blocks(rows) };
    let args = ScanRowsArgs { counts: counts.pointer().cast(), totals, quads: quads as u64 };
    // SAFETY: block r touches row r of `counts`, and total r.
    unsafe { cx.launch::<ScanRows>(Constants::default(), shape, &args) }
}

/// Fills `output` with the sum of the elements of `input` before each place. It has one place more
/// than the elements that are scanned, and may be `input` itself. The mailbox gets the total.
pub(crate) fn scan(
    cx: &Context,
    input: &Buffer<u32>,
    output: &Buffer<u32>,
    weight: Weight,
) -> Result<Mailbox<u32>> {
    let count = output.len() - 1;
    assert!(count <= input.len() && count < u32::MAX as usize);
    let spread = cx.spread(count + 1, 8 * WARP_SIZE);
    let ranges = cx.device.zeroed::<u32>(spread.warps().next_multiple_of(4))?;
    let total = cx.device.mailbox()?;
    let constants = Constants::default().with(Constant::Mode, (weight == Weight::SetBits).into());
    let args = ScanArgs {
        input: input.pointer(),
        output: output.pointer(),
        ranges: ranges.pointer(),
        count: count as u32,
        per_warp: spread.per_warp,
    };
    // SAFETY: the lengths are checked above, `ranges` has a word for each warp, and `total` is one.
    unsafe {
        cx.launch::<SumRanges>(constants, spread.shape, &args)?;
        scan_rows(cx, &ranges, 1, total.pointer())?;
        cx.launch::<ScanRanges>(constants, spread.shape, &args)?;
    }
    Ok(total)
}

/// The set bits in `words`.
pub(crate) fn count_bits(cx: &Context, words: &Buffer<u32>) -> Result<usize> {
    let ranks = cx.device.allocate(words.len() + 1)?;
    Ok(scan(cx, words, &ranks, Weight::SetBits)?.receive()? as usize)
}

/// The entries of a pattern. A bitmap is counted once.
pub(crate) fn count_entries(cx: &Context, pattern: &DevicePattern) -> Result<usize> {
    match (pattern.known_entries(), pattern.bitmap()) {
        (None, Some(Bitmap { words, count })) => {
            count_bits(cx, words).map(|counted| *count.get_or_init(|| counted))
        }
        (known, _) => Ok(known.unwrap_or(pattern.entries)),
    }
}
