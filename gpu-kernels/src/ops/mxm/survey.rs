//! Samples a product, to tell the planner what the rows that the mask pairs are like.
//!
//! Averages over a matrix's rows would mislead: in a skewed graph most rows are short, while most
//! pairs are long.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::{block_dim_x, block_idx_x, index_1d, thread_idx_x};
use warpblas_simt::warp::{WARP_SIZE, warp_reduce};

use super::Operands;
use super::hubs::first_hub;
use super::mask::Pair;
use super::narrow::is_narrow;
use crate::collective::ek_slice::Slice;
use crate::collective::sorted::Sorted;
use crate::collective::{across_warps, block_scan, warp_index};
use crate::constants::constant;
use crate::view::Matrix;

/// Lengths count up to this, so that one giant pair does not spoil the means.
const LONGEST: u32 = 1 << 12;

/// The blocks that sample the mask, and that sample each operand.
pub const BLOCKS: usize = 12;

/// A flag in `Mode`: count hub columns.
pub const HUBS: u32 = 1;
/// A flag in `Mode`: look for mirrors in the mask, which is square.
pub const MIRRORS: u32 = 2;

/// One block's findings in the mask.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// The positions that it looked at and the mask allows. Each other field is a sum over them.
    pub pairs: u32,
    /// The sum of the shorter rows' lengths.
    pub shorter: u32,
    /// The sum of the longer rows' lengths.
    pub longer: u32,
    /// The pairs with a row that narrow columns can be looked up in.
    pub narrow: u32,
    /// With [`HUBS`], the sum of the fewer hub columns in the two rows.
    pub hubs: u32,
    /// With [`MIRRORS`], the pairs that the mask also has the other way round.
    pub mirrored: u32,
}

/// What all blocks find.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Samples {
    /// From the first [`BLOCKS`] blocks.
    pub of_mask: [Sample; BLOCKS],
    /// The longest row of A that each of the next [`BLOCKS`] has met, and then the same for B.
    pub longest: [[u32; BLOCKS]; 2],
}

/// The arguments of [`Survey`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SurveyArgs {
    /// A and B are sparse, and have entries.
    pub operands: Operands,
    /// Gets the findings.
    pub samples: Global<Samples>,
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
    let is_mirrored = constant!(Mode) & MIRRORS != 0
        && pair.allowed
        && operands.mask().find([pair.j, pair.i]).is_some();
    Sample {
        pairs: pair.allowed.into(),
        shorter: shorter.min(LONGEST),
        longer: longer.min(LONGEST),
        narrow: (fits(a) || fits(b)).into(),
        hubs: if constant!(Mode) & HUBS != 0 { hubs_in(a).min(hubs_in(b)) } else { 0 },
        mirrored: is_mirrored.into(),
    }
}

/// Each warp looks at 32 consecutive entries, and the warps are spread evenly over the mask. The whole
/// block calls this.
#[inline(always)]
fn sample_mask(args: &SurveyArgs) -> Sample {
    let warps = BLOCKS as u64 * u64::from(block_dim_x() / WARP_SIZE);
    let start_of = |warp: usize| (args.count * warp as u64 / warps.max(1)) as u32;
    let share = start_of(warp_index())..start_of(warp_index() + 1);
    let mine = match Slice::new(args.operands.mask(), share).step() {
        Some(place) => sample_of(&args.operands, args.operands.pair(place)),
        None => Zeroable::zeroed(),
    };
    Sample {
        pairs: block_scan(mine.pairs).1,
        shorter: block_scan(mine.shorter).1,
        longer: block_scan(mine.longer).1,
        narrow: block_scan(mine.narrow).1,
        hubs: block_scan(mine.hubs).1,
        mirrored: block_scan(mine.mirrored).1,
    }
}

/// The threads are spread evenly over the entries, so no row that is longer than their spacing is missed.
/// The whole block calls this.
#[inline(always)]
fn longest_row(matrix: Matrix) -> u32 {
    let threads = (BLOCKS as u64 * u64::from(block_dim_x())).max(1);
    let entries = matrix.offsets().at(matrix.view.slots);
    let position = u64::from(entries) * (index_1d() as u64 % threads) / threads;
    let mine = matrix.slot(matrix.slot_holding(position as u32)).len();
    warp_reduce(across_warps(warp_reduce(mine, u32::max), 0), u32::max)
}

crate::kernel! {
    /// It has [`BLOCKS`] blocks for the mask alone, or three times as many for the operands too. Needs 4
    /// bytes of shared memory a warp.
    Survey = "dot_survey", |args: &SurveyArgs| {
        let block = block_idx_x() as usize;
        let of_mask = args.samples.cast::<Sample>();
        if block < BLOCKS {
            let sample = sample_mask(args);
            if thread_idx_x() == 0 {
                of_mask.store(block, sample);
            }
            return;
        }
        let longest = if block < 2 * BLOCKS {
            longest_row(args.operands.a())
        } else {
            longest_row(args.operands.b())
        };
        if thread_idx_x() == 0 {
            of_mask.offset(BLOCKS).cast().store(block - BLOCKS, longest);
        }
    }
}
