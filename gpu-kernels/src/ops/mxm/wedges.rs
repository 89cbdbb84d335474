//! Wedges: the product of a strictly [`Triangle`] pattern with its own transpose, under itself.
//!
//! A warp takes 32 rows at a time, and deals out those of their entries that can have a term. Only these
//! fetch a row of B, which is what takes the time. Chosen for many rows of a few entries.
//!
//! That the pattern is triangular is only the survey's guess. The kernel checks each row as it goes, since a
//! pass for that would add a sixth to the time, and the host starts again if the guess is `refuted`.

use warpblas_simt::Quad;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any};

use super::DotArgs;
use super::deal::{DEAL_BYTES, deal};
use super::long_pairs::long_pairs;
use super::multiplier::{Anchor, Multiplier, Partial};
use super::signatures::{admits, are_few};
use super::sink::Output;
use super::stream::{Lookup, Matches};
use super::thread::meet;
use super::triangle::Triangle;
use crate::collective::ek_slice::LaneEntry;
use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, lane_holding, lane_id, warp_in_block, warp_scan};
use crate::constants::constant;
use crate::operators::Semiring;
use crate::unroll;

/// The longest part of A's row, and the longest row of B, whose columns are all compared with each other.
const LONGEST: [u32; 2] = [32, 96];

/// A few columns of A, and at least one.
#[derive(Clone, Copy)]
struct FewColumns(Sorted);

impl Lookup for FewColumns {
    #[inline(always)]
    fn is_b(self) -> bool {
        false
    }

    #[inline(always)]
    fn of_lane(self, source: u32) -> Self {
        Self(self.0.of_lane(source))
    }

    #[inline(always)]
    fn find(self, columns: [u32; 4], live: u32) -> Matches {
        let mut is_found = [false; 4];
        let mut matches = Matches { found: 0, positions: [0; 4] };
        let mut position = self.0.start;
        loop {
            let column = self.0.at(position);
            unroll!(index in 4 => {
                is_found[index] |= column == columns[index];
                if column == columns[index] {
                    matches.positions[index] = position as usize;
                }
            });
            position += 1;
            // The second test keeps the compilers from unrolling a loop that mostly runs once.
            if (position >= self.0.end) | (column == u32::MAX) {
                break;
            }
        }
        unroll!(index in 4 => matches.found |= u32::from(is_found[index]) << index);
        matches.found &= live;
        matches
    }
}

/// Gives each lane the sum for its part of A's row and its row of B. The whole warp calls this.
#[inline(always)]
fn close<S: Semiring>(
    args: &DotArgs,
    product: &Multiplier<S>,
    rows @ (a, b): (Sorted, Sorted),
    anchor: Anchor,
    room: Shared<Quad>,
) -> Partial<S> {
    if !warp_vote_any(FULL_MASK, a.len().max(b.len()) > 4) {
        let mut sum = product.empty();
        meet(product, &mut sum, rows, anchor);
        return sum;
    }
    let is_long = a.len() > LONGEST[0] || b.len() > LONGEST[1];
    let sum = long_pairs(product, rows, anchor, is_long);
    // The rows at the triangle's tip are asked for most often.
    let is_cold = |run: Sorted| match Triangle::current() {
        Triangle::Upper => run.start < args.wedges.hot,
        Triangle::Lower => run.start >= args.wedges.hot,
    };
    deal(product, sum, if is_long { b.emptied() } else { b }, FewColumns(a), anchor, room, is_cold)
}

/// Computes the entries at the `positions` that each lane has in its `row`. The lanes have consecutive rows,
/// from `first`. The whole warp calls this.
#[inline(always)]
fn compute<S: Semiring>(
    args: &DotArgs,
    product: &Multiplier<S>,
    output: &mut Output<S>,
    first: u32,
    row: Sorted,
    positions: Sorted,
) {
    let room = dynamic_shared_mem::<Quad>().offset(warp_in_block() * (DEAL_BYTES / 16));
    let (before, total) = warp_scan(positions.len());
    let mut dealt = 0;
    while dealt < total {
        let item = (dealt + lane_id()).min(total - 1);
        let owner = lane_holding(before, item);
        let position = from_lane(positions.start.wrapping_sub(before), owner).wrapping_add(item);
        let mut pair = args.operands.pair(LaneEntry {
            position,
            slot: first + owner,
            column: row.at(position),
            live: dealt + lane_id() < total,
        });
        let a = Triangle::current().beyond(row.of_lane(owner), position);
        if constant!(Mode) != 0 && pair.allowed && are_few(a) {
            pair.allowed = admits(args.wedges.signatures.read(pair.j as usize).into(), a);
        }
        let b = product.b.row(pair.j, pair.allowed);
        let a = if pair.allowed { a } else { a.emptied() };
        output.put(position, close(args, product, (a, b), product.anchor(pair), room), false);
        dealt += WARP_SIZE;
    }
}

crate::kernel! {
    /// Each warp takes an equal share of the rows and entries together: the entry at position p of row i is
    /// number i + p. If `Mode` is 1 there are signatures, and the guess has been checked.
    Wedges<S: Semiring> = "dot_wedges", |args: &DotArgs| {
        let product = Multiplier::<S>::new(args);
        let triangle = Triangle::current();
        // The rows at the tip take longest, so they start first.
        let block = match triangle {
            Triangle::Upper => grid_dim_x() - 1 - block_idx_x(),
            Triangle::Lower => block_idx_x(),
        };
        let start = (block * (block_dim_x() / WARP_SIZE) + warp_in_block()) * args.per_warp;
        let end = start + args.per_warp;
        if start >= args.count || (constant!(Mode) != 0 && args.wedges.refuted.read(0) != 0) {
            return;
        }
        let offsets = product.a.offsets();
        let mut first = offsets.last_by_warp(|slot, offset| slot + offset <= start);
        if 64 * lane_id() < args.per_warp {
            offsets.array.prefetch((first + 32 * lane_id()) as usize);
        }
        if 32 * lane_id() < args.per_warp {
            product.a.view.indices.prefetch((start - first + 32 * lane_id()) as usize);
        }

        let mut output = Output::new(product);
        let mut is_refuted = false;
        loop {
            let slot = first + lane_id();
            let row = product.a.row(slot, slot < offsets.end);
            if constant!(Mode) == 0 {
                is_refuted |= !triangle.holds(slot, row);
            }
            let mut positions = triangle.inner(row);
            positions.start = positions.start.max(start.saturating_sub(slot));
            positions.end = positions.end.min(end.saturating_sub(slot)).max(positions.start);
            compute(args, &product, &mut output, first, row, positions);
            first += WARP_SIZE;
            if first >= offsets.end || first + from_lane(row.end, WARP_SIZE - 1) >= end {
                break;
            }
        }
        if is_refuted {
            args.wedges.refuted.atomic_or(0, 1);
        }
        output.finish();
    }
}
