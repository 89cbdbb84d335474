//! Dense × dense (SDDMM): a group of lanes strides along both rows. Every entry costs the same, so
//! there are no buckets.

use core::ops::Range;

use bytemuck::Zeroable;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use super::DotArgs;
use super::batches::for_each_batch;
use super::mask::Pair;
use super::multiplier::{Lanes, Multiplier, Partial};
use crate::collective::{from_lane, lane_id};
use crate::constants::constant;
use crate::operators::{Codec, Semiring};
use crate::primitives::{compact::move_values, keys::MapArgs};
use crate::unroll;
use crate::view::{Form, Matrix};

crate::kernel! {
    /// For any dense operands, one column at a time.
    Dense<S: Semiring> = "dot_dense", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            by_columns(product, pair, args.parts.of(0..args.operands.a.columns))
        });
    }
}

crate::kernel! {
    /// For full operands, with groups of four lanes or more. If the rows are padded, `Mode` is
    /// the quads in each.
    DenseQuads<S: Semiring> = "dot_dense_quads", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| by_quads(product, pair));
    }
}

#[inline(always)]
fn by_columns<S: Semiring>(product: &Multiplier<S>, pair: Pair, columns: Range<u32>) -> Partial<S> {
    let lanes = Lanes { width: constant!(Group) };
    let allowed = warp_vote_ballot(FULL_MASK, pair.allowed);
    let mut mine = product.empty();
    for source in lanes.first()..lanes.first() + lanes.width {
        let (i, j) = (from_lane(pair.i, source), from_lane(pair.j, source));
        let anchor = product.anchor(Pair { i, j, ..pair });
        let end = if allowed >> source & 1 != 0 { columns.end as usize } else { 0 };
        let mut share = product.empty();
        let mut k = columns.start as usize + lanes.rank() as usize;
        while k < end && !product.is_terminal(share) {
            let in_a = product.a.dense_start(i) + k;
            let in_b = product.b.dense_start(j) + k;
            if product.a.holds(in_a) && product.b.holds(in_b) {
                product.add_match(&mut share, [in_a, in_b], anchor, k as u32);
            }
            k += lanes.width as usize;
        }
        product.gather(&mut mine, share, lanes, pair.allowed && lane_id() == source);
    }
    mine
}

/// A group works on four consecutive entries at once, to keep four vector loads of B in flight.
/// They mostly share A's row, which then stays in registers.
#[inline(always)]
fn by_quads<S: Semiring>(product: &Multiplier<S>, pair: Pair) -> Partial<S> {
    let lanes = Lanes { width: constant!(Group) };
    let quads = product.a.view.columns.div_ceil(4);
    if let Some(codec) = product.semiring.a() {
        prefetch_row(product.a, codec, pair.i);
    }
    let allowed = warp_vote_ballot(FULL_MASK, pair.allowed);
    let mut mine = product.empty();
    for turn in 0..lanes.width / 4 {
        // Rows that wait long in the cache are evicted unread, so each is asked for just in time.
        let is_due = lanes.rank() / 4 == turn;
        if let (Some(codec), true) = (product.semiring.b(), is_due) {
            prefetch_row(product.b, codec, pair.j);
        }
        let first = lanes.first() + 4 * turn;
        let mut pairs = [pair; 4];
        unroll!(entry in 4 => {
            let source = first + entry as u32;
            let (i, j) = (from_lane(pair.i, source), from_lane(pair.j, source));
            pairs[entry] = Pair { i, j, allowed: allowed >> source & 1 != 0, ..pair };
        });
        let mut shares = [product.empty(); 4];
        let mut quad = if allowed >> first & 0xf != 0 { lanes.rank() } else { quads };
        while quad < quads {
            add_quads(product, &mut shares, &pairs, quad);
            let mut finished = true;
            unroll!(entry in 4 => finished &= product.is_terminal(shares[entry]));
            quad = if finished { quads } else { quad + lanes.width };
        }
        unroll!(entry in 4 => {
            let share = if pairs[entry].allowed { shares[entry] } else { product.empty() };
            let own = pair.allowed && lane_id() == first + entry as u32;
            product.gather(&mut mine, share, lanes, own);
        });
    }
    mine
}

/// Asks for the first cache lines of a row. That puts them in flight with no registers.
#[inline(always)]
fn prefetch_row(matrix: Matrix, codec: impl Codec, row: u32) {
    let start = matrix.view.values.offset(4 * first_quad(matrix, row) * codec.size());
    let bytes = if matrix.is(Form::ISO) { 0 } else { matrix.view.columns as usize * codec.size() };
    for line in 0..4 {
        if constant!(Prefetch) != 0 && 128 * line < bytes {
            start.prefetch(128 * line);
        }
    }
}

#[inline(always)]
fn first_quad(matrix: Matrix, row: u32) -> usize {
    let padded = constant!(Mode);
    row as usize * if padded != 0 { padded } else { matrix.view.columns / 4 } as usize
}

#[inline(always)]
fn add_quads<S: Semiring>(
    product: &Multiplier<S>,
    shares: &mut [Partial<S>; 4],
    pairs: &[Pair; 4],
    quad: u32,
) {
    let quad_in = |row: u32| first_quad(product.a, row) + quad as usize;
    let live = if constant!(Mode) != 0 { (product.a.view.columns - 4 * quad).min(4) } else { 4 };
    let (mut a, mut b) = ([Zeroable::zeroed(); 4], [[Zeroable::zeroed(); 4]; 4]);
    if let Some(codec) = product.semiring.b() {
        unroll!(entry in 4 => b[entry] = product.b.value_quad(codec, quad_in(pairs[entry].j)));
    }
    unroll!(entry in 4 => {
        let is_new_row = entry == 0 || pairs[entry].i != pairs[entry.saturating_sub(1)].i;
        if let (Some(codec), true) = (product.semiring.a(), is_new_row) {
            a = product.a.value_quad(codec, quad_in(pairs[entry].i));
        }
        let anchor = product.anchor(pairs[entry]);
        shares[entry].terms += live;
        unroll!(index in 4 => if live > index as u32 {
            let factors = (a[index], b[entry][index]);
            product.add_term(&mut shares[entry].value, factors, anchor, 4 * quad + index as u32);
        });
    });
}

crate::kernel! {
    /// Copies rows of `parameter` values, and repeats each one's last up to `Mode` quads. A thread moves
    /// a value in each quarter of a row.
    PadRows = "pad_rows", |args: &MapArgs| {
        let quads = constant!(Mode).max(1) as usize;
        let columns = args.parameter as usize;
        let row = index_1d() / quads;
        let first = index_1d() % quads;
        if index_1d() < args.count as usize {
            let mut at = [0; 4];
            let mut sources = [0; 4];
            unroll!(turn in 4 => {
                at[turn] = (4 * row + turn) * quads + first;
                sources[turn] = row * columns + (turn * quads + first).min(columns - 1);
            });
            move_values::<4>(args.to, at, args.from, sources);
        }
    }
}
