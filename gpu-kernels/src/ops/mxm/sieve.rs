//! The sieve: a warp copies the few rows of A that its 32 entries use to shared memory. Their rows of
//! B are dealt out among the lanes, which look each column up by bisection.
//!
//! Chosen for middling rows, as in most real graphs. It makes no pass first. A hash table in place
//! of the bisection was a tenth faster on rows of 50 columns, and slower on rows of 15.

use warpblas_simt::Quad;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_any, warp_vote_ballot};

use super::DotArgs;
use super::batches::for_each_batch;
use super::deal::{DEAL_BYTES, LONGEST, deal};
use super::long_pairs::long_pairs;
use super::stream::{Lookup, Matches};
use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, lane_id, warp_in_block};
use crate::constants::constant;
use crate::operators::Semiring;
use crate::unroll;

/// The columns of A that a warp holds at once.
const HELD: u32 = 320;

/// The bytes of shared memory that a warp needs. Twice this leaves the L1 cache too little.
pub const SIEVE_BYTES: u32 = DEAL_BYTES + 4 * HELD;

/// A row of A among those that the warp holds.
#[derive(Clone, Copy)]
struct HeldRow {
    held: Shared<u32>,
    /// The position in A of the first column held.
    base: u32,
    /// The row's start in `held`, and in the high half its length, so that one shuffle moves both.
    place: u32,
}

impl Lookup for HeldRow {
    #[inline(always)]
    fn is_b(self) -> bool {
        false
    }

    #[inline(always)]
    fn of_lane(self, source: u32) -> Self {
        Self { place: from_lane(self.place, source), ..self }
    }

    /// The first comparison leaves a power of two to search, so every later step is a constant.
    #[inline(always)]
    fn find(self, columns: [u32; 4], live: u32) -> Matches {
        let start = self.place & 0xffff;
        let len = self.place >> 16;
        let low = self.held.offset(start);
        let width = 1 << (len | 1).ilog2();
        let high = low.offset(len - width);
        let pivot = high.load(0);
        let mut at = [low; 4];
        unroll!(index in 4 => if pivot <= columns[index] { at[index] = high });
        if width > 8 {
            if width > 32 {
                halve(&mut at, columns, width, 128);
                halve(&mut at, columns, width, 64);
                halve(&mut at, columns, width, 32);
            }
            halve(&mut at, columns, width, 16);
            halve(&mut at, columns, width, 8);
        }
        halve(&mut at, columns, width, 4);
        halve(&mut at, columns, width, 2);
        halve(&mut at, columns, width, 1);
        let mut matches = Matches { found: 0, positions: [0; 4] };
        unroll!(index in 4 => {
            matches.found |= u32::from(at[index].load(0) == columns[index]) << index;
            matches.positions[index] = (self.base + at[index].offset_from(self.held)) as usize;
        });
        matches.found &= live;
        matches
    }
}

/// One step of four searches that each began with `width` columns, and now have twice `half`.
#[inline(always)]
fn halve(at: &mut [Shared<u32>; 4], columns: [u32; 4], width: u32, half: u32) {
    if width > half {
        unroll!(index in 4 => if at[index].load(half) <= columns[index] {
            at[index] = at[index].offset(half);
        });
    }
}

/// Copies positions of A, from a multiple of four, to `held`. The whole warp calls this.
#[inline(always)]
fn hold(rows: Sorted, held: Shared<Quad>) {
    sync_warp(FULL_MASK);
    for step in 0..HELD.div_ceil(4 * WARP_SIZE) {
        let quad = step * WARP_SIZE + lane_id();
        if 4 * quad >= rows.len() {
            break;
        }
        held.store(quad, Quad(rows.quad_at(rows.start + 4 * quad)));
    }
}

/// Whether A's row can be held, and B's has at most `longest` columns.
#[inline(always)]
pub(super) fn is_short((a, b): (Sorted, Sorted), longest: u32) -> bool {
    a.len() <= HELD - 3 && b.len() <= longest
}

/// The rows of A that are held, which ascend with the lanes. It leaves out pairs with a long row, and
/// those that lie too far on, as under a thin mask. The whole warp calls this.
#[inline(always)]
fn choose((a, b): (Sorted, Sorted)) -> (Sorted, bool) {
    let is_short = !a.is_empty() && !b.is_empty() && is_short((a, b), LONGEST);
    let first = (warp_vote_ballot(FULL_MASK, is_short) | 1 << 31).trailing_zeros();
    let start = from_lane(a.start, first) & !3;
    let is_held = is_short && a.end - start <= HELD;
    let held = warp_vote_ballot(FULL_MASK, is_held);
    let end = from_lane(a.end, (held | 1).ilog2());
    (Sorted { start, end: if held == 0 { start } else { end }, ..a }, is_held)
}

crate::kernel! {
    /// The sieve variant. It takes its entries straight from the mask, never from a list. If `Mode` is 1,
    /// it takes only those that the buckets have found short.
    Sieve<S: Semiring> = "dot_sieve", |args: &DotArgs| {
        let room = dynamic_shared_mem::<Quad>().offset(warp_in_block() * (SIEVE_BYTES / 16));
        for_each_batch::<S>(args, #[inline(always)] |product, mut pair| {
            if constant!(Mode) != 0 {
                pair.allowed = args.short.read(pair.position as usize / 32) >> lane_id() & 1 != 0;
                if !warp_vote_any(FULL_MASK, pair.allowed) {
                    return product.empty();
                }
            }
            let held = room.offset(DEAL_BYTES / 16);
            let anchor = product.anchor(pair);
            let rows @ (a, b) = product.rows(pair);
            let (of_a, is_held) = choose(rows);
            hold(of_a, held);
            let sum = long_pairs(product, rows, anchor, !is_held);
            let place = a.start.wrapping_sub(of_a.start) | a.len() << 16;
            let row = HeldRow { held: held.cast(), base: of_a.start, place };
            // A short row spares as many requests as a long one, in less of the cache.
            let is_cold = |run: Sorted| constant!(Cached) != 0 && run.len() > constant!(Cached);
            deal(product, sum, if is_held { b } else { b.emptied() }, row, anchor, room, is_cold)
        });
    }
}
