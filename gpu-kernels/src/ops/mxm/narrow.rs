//! A 16-bit copy of the columns, for counting against resident rows that lie in the last 2¹⁶.
//!
//! Streaming is bound by the cache, and this halves its bytes. Chosen when most pairs have such a row,
//! as they do when a skewed graph is in order of degree, or a matrix is narrow.

use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::index_1d;
use warpblas_simt::{Global, Quad};

use super::multiplier::{Anchor, Lanes, Multiplier, Partial};
use super::overlap::Extent;
use super::resident_table::Bitmap;
use super::stream::{Walk, live_columns};
use crate::collective::sorted::Sorted;
use crate::constants::constant;
use crate::operators::Semiring;
use crate::primitives::keys::MapArgs;
use crate::unroll;

/// The column whose code is 0. So are the codes of all before it.
#[inline(always)]
pub fn origin(columns: u32) -> u32 {
    columns.saturating_sub(1 << 16)
}

/// Whether a row that starts at column `first` has no code in common with other columns.
#[inline(always)]
pub(super) fn is_narrow(first: u32, columns: u32) -> bool {
    first > origin(columns) || origin(columns) == 0
}

crate::kernel! {
    /// Each thread makes four codes of a quad of columns. `parameter` is the matrix's columns.
    NarrowColumns = "narrow_columns", |args: &MapArgs| {
        if index_1d() < args.count as usize {
            let Quad(mut codes) = args.from.cast().read_once(index_1d());
            unroll!(index in 4 => codes[index] = codes[index].saturating_sub(origin(args.parameter as u32)));
            let [a, b, c, d] = codes;
            args.to.cast().store(index_1d(), u64::from(a | b << 16) | u64::from(c | d << 16) << 32);
        }
    }
}

/// A resident row with a bit for every code, so that a probe checks no range.
#[derive(Clone, Copy)]
pub(super) struct NarrowRow {
    words: Shared<u32>,
    /// The other operand's codes, padded to a multiple of eight.
    streamed: Global<Quad>,
}

impl NarrowRow {
    /// The bytes of shared memory that it takes.
    #[inline(always)]
    pub fn bytes(columns: u32) -> u32 {
        Bitmap::bytes(columns - 1 - origin(columns))
    }

    /// The whole block calls this.
    #[inline(always)]
    pub fn build(row: Sorted, columns: u32, streamed: Global<Quad>) -> Self {
        Bitmap::build(Extent { row, first: origin(columns), last: columns - 1 });
        Self { words: dynamic_shared_mem(), streamed }
    }

    /// The row's bit for the code in the low half of `code`, as the highest bit.
    #[inline(always)]
    fn has(self, code: u32) -> u32 {
        self.words.load((code & 0xffff) / 32) >> (code % 32) << 31
    }
}

impl Walk for NarrowRow {
    /// A lane takes twice the usual columns, so half the lanes cover as much of a run.
    #[inline(always)]
    fn group() -> Lanes {
        Lanes { width: constant!(Group).div_ceil(2) }
    }

    #[inline(always)]
    fn of_lane(self, _source: u32) -> Self {
        self
    }

    #[inline(always)]
    fn walk<S: Semiring>(
        self,
        product: &Multiplier<S>,
        run: Sorted,
        _: Anchor,
        lanes: Lanes,
    ) -> Partial<S> {
        let mut sum = product.empty();
        let mut position = (run.start & !7) + 8 * lanes.rank();
        while position < run.end {
            let Quad(codes) = self.streamed.read(position as usize / 8);
            let mut found = 0;
            unroll!(index in 4 => {
                found = found >> 1 | self.has(codes[index]);
                found = found >> 1 | self.has(codes[index] >> 16);
            });
            sum.terms += (found >> 24 & live_columns(run, position, 8)).count_ones();
            position += 8 * lanes.width;
        }
        sum
    }
}
