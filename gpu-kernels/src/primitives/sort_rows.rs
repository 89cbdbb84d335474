//! Puts the distinct columns of each row in order, by merging many sorted runs at once.
//!
//! An entry finds its place by counting the smaller columns in each run of its group. Runs start as single
//! entries, so short rows take one pass, and a long row is shared by as many lanes as it has entries.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::warp_reduce;

use super::compact::move_value;
use crate::collective::ek_slice::Slice;
use crate::collective::{lane_id, warp_share};
use crate::view::{Matrix, View};

/// The arguments of [`FindLongestRow`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct LongestRowArgs {
    /// A compressed matrix.
    pub matrix: View,
    /// Is raised to the length of each row.
    pub longest: Global<u32>,
}

crate::kernel! {
    /// A thread for each slot.
    FindLongestRow = "rows_longest", |args: &LongestRowArgs| {
        let matrix = Matrix::new(args.matrix, 0);
        let slot = index_1d();
        let length = if slot < args.matrix.slots as usize { matrix.slot(slot as u32).len() } else { 0 };
        let length = warp_reduce(length, u32::max);
        if lane_id() == 0 && length > args.longest.recent(0) {
            args.longest.atomic_max(0, length);
        }
    }
}

/// The arguments of [`MergeRuns`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct MergeRunsArgs {
    /// Its rows consist of sorted runs. Its values are of `ValueSize` bytes.
    pub from: View,
    /// Gets the same rows, with each group of runs as one.
    pub to: View,
    /// The entries in a run.
    pub run: u32,
    /// One less than the entries in a group, which are a power of two.
    pub group_mask: u32,
    /// The number of entries.
    pub count: u32,
    /// How many of them a warp takes.
    pub per_warp: u32,
}

crate::kernel! {
    /// A lane moves one entry to its rank in its group.
    MergeRuns = "rows_merge", |args: &MergeRunsArgs| {
        let from = Matrix::new(args.from, 0);
        let mut slice = Slice::new(from, warp_share(args.count, args.per_warp));
        while let Some(entry) = slice.step() {
            let row = from.slot(entry.slot);
            let mut start = row.start + ((entry.position - row.start) & !args.group_mask);
            let group_end = start + args.group_mask.min(row.end - start - 1) + 1;
            let mut at = start;
            while start < group_end {
                let run = from.run(start, start + args.run.min(group_end - start));
                at += run.lower_bound(entry.column) - start;
                start = run.end;
            }
            if entry.live {
                args.to.indices.store(at as usize, entry.column);
                move_value(args.to.values, at as usize, args.from.values, entry.position as usize);
            }
        }
    }
}
