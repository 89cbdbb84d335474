//! Lays out a compressed matrix with some of its rows replaced.
//!
//! The result is a series of runs: the old entries up to a replaced row, the new row, and so on in turn.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use crate::constants::constant;
use crate::primitives::indices::Chosen;
use crate::view::{Matrix, View};

/// The arguments of [`MeasureRuns`] and [`SpliceOffsets`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SpliceArgs {
    /// Of `FormA`.
    pub old: View,
    /// Of `FormB`, with a row for each that is replaced.
    pub new: View,
    /// The result, of `FormMask`.
    pub to: View,
    /// The rows that are replaced, ascending.
    pub rows: Chosen,
    /// Gets where each run starts in its source.
    pub starts: Global<u32>,
    /// Gets the length of each run. A scan turns those into where they start in the result.
    pub bounds: Global<u32>,
}

impl SpliceArgs {
    /// The old entries in earlier rows.
    #[inline(always)]
    fn old_before(&self, row: u32) -> u32 {
        let old = Matrix::new(self.old, constant!(FormA));
        old.offsets().at(old.slot_from(row))
    }

    #[inline(always)]
    fn set_run(&self, run: usize, start: u32, end: u32) {
        self.starts.store(run, start);
        self.bounds.store(run, end - start);
    }
}

crate::kernel! {
    /// A thread for each replaced row and the old entries before it, and one for those after the last.
    MeasureRuns = "splice_runs", |args: &SpliceArgs| {
        if index_1d() > args.rows.count as usize {
            return;
        }
        let number = index_1d() as u32;
        let run = 2 * index_1d();
        let start = if number == 0 { 0 } else { args.old_before(args.rows.at(number - 1) + 1) };
        if number == args.rows.count {
            args.set_run(run, start, args.old.offsets.read(args.old.slots as usize));
        } else {
            let new = Matrix::new(args.new, constant!(FormB)).row(number, true);
            args.set_run(run, start, args.old_before(args.rows.at(number)));
            args.set_run(run + 1, new.start, new.end);
        }
    }
}

crate::kernel! {
    /// A thread for each slot of the result, and one for the end. A row starts within a run of old entries,
    /// or at the end of one.
    SpliceOffsets = "splice_offsets", |args: &SpliceArgs| {
        let slot = index_1d();
        if slot < args.to.slots as usize {
            let row = Matrix::new(args.to, constant!(FormMask)).row_in(slot as u32);
            let run = 2 * args.rows.below(row) as usize;
            let within = args.old_before(row) - args.starts.read(run);
            args.to.offsets.store(slot, args.bounds.read(run) + within);
        } else if slot == args.to.slots as usize {
            args.to.offsets.store(slot, args.bounds.read(2 * args.rows.count as usize + 1));
        }
    }
}
