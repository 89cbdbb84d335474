//! Each thread searches from sources of its own. If those are too few, the threads share a search's wide levels.

mod by_bits;
mod by_edges;
mod by_lengths;
mod numbers;
mod workers;

use self::by_bits::ByBits;
use self::by_edges::ByEdges;
use self::by_lengths::{ByLengths, Dijkstra};
use self::numbers::Total;
use self::workers::{hire, share};
use super::{Dependencies, Metric, Reach, Searches};
use crate::ops::prelude::*;
use crate::storage::Compressed;

/// How many vertices ahead a row is prefetched.
const AHEAD: usize = 6;

fn arcs_of(matrix: &HostMatrix) -> Compressed<'_> {
    matrix.pattern.compressed().expect("it has been checked")
}

pub(super) fn dependencies(
    op: &Dependencies,
    out: &HostMatrix,
    into: &HostMatrix,
) -> Result<Vec<f64>> {
    let Searches { sources, metric, watcher, .. } = op.searches;
    let vertices = out.pattern.rows;
    let tasks = sources.iter().map(|&source| (1, source));
    let totals = || memory::zeroed_on_huge_pages::<Total>(vertices);
    let parts: Vec<Vec<Total>> = match metric {
        Metric::Edges => {
            let into = op.is_directed.then_some(into);
            let make = || Ok((ByEdges::new(out, into)?, totals()?));
            let mut workers = hire(sources.len(), vertices * ByEdges::BYTES, make)?;
            let has_help = workers.len() < parallel::threads();
            share(&mut workers, tasks, watcher, |(search, totals), source, pulse| {
                search.add_dependencies(source, totals, has_help, pulse)
            })?;
            workers.into_iter().map(|(_, totals)| totals).collect()
        }
        Metric::Lengths => {
            let make = || Ok((ByLengths::new(out)?, totals()?));
            let mut workers = hire(sources.len(), vertices * ByLengths::BYTES, make)?;
            share(&mut workers, tasks, watcher, |(search, totals), source, pulse| {
                search.add_dependencies(source, totals, pulse)
            })?;
            workers.into_iter().map(|(_, totals)| totals).collect()
        }
    };
    memory::tabulated(vertices, |at| op.factor * Total::sum(parts.iter().map(|part| part[at])))
}

pub(super) fn reaches(searches: Searches, arcs: &HostMatrix) -> Result<Vec<Reach>> {
    let Searches { sources, metric, watcher, .. } = searches;
    let vertices = arcs.pattern.rows;
    let mut reaches = memory::zeroed::<Reach>(sources.len())?;
    match metric {
        Metric::Edges => {
            let batch = sources.len().div_ceil(parallel::threads()).clamp(1, by_bits::SOURCES);
            let tasks = sources.chunks(batch).zip(reaches.chunks_mut(batch));
            let mut workers = hire(tasks.len(), vertices * ByBits::BYTES, || ByBits::new(arcs))?;
            let tasks = tasks.map(|task| (task.0.len(), task));
            share(&mut workers, tasks, watcher, |search, (sources, reaches), pulse| {
                search.add_reaches(sources, reaches, pulse)
            })?;
        }
        Metric::Lengths => {
            let mut workers =
                hire(sources.len(), vertices * Dijkstra::BYTES, || Dijkstra::new(arcs))?;
            let tasks = sources.iter().zip(&mut reaches).map(|task| (1, task));
            share(&mut workers, tasks, watcher, |search, (&source, reach), pulse| {
                search.search(source, pulse)?;
                search.distances().for_each(|distance| reach.add(1.0, distance));
                Ok(())
            })?;
        }
    }
    Ok(reaches)
}
