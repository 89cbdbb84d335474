//! Samples a product, to tell the planner what the rows that the mask pairs are like.
//!
//! Averages over a matrix's rows would mislead: in a skewed graph most rows are short, while most
//! pairs are long.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::{block_dim_x, block_idx_x, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_match_any, warp_reduce, warp_vote_ballot};

use super::Operands;
use super::hubs::first_hub;
use super::mask::Pair;
use super::narrow::is_narrow;
use super::wedges::signatures::{admits, are_few, signature};
use super::wedges::triangle::Triangle;
use crate::collective::ek_slice::Slice;
use crate::collective::sorted::Sorted;
use crate::collective::{across_warps, block_scan, lane_id, warp_index};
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
/// A flag in `Mode`: look at the wedges. The mask, A and B are one pattern.
pub const WEDGES: u32 = 4;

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
    /// With [`WEDGES`], the pairs whose rows both lie in the upper triangle, and in the lower.
    pub within: [u32; 2],
    /// With [`WEDGES`], the pairs that would fetch a row of B.
    pub wedges: u32,
    /// Those of them that share it with no neighbour.
    pub scattered: u32,
    /// Those of these that its signature would spare it.
    pub spared: u32,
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

/// What one pair adds to the fields that need [`WEDGES`]. The whole warp calls this.
#[inline(always)]
fn wedges_of(pair: Pair, (a, b): (Sorted, Sorted)) -> Sample {
    let is_alone = warp_match_any(FULL_MASK, pair.j / 64).count_ones() == 1;
    if !pair.allowed {
        return Zeroable::zeroed();
    }
    let within = |it: Triangle| u32::from(it.holds(pair.i, a) && it.holds(pair.j, b));
    let triangle = if pair.i < pair.j { Triangle::Upper } else { Triangle::Lower };
    let beyond = triangle.beyond(a, pair.position);
    let is_wedge = !beyond.is_empty();
    Sample {
        within: [within(Triangle::Upper), within(Triangle::Lower)],
        wedges: is_wedge.into(),
        scattered: (is_wedge && is_alone).into(),
        spared: (is_wedge && is_alone && are_few(beyond) && !admits(signature(b), beyond)).into(),
        ..Zeroable::zeroed()
    }
}

/// What one pair adds to a [`Sample`]. The whole warp calls this.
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
        ..if constant!(Mode) & WEDGES != 0 { wedges_of(pair, (a, b)) } else { Zeroable::zeroed() }
    }
}

/// The whole block calls this.
#[inline(always)]
fn sum(value: u32) -> u32 {
    block_scan(value).1
}

/// The sum of a field that is 0 without this flag. The whole block calls this.
#[inline(always)]
fn sum_with(flag: u32, value: u32) -> u32 {
    if constant!(Mode) & flag != 0 { sum(value) } else { 0 }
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
        pairs: sum(mine.pairs),
        shorter: sum(mine.shorter),
        longer: sum(mine.longer),
        narrow: sum(mine.narrow),
        hubs: sum_with(HUBS, mine.hubs),
        mirrored: sum_with(MIRRORS, mine.mirrored),
        within: [sum_with(WEDGES, mine.within[0]), sum_with(WEDGES, mine.within[1])],
        wedges: sum_with(WEDGES, mine.wedges),
        scattered: sum_with(WEDGES, mine.scattered),
        spared: sum_with(WEDGES, mine.spared),
    }
}

/// Each warp takes an equal share of the rows, and narrows it again and again to the 32nd with most entries.
/// A row that outweighs such a 32nd is found in a few loads. The whole block calls this.
#[inline(always)]
fn longest_row(matrix: Matrix) -> u32 {
    let warps = (BLOCKS as u32 * (block_dim_x() / WARP_SIZE)).max(1);
    let slots = matrix.view.slots;
    let offset_at = |slot: u64| matrix.offsets().at(slot.min(slots.into()) as u32);
    let mut width = slots.div_ceil(warps);
    let mut first = u64::from(warp_index() as u32 % warps) * u64::from(width);
    loop {
        width = width.div_ceil(WARP_SIZE);
        let mine = first + u64::from(lane_id() * width);
        let entries = offset_at(mine + u64::from(width)) - offset_at(mine);
        let most = warp_reduce(entries, u32::max);
        if width <= 1 {
            return warp_reduce(across_warps(most, 0), u32::max);
        }
        first += u64::from(warp_vote_ballot(FULL_MASK, entries == most).trailing_zeros() * width);
    }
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
