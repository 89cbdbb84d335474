//! A first look at a graph.

use super::clustering::clustering_from;
use super::components::components;
use super::cores::core_numbers;
use super::triangles::{halved, twice_the_triangles};
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, Needs, Network, PerVertex};
use crate::{Engine, Result};

/// A first look at the simple graph. [`Algorithm`] has an example.
///
/// It gives each vertex's `degree`, `component`, `core`, `triangles` and `clustering`. The summary has `vertices`,
/// `edges`, `density`, `max_degree`, `components`, `largest_component`, `triangles`, `average_clustering`,
/// `transitivity` and `max_core`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats;

impl Algorithm for Stats {
    fn needs(&self) -> Needs {
        Needs::Simple
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let graph = network.simple_form(engine)?;
        let degrees = graph.degrees_by_vertex()?;
        let sums = twice_the_triangles(engine, &graph)?;
        let clustering = clustering_from(engine, &graph, sums.clone())?;
        let triangles = halved(engine, &graph, sums)?;
        let parts = components(engine, network)?.numbered()?;
        let cores = core_numbers(engine, network)?;

        let vertices = network.vertices();
        let edges = graph.upper().entries();
        let pairs = (vertices as f64 * (vertices as f64 - 1.0) / 2.0).max(1.0);
        let greatest = |counts: &PerVertex<u64>| counts.values.iter().copied().max().unwrap_or(0);
        let mut findings = Findings::default()
            .with("vertices", vertices)
            .with("edges", edges)
            .with("density", edges as f64 / pairs)
            .with("max_degree", greatest(&degrees))
            .with("components", parts.count)
            .with("largest_component", parts.largest())
            .with("triangles", triangles.values.iter().sum::<u64>() / 3)
            .with("average_clustering", clustering.average)
            .with("transitivity", clustering.transitivity)
            .with("max_core", greatest(&cores))
            .charting("vertices");
        findings.table = Some(
            Table::of_vertices("degree", degrees)
                .with("component", parts.numbers)
                .with("core", cores)
                .with("triangles", triangles)
                .with("clustering", clustering.local),
        );
        Ok(findings)
    }
}
