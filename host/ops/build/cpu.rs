//! Builds a matrix on the CPU.

use std::ops::Range;

use super::Build;
use crate::algebra::RawFunction;
use crate::ops::prelude::*;
use crate::primitives::cast::cast_on_cpu;
use crate::primitives::reduce_on_cpu::reduce_segments;
use crate::storage::{Arrangement, Coordinate};

/// Merges the values at each of so many places. It gets all in order, and the range of each place's.
type Merge<'a> =
    &'a dyn Fn(Values, usize, &(dyn Fn(usize) -> Range<usize> + Sync)) -> Result<Values>;

/// Without a monoid to merge its values, a repeated place is an error.
pub(super) fn build(op: &Build) -> Result<HostMatrix> {
    let Some(monoid) = op.merge else { return arranged(op, None) };
    arranged(
        op,
        Some(&|terms, count, run| {
            let terms = HostMatrix::with_values(Pattern::full([1, terms.len()]), terms);
            let sums = reduce_segments(&terms, &monoid.widened(), count, run)?;
            match monoid.element().half() {
                Some(half) => cast_on_cpu(&sums, half.computed_in(), half),
                None => Ok(sums),
            }
        }),
    )
}

impl Build<'_> {
    /// The matrix in which a function has merged each place's values, from the first to the last. It must take two
    /// of their type, and give one.
    pub(crate) fn merged_in_order(&self, function: RawFunction) -> Result<HostMatrix> {
        arranged(self, Some(&|terms, count, run| fold_in_order(&terms, function, count, run)))
    }
}

fn fold_in_order(
    terms: &Values,
    function: RawFunction,
    count: usize,
    run: &(dyn Fn(usize) -> Range<usize> + Sync),
) -> Result<Values> {
    let size = terms.element().size;
    let term = |at: usize| &terms.bytes()[at * size..][..size];
    let tasks = parallel::cut(0..count, GRAIN).map(|task| (task.len(), task));
    Values::filled_by_tasks(terms.element(), tasks, |task, sums| {
        let mut before = vec![0; size];
        for (sum, run) in sums.chunks_exact_mut(size).zip(task.map(run)) {
            sum.copy_from_slice(term(run.start));
            for at in run.skip(1) {
                before.copy_from_slice(sum);
                function.apply_each(&before, term(at), sum);
            }
        }
        Ok(())
    })
}

fn arranged(
    op @ Build { shape, places, values, .. }: &Build,
    merge: Option<Merge>,
) -> Result<HostMatrix> {
    let coordinates = memory::tabulated(places.len(), |source| {
        let [row, column] = op.place(places[source]);
        Coordinate { row, column, source }
    })?;
    let mut arrangement = Arrangement::new(*shape, coordinates)?;
    if op.is_iso {
        arrangement.sorted.dedup_by_key(|entry| entry.place());
        return arrangement.into_iso_matrix(values.clone());
    }
    let merge = match (arrangement.first_repeat(), merge) {
        (None, _) => return arrangement.into_matrix(values),
        (Some(repeat), None) => return Err(repeat.into()),
        (Some(_), Some(merge)) => merge,
    };

    let sorted = &arrangement.sorted;
    let terms = values.gathered(sorted.len(), |at| sorted[at].source)?;
    // From here on, a source is the start of a run of `terms`.
    let mut heads = memory::filtered(sorted.len(), |at| {
        let is_head = at == 0 || sorted[at - 1].place() != sorted[at].place();
        is_head.then_some(Coordinate { source: at, ..sorted[at] })
    })?;
    let run =
        |run: usize| heads[run].source..heads.get(run + 1).map_or(sorted.len(), |next| next.source);
    let sums = merge(terms, heads.len(), &run)?;
    heads.iter_mut().enumerate().for_each(|(run, head)| head.source = run);
    arrangement.sorted = heads;
    arrangement.into_matrix(&sums)
}
