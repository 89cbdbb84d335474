//! Turns the columns that two rows share into terms, and adds them up.

use warpblas_kernels::algebra::{BuiltinMonoid, BuiltinSemiring, MonoidOp, MultiplyOp};

use super::Product;
use super::overlap::{BATCH, Batch, Overlap, Row};
use super::worker::Entry;
use crate::algebra::MultiplyEach;
use crate::algebra::loops::{self, Adder, CastEach, DenseDot};
use crate::ops::prelude::*;

/// The semiring of one product, bound to its operands.
pub(super) struct Evaluator<'a> {
    pub(super) adder: Adder,
    kind: TermKind<'a>,
    /// Whether all terms are equal and one decides the sum.
    one_is_enough: bool,
}

enum TermKind<'a> {
    /// Every term is 1, so they need only be counted.
    Ones(BuiltinMonoid),
    /// Every term is this, so they need only be counted.
    Constant(Vec<u8>),
    Positions {
        op: MultiplyOp,
        origin: [u64; 2],
    },
    Values {
        factors: [Factor<'a>; 2],
        multiply: MultiplyEach,
        dense_dot: Option<DenseDot>,
    },
}

/// One operand's values, as the multiply takes them.
struct Factor<'a> {
    values: &'a [u8],
    element: Element,
    /// Whether one value serves all terms: the matrix is iso, or the multiply ignores it.
    uniform: bool,
    cast: Option<CastEach>,
    size_after_cast: usize,
}

impl Factor<'_> {
    /// Fills `to` with the values at some places of the row at `start`.
    #[inline]
    fn gather(&self, start: usize, places: &[u32], spare: &mut [u8], to: &mut [u8]) {
        let positions = places.iter().map(|&place| start + place as usize);
        match self.cast {
            None => self.element.gather(self.values, positions, to),
            Some(cast) => {
                self.element.gather(self.values, positions, spare);
                cast(&spare[..places.len() * self.element.size], to);
            }
        }
    }

    /// Room for a batch, which is filled once and for all if the factor is uniform.
    fn buffer(&self) -> Vec<u8> {
        let mut first = vec![0; self.size_after_cast];
        self.gather(0, &[0], &mut [0; 8], &mut first);
        first.repeat(BATCH)
    }
}

/// A sum in progress, and the buffers for adding to it.
pub(super) struct Sum {
    /// Whether there has been a term.
    found: bool,
    /// The number of terms, if they are only counted.
    count: u64,
    value: Vec<u8>,
    batch: Batch,
    factors: [Vec<u8>; 2],
    terms: Vec<u8>,
}

impl<'a> Evaluator<'a> {
    /// Neither operand may be empty.
    pub(super) fn new(product: &Product<'a>) -> Self {
        let monoid = product.semiring.monoid();
        let adder = Adder::new(&monoid);
        let kind = match TermKind::new(product) {
            TermKind::Values { factors: [a, b], multiply, .. } if a.uniform && b.uniform => {
                let mut term = adder.neutral.clone();
                multiply(&a.buffer(), &b.buffer(), &mut term);
                TermKind::Constant(term)
            }
            kind => kind,
        };
        let one_is_enough = matches!(kind, TermKind::Ones(_) | TermKind::Constant(_))
            && matches!(monoid, RawMonoid::Builtin(monoid) if monoid.op.is_idempotent(monoid.of));
        Self { adder, kind, one_is_enough }
    }

    /// A sum of no terms.
    pub(super) fn start(&self) -> Sum {
        let value = self.adder.neutral.clone();
        let factors = match &self.kind {
            TermKind::Values { factors, .. } => factors.each_ref().map(Factor::buffer),
            _ => Default::default(),
        };
        // It also takes values before their cast, which have up to 8 bytes.
        let terms = vec![0; BATCH * value.len().max(8)];
        Sum { found: false, count: 0, value, batch: Batch::default(), factors, terms }
    }

    /// Adds the terms of one mask entry. Returns whether the sum is now terminal.
    #[inline(always)]
    pub(super) fn add(&self, sum: &mut Sum, entry: Entry, overlap: &Overlap<'_>) -> bool {
        match &self.kind {
            TermKind::Ones(_) | TermKind::Constant(_) => {
                let count = match self.one_is_enough {
                    true => usize::from(overlap.exists(&mut sum.batch)),
                    false => overlap.count(&mut sum.batch),
                };
                sum.count += count as u64;
                sum.found |= count > 0;
                self.one_is_enough && sum.found
            }
            TermKind::Values { factors: [a, b], dense_dot: Some(dot), .. }
                if overlap.streamed.is_full() && overlap.held.is_full() =>
            {
                let [x, y] = overlap.in_order(overlap.streamed, overlap.held);
                let size = a.element.size;
                let bytes = |row: Row<'_>| row.start * size..(row.start + row.len()) * size;
                dot(&mut sum.value, &a.values[bytes(x)], &b.values[bytes(y)]);
                sum.found = true;
                false
            }
            _ => self.add_batches(sum, entry, overlap),
        }
    }

    fn add_batches(&self, sum: &mut Sum, entry: Entry, overlap: &Overlap<'_>) -> bool {
        let Sum { found, value, batch, factors: buffers, terms, .. } = sum;
        let starts = overlap.in_order(overlap.streamed.start, overlap.held.start);
        overlap.batches(batch, |streamed, held| {
            let bytes = streamed.len() * value.len();
            match &self.kind {
                TermKind::Positions { op, origin } => {
                    let (i, j) = (origin[0] + entry.row as u64, origin[1] + entry.column as u64);
                    for (term, &place) in terms.as_chunks_mut().0.iter_mut().zip(streamed) {
                        let k = overlap.streamed.column(place).into();
                        *term = op.position(i, k, j).to_le_bytes();
                    }
                }
                TermKind::Values { factors, multiply, .. } => {
                    let places = overlap.in_order(streamed, held);
                    for side in (0..2).filter(|&side| !factors[side].uniform) {
                        factors[side].gather(starts[side], places[side], terms, &mut buffers[side]);
                    }
                    multiply(&buffers[0], &buffers[1], &mut terms[..bytes]);
                }
                TermKind::Ones(_) | TermKind::Constant(_) => unreachable!("these are only counted"),
            }
            *found = true;
            (self.adder.fold)(value, &terms[..bytes])
        })
    }

    /// Hands the value to `receive`, if there was a term, and starts the sum afresh.
    #[inline(always)]
    pub(super) fn take<R>(&self, sum: &mut Sum, receive: impl FnOnce(&[u8]) -> R) -> Option<R> {
        if !std::mem::take(&mut sum.found) {
            return None;
        }
        let (count, size) = (std::mem::take(&mut sum.count), sum.value.len());
        Some(match &self.kind {
            TermKind::Ones(monoid) => {
                receive(&monoid.op.of_ones(monoid.of, count).to_le_bytes()[..size])
            }
            TermKind::Constant(term) => {
                self.adder.repeat(term, count, &mut sum.value, &mut sum.terms[..size]);
                receive(&sum.value)
            }
            _ => {
                let received = receive(&sum.value);
                sum.value.copy_from_slice(&self.adder.neutral);
                received
            }
        })
    }
}

impl<'a> TermKind<'a> {
    fn new(product: &Product<'a>) -> Self {
        let mut factors = [product.a, product.b].map(|matrix| Factor {
            values: matrix.values.bytes(),
            element: matrix.element(),
            uniform: matrix.iso,
            cast: None,
            size_after_cast: matrix.element().size,
        });
        let semiring = match *product.semiring {
            RawSemiring::Builtin(semiring) => semiring,
            RawSemiring::User(user) => {
                return Self::Values { factors, multiply: user.multiply, dense_dot: None };
            }
        };
        let BuiltinSemiring { monoid, multiply: op, domain, a, b } = semiring;
        if op == MultiplyOp::Pair {
            return Self::Ones(semiring.addition());
        }
        if op.is_positional() {
            return Self::Positions { op, origin: product.origin };
        }
        for (factor, (of, is_read)) in
            factors.iter_mut().zip([(a, op.reads_a()), (b, op.reads_b())])
        {
            factor.uniform |= !is_read;
            factor.cast = (of != domain).then(|| loops::cast_loop(of, domain));
            factor.size_after_cast = domain.size();
        }
        let is_plain = (monoid, op) == (MonoidOp::Plus, MultiplyOp::Times)
            && factors.iter().all(|factor| !factor.uniform && factor.cast.is_none());
        let dense_dot = loops::dense_dot_loop(domain).filter(|_| is_plain);
        Self::Values { factors, multiply: loops::multiply_loop(op, domain), dense_dot }
    }
}
