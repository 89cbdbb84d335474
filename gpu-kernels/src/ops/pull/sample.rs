//! Finds the columns that A's entries name most often, from a sample that a block draws.

use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, sync_threads, thread_idx_x};
use warpblas_simt::warp::WARP_SIZE;

use crate::collective::block_scan;
use crate::ops::factors::Factors;
use crate::unroll;

/// Hashing multiplies by the first, and the second undoes that.
const MIX: u32 = 0x9E37_79B1;
const UNMIX: u32 = 0x0E8B_2F51;
const _: () = assert!(MIX.wrapping_mul(UNMIX) == 1);

/// Marks a claim by a column that has been drawn twice running for its place.
const TWICE: u32 = 1 << 31;

/// The entries that decide whether a larger sample is drawn.
const TRIAL: u32 = 4096;

/// The shared memory for the trial.
pub const TRIAL_BYTES: u32 = 4 * (WARP_SIZE + TRIAL);

/// What an entry claims a place for, and the low bits of its column that this ignores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Column = 0,
    /// The columns whose values of four bytes are read together.
    Sector = 3,
}

/// A hash table with one column to a place.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub places: Shared<u32>,
    /// A power of two, from 32 up.
    pub count: u32,
}

impl Table {
    /// The bits of a hash that its place does not tell.
    #[inline(always)]
    fn shift(self) -> u32 {
        self.count.leading_zeros() + 1
    }

    #[inline(always)]
    fn rest(self, hash: u32) -> u32 {
        hash & ((1 << self.shift()) - 1)
    }

    /// Starts afresh, and lets some `quads` of entries, at most `count`, claim places. A later round's claim
    /// wins, unless the earlier is marked [`TWICE`].
    /// Gives how many of this thread's claims were such repeats. The whole block calls this.
    #[inline(always)]
    pub(super) fn draw(self, factors: &Factors, quads: u32, unit: Unit) -> u32 {
        let all = factors.count.div_ceil(4);
        let mut at = thread_idx_x();
        while at < self.count {
            self.places.store(at, 0);
            at += block_dim_x();
        }
        sync_threads();
        let mut draw = thread_idx_x();
        let mut repeats = 0;
        while draw < quads {
            // Two threads share a sector.
            let spread = ((u64::from((draw / 2).wrapping_mul(MIX)) * u64::from(all)) >> 32) as u32;
            let drawn = factors.a.indices.read_quad((spread ^ (draw & 1)).min(all - 1) as usize);
            unroll!(k in 4 => {
                let hash = (drawn[k] >> unit as u32).wrapping_mul(MIX);
                let place = hash >> self.shift();
                let claim = (draw / WARP_SIZE) << self.shift() | self.rest(hash);
                let earlier = self.places.atomic_max(place, claim) & !TWICE;
                // Neighbouring rows that share a column, as in a band, are no sign that it is much used.
                if self.rest(earlier) == self.rest(hash) && (unit == Unit::Sector || earlier != claim) {
                    self.places.atomic_max(place, claim | TWICE);
                    repeats += 1;
                }
            });
            draw += block_dim_x();
        }
        sync_threads();
        repeats
    }

    /// Replaces the best claim to a place by its column, which need not be one of A's if there was no claim.
    #[inline(always)]
    pub(super) fn award(self, place: u32) -> u32 {
        let column =
            (place << self.shift() | self.rest(self.places.load(place))).wrapping_mul(UNMIX);
        self.places.store(place, column);
        column
    }

    /// The place that a column was awarded.
    #[inline(always)]
    pub(super) fn find(self, column: u32) -> Option<u32> {
        let place = column.wrapping_mul(MIX) >> self.shift();
        (self.places.load(place) == column).then_some(place)
    }
}

/// Whether so many in a thousand of some entries repeat a column, and few more than that repeat a sector of
/// the vector. Where they do, the L1 cache serves better. The whole block calls this.
#[inline(always)]
pub(super) fn is_skewed(factors: &Factors, least: u32) -> bool {
    let table = Table { places: dynamic_shared_mem::<u32>().offset(WARP_SIZE), count: TRIAL };
    let columns = block_scan(table.draw(factors, TRIAL / 4, Unit::Column)).1;
    1000 * columns >= least * TRIAL
        && block_scan(table.draw(factors, TRIAL / 4, Unit::Sector)).1 <= 2 * columns
}
