//! A 16-bit copy of the columns, for streaming past resident rows that lie in the last 2¹⁶.
//!
//! Streaming is bound by the cache, and this halves its bytes. Chosen when most pairs have such a row,
//! as they do when a skewed graph is in order of degree, or a matrix is narrow.

use bytemuck::Zeroable;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::index_1d;
use warpblas_simt::{Global, Quad};

use super::multiplier::{Anchor, Lanes, Multiplier, Partial};
use super::resident_table::fill;
use super::stream::{Walk, live_columns};
use crate::collective::sorted::Sorted;
use crate::constants::constant;
use crate::operators::{Codec, Semiring};
use crate::primitives::keys::MapArgs;
use crate::unroll;
use crate::view::Matrix;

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
/// If positions are needed, a word has the bits of only 16 codes, with the first highest. Its high half counts
/// the row's columns up to the last of them.
#[derive(Clone, Copy)]
pub(super) struct NarrowRow {
    words: Shared<u32>,
    /// The row's first position.
    start: u32,
    is_b: bool,
    /// The other operand's codes, padded to a multiple of eight.
    streamed: Global<Quad>,
    streamed_entries: u32,
}

impl NarrowRow {
    /// The bytes of shared memory that it takes.
    #[inline(always)]
    pub fn bytes(columns: u32, needs_positions: bool) -> u32 {
        4 * (columns - origin(columns)).div_ceil(if needs_positions { 16 } else { 32 })
    }

    /// The row has under 2¹⁶ columns. The whole block calls this.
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
                let is_last = position + 1 == row.end || code_at(position + 1) / 16 != code / 16;
                let through = if is_last { position + 1 - row.start } else { 0 };
                words.atomic_or(code / 16, through << 16 | 0x8000 >> (code % 16));
            } else {
                words.atomic_or(code / 32, 1 << (code % 32));
            }
        });
        let other = if is_b { product.a } else { product.b };
        let streamed_entries = other.offsets().at(other.view.slots);
        Self { words, start: row.start, is_b, streamed, streamed_entries }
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

    /// A quad of the streamed operand's values, if the semiring reads them.
    #[inline(always)]
    fn streamed_values<C: Codec>(
        self,
        matrix: Matrix,
        codec: Option<C>,
        quad: u32,
    ) -> [C::Value; 4] {
        match codec {
            Some(codec) => matrix.last_value_quad(codec, quad, self.streamed_entries),
            None => [Zeroable::zeroed(); 4],
        }
    }

    /// Adds the terms of the `live` among the four codes of a `quad`. Integer instructions bound
    /// this, so it is written to need few.
    #[inline(always)]
    fn add_terms<S: Semiring>(
        self,
        product: &Multiplier<S>,
        sum: &mut Partial<S>,
        quad: u32,
        [low, high]: [u32; 2],
        live: u32,
        anchor: Anchor,
    ) {
        let codes = [low & 0xffff, low >> 16, high & 0xffff, high >> 16];
        let [low, high] = [low | 0x10_0010, high | 0x10_0010];
        let shifts = [low, low >> 16, high, high >> 16];
        let mut found = [false; 4];
        let mut there = [0; 4];
        unroll!(index in 4 => {
            let word = self.words.load(codes[index] / 16);
            let from_here = word.wrapping_shl(shifts[index]);
            found[index] = (from_here & live << (31 - index)).cast_signed() < 0;
            there[index] = self.start + (word >> 16) - from_here.count_ones();
        });
        // All loads go out before the first value is used. One branch costs less than eight choices.
        let Multiplier { semiring, a, b, .. } = *product;
        let (of_a, of_b) = if self.is_b {
            (self.streamed_values(a, semiring.a(), quad), gather(b, semiring.b(), there, found))
        } else {
            (gather(a, semiring.a(), there, found), self.streamed_values(b, semiring.b(), quad))
        };
        unroll!(index in 4 => if found[index] {
            let column = origin(product.a.view.columns) + codes[index];
            product.add_term(&mut sum.value, (of_a[index], of_b[index]), anchor, column);
            sum.terms += 1;
        });
    }
}

/// The values at those of four positions that are `found`, if the semiring reads them.
#[inline(always)]
fn gather<C: Codec>(
    matrix: Matrix,
    codec: Option<C>,
    positions: [u32; 4],
    found: [bool; 4],
) -> [C::Value; 4] {
    let mut values = [Zeroable::zeroed(); 4];
    if let Some(codec) = codec {
        unroll!(index in 4 => if found[index] {
            values[index] = matrix.value(codec, positions[index] as usize);
        });
    }
    values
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
                let [a, b, c, d] = codes;
                self.add_terms(product, &mut sum, position / 4, [a, b], live, anchor);
                self.add_terms(product, &mut sum, position / 4 + 1, [c, d], live >> 4, anchor);
            } else {
                sum.terms += self.count(codes, live);
            }
            position += 8 * lanes.width;
        }
        sum
    }
}
