//! Makes a semiring's terms on the CPU, a batch at a time.

use warpblas_kernels::algebra::{BuiltinMonoid, BuiltinSemiring, MonoidOp, Operator};

use crate::algebra::loops::{self, CastEach, Dots};
use crate::algebra::{MultiplyEach, RawSemiring};
use crate::storage::{Element, HostMatrix};

/// The most terms in a batch.
pub(crate) const BATCH: usize = 256;

/// How a semiring's terms come from its operands.
pub(crate) enum TermKind<'a> {
    /// Every term is 1, so they need only be counted.
    Ones(BuiltinMonoid),
    /// Every term is this, so they need only be counted.
    Constant(Vec<u8>),
    Positions {
        op: Operator,
        origin: [u64; 2],
    },
    Values {
        factors: [Factor<'a>; 2],
        multiply: MultiplyEach,
        dots: Option<Dots>,
    },
}

/// One operand's values, as the multiply takes them.
pub(crate) struct Factor<'a> {
    pub(crate) values: &'a [u8],
    pub(crate) element: Element,
    /// Whether one value serves all terms: the matrix is iso, or the multiply ignores it.
    pub(crate) uniform: bool,
    cast: Option<CastEach>,
    size_after_cast: usize,
}

impl Factor<'_> {
    /// Fills `to` with the values at some positions.
    #[inline]
    pub(crate) fn gather(
        &self,
        positions: impl ExactSizeIterator<Item = usize>,
        spare: &mut [u8],
        to: &mut [u8],
    ) {
        let count = positions.len();
        match self.cast {
            None => self.element.gather(self.values, positions, to),
            Some(cast) => {
                self.element.gather(self.values, positions, spare);
                cast(&spare[..count * self.element.size], to);
            }
        }
    }

    /// Room for a batch, which is filled once and for all if the factor is uniform.
    pub(crate) fn buffer(&self) -> Vec<u8> {
        let mut first = vec![0; self.size_after_cast];
        self.gather(0..1, &mut [0; 8], &mut first);
        first.repeat(BATCH)
    }
}

impl<'a> TermKind<'a> {
    pub(crate) fn new(
        semiring: &RawSemiring,
        operands: [&'a HostMatrix; 2],
        origin: [u64; 2],
    ) -> Self {
        let mut factors = operands.map(|matrix| Factor {
            values: matrix.values.bytes(),
            element: matrix.element(),
            uniform: matrix.iso,
            cast: None,
            size_after_cast: matrix.element().size,
        });
        let semiring = match *semiring {
            RawSemiring::Builtin(semiring) => semiring,
            RawSemiring::User(user) => {
                return Self::Values { factors, multiply: user.multiply, dots: None };
            }
        };
        let BuiltinSemiring { monoid, multiply: op, domain, a, b } = semiring;
        if op == Operator::Pair {
            return Self::Ones(semiring.addition());
        }
        if op.is_positional() {
            return Self::Positions { op, origin };
        }
        for (factor, (of, is_read)) in
            factors.iter_mut().zip([(a, op.reads_a()), (b, op.reads_b())])
        {
            factor.uniform |= !is_read;
            factor.cast = (of != domain).then(|| loops::cast_loop(of, domain));
            factor.size_after_cast = domain.size();
        }
        let is_plain = (monoid, op) == (MonoidOp::Plus, Operator::Times)
            && factors.iter().all(|factor| !factor.uniform && factor.cast.is_none());
        let dots = loops::dot_loops(domain).filter(|_| is_plain);
        Self::Values { factors, multiply: loops::function_loop(semiring.multiplication()), dots }
    }
}
