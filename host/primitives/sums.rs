//! Adds a product's terms to an array of sums on the CPU, each term to any one of them.
//!
//! The products that walk their operands are written once over [`Summer`]. [`with_summer!`] compiles
//! them for plus_times on the four widest types, for no values at all, and for everything else.

use bytemuck::Pod;
use warpblas_kernels::algebra::{Bits, BuiltinSemiring, MonoidOp, Operator, Scalar, Type, cast};

use super::terms::{BATCH, Factor, TermKind};
use crate::algebra::loops::{Adder, load};
use crate::algebra::{RawMonoid, RawSemiring};
use crate::storage::HostMatrix;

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

    /// Adds the terms that are still pending.
    fn finish(&mut self, _sums: &mut [Self::Unit]) {}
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

    /// Whether A's values, and B's, are read and may differ.
    pub(crate) fn varies(&self) -> [bool; 2] {
        let reads = self.in_order(self.semiring.reads());
        [0, 1].map(|side| reads[side] && !self.matrices[side].iso)
    }

    /// The first value of A and of B in a type, taking an operand that is not read to be 1.
    pub(crate) fn first_values(&self, domain: Type) -> [Bits; 2] {
        let reads = self.in_order(self.semiring.reads());
        [0, 1].map(|side| match self.matrices[side].element().scalar {
            Some(of) if reads[side] => cast(of, domain, load(self.matrices[side].value(0))),
            _ => cast(Type::Bool, domain, 1),
        })
    }

    /// The type of the sums, if they are wanted, are those of plus_times, and have 4 or 8 bytes.
    pub(crate) fn plus_times_domain(&self) -> Option<Type> {
        use Operator::{First, Pair, Second, Times};
        use Type::{F32, F64, I32, I64, U32, U64};
        match *self.semiring {
            RawSemiring::Builtin(BuiltinSemiring {
                monoid: MonoidOp::Plus,
                multiply: Times | First | Second | Pair,
                domain: domain @ (F32 | F64 | I32 | I64 | U32 | U64),
                ..
            }) if self.needs_values => Some(domain),
            _ => None,
        }
    }

    /// The type in which it is plus_times with no cast. Signed integers add and multiply as unsigned ones do.
    pub(crate) fn plain_type(&self) -> Option<Type> {
        let domain = self.plus_times_domain()?;
        let needs_cast = |(matrix, varies): (&HostMatrix, bool)| {
            varies && matrix.element().scalar != Some(domain)
        };
        let casts = self.matrices.into_iter().zip(self.varies()).any(needs_cast);
        (!casts).then_some(match domain {
            Type::I32 => Type::U32,
            Type::I64 => Type::U64,
            other => other,
        })
    }
}

#[inline(always)]
fn plus<T: Scalar>(a: T, b: T) -> T {
    T::from_bits(MonoidOp::Plus.apply(T::SCALAR, a.to_bits(), b.to_bits()))
}

#[inline(always)]
pub(crate) fn add_product<T: Scalar>(sum: T, a: T, b: T) -> T {
    plus(sum, T::from_bits(Operator::Times.apply(T::SCALAR, a.to_bits(), b.to_bits())))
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
}

impl<'a, T: Scalar + Pod> Summer<'a> for Plain<'a, T> {
    type Unit = T;

    fn new(operands: Operands<'a>) -> Self {
        let domain = operands.plus_times_domain().expect("the product is plain");
        let varies = operands.varies();
        let values = [0, 1].map(|side| match varies[side] {
            true => bytemuck::cast_slice(operands.matrices[side].values.bytes()),
            false => &[][..],
        });
        Self {
            values,
            uniform: operands.first_values(domain).map(T::from_bits),
            neutral: [T::from_bits(MonoidOp::Plus.neutral(T::SCALAR))],
        }
    }

    fn neutral(&self) -> &[T] {
        &self.neutral
    }

    #[inline(always)]
    fn add(&mut self, sums: &mut [T], sum: usize, [in_a, in_b]: [usize; 2], _: [u32; 3]) {
        sums[sum] = add_product(sums[sum], self.value(0, in_a), self.value(1, in_b));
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
