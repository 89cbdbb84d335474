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

/// The first part of a scan, which gives the total.
struct Ranges {
    /// For each warp, the sum of the ranges before its own.
    before: Buffer<u32>,
    total: Mailbox<u32>,
    constants: Constants,
    shape: Shape,
    args: ScanArgs,
}

impl Ranges {
    fn sum(cx: &Context, input: &Buffer<u32>, count: usize, weight: Weight) -> Result<Self> {
        assert!(count <= input.len() && count < u32::MAX as usize);
        let spread = cx.spread(count + 1, 8 * WARP_SIZE);
        let before = cx.device.allocate::<u32>(spread.warps().next_multiple_of(4))?;
        cx.device.fill(&before, spread.warps()..before.len(), 0)?;
        let total = cx.device.mailbox()?;
        let mode = (weight == Weight::SetBits).into();
        let constants = Constants::default().with(Constant::Mode, mode);
        let args = ScanArgs {
            input: input.pointer(),
            output: Global::NULL,
            ranges: before.pointer(),
            count: count as u32,
            per_warp: spread.per_warp,
        };
        // SAFETY: the length is checked above, `before` has a word for each warp, and `total` is one.
        unsafe {
            cx.launch::<SumRanges>(constants, spread.shape, &args)?;
            scan_rows(cx, &before, 1, total.pointer())?;
        }
        Ok(Self { before, total, constants, shape: spread.shape, args })
    }
}

/// Fills `output` with the sum of the elements of `input` before each place. It has one place more
/// than the elements that are scanned, and may be `input` itself. The mailbox gets the total.
pub(crate) fn scan(
    cx: &Context,
    input: &Buffer<u32>,
    output: &Buffer<u32>,
    weight: Weight,
) -> Result<Mailbox<u32>> {
    let ranges = Ranges::sum(cx, input, output.len() - 1, weight)?;
    let args =
        ScanArgs { output: output.pointer(), ranges: ranges.before.pointer(), ..ranges.args };
    // SAFETY: the ranges are those of this input, and the output has a place for each sum.
    unsafe { cx.launch::<ScanRanges>(ranges.constants, ranges.shape, &args)? };
    Ok(ranges.total)
}

/// Starts to count the set bits in `words`.
pub(crate) fn start_counting(cx: &Context, words: &Buffer<u32>) -> Result<Mailbox<u32>> {
    Ranges::sum(cx, words, words.len(), Weight::SetBits).map(|ranges| ranges.total)
}

/// The set bits in `words`.
pub(crate) fn count_bits(cx: &Context, words: &Buffer<u32>) -> Result<usize> {
    Ok(start_counting(cx, words)?.receive()? as usize)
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
