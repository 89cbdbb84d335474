//! plus_times with no mask on the CPU, in the four widest types: each row's sums stay in registers.

use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use warpblas_kernels::algebra::{MonoidOp, Scalar, Type, cast};

use crate::algebra::loops::cast_loop;
use crate::cpu::bits::{clear, set_first};
use crate::ops::prelude::*;
use crate::primitives::cast::cast_on_cpu;
use crate::primitives::sums::{Operands, add_product};
use crate::storage::{Compressed, bit};

/// The slots that are made at a time. A's values for them are cast into a buffer that stays in the cache.
const SLOTS: usize = 256;

/// The mean length from which it pays to unroll a row's product with a vector.
const LONG_ROW: usize = 16;

/// How far ahead such a product prefetches A's columns.
const COLUMNS_AHEAD: usize = 512;

/// A product that this file can make.
pub(super) struct Plain<'a> {
    operands: Operands<'a>,
    domain: Type,
    /// B's values in the domain, unless one serves for all.
    of_b: Option<Values>,
}

impl<'a> Plain<'a> {
    /// `None` for another semiring, for gaps in a B that is no vector of values, or if casting B would
    /// be most of the work.
    pub(super) fn new(operands: Operands<'a>) -> Result<Option<Self>> {
        let [a, b] = operands.matrices;
        let Some(domain) = operands.plus_times_domain() else { return Ok(None) };
        let varies = operands.varies()[1];
        if b.pattern.bitmap().is_some() && !(varies && b.pattern.columns == 1) {
            return Ok(None);
        }
        let of_b = match b.element().scalar {
            _ if !varies => None,
            Some(of) if of == domain => Some(b.values.clone()),
            Some(of) if b.pattern.rows <= a.pattern.entries => {
                Some(cast_on_cpu(&b.values, of, domain)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { operands, domain, of_b }))
    }

    /// Makes the sums of some slots, and their bits. Where there is no term, a sum stays zero.
    pub(super) fn make(
        &self,
        slots: Range<usize>,
        words: &mut [u32],
        sums: &mut [u8],
    ) -> Result<()> {
        // Signed integers add and multiply as unsigned ones do.
        match self.domain {
            Type::F32 => self.make_in::<f32>(slots, words, cast_slice_mut(sums)),
            Type::F64 => self.make_in::<f64>(slots, words, cast_slice_mut(sums)),
            Type::I32 | Type::U32 => self.make_in::<u32>(slots, words, cast_slice_mut(sums)),
            _ => self.make_in::<u64>(slots, words, cast_slice_mut(sums)),
        }
    }

    fn make_in<T: Scalar + Pod>(
        &self,
        slots: Range<usize>,
        words: &mut [u32],
        sums: &mut [T],
    ) -> Result<()> {
        let [a, b] = self.operands.matrices;
        let Compressed { offsets, indices, .. } = a.pattern.compressed().expect("A is compressed");
        let width = b.pattern.columns;
        let [one_of_a, one_of_b] = self.operands.first_values(self.domain).map(T::from_bits);
        let of_b = self.of_b.as_ref().map(|values| cast_slice(values.bytes()));
        let type_of_a = a.element().scalar.filter(|_| self.operands.varies()[0]);
        let present = b.pattern.bitmap();
        let dense = Dense { values: of_b, one: one_of_b, width, present };
        let are_long = offsets[slots.end] - offsets[slots.start] >= LONG_ROW * slots.len();
        let mut buffer: Vec<T> = Vec::new();
        let pieces = sums.chunks_mut(SLOTS * width).zip(words.chunks_mut(SLOTS * width / 32));
        for (slots, (sums, words)) in parallel::cut(slots, SLOTS).zip(pieces) {
            let offsets = &offsets[slots.start..=slots.end];
            let positions = offsets[0]..offsets[slots.len()];
            let rows = Rows { offsets, columns: &indices[positions.clone()], are_long };
            let Some(of) = type_of_a else {
                rows.multiply(Uniform(one_of_a), dense, words, sums);
                continue;
            };
            let stored = &a.values.bytes()[positions.start * of.size()..positions.end * of.size()];
            // A buffer would add half to the time of these, which are common.
            if let (1, Some(vector)) = (width, of_b) {
                if const { matches!(T::SCALAR, Type::F64) } && of == Type::F32 {
                    rows.times_vector(cast_slice::<_, f32>(stored), vector, present, words, sums);
                    continue;
                }
                if const { matches!(T::SCALAR, Type::F32) } && of == Type::F64 {
                    rows.times_vector(cast_slice::<_, f64>(stored), vector, present, words, sums);
                    continue;
                }
            }
            let of_a = if of == self.domain {
                stored
            } else {
                if buffer.len() < positions.len() {
                    buffer = memory::zeroed(positions.len().max(2 * buffer.len()))?;
                }
                cast_loop(of, self.domain)(stored, cast_slice_mut(&mut buffer));
                cast_slice(&buffer)
            };
            rows.multiply(cast_slice::<_, T>(of_a), dense, words, sums);
        }
        Ok(())
    }
}

/// The values of some [`Rows`], as `T`.
trait Weights<T>: Copy {
    /// Takes a row's places in their `columns`, and gives its values by their place in the row.
    fn row(self, row: Range<usize>) -> impl Fn(usize) -> T;
}

impl<From: Scalar, T: Scalar> Weights<T> for &[From] {
    #[inline(always)]
    fn row(self, row: Range<usize>) -> impl Fn(usize) -> T {
        let values = &self[row];
        move |at| T::from_bits(cast(From::SCALAR, T::SCALAR, values[at].to_bits()))
    }
}

#[derive(Clone, Copy)]
struct Uniform<T>(T);

impl<T: Copy> Weights<T> for Uniform<T> {
    #[inline(always)]
    fn row(self, _: Range<usize>) -> impl Fn(usize) -> T {
        move |_| self.0
    }
}

/// B.
#[derive(Clone, Copy)]
struct Dense<'a, T> {
    /// `None` if `one` serves for all.
    values: Option<&'a [T]>,
    one: T,
    width: usize,
    present: Option<&'a [u32]>,
}

/// Some slots of A.
#[derive(Clone, Copy)]
struct Rows<'a> {
    offsets: &'a [usize],
    /// From the first offset on.
    columns: &'a [u32],
    /// Whether the whole task's rows are, on average. A few short ones say little in a skewed matrix.
    are_long: bool,
}

impl Rows<'_> {
    /// Calls `make` with the places in `columns` of each row that has any, and with its sums. Those get
    /// their bits.
    #[inline(always)]
    fn each<T>(
        self,
        width: usize,
        words: &mut [u32],
        sums: &mut [T],
        mut make: impl FnMut(Range<usize>, &mut [T]),
    ) {
        set_first(words, sums.len());
        let first = self.offsets[0];
        let rows = self.offsets.windows(2).zip(sums.chunks_exact_mut(width));
        for (slot, (ends, sums)) in rows.enumerate() {
            if ends[0] < ends[1] {
                make(ends[0] - first..ends[1] - first, sums);
            } else {
                clear(words, slot * width..(slot + 1) * width);
            }
        }
    }

    #[inline(never)]
    fn multiply<T: Scalar + Pod>(
        self,
        a: impl Weights<T>,
        b: Dense<T>,
        words: &mut [u32],
        sums: &mut [T],
    ) {
        let Some(values) = b.values else {
            return self.each(b.width, words, sums, |row, sums| {
                let of_a = a.row(row.clone());
                let add = |sum, at| add_product(sum, of_a(at), b.one);
                sums.fill((0..row.len()).fold(neutral(), add));
            });
        };
        match b.width {
            1 => self.times_vector(a, values, b.present, words, sums),
            2 => self.times_narrow::<T, 2>(a, values, words, sums),
            3 => self.times_narrow::<T, 3>(a, values, words, sums),
            4 => self.times_narrow::<T, 4>(a, values, words, sums),
            5 => self.times_narrow::<T, 5>(a, values, words, sums),
            6 => self.times_narrow::<T, 6>(a, values, words, sums),
            7 => self.times_narrow::<T, 7>(a, values, words, sums),
            width => self.each(width, words, sums, |row, sums| {
                wide_row(&self.columns[row.clone()], a.row(row), values, sums);
            }),
        }
    }

    #[inline(never)]
    fn times_vector<T: Scalar + Pod>(
        self,
        a: impl Weights<T>,
        b: &[T],
        present: Option<&[u32]>,
        words: &mut [u32],
        sums: &mut [T],
    ) {
        if self.are_long {
            self.each(1, words, sums, |row, sum| {
                sum[0] = long_dot(&self.columns[row.clone()], a.row(row), b);
            });
        } else {
            self.times_narrow::<T, 1>(a, b, words, sums);
        }
        if let Some(present) = present {
            self.leave_out_gaps(a, b, present, words, sums);
        }
    }

    #[inline(never)]
    fn times_narrow<T: Scalar + Pod, const N: usize>(
        self,
        a: impl Weights<T>,
        b: &[T],
        words: &mut [u32],
        sums: &mut [T],
    ) {
        let b = b.as_chunks::<N>().0;
        self.each(N, words, sums, |row, sums| {
            sums.copy_from_slice(&dots(&self.columns[row.clone()], a.row(row), |k| &b[k]));
        });
    }

    /// The gaps of a vector hold zeros, and were multiplied like entries. That can have changed a sum
    /// only if it is now zero or NaN, so only those rows are made again.
    fn leave_out_gaps<T: Scalar + Pod>(
        self,
        a: impl Weights<T>,
        b: &[T],
        present: &[u32],
        words: &mut [u32],
        sums: &mut [T],
    ) {
        let first = self.offsets[0];
        for (slot, sum) in sums.iter_mut().enumerate().filter(|(_, sum)| is_zero_or_nan(**sum)) {
            let row = self.offsets[slot] - first..self.offsets[slot + 1] - first;
            let of_a = a.row(row.clone());
            let columns = self.columns[row].iter().map(|&k| k as usize).enumerate();
            let made = columns.filter(|&(_, k)| bit(present, k)).fold(None, |sum, (at, k)| {
                Some(add_product(sum.unwrap_or_else(neutral), of_a(at), b[k]))
            });
            *sum = made.unwrap_or_else(T::zeroed);
            words[slot / 32] &= !(u32::from(made.is_none()) << (slot % 32));
        }
    }
}

#[inline(always)]
fn neutral<T: Scalar>() -> T {
    T::from_bits(MonoidOp::Plus.neutral(T::SCALAR))
}

#[inline(always)]
fn is_zero_or_nan<T: Scalar>(value: T) -> bool {
    let bits = value.to_bits();
    let is_nan = match T::SCALAR {
        Type::F32 => f32::from_bits(bits as u32).is_nan(),
        Type::F64 => f64::from_bits(bits).is_nan(),
        _ => false,
    };
    is_nan || !T::SCALAR.is_nonzero(bits)
}

/// The products of a row with `N` columns of B.
#[inline(always)]
fn dots<'a, T: Scalar, const N: usize>(
    columns: &[u32],
    of_a: impl Fn(usize) -> T,
    of_b: impl Fn(usize) -> &'a [T; N],
) -> [T; N] {
    columns.iter().enumerate().fold([neutral(); N], |sums, (at, &k)| {
        let a = of_a(at);
        let b = of_b(k as usize);
        std::array::from_fn(|j| add_product(sums[j], a, b[j]))
    })
}

/// The product of a row with a vector.
#[inline(always)]
fn long_dot<T: Scalar>(columns: &[u32], of_a: impl Fn(usize) -> T, b: &[T]) -> T {
    let add = |sum, at: usize| add_product(sum, of_a(at), b[columns[at] as usize]);
    let fours = columns.len() / 4;
    let sum = (0..fours).fold(neutral(), |sum, four| {
        memory::prefetch(columns, 4 * four + COLUMNS_AHEAD);
        (0..4).fold(sum, |sum, at| add(sum, 4 * four + at))
    });
    (4 * fours..columns.len()).fold(sum, add)
}

/// Takes as many of B's columns at a time as stay in registers.
#[inline(always)]
fn wide_row<T: Scalar>(columns: &[u32], of_a: impl Fn(usize) -> T, b: &[T], sums: &mut [T]) {
    #[inline(always)]
    fn some<T: Scalar, const N: usize>(
        columns: &[u32],
        of_a: impl Fn(usize) -> T,
        b: &[T],
        sums: &mut [T],
        from: usize,
    ) -> usize {
        let width = sums.len();
        let of_b = |k: usize| b[k * width + from..].first_chunk().expect("B has these columns");
        sums[from..][..N].copy_from_slice(&dots::<T, N>(columns, of_a, of_b));
        N
    }
    let mut done = 0;
    while done < sums.len() {
        done += match sums.len() - done {
            32.. if size_of::<T>() == 4 => some::<T, 32>(columns, &of_a, b, sums, done),
            16.. => some::<T, 16>(columns, &of_a, b, sums, done),
            8.. => some::<T, 8>(columns, &of_a, b, sums, done),
            4.. => some::<T, 4>(columns, &of_a, b, sums, done),
            _ => some::<T, 1>(columns, &of_a, b, sums, done),
        };
    }
}
