//! Builds a matrix on the CPU.

use super::Build;
use crate::ops::prelude::*;
use crate::primitives::cast::cast_on_cpu;
use crate::primitives::reduce_on_cpu::reduce_segments;
use crate::storage::{Arrangement, Coordinate};

/// Without a monoid to merge its values, a repeated place is an error.
pub(super) fn build(op @ Build { shape, places, values, merge, .. }: &Build) -> Result<HostMatrix> {
    let coordinates = memory::tabulated(places.len(), |source| {
        let [row, column] = op.place(places[source]);
        Coordinate { row, column, source }
    })?;
    let mut arrangement = Arrangement::new(*shape, coordinates)?;
    if op.is_iso {
        arrangement.sorted.dedup_by_key(|entry| entry.place());
        return arrangement.into_iso_matrix(values.clone());
    }
    let monoid = match (arrangement.first_repeat(), merge) {
        (None, _) => return arrangement.into_matrix(values),
        (Some(repeat), None) => return Err(repeat.into()),
        (Some(_), Some(monoid)) => monoid,
    };

    let sorted = &arrangement.sorted;
    let terms = values.gathered(sorted.len(), |at| sorted[at].source)?;
    // From here on, a source is the start of a run of `terms`.
    let mut heads = memory::filtered(sorted.len(), |at| {
        let is_head = at == 0 || sorted[at - 1].place() != sorted[at].place();
        is_head.then_some(Coordinate { source: at, ..sorted[at] })
    })?;
    let terms = HostMatrix::with_values(Pattern::full([1, sorted.len()]), terms);
    let run =
        |run: usize| heads[run].source..heads.get(run + 1).map_or(sorted.len(), |next| next.source);
    let mut sums = reduce_segments(&terms, &monoid.widened(), heads.len(), run)?;
    if let Some(half) = monoid.element().half() {
        sums = cast_on_cpu(&sums, half.computed_in(), half)?;
    }
    heads.iter_mut().enumerate().for_each(|(run, head)| head.source = run);
    arrangement.sorted = heads;
    arrangement.into_matrix(&sums)
}
