//! Sparse × a dense matrix: a thread takes four columns of B through a whole share of A.
//!
//! Neighbouring threads have the same share, so together they read whole rows of B, four rows at a
//! time. `Mode` is 1 if B is full and its rows are whole quads, which then move in vector loads.

use bytemuck::Zeroable;
use warpblas_simt::thread::index_1d;

use super::PullArgs;
use super::carries::Sums;
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Semiring};
use crate::ops::factors::monoid_of;
use crate::primitives::{is_given, set_bits};
use crate::unroll;
use crate::view::{Form, Matrix};

/// A thread's columns.
#[derive(Clone, Copy)]
struct Columns {
    first: u32,
    /// Of B.
    width: u32,
}

impl Columns {
    #[inline(always)]
    fn are_a_quad() -> bool {
        constant!(Mode) != 0
    }

    #[inline(always)]
    fn has(self, column: usize) -> bool {
        Self::are_a_quad() || (column as u32) < self.width - self.first
    }

    /// The position of the first in a row.
    #[inline(always)]
    fn start(self, row: usize) -> usize {
        row * self.width as usize + self.first as usize
    }

    #[inline(always)]
    fn read<C: Codec>(self, b: Matrix, codec: C, row: u32) -> [C::Value; 4] {
        let start = self.start(row as usize);
        let mut values = [Zeroable::zeroed(); 4];
        if Self::are_a_quad() {
            return b.value_quad(codec, start / 4);
        }
        unroll!(column in 4 => if self.has(column) { values[column] = b.value(codec, start + column) });
        values
    }
}

impl<M: Monoid> Sums<M> {
    #[inline(always)]
    fn store(mut self, args: &PullArgs, columns: Columns, slot: u32) {
        let codec = M::current().codec();
        let start = columns.start(slot as usize);
        unroll!(column in 4 => if self.found >> column & 1 == 0 { self.values[column] = Zeroable::zeroed() });
        if Columns::are_a_quad() {
            codec.store_quad(args.values, start / 4, self.values);
        } else {
            unroll!(column in 4 => if columns.has(column) {
                codec.store(args.values, start + column, self.values[column]);
            });
        }
        if !is_given(args.present) {
            return;
        }
        if args.factors.b().is(Form::BITMAP) {
            set_bits(args.present, start, self.found);
        } else if self.found != 0 && columns.first.is_multiple_of(32) {
            // All columns are alike, so one thread in eight sets their bits.
            set_bits(
                args.present,
                start,
                u32::MAX >> 32_u32.saturating_sub(columns.width - columns.first),
            );
        }
    }
}

#[inline(always)]
fn pull<S: Semiring>(args: &PullArgs, number: usize, columns: Columns) {
    let factors = &args.factors;
    let share = args.share(number);
    let (monoid, codec) = monoid_of::<S>();
    let a = factors.a();
    let b = factors.b();
    let mut slot = share.slots.start;
    let end_of =
        |slot: u32| if slot < share.slots.end { a.offsets().at(slot + 1) } else { u32::MAX };
    let mut sums = Sums::<S::Monoid>::empty();
    let mut row_end = end_of(slot);
    let entries = a.run(0, share.positions.end);
    let mut first = share.positions.start / 4 * 4;
    let mut next = entries.quad_at(first);
    while first < share.positions.end {
        let ks = next;
        let mut x = [Zeroable::zeroed(); 4];
        let mut y = [[Zeroable::zeroed(); 4]; 4];
        next = entries.quad_at(first + 4);
        if let Some(codec) = S::current().b() {
            unroll!(entry in 4 => y[entry] = columns.read(b, codec, ks[entry]));
        }
        if let Some(codec) = S::current().a() {
            x = a.last_value_quad(codec, first / 4, factors.count);
        }
        unroll!(entry in 4 => if share.positions.contains(&(first + entry as u32)) {
            while row_end <= first + entry as u32 {
                core::mem::replace(&mut sums, Sums::empty()).store(args, columns, slot);
                slot += 1;
                row_end = end_of(slot);
            }
            let k = ks[entry];
            let row = if S::current().is_positional() { a.row_in(slot) } else { 0 };
            unroll!(column in 4 => if columns.has(column) && b.holds(columns.start(k as usize) + column) {
                let term = factors.multiply::<S>((x[entry], y[entry][column]), [row, k, columns.first + column as u32]);
                sums.values[column] = monoid.add(sums.values[column], term);
                sums.found |= 1 << column;
            });
        });
        first += 4;
    }
    while slot < share.slots.end {
        core::mem::replace(&mut sums, Sums::empty()).store(args, columns, slot);
        slot += 1;
    }
    codec.store_quad(args.carries, index_1d(), sums.values);
    args.carried.store(index_1d(), sums.found as u8);
}

crate::kernel! {
    /// A thread for each share and four columns. It takes no mask, and is never flipped.
    PullWide<S: Semiring> = "pull_wide", |args: &PullArgs| {
        let width = args.factors.b.columns;
        let quads = width.div_ceil(4).max(1) as usize;
        if index_1d() / quads < args.shares as usize {
            pull::<S>(args, index_1d() / quads, Columns { first: 4 * (index_1d() % quads) as u32, width });
        }
    }
}
