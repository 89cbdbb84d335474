//! Adds a product's terms to an array of sums on the CPU, each term to any one of them.
//!
//! The products that walk their operands are written once over [`Summer`]. [`with_summer!`] compiles
//! them for plus_times on the four widest types, for no values at all, and for everything else.

use std::ops::Range;

use bytemuck::Pod;
use warpblas_kernels::algebra::{BuiltinSemiring, MonoidOp, Operator, Scalar, Type, cast};

use super::terms::{BATCH, Factor, TermKind};
use crate::algebra::loops::{Adder, load};
use crate::algebra::{RawMonoid, RawSemiring};
use crate::cpu::memory;
use crate::storage::{Compressed, HostMatrix};

/// The mean length from which it pays to unroll a row's product with a vector.
const LONG_ROW: usize = 16;

/// How far ahead such a product prefetches A's columns.
const COLUMNS_AHEAD: usize = 512;

/// The operands of `A·B`, and how to multiply them.
#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    pub(crate) semiring: &'a RawSemiring,
    /// Neither is empty.
    pub(crate) matrices: [&'a HostMatrix; 2],
    /// Whether the multiply takes B's value first.
    pub(crate) is_flipped: bool,
    /// Whether the sums are wanted, and not only where they are.
    pub(crate) needs_values: bool,
}

/// One task's means of adding terms. A term is given by its positions in A and B, and its `[i, k, j]`.
pub(crate) trait Summer<'a> {
    /// What the sums are stored in.
    type Unit: Pod;

    fn new(operands: Operands<'a>) -> Self;

    /// The units of a sum with no terms.
    fn neutral(&self) -> &[Self::Unit];

    /// Whether a sum's first term decides it.
    fn needs_one_term(&self) -> bool {
        false
    }

    /// Adds a term to a sum, perhaps not before [`Self::finish`].
    fn add(&mut self, sums: &mut [Self::Unit], sum: usize, positions: [usize; 2], place: [u32; 3]);

    /// Makes a row of sums for each of some slots of A, times a full B of this width. Those of an empty
    /// slot are left as they are.
    fn make_rows(
        &mut self,
        sums: &mut [Self::Unit],
        a: Compressed,
        slots: Range<usize>,
        width: usize,
    ) {
        make_rows_by_terms(self, sums, a, slots, width);
    }

    /// Adds the terms that are still pending.
    fn finish(&mut self, _sums: &mut [Self::Unit]) {}
}

fn make_rows_by_terms<'a, S: Summer<'a> + ?Sized>(
    summer: &mut S,
    sums: &mut [S::Unit],
    a: Compressed,
    slots: Range<usize>,
    width: usize,
) {
    let units = summer.neutral().len();
    let most = if summer.needs_one_term() { 1 } else { usize::MAX };
    for (first, slot) in
        (0..).step_by(width).zip(slots).filter(|&(_, slot)| units > 0 && !a.range(slot).is_empty())
    {
        let row = sums[first * units..][..width * units].chunks_exact_mut(units);
        row.for_each(|sum| sum.copy_from_slice(summer.neutral()));
        for in_a in a.range(slot).take(most) {
            let i = a.row_of(slot) as u32;
            let k = a.indices[in_a];
            (0..width).for_each(|j| {
                summer.add(sums, first + j, [in_a, k as usize * width + j], [i, k, j as u32])
            });
        }
    }
}

/// Evaluates `$body` with `$S` naming the fastest [`Summer`] for some [`Operands`].
macro_rules! with_summer {
    ($operands:expr, $S:ident => $body:expr) => {
        $crate::primitives::sums::with_summer!(@ $operands, $S, $body, F32 f32, F64 f64, U32 u32, U64 u64)
    };
    (@ $operands:expr, $S:ident, $body:expr, $($variant:ident $rust:ty),*) => {
        match $operands.plain_type() {
            _ if !$operands.needs_values => {
                type $S<'a> = $crate::primitives::sums::Nothing;
                $body
            }
            $(Some(warpblas_kernels::algebra::Type::$variant) => {
                type $S<'a> = $crate::primitives::sums::Plain<'a, $rust>;
                $body
            })*
            _ => {
                type $S<'a> = $crate::primitives::sums::Batched<'a>;
                $body
            }
        }
    };
}
pub(crate) use with_summer;

impl<'a> Operands<'a> {
    /// Something of A and of B, in the multiply's order, or the reverse.
    #[inline]
    fn in_order<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.is_flipped { [b, a] } else { [a, b] }
    }

    /// The type in which it is plus_times with no cast, taking an operand that is not read to be 1.
    /// Signed integers add and multiply as unsigned ones do.
    pub(crate) fn plain_type(&self) -> Option<Type> {
        let RawSemiring::Builtin(BuiltinSemiring {
            monoid: MonoidOp::Plus, multiply, domain, ..
        }) = *self.semiring
        else {
            return None;
        };
        let is_product = matches!(
            multiply,
            Operator::Times | Operator::First | Operator::Second | Operator::Pair
        );
        let needs_cast = |(matrix, is_read): (&HostMatrix, bool)| {
            is_read && !matrix.iso && matrix.element().scalar != Some(domain)
        };
        let casts =
            self.in_order(self.matrices).into_iter().zip(self.semiring.reads()).any(needs_cast);
        (is_product && !casts).then_some(match domain {
            Type::I32 => Type::U32,
            Type::I64 => Type::U64,
            other => other,
        })
    }
}

/// Keeps no sums.
pub(crate) struct Nothing;

impl Summer<'_> for Nothing {
    type Unit = u8;

    fn new(_: Operands) -> Self {
        Self
    }

    fn neutral(&self) -> &[u8] {
        &[]
    }

    fn needs_one_term(&self) -> bool {
        true
    }

    #[inline]
    fn add(&mut self, _: &mut [u8], _: usize, _: [usize; 2], _: [u32; 3]) {}
}

/// plus_times on `T`.
pub(crate) struct Plain<'a, T> {
    /// The values of A and of B. They are empty if one serves for all.
    values: [&'a [T]; 2],
    uniform: [T; 2],
    neutral: [T; 1],
}

impl<T: Scalar + Pod> Plain<'_, T> {
    #[inline(always)]
    fn value(&self, side: usize, position: usize) -> T {
        self.values[side].get(position).copied().unwrap_or(self.uniform[side])
    }

    /// The products of a row of A, as values and columns, with the first `N` columns of a full B.
    #[inline(always)]
    fn dots<const N: usize>(
        &self,
        row: impl Iterator<Item = (T, u32)>,
        b: &[T],
        width: usize,
    ) -> [T; N] {
        row.fold([self.neutral[0]; N], |sums, (a, k)| {
            let b = &b[k as usize * width..][..N];
            std::array::from_fn(|j| Self::add_product(sums[j], a, b[j]))
        })
    }

    /// The product of a row of A with a vector. `of_a` is given a place in the row.
    #[inline(always)]
    fn long_dot(&self, columns: &[u32], of_a: impl Fn(usize) -> T, b: &[T]) -> T {
        let add = |sum, at: usize| Self::add_product(sum, of_a(at), b[columns[at] as usize]);
        let fours = columns.len() / 4;
        let sum = (0..fours).fold(self.neutral[0], |sum, four| {
            memory::prefetch(columns, 4 * four + COLUMNS_AHEAD);
            (0..4).fold(sum, |sum, at| add(sum, 4 * four + at))
        });
        (4 * fours..columns.len()).fold(sum, add)
    }

    /// Takes as many columns at a time as stay in registers.
    #[inline(always)]
    fn make_row(&self, row: impl Iterator<Item = (T, u32)> + Clone, b: &[T], sums: &mut [T]) {
        let width = sums.len();
        let mut done = 0;
        while done < width {
            let row = row.clone();
            let b = &b[done..];
            let sums = &mut sums[done..];
            let mut put = |made: &[T]| {
                sums[..made.len()].copy_from_slice(made);
                made.len()
            };
            done += match width - done {
                32.. if size_of::<T>() == 4 => put(&self.dots::<32>(row, b, width)),
                16.. => put(&self.dots::<16>(row, b, width)),
                4.. => put(&self.dots::<4>(row, b, width)),
                _ => put(&self.dots::<1>(row, b, width)),
            };
        }
    }

    #[inline(always)]
    fn plus(a: T, b: T) -> T {
        T::from_bits(MonoidOp::Plus.apply(T::SCALAR, a.to_bits(), b.to_bits()))
    }

    #[inline(always)]
    fn add_product(sum: T, a: T, b: T) -> T {
        Self::plus(sum, T::from_bits(Operator::Times.apply(T::SCALAR, a.to_bits(), b.to_bits())))
    }
}

impl<'a, T: Scalar + Pod> Summer<'a> for Plain<'a, T> {
    type Unit = T;

    fn new(operands: Operands<'a>) -> Self {
        let reads = operands.in_order(operands.semiring.reads());
        let domain = operands.semiring.monoid().element().scalar;
        let values = [0, 1].map(|side| match operands.matrices[side] {
            matrix if reads[side] && !matrix.iso => bytemuck::cast_slice(matrix.values.bytes()),
            _ => &[][..],
        });
        let uniform = [0, 1].map(|side| match (operands.matrices[side].element().scalar, domain) {
            (Some(of), Some(domain)) if reads[side] => {
                cast(of, domain, load(operands.matrices[side].value(0)))
            }
            _ => cast(Type::Bool, T::SCALAR, 1),
        });
        Self {
            values,
            uniform: uniform.map(T::from_bits),
            neutral: [T::from_bits(MonoidOp::Plus.neutral(T::SCALAR))],
        }
    }

    fn neutral(&self) -> &[T] {
        &self.neutral
    }

    #[inline(always)]
    fn add(&mut self, sums: &mut [T], sum: usize, [in_a, in_b]: [usize; 2], _: [u32; 3]) {
        sums[sum] = Self::add_product(sums[sum], self.value(0, in_a), self.value(1, in_b));
    }

    fn make_rows(&mut self, sums: &mut [T], a: Compressed, slots: Range<usize>, width: usize) {
        let offsets = &a.offsets[slots.start..=slots.end];
        let [of_a, b] = self.values;
        let one = self.uniform[0];
        let rows =
            offsets.windows(2).map(|ends| ends[0]..ends[1]).zip(sums.chunks_exact_mut(width));
        let rows = rows.filter(|(row, _)| !row.is_empty());
        let varied = |row: Range<usize>| {
            of_a[row.clone()].iter().copied().zip(a.indices[row].iter().copied())
        };
        let uniform = |row: Range<usize>| a.indices[row].iter().map(|&k| (one, k));
        let are_long = offsets[slots.len()] - offsets[0] >= LONG_ROW * slots.len();
        match (of_a.is_empty(), width) {
            _ if b.is_empty() => make_rows_by_terms(self, sums, a, slots, width),
            (false, 1) if are_long => rows.for_each(|(row, sum)| {
                let values = &of_a[row.clone()];
                sum[0] = self.long_dot(&a.indices[row], |at| values[at], b);
            }),
            (true, 1) if are_long => {
                rows.for_each(|(row, sum)| sum[0] = self.long_dot(&a.indices[row], |_| one, b))
            }
            (false, 1) => rows.for_each(|(row, sum)| sum[0] = self.dots::<1>(varied(row), b, 1)[0]),
            (true, 1) => rows.for_each(|(row, sum)| sum[0] = self.dots::<1>(uniform(row), b, 1)[0]),
            (false, _) => rows.for_each(|(row, sums)| self.make_row(varied(row), b, sums)),
            (true, _) => rows.for_each(|(row, sums)| self.make_row(uniform(row), b, sums)),
        }
    }
}

/// Any semiring: the terms are collected, and made and added by the typed loops of `algebra`.
pub(crate) struct Batched<'a> {
    operands: Operands<'a>,
    kind: TermKind<'a>,
    adder: Adder,
    /// The sum, the positions and the place of each term.
    pending: Vec<(usize, [usize; 2], [u32; 3])>,
    factors: [Vec<u8>; 2],
    terms: Vec<u8>,
}

impl<'a> Summer<'a> for Batched<'a> {
    type Unit = u8;

    fn new(operands: Operands<'a>) -> Self {
        let kind = TermKind::new(operands.semiring, operands.in_order(operands.matrices), [0; 2]);
        let adder = Adder::new(&operands.semiring.monoid());
        let mut factors = Default::default();
        // It also takes values before their cast, which have up to 8 bytes.
        let mut terms = vec![0; BATCH * adder.neutral.len().max(8)];
        match &kind {
            TermKind::Values { factors: of, .. } => factors = of.each_ref().map(Factor::buffer),
            TermKind::Ones(monoid) => {
                terms =
                    monoid.op.of_ones(monoid.of, 1).to_le_bytes()[..monoid.of.size()].repeat(BATCH)
            }
            _ => {}
        }
        Self { operands, kind, adder, pending: Vec::with_capacity(BATCH), factors, terms }
    }

    fn neutral(&self) -> &[u8] {
        &self.adder.neutral
    }

    fn needs_one_term(&self) -> bool {
        matches!(self.operands.semiring.monoid(), RawMonoid::Builtin(monoid) if monoid.op == MonoidOp::Any)
    }

    #[inline]
    fn add(&mut self, sums: &mut [u8], sum: usize, positions: [usize; 2], [i, k, j]: [u32; 3]) {
        let [i, j] = self.operands.in_order([i, j]);
        self.pending.push((sum, self.operands.in_order(positions), [i, k, j]));
        if self.pending.len() == BATCH {
            self.finish(sums);
        }
    }

    fn finish(&mut self, sums: &mut [u8]) {
        let Self { kind, adder, pending, factors: buffers, terms, .. } = self;
        let size = adder.neutral.len();
        let mut done = 0;
        match kind {
            TermKind::Values { factors, multiply, .. } => {
                for side in (0..2).filter(|&side| !factors[side].uniform) {
                    factors[side].gather(
                        pending.iter().map(|term| term.1[side]),
                        terms,
                        &mut buffers[side],
                    );
                }
                multiply(&buffers[0], &buffers[1], &mut terms[..pending.len() * size]);
            }
            TermKind::Positions { op, .. } => {
                for (term, &(_, _, [i, k, j])) in terms.as_chunks_mut().0.iter_mut().zip(&*pending)
                {
                    *term = op.position(i.into(), k.into(), j.into()).to_le_bytes();
                }
            }
            TermKind::Ones(_) | TermKind::Constant(_) => {}
        }
        for run in pending.chunk_by(|one, other| one.0 == other.0) {
            (adder.fold)(
                &mut sums[run[0].0 * size..][..size],
                &terms[done * size..][..run.len() * size],
            );
            done += run.len();
        }
        pending.clear();
    }
}
