//! A 16-bit copy of the columns, for streaming past resident rows that lie in the last 2¹⁶.
//!
//! Streaming is bound by the cache, and this halves its bytes. Chosen when most pairs have such a row,
//! as they do when a skewed graph is in order of degree, or a matrix is narrow.

use bytemuck::Zeroable;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::index_1d;
use warpblas_simt::{Global, Quad};

use super::multiplier::{Anchor, Factors, Lanes, Multiplier, Partial};
use super::resident_table::fill;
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
///
/// If positions are needed, a word has the bits of only 16 codes. Its high half counts the row's columns
/// before them.
#[derive(Clone, Copy)]
pub(super) struct NarrowRow {
    words: Shared<u32>,
    /// The row's first position.
    start: u32,
    is_b: bool,
    /// The other operand's codes, padded to a multiple of eight.
    streamed: Global<Quad>,
}

impl NarrowRow {
    /// The bytes of shared memory that it takes.
    #[inline(always)]
    pub fn bytes(columns: u32, needs_positions: bool) -> u32 {
        4 * (columns - origin(columns)).div_ceil(if needs_positions { 16 } else { 32 })
    }

    /// The whole block calls this.
    #[inline(always)]
    pub fn build<S: Semiring>(
        product: &Multiplier<S>,
        row: Sorted,
        is_b: bool,
        streamed: Global<Quad>,
    ) -> Self {
        let columns = product.a.view.columns;
        let words = dynamic_shared_mem::<u32>();
        let code_at = |position: u32| row.at(position) - origin(columns);
        fill(Self::bytes(columns, product.needs_positions()), row, |position| {
            let code = code_at(position);
            if product.needs_positions() {
                let is_first = position == row.start || code_at(position - 1) / 16 != code / 16;
                let before = if is_first { position - row.start } else { 0 };
                words.atomic_or(code / 16, before << 16 | 1 << (code % 16));
            } else {
                words.atomic_or(code / 32, 1 << (code % 32));
            }
        });
        Self { words, start: row.start, is_b, streamed }
    }

    /// The row's bit for the code in the low half of `code`, as the highest bit.
    #[inline(always)]
    fn has(self, code: u32) -> u32 {
        self.words.load((code & 0xffff) / 32) >> (code % 32) << 31
    }

    /// How many of the `live` among eight codes the row has.
    #[inline(always)]
    fn count(self, codes: [u32; 4], live: u32) -> u32 {
        let mut found = 0;
        unroll!(index in 4 => {
            found = found >> 1 | self.has(codes[index]);
            found = found >> 1 | self.has(codes[index] >> 16);
        });
        (found >> 24 & live).count_ones()
    }

    /// Adds the terms of the `live` among eight codes, which start at `position`.
    #[inline(always)]
    fn add_terms<S: Semiring>(
        self,
        product: &Multiplier<S>,
        sum: &mut Partial<S>,
        position: u32,
        codes: [u32; 4],
        live: u32,
        anchor: Anchor,
    ) {
        let mut unpacked = [0; 8];
        let mut words = [0; 8];
        unroll!(index in 8 => {
            unpacked[index] = codes[index / 2] >> (index % 2 * 16) & 0xffff;
            words[index] = self.words.load(unpacked[index] / 16);
        });
        // All loads go out before the first value is used.
        let mut found = [false; 8];
        let mut factors: [Factors<S>; 8] = [(Zeroable::zeroed(), Zeroable::zeroed()); 8];
        unroll!(index in 8 => {
            let through = words[index] << (31 - unpacked[index] % 16);
            found[index] = (through >> 31 != 0) & (live >> index & 1 != 0);
            let here = position + index as u32;
            let there = (self.start + (words[index] >> 16) + through.count_ones()).wrapping_sub(1);
            let (in_a, in_b) = if self.is_b { (here, there) } else { (there, here) };
            if found[index] {
                factors[index] = product.visit(in_a as usize, in_b as usize);
            }
        });
        unroll!(index in 8 => if found[index] {
            let column = origin(product.a.view.columns) + unpacked[index];
            product.add_term(&mut sum.value, factors[index], anchor, column);
            sum.terms += 1;
        });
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
        anchor: Anchor,
        lanes: Lanes,
    ) -> Partial<S> {
        let mut sum = product.empty();
        let mut position = (run.start & !7) + 8 * lanes.rank();
        while position < run.end && !product.is_terminal(sum) {
            let Quad(codes) = self.streamed.read(position as usize / 8);
            let live = live_columns(run, position, 8);
            if product.needs_positions() {
                self.add_terms(product, &mut sum, position, codes, live, anchor);
            } else {
                sum.terms += self.count(codes, live);
            }
            position += 8 * lanes.width;
        }
        sum
    }
}
