//! Fills a matrix with *runs* of consecutive entries from one or two others.
//!
//! The result's entries are dealt out evenly, so one long run costs the same as many short ones.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use super::compact::move_value;
use crate::collective::ek_slice::Slice;
use crate::collective::warp_share;
use crate::constants::constant;
use crate::view::{Form, Matrix, View};

/// The arguments of [`CopyRuns`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct CopyRunsArgs {
    /// Of `FormA`. It gives the runs with even numbers.
    pub even: View,
    /// Of `FormB`. It gives the others, and may be the same.
    pub odd: View,
    /// Gets the columns, and the values of `ValueSize` bytes.
    pub to: View,
    /// Where each run starts in its source.
    pub starts: Global<u32>,
    /// Where each run starts in the result, and the end of the last.
    pub bounds: Global<u32>,
    /// The number of runs.
    pub runs: u32,
    /// Is taken from each column.
    pub first_column: u32,
    /// The number of entries.
    pub count: u32,
    /// How many of them a warp takes.
    pub per_warp: u32,
}

/// This warp's walk over `count` items, whose slots are the runs between some bounds.
#[inline(always)]
pub(crate) fn walk_runs(bounds: Global<u32>, runs: u32, count: u32, per_warp: u32) -> Slice {
    let view = View { offsets: bounds, slots: runs, ..Zeroable::zeroed() };
    Slice::of_slots(Matrix::new(view, 0), warp_share(count, per_warp))
}

crate::kernel! {
    /// A lane finds the run of one entry of the result, and copies that entry.
    CopyRuns = "copy_runs", |args: &CopyRunsArgs| {
        let mut slice = walk_runs(args.bounds, args.runs, args.count, args.per_warp);
        while let Some(entry) = slice.step() {
            let run = entry.slot as usize;
            let source = (args.starts.read(run) + (entry.position - args.bounds.read(run))) as usize;
            let is_even = run.is_multiple_of(2);
            let indices = if is_even { args.even.indices } else { args.odd.indices };
            let values = if is_even { args.even.values } else { args.odd.values };
            let form = if is_even { constant!(FormA) } else { constant!(FormB) };
            if entry.live {
                let at = entry.position as usize;
                let column = indices.read(source);
                move_value(args.to.values, at, values, if form & Form::ISO != 0 { 0 } else { source });
                args.to.indices.store(at, column - args.first_column);
            }
        }
    }
}
