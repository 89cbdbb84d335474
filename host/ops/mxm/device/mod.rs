//! The masked product on a device, for each kind of result.

mod buckets;
mod dense;
mod findings;
mod giants;
mod hubs;
mod launcher;
mod mirrors;
mod narrow;
mod order;
mod plan;
mod survey;
mod variants;
mod wedges;

use std::sync::Arc;

use warpblas_kernels::ops::mxm::{Outputs, Sink};
use warpblas_kernels::view::MAX_POSITIONS;

use super::{Mxm, Tuning};
use crate::ops::prelude::*;
use crate::primitives::reduce::{reduce_array, total_of};
use crate::primitives::{compact::compact, scan::count_bits};

type Product<'a> = super::product::Product<'a, DeviceMatrix>;

impl Product<'_> {
    /// A, and B unless it has the same pattern.
    fn distinct_operands(&self) -> impl Iterator<Item = &DeviceMatrix> {
        let are_one = Arc::ptr_eq(&self.a.pattern, &self.b.pattern);
        [self.a, self.b].into_iter().take(if are_one { 1 } else { 2 })
    }

    /// Whether every position of the mask is sure to get a value.
    fn has_no_zombies(&self) -> bool {
        let is_full = |matrix: &DeviceMatrix| matrix.pattern.format() == Format::Full;
        let every_position =
            self.structural && self.window.is_none() && !self.mask.pattern.is_dense();
        every_position && is_full(self.a) && is_full(self.b) && self.a.pattern.columns > 0
    }

    /// C on the mask's pattern, and unless there are no zombies a bit for each position that is none.
    fn with_zombies(
        &self,
        cx: &Context,
        iso: Option<&Values>,
    ) -> Result<(DeviceMatrix, Option<Buffer<u32>>)> {
        let positions = self.mask.pattern.positions();
        let pattern = Arc::clone(&self.mask.pattern);
        let element = self.semiring.monoid().element();
        let c = match iso {
            Some(value) => DeviceMatrix::iso(&cx.device, pattern, value.clone())?,
            None => {
                DeviceMatrix::new(pattern, element, cx.device.allocate(positions * element.size)?)
            }
        };
        let bits = (!self.has_no_zombies())
            .then(|| cx.device.zeroed(positions.div_ceil(32)))
            .transpose()?;
        let sink = match (iso, &bits) {
            (None, None) => Sink::Values,
            (None, Some(_)) => Sink::ValuesAndBits,
            (Some(_), Some(_)) => Sink::Bits,
            (Some(_), None) => return Ok((c, bits)),
        };
        let values = c.values.pointer();
        let present = Buffer::pointer_or_null(bits.as_ref());
        // SAFETY: the outputs that the sink uses have a place for each position of the mask.
        unsafe { plan::run(cx, self, sink, Outputs { values, present, ..Zeroable::zeroed() })? };
        Ok((c, bits))
    }
}

/// C. With an `iso` value for every entry, only its pattern is computed.
pub(super) fn dot(cx: &Context, product: &Product, iso: Option<&Values>) -> Result<DeviceMatrix> {
    match product.with_zombies(cx, iso)? {
        (c, Some(present)) => compact(cx, c, &present),
        (c, None) => Ok(c),
    }
}

/// The word into which the monoid's atomic adds every term. The wedges' check comes back with it, which
/// spares a wait.
fn atomic_total(cx: &Context, product: &Product) -> Result<u64> {
    let words = cx.device.zeroed(2)?;
    let outputs = Outputs { total: words.pointer(), ..Zeroable::zeroed() };
    // SAFETY: the total has its two words.
    unsafe { plan::run(cx, product, Sink::Total, outputs)? };
    if let [total, 0] = words.download()?[..] {
        return Ok(total);
    }
    tracing::debug!("{}", wedges::REFUTED);
    atomic_total(&cx.tuned(&[Tuning::wedges_from.set_to(u32::MAX)]), product)
}

/// C reduced by the semiring's monoid. `None` if C is known to have no entries; a monoid with an
/// atomic gives its identity instead.
pub(super) fn dot_total(cx: &Context, product: &Product) -> Result<Option<Values>> {
    let monoid = product.semiring.monoid();
    // A lane counts its terms in 32 bits, which the very widest dense rows could overflow.
    let is_too_wide = product.a.pattern.is_dense() && product.a.pattern.columns > MAX_POSITIONS;
    if let Some(atomic) = monoid.atomic().filter(|_| !is_too_wide) {
        return total_of(atomic_total(cx, product)?, atomic, &monoid).map(Some);
    }
    // The order of the terms may show, so they are summed in the mask's order, not the buckets'.
    let (c, present) = product.with_zombies(cx, None)?;
    let positions = c.pattern.positions();
    let entries = present.as_ref().map_or(Ok(positions), |present| count_bits(cx, present))?;
    let bits = Buffer::pointer_or_null(present.as_ref());
    // SAFETY: there is a value and a bit for each position.
    let reduce = || unsafe {
        reduce_array(cx, c.values.pointer(), monoid.element(), bits, positions, &monoid)
    };
    (entries > 0).then(reduce).transpose()
}

/// For each `(i, j, k)` with entries at `M(i,j)`, `A(i,k)` and `B(j,k)`, adds 1 to the tallies of
/// those three entries. The matrices are compressed, and the tallies may be one buffer.
pub(super) fn tally(
    cx: &Context,
    matrices: [&DeviceMatrix; 3],
    tallies: [&Buffer<u32>; 3],
) -> Result<()> {
    for (matrix, tally) in matrices.iter().zip(tallies) {
        assert!(!matrix.pattern.is_dense() && tally.len() == matrix.pattern.entries);
    }
    let product = Mxm::COUNTING.on(matrices);
    let outputs = Outputs { tallies: tallies.map(Buffer::pointer), ..Zeroable::zeroed() };
    // SAFETY: each tally has a word for each entry of its matrix.
    unsafe { plan::run(cx, &product, Sink::Tally, outputs) }
}
