//! Exclusive prefix sums of `u32`. The totals must fit.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::thread::{block_dim_x, block_idx_x, thread_idx_x};
use warpblas_simt::warp::WARP_SIZE;
use warpblas_simt::{Global, Quad};

use crate::collective::{block_scan, group_sum, lane_id, warp_index, warp_scan, warp_share};
use crate::constants::constant;

/// The arguments of [`ScanRows`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ScanRowsArgs {
    /// Rows of counts, one after another.
    pub counts: Global<Quad>,
    /// Gets each row's total.
    pub totals: Global<u32>,
    /// A row's length, in fours.
    pub quads: u64,
}

crate::kernel! {
    /// Each block scans one row of counts in place. Needs 4 bytes of shared memory a warp.
    ScanRows = "scan_rows", |args: &ScanRowsArgs| {
        let quads = args.quads as usize;
        let row = args.counts.offset(block_idx_x() as usize * quads);
        let load = |quad: usize| if quad < quads { row.load(quad) } else { Quad([0; 4]) };
        let mut start = 0;
        let mut carried = 0;
        let mut ahead = load(thread_idx_x() as usize);
        while start < quads {
            let mine = start + thread_idx_x() as usize;
            let Quad([a, b, c, d]) = ahead;
            start += block_dim_x() as usize;
            ahead = load(start + thread_idx_x() as usize);
            let (before, total) = block_scan(a + b + c + d);
            let base = carried + before;
            if mine < quads {
                row.store(mine, Quad([base, base + a, base + a + b, base + a + b + c]));
            }
            carried += total;
        }
        if thread_idx_x() == 0 {
            args.totals.store(block_idx_x() as usize, carried);
        }
    }
}

/// The arguments of [`SumRanges`] and [`ScanRanges`], which with [`ScanRows`] between them scan a
/// long array. If `Mode` is 1, an element counts as the number of its set bits.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ScanArgs {
    /// `count` elements.
    pub input: Global<u32>,
    /// `count + 1` sums, the last being the total. It may be the input, if that has room.
    pub output: Global<u32>,
    /// A sum for each warp.
    pub ranges: Global<u32>,
    /// The number of elements.
    pub count: u32,
    /// How many of the `count + 1` a warp takes.
    pub per_warp: u32,
}

impl ScanArgs {
    #[inline(always)]
    fn element(&self, at: u32, end: u32) -> u32 {
        let word = if at < end.min(self.count) { self.input.load(at as usize) } else { 0 };
        if constant!(Mode) != 0 { word.count_ones() } else { word }
    }
}

crate::kernel! {
    /// Each warp sums its range.
    SumRanges = "scan_sum_ranges", |args: &ScanArgs| {
        let share = warp_share(args.count + 1, args.per_warp);
        let mut at = share.start + lane_id();
        let mut sum = 0;
        while at < share.end {
            sum += args.element(at, share.end);
            at += WARP_SIZE;
        }
        let sum = group_sum(sum, WARP_SIZE);
        if lane_id() == 0 {
            args.ranges.store(warp_index(), sum);
        }
    }
}

crate::kernel! {
    /// Each warp scans its range, starting from the sum of the ranges before.
    ScanRanges = "scan_ranges", |args: &ScanArgs| {
        let mut share = warp_share(args.count + 1, args.per_warp);
        let mut carried = args.ranges.read(warp_index());
        while !share.is_empty() {
            let at = share.start + lane_id();
            share.start += WARP_SIZE;
            let (before, total) = warp_scan(args.element(at, share.end));
            if at < share.end {
                args.output.store(at as usize, carried + before);
            }
            carried += total;
        }
    }
}
