//! The masked product on the CPU.
//!
//! It has three layers, so that no code is compiled for each type × monoid × multiply:
//! [`schedule`] deals the mask out to [`worker`]s,
//! [`overlap`] finds the columns that two rows share, and
//! [`terms`] turns those into a value with the small typed loops of `algebra`.
//!
//! Tasks are cut by the data alone and combined in order, so no result depends on the threads.

mod mask;
mod overlap;
mod row_table;
mod schedule;
mod simd;
mod tally;
mod terms;
#[cfg(test)]
mod tests;
mod worker;

use std::{marker::PhantomData, slice};

use overlap::Overlap;
pub(super) use tally::tally;
use terms::{Evaluator, Sum, copy_value};
use worker::{Consumer, Entry};

use crate::cpu::bits::packed;
use crate::ops::prelude::*;

type Product<'a> = super::product::Product<'a, HostMatrix>;

/// C. It is hypersparse if the mask is, or is full and has far more rows than pairs of rows in use.
pub(super) fn dot(product: &Product<'_>) -> Result<HostMatrix> {
    let element = product.semiring.monoid().element();
    let Some(mask) = mask::allowed(product)? else {
        let mask = &product.mask.pattern;
        let rows = product.mask.pattern.rows;
        let format = mask.format().emptied(rows);
        return HostMatrix::empty(mask.shape(), format, element);
    };
    let format = mask.format().compressed();
    let mut found = memory::zeroed_on_huge_pages::<u8>(mask.entries.next_multiple_of(32))?;
    let values = Values::filled_by(element, mask.entries, |values| {
        memory::prefer_huge_pages(values);
        let values = Scatter::new(values);
        let found = Scatter::new(&mut found);
        let store = Store { terms: Evaluator::new(product), values, found };
        schedule::run(&mask, [product.a, product.b], &store).map(drop)
    })?;
    let marks =
        memory::tabulated(mask.entries.div_ceil(32), |word| packed(&found.as_chunks().0[word]))?;
    HostMatrix::with_values(mask, values).marked(format, &marks)
}

/// C reduced by the semiring's own monoid, without ever storing it.
pub(super) fn dot_total(product: &Product<'_>) -> Result<Values> {
    let monoid = product.semiring.monoid();
    let mut sum = None;
    if let Some(mask) = mask::allowed(product)? {
        let total = Total(Evaluator::new(product));
        let partials = schedule::run(&mask, [product.a, product.b], &total)?;
        sum = total.0.adder.combine(partials.into_iter().flatten());
    }
    Values::from_bytes(monoid.element(), &sum.unwrap_or_else(|| monoid.identity()))
}

/// Keeps a value for each mask entry.
struct Store<'a> {
    terms: Evaluator<'a>,
    values: Scatter<'a>,
    found: Scatter<'a>,
}

impl Consumer for Store<'_> {
    type State = Sum;
    type Partial = ();

    fn start(&self) -> Sum {
        self.terms.start()
    }

    #[inline(always)]
    fn visit(&self, sum: &mut Sum, entry: Entry, overlap: &Overlap<'_>) -> bool {
        self.terms.add(sum, entry, overlap);
        // SAFETY: the schedule visits each position at most once.
        self.terms.take(sum, |value| unsafe {
            self.values.write(entry.position, value);
            self.found.write(entry.position, &[1]);
        });
        false
    }

    fn finish(&self, _: Sum) {}
}

/// Keeps one sum for each task.
struct Total<'a>(Evaluator<'a>);

impl Consumer for Total<'_> {
    type State = Sum;
    type Partial = Option<Vec<u8>>;

    fn start(&self) -> Sum {
        self.0.start()
    }

    #[inline(always)]
    fn visit(&self, sum: &mut Sum, entry: Entry, overlap: &Overlap<'_>) -> bool {
        self.0.add(sum, entry, overlap)
    }

    fn takes_one_count(&self) -> bool {
        self.0.counts()
    }

    fn count(&self, sum: &mut Sum, terms: u64) {
        sum.count_more(terms);
    }

    fn finish(&self, mut sum: Sum) -> Self::Partial {
        self.0.take(&mut sum, <[u8]>::to_vec)
    }
}

/// An array whose elements several threads write, in no order.
struct Scatter<'a> {
    bytes: *mut [u8],
    borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: the only access is `write`, whose callers keep to different elements.
unsafe impl Sync for Scatter<'_> {}

impl<'a> Scatter<'a> {
    fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, borrow: PhantomData }
    }

    /// # Safety
    /// No other thread writes these bytes.
    #[inline(always)]
    unsafe fn write(&self, position: usize, value: &[u8]) {
        let start = position * value.len();
        assert!(start + value.len() <= self.bytes.len());
        // SAFETY: the bytes are inside the array, which is borrowed, and are this thread's alone.
        let to =
            unsafe { slice::from_raw_parts_mut(self.bytes.cast::<u8>().add(start), value.len()) };
        copy_value(value, to);
    }
}
