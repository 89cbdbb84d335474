//! Turns the columns that two rows share into terms, and adds them up.

use super::Product;
use super::overlap::{Batch, Overlap, Row};
use super::worker::Entry;
use crate::algebra::loops::Adder;
use crate::ops::prelude::*;
use crate::primitives::terms::{BATCH, Factor, TermKind};

/// Spares the commonest sizes a call.
#[inline(always)]
pub(super) fn copy_value(from: &[u8], to: &mut [u8]) {
    match from.len() {
        4 => to[..4].copy_from_slice(from),
        8 => to[..8].copy_from_slice(from),
        _ => to.copy_from_slice(from),
    }
}

/// The semiring of one product, bound to its operands.
pub(super) struct Evaluator<'a> {
    pub(super) adder: Adder,
    kind: TermKind<'a>,
    /// Whether all terms are equal and one decides the sum.
    one_is_enough: bool,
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

impl Sum {
    #[inline(always)]
    pub(super) fn count_more(&mut self, terms: u64) {
        self.count += terms;
        self.found |= terms > 0;
    }
}

impl<'a> Evaluator<'a> {
    /// Neither operand may be empty.
    pub(super) fn new(product: &Product<'a>) -> Self {
        let monoid = product.semiring.monoid();
        let adder = Adder::new(&monoid);
        let kind = match TermKind::new(product.semiring, [product.a, product.b], product.origin) {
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

    /// Whether a sum follows from the number of its terms, and needs all of them.
    pub(super) fn counts(&self) -> bool {
        matches!(self.kind, TermKind::Ones(_) | TermKind::Constant(_)) && !self.one_is_enough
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
                sum.count_more(count as u64);
                self.one_is_enough && sum.found
            }
            TermKind::Values { factors: [a, b], dots: Some(dots), .. }
                if overlap.streamed.is_full() && overlap.held.is_full() =>
            {
                let [x, y] = overlap.in_order(overlap.streamed, overlap.held);
                let size = a.element.size;
                let bytes = |row: Row<'_>| row.start * size..(row.start + row.len()) * size;
                (dots.dense)(&mut sum.value, &a.values[bytes(x)], &b.values[bytes(y)]);
                sum.found = true;
                false
            }
            TermKind::Values { factors: [a, b], dots: Some(dots), .. }
                if let Some([streamed, held]) = overlap.matches =>
            {
                let [x, y] = overlap.in_order(overlap.streamed.start, overlap.held.start);
                let size = a.element.size;
                let values = [&a.values[x * size..], &b.values[y * size..]];
                (dots.picked)(&mut sum.value, values, overlap.in_order(streamed, held));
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
                        let positions =
                            places[side].iter().map(|&place| starts[side] + place as usize);
                        factors[side].gather(positions, terms, &mut buffers[side]);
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
        let count = std::mem::take(&mut sum.count);
        let size = sum.value.len();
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
                copy_value(&self.adder.neutral, &mut sum.value);
                received
            }
        })
    }
}
