//! Times betweenness from some sources, and checks it against a plain loop.

use std::collections::VecDeque;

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
    let mut logs = vec![0.0_f64; graph.rows()];
    // The arcs on shortest paths, each with its share of the paths to its end.
    let mut arcs: Vec<(u32, u32, f64)> = Vec::new();
    let mut queue = VecDeque::from([source]);
    distances[source] = 0;
    while let Some(vertex) = queue.pop_front() {
        let first = arcs.len();
        let distance = distances[vertex];
        for &other in graph.row(vertex) {
            if distances[other as usize] == u32::MAX {
                distances[other as usize] = distance + 1;
                queue.push_back(other as usize);
            } else if distances[other as usize] < distance {
                arcs.push((other, vertex as u32, logs[other as usize]));
            }
        }
        let arcs_in = &mut arcs[first..];
        let most = arcs_in.iter().map(|arc| arc.2).fold(0.0, f64::max);
        arcs_in.iter_mut().for_each(|arc| arc.2 = (arc.2 - most).exp());
        let sum = arcs_in.iter().map(|arc| arc.2).sum::<f64>().max(1.0);
        arcs_in.iter_mut().for_each(|arc| arc.2 /= sum);
        logs[vertex] = most + sum.ln();
    }
    let mut dependencies = vec![0.0; graph.rows()];
    while let Some((from, to, share)) = arcs.pop() {
        dependencies[from as usize] += share * (1.0 + dependencies[to as usize]);
    }
    dependencies[source] = 0.0;
    dependencies
}
