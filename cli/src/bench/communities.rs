//! Times the search for communities. The checksum is their modularity, which a plain loop checks.

use rayon::prelude::*;
use warpblas::graph::{Communities, Method, Network, Partition, communities};

use super::inputs::Csr;
use super::name::Name;
use super::row::Checksum::Real;
use super::row::{Row, Timer};
use crate::failure::Result;

/// The network has no loops, and `csr` is its matrix.
pub fn run(
    timer: &Timer,
    name: &Name,
    method: Method,
    network: &Network,
    csr: &Csr,
) -> Result<Row> {
    let mut settings = Communities::default();
    settings.method = method;
    let mut labels = Vec::new();
    let checksum = |found: Partition| {
        labels.extend(found.numbered()?.numbers.iter().map(|(_, label)| label as usize));
        Ok(Real(found.modularity))
    };
    let row = timer.time(name, |engine| communities(engine, network, &settings), checksum)?;
    row.checked(Real(modularity(csr, &labels)), "a plain loop")
}

fn modularity(csr: &Csr, labels: &[usize]) -> f64 {
    let total = csr.indices.len() as f64;
    if total == 0.0 {
        return 0.0;
    }
    let inside = |vertex: usize| {
        csr.row(vertex).iter().filter(|&&other| labels[other as usize] == labels[vertex]).count()
    };
    let inside: usize = (0..labels.len()).into_par_iter().map(inside).sum();
    let mut volumes = vec![0; labels.len()];
    for (vertex, &label) in labels.iter().enumerate() {
        volumes[label] += csr.row(vertex).len();
    }
    let by_chance: f64 = volumes.into_iter().map(|volume| (volume as f64 / total).powi(2)).sum();
    inside as f64 / total - by_chance
}
