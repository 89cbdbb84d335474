//! Samples the mask, to tell the planner how long the rows that it pairs are.
//!
//! Averages over a matrix's rows would mislead: in a skewed graph most rows are short, while most
//! pairs are long.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x, thread_idx_x};
use warpblas_simt::warp::WARP_SIZE;

use super::Operands;
use super::hubs::first_hub;
use super::mask::Pair;
use super::narrow::is_narrow;
use crate::collective::ek_slice::Slice;
use crate::collective::sorted::Sorted;
use crate::collective::{block_scan, warp_index};
use crate::constants::constant;

/// Lengths count up to this, so that a block's sums fit.
const LONGEST: u32 = 1 << 21;

/// One block's findings.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// The positions that it looked at and the mask allows. Each other field is a sum over them.
    pub pairs: u32,
    /// The sum of the shorter rows' lengths.
    pub shorter: u32,
    /// The sum of the longer rows' lengths.
    pub longer: u32,
    /// The pairs with a row that narrow columns can be counted against.
    pub narrow: u32,
    /// If `Mode` is 1, the sum of the fewer hub columns in the two rows.
    pub hubs: u32,
}

/// The arguments of [`Survey`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SurveyArgs {
    /// A and B are sparse.
    pub operands: Operands,
    /// One for each block.
    pub samples: Global<Sample>,
    /// The mask's positions.
    pub count: u64,
}

/// What one pair adds to a [`Sample`].
#[inline(always)]
fn sample_of(operands: &Operands, pair: Pair) -> Sample {
    let (a, b) = (operands.a().row(pair.i, pair.allowed), operands.b().row(pair.j, pair.allowed));
    let shorter = a.len().min(b.len());
    let longer = a.len().max(b.len());
    let fits = |row: Sorted| !row.is_empty() && is_narrow(row.at(row.start), operands.a.columns);
    let hubs_in = |row: Sorted| row.end - row.lower_bound(first_hub(operands.a.columns));
    Sample {
        pairs: pair.allowed.into(),
        shorter: shorter.min(LONGEST),
        longer: longer.min(LONGEST),
        narrow: (fits(a) || fits(b)).into(),
        hubs: if constant!(Mode) != 0 { hubs_in(a).min(hubs_in(b)) } else { 0 },
    }
}

crate::kernel! {
    /// Each warp looks at 32 consecutive entries, and the warps are spread evenly over the mask.
    /// Needs 4 bytes of shared memory a warp.
    Survey = "dot_survey", |args: &SurveyArgs| {
        let warps = u64::from(grid_dim_x() * block_dim_x() / WARP_SIZE);
        let start_of = |warp: usize| (args.count * warp as u64 / warps.max(1)) as u32;
        let share = start_of(warp_index())..start_of(warp_index() + 1);
        let mine = match Slice::new(args.operands.mask(), share).step() {
            Some(place) => sample_of(&args.operands, args.operands.pair(place)),
            None => Zeroable::zeroed(),
        };
        let sample = Sample {
            pairs: block_scan(mine.pairs).1,
            shorter: block_scan(mine.shorter).1,
            longer: block_scan(mine.longer).1,
            narrow: block_scan(mine.narrow).1,
            hubs: block_scan(mine.hubs).1,
        };
        if thread_idx_x() == 0 {
            args.samples.store(block_idx_x() as usize, sample);
        }
    }
}
