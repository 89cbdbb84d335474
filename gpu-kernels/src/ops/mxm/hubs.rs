//! Hub bitmaps: each row's last 1024 columns as bits, so that `and` and `popcount` do 32 probes at
//! once. The rows are then cut short, and the other variants count what is left.
//!
//! Chosen for plus_pair when pairs share many of those columns, as they do when a skewed
//! graph is in order of degree.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::shared::dynamic_shared_mem;
use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_ballot};

use super::batches::for_each_batch;
use super::mask::Pair;
use super::multiplier::{Lanes, Multiplier, Partial};
use super::stream::live_columns;
use super::{DotArgs, Outputs, Sink};
use crate::algebra::BuiltinSemiring;
use crate::collective::sorted::Sorted;
use crate::collective::{NO_LABEL, from_lane, group_sum, lane_id};
use crate::operators::{Codec, Monoid};
use crate::unroll;
use crate::view::{Matrix, View};

/// The words in a row's bitmap: one cache line, and one for each lane.
pub const WORDS: u32 = WARP_SIZE;

/// The bytes of shared memory that [`HubBitmaps`] needs for a warp. A spare word after each row keeps
/// the lanes on different banks.
pub const SHARED_PER_WARP: u32 = WARP_SIZE * (WORDS + 1) * 4;

/// The first of the hub columns.
#[inline(always)]
pub(super) fn first_hub(columns: u32) -> u32 {
    columns.saturating_sub(32 * WORDS)
}

/// The arguments of [`HubBitmaps`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct HubArgs {
    /// Sparse.
    pub matrix: View,
    /// Gets [`WORDS`] for each row.
    pub bitmaps: Global<u32>,
    /// Gets the position at which each row's hub columns start.
    pub ends: Global<u32>,
}

crate::kernel! {
    /// One thread for each row. The warp then stores its rows together.
    HubBitmaps = "hub_bitmaps", |args: &HubArgs| {
        let matrix = Matrix::new(args.matrix, 0);
        let slots = args.matrix.slots as usize;
        let words_of = |lane: u32| {
            dynamic_shared_mem::<u32>().offset((thread_idx_x() - lane_id() + lane) * (WORDS + 1))
        };
        // Long rows tend to come last, and would leave a tail if they started last.
        let block = (grid_dim_x() - 1 - block_idx_x()) as usize;
        let slot = block * block_dim_x() as usize + thread_idx_x() as usize;
        let mine = words_of(lane_id());
        for word in 0..WORDS {
            mine.store(word, 0);
        }
        if slot < slots {
            let row = matrix.slot(slot as u32);
            let first = first_hub(args.matrix.columns);
            let hubs = Sorted { start: row.lower_bound(first), ..row };
            let mut position = hubs.start & !3;
            while position < hubs.end {
                let mut quads = [[0; 4]; 4];
                unroll!(quad in 4 => quads[quad] = hubs.quad_at(position + 4 * quad as u32));
                unroll!(quad in 4 => if position < hubs.end {
                    let live = live_columns(hubs, position, 4);
                    unroll!(index in 4 => if live >> index & 1 != 0 {
                        let bit = quads[quad][index] - first;
                        mine.atomic_or(bit / 32, 1 << (bit % 32));
                    });
                    position += 4;
                });
            }
            args.ends.store(slot, hubs.start);
        }
        sync_warp(FULL_MASK);
        let first = slot - lane_id() as usize;
        for lane in 0..slots.saturating_sub(first).min(WARP_SIZE as usize) {
            let word = words_of(lane as u32).load(lane_id());
            args.bitmaps.store((first + lane) * WORDS as usize + lane_id() as usize, word);
        }
    }
}

/// The lanes that share a pair of bitmaps, with a quad each.
const LANES: u32 = WORDS / 4;

/// The bits in common for this lane's entry. For a total, it is the lane's share of those for its group's
/// entries. The whole warp calls this.
#[inline(always)]
fn shared_bits([of_a, of_b]: [Global<u8>; 2], pair: Pair) -> u32 {
    let lanes = Lanes { width: LANES };
    let quad_of = |bitmaps: Global<u8>, row: u32| {
        bitmaps.cast::<u32>().read_quad(row as usize * LANES as usize + lanes.rank() as usize)
    };
    let allowed = warp_vote_ballot(FULL_MASK, pair.allowed) >> lanes.first();
    let mut count = 0;
    // Entries mostly share A's row, which then stays in registers.
    let mut held = NO_LABEL;
    let mut a = [0; 4];
    for turn in 0..LANES / 4 {
        let mut rows = [0; 4];
        let mut quads = [[0; 4]; 4];
        unroll!(entry in 4 => {
            let source = lanes.first() + 4 * turn + entry as u32;
            rows[entry] = from_lane(pair.i, source);
            quads[entry] = quad_of(of_b, from_lane(pair.j, source));
        });
        let mut shares = [0; 4];
        unroll!(entry in 4 => {
            if rows[entry] != held {
                held = rows[entry];
                a = quad_of(of_a, rows[entry]);
            }
            if allowed >> (4 * turn + entry as u32) & 1 != 0 {
                unroll!(word in 4 => shares[entry] += (a[word] & quads[entry][word]).count_ones());
            }
        });
        if Sink::Total.is_current() {
            count += shares[0] + shares[1] + shares[2] + shares[3];
            continue;
        }
        // A count has at most 11 bits, so one shuffle moves two.
        let first_two = group_sum(shares[0] | shares[1] << 16, LANES);
        let last_two = group_sum(shares[2] | shares[3] << 16, LANES);
        if lanes.rank() / 4 == turn {
            let two = if lane_id() % 4 < 2 { first_two } else { last_two };
            count = two >> (lane_id() % 2 * 16) & 0xffff;
        }
    }
    count
}

/// What the other columns have given an entry, if anything. It may have wrapped, as its sum will.
#[inline(always)]
fn stored_count(product: &Multiplier<BuiltinSemiring>, pair: Pair) -> u32 {
    let Outputs { values, present, .. } = product.outputs;
    let position = pair.position as usize;
    let exists = pair.allowed && present.atomic_load(position / 32) >> (position % 32) & 1 != 0;
    if exists { product.monoid.codec().load(values, position) as u32 } else { 0 }
}

crate::kernel! {
    /// Adds to a total of plus_pair, or to the integers that have been stored. The values of A and B are
    /// their bitmaps.
    HubCount = "dot_hubs", |args: &DotArgs| {
        for_each_batch::<BuiltinSemiring>(args, #[inline(always)] |product, pair| {
            let stored = if Sink::Total.is_current() { 0 } else { stored_count(product, pair) };
            let hubs = shared_bits([product.a.view.values, product.b.view.values], pair);
            Partial { terms: if hubs == 0 { 0 } else { stored + hubs }, ..product.empty() }
        });
    }
}
