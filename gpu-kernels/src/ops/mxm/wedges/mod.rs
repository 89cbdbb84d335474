//! Wedges: the product of a strictly [`Triangle`] pattern with its own transpose, under itself.
//!
//! A warp takes 32 rows at a time, and deals out those of their entries that can have a term. Only these
//! fetch a row of B, which is what takes the time. Chosen for many rows of a few entries.
//!
//! That the pattern is triangular is only the survey's guess. The kernel checks each row as it goes, since a
//! pass for that would add a sixth to the time, and the host starts again if the guess is `refuted`.

mod queue;
pub mod signatures;
pub mod triangle;
mod walk;

use core::ops::Range;

use warpblas_simt::Quad;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any};

use self::queue::{QUEUE_BYTES, Queue};
use self::triangle::Triangle;
use self::walk::{Wedge, for_each_wedge};
use super::DotArgs;
use super::deal::{DEAL_BYTES, deal};
use super::long_pairs::long_pairs;
use super::multiplier::{Multiplier, Partial};
use super::sink::Output;
use super::stream::{Lookup, Matches};
use super::thread::meet;
use crate::collective::sorted::Sorted;
use crate::collective::warp_in_block;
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

/// Gives each lane the sum for its wedge. The whole warp calls this.
#[inline(always)]
fn close<S: Semiring>(
    args: &DotArgs,
    product: &Multiplier<S>,
    Wedge { pair, beyond }: Wedge,
    room: Shared<Quad>,
) -> Partial<S> {
    let a = if pair.allowed { beyond } else { beyond.emptied() };
    let b = product.b.row(pair.j, pair.allowed);
    let rows = (a, b);
    let anchor = product.anchor(pair);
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

/// This warp's share of the rows and entries. The rows at the tip take longest, so they start first. The
/// whole warp calls this.
#[inline(always)]
fn share(args: &DotArgs) -> Range<u32> {
    let block = match Triangle::current() {
        Triangle::Upper => grid_dim_x() - 1 - block_idx_x(),
        Triangle::Lower => block_idx_x(),
    };
    let start = (block * (block_dim_x() / WARP_SIZE) + warp_in_block()) * args.per_warp;
    start..start + args.per_warp
}

/// The bytes of shared memory that a warp needs.
#[inline(always)]
pub fn shared_bytes(is_signed: bool) -> u32 {
    DEAL_BYTES + if is_signed { QUEUE_BYTES } else { 0 }
}

crate::kernel! {
    /// If `Mode` is 1 there are signatures, and the pass that made them has checked the guess.
    Wedges<S: Semiring> = "dot_wedges", |args: &DotArgs| {
        let is_signed = constant!(Mode) != 0;
        let share = share(args);
        if share.start >= args.count || (is_signed && args.wedges.refuted.read(0) != 0) {
            return;
        }
        let product = Multiplier::<S>::new(args);
        let room = dynamic_shared_mem::<Quad>().offset(warp_in_block() * (shared_bytes(is_signed) / 16));
        let mut output = Output::new(product);
        let mut queue = Queue::new(room.offset(DEAL_BYTES / 16));
        let are_within = for_each_wedge(&args.operands, share, #[inline(always)] |mut wedge| {
            if is_signed {
                queue.offer(args, wedge);
                if queue.len() < WARP_SIZE {
                    return;
                }
                wedge = queue.take(args);
            }
            output.put(wedge.pair.position, close(args, &product, wedge, room), false);
        });
        if is_signed && queue.len() > 0 {
            let wedge = queue.take(args);
            output.put(wedge.pair.position, close(args, &product, wedge, room), false);
        }
        if !is_signed && !are_within {
            args.wedges.refuted.atomic_or(0, 1);
        }
        output.finish();
    }
}
