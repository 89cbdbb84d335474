//! Times betweenness from some sources, and checks it against a plain loop.

use rayon::prelude::*;
use warpblas::graph::{Betweenness, Network, betweenness};

use super::inputs::Csr;
use super::name::Name;
use super::plain;
use super::row::Checksum::{self, Real};
use super::row::{Row, Timer};
use crate::failure::Result;

/// Also gives the checksum that is expected.
pub fn run(
    timer: &Timer,
    name: &Name,
    network: &Network,
    csr: &Csr,
    count: usize,
) -> Result<(Row, Checksum)> {
    let mut sources = plain::sources(csr, count);
    sources.sort_unstable();
    sources.dedup();
    let mut settings = Betweenness::default();
    settings.sources = Some(sources.clone());
    let row = timer.time(
        name,
        |engine| betweenness(engine, network, &settings),
        |scores| Ok(checksum(scores.to_dense(0.0)?.into_iter())),
    )?;
    let add = |sums: Vec<f64>, more: Vec<f64>| {
        sums.iter().zip(more).map(|(sum, more)| sum + more).collect()
    };
    let sums = sources.par_iter().map(|&source| dependencies(csr, source)).reduce_with(add);
    let n = csr.rows() as f64;
    let factor = n / sources.len() as f64 / ((n - 1.0) * (n - 2.0)).max(1.0);
    Ok((row, checksum(sums.into_iter().flatten().map(|sum| factor * sum))))
}

/// The sum of the scores themselves follows from the distances, however the paths are counted.
fn checksum(scores: impl Iterator<Item = f64>) -> Checksum {
    Real(scores.map(f64::sqrt).sum())
}

/// Brandes's method, on the logarithms of the counts.
fn dependencies(graph: &Csr, source: usize) -> Vec<f64> {
    let mut distances = vec![u32::MAX; graph.rows()];
    let reached = plain::spread(graph, source, &mut distances);
    let mut logs = vec![0.0; graph.rows()];
    let mut before = Vec::new();
    let find_before = |vertex: usize, before: &mut Vec<usize>| {
        before.clear();
        for &other in graph.row(vertex) {
            if distances[other as usize] < distances[vertex] {
                before.push(other as usize);
            }
        }
    };
    for &vertex in &reached[1..] {
        find_before(vertex, &mut before);
        let most = before.iter().map(|&other| logs[other]).fold(0.0, f64::max);
        logs[vertex] =
            most + before.iter().map(|&other| (logs[other] - most).exp()).sum::<f64>().ln();
    }
    let mut dependencies = vec![0.0; graph.rows()];
    for &vertex in reached[1..].iter().rev() {
        find_before(vertex, &mut before);
        for &other in &before {
            dependencies[other] +=
                (logs[other] - logs[vertex]).exp() * (1.0 + dependencies[vertex]);
        }
    }
    dependencies[source] = 0.0;
    dependencies
}
