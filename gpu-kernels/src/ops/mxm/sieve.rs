//! One thread for each pair of middling rows that seldom meet: it streams B's row through a Bloom
//! filter of the few rows of A that its warp uses, and searches only for the columns that pass.
//!
//! Chosen for flat graphs with few triangles, where the time goes to fetching scattered rows, and
//! a search for every column would leave too few loads in flight.

use warpblas_simt::Quad;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::thread_idx_x;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, lane_id, sync_warp, warp_vote_ballot};

use super::DotArgs;
use super::batches::for_each_batch;
use super::long_pairs::long_pairs;
use super::multiplier::{Anchor, Multiplier, Partial};
use super::stream::live_columns;
use crate::collective::from_lane;
use crate::collective::sorted::Sorted;
use crate::operators::Semiring;
use crate::unroll;

/// The bytes of shared memory that a warp needs. With 64 columns in it, 1 stranger in 1000 passes.
pub const FILTER_BYTES: u32 = 1024;

/// The longest row that one thread takes.
const LONGEST: u32 = 128;

#[derive(Clone, Copy)]
struct Filter(Shared<u32>);

impl Filter {
    /// A column's word, and its two bits there.
    #[inline(always)]
    fn place(column: u32) -> (u32, [u32; 2]) {
        let hash = column.wrapping_mul(0x9e37_79b1);
        (hash >> (32 - (FILTER_BYTES / 4).ilog2()), [column % 32, (hash >> 16) % 32])
    }

    /// Holds each lane's row. The whole warp calls this, with rows in ascending order.
    #[inline(always)]
    fn of(row: Sorted) -> Self {
        let words =
            dynamic_shared_mem::<u32>().offset(thread_idx_x() / WARP_SIZE * (FILTER_BYTES / 4));
        let lanes = warp_vote_ballot(FULL_MASK, !row.is_empty());
        let start = from_lane(row.start, lanes.trailing_zeros());
        let end = from_lane(row.end, (lanes | 1).ilog2());
        // Rows that lie far apart in A are not worth gathering: then every column passes.
        let gathered = lanes != 0 && end - start <= FILTER_BYTES / 2;
        sync_warp(FULL_MASK);
        for part in 0..FILTER_BYTES / 16 / WARP_SIZE {
            words
                .cast()
                .store(part * WARP_SIZE + lane_id(), Quad([if gathered { 0 } else { !0 }; 4]));
        }
        sync_warp(FULL_MASK);
        let mut position = start + lane_id();
        while gathered && position < end {
            let (word, [first, second]) = Self::place(row.at(position));
            words.atomic_or(word, 1 << first | 1 << second);
            position += WARP_SIZE;
        }
        sync_warp(FULL_MASK);
        Self(words)
    }

    /// A bit for each of the columns that may be held.
    #[inline(always)]
    fn passes(self, columns: [u32; 4]) -> u32 {
        let mut passed = 0;
        unroll!(index in 4 => {
            let (word, [first, second]) = Self::place(columns[index]);
            let word = self.0.load(word);
            passed |= (word >> first & word >> second & 1) << index;
        });
        passed
    }
}

#[inline(always)]
fn sift<S: Semiring>(
    product: &Multiplier<S>,
    mut sum: Partial<S>,
    (a, b): (Sorted, Sorted),
    anchor: Anchor,
) -> Partial<S> {
    let mut position = b.start & !3;
    let mut quads = [b.quad_at(position), b.quad_at(position + 4)];
    let filter = Filter::of(a);
    while position < b.end && !product.is_terminal(sum) {
        let [low, high] = quads;
        quads = [b.quad_at(position + 8), b.quad_at(position + 12)];
        let mut passed =
            (filter.passes(low) | filter.passes(high) << 4) & live_columns(b, position, 8);
        while passed != 0 {
            let in_b = position + passed.trailing_zeros();
            passed &= passed - 1;
            let column = b.at(in_b);
            if let Some(in_a) = a.find(column) {
                product.add_match(&mut sum, [in_a as usize, in_b as usize], anchor, column);
            }
        }
        position += 8;
    }
    sum
}

crate::kernel! {
    /// The sieve variant. It takes its entries straight from the mask, never from a list.
    Sieve<S: Semiring> = "dot_sieve", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            let (sum, rows) = long_pairs(product, pair, LONGEST);
            sift(product, sum, rows, product.anchor(pair))
        });
    }
}
