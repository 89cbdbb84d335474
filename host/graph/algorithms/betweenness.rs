//! Betweenness, by Brandes's method.
//!
//! A search counts the shortest paths from a source. The way back then finds the source's *dependency* on each
//! vertex. `ops::many_sources` does that for many sources at once.

use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sources::{Ground, distinct, needs};
use crate::api::sealed::{FromArray, ToArray};
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::ops::many_sources::{Dependencies, Goal};
use crate::{Engine, Error, Result, Vector};

/// The settings of [`betweenness`]. As an [`Algorithm`], it gives each vertex's `betweenness`, and the number of
/// `sources`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Betweenness {
    /// Estimates it from this many sources, drawn evenly. As many as there are vertices, or more, give the exact
    /// values.
    pub samples: Option<usize>,
    /// Estimates it from these sources instead. One that is repeated counts once.
    pub sources: Option<Vec<usize>>,
    /// Whether a path is as long as its weights, which must be positive. By default its edges are counted.
    pub by_lengths: bool,
    /// Fixes the samples, which are then the same on every back end. The default is 1.
    pub seed: u64,
}

impl Default for Betweenness {
    fn default() -> Self {
        Self { samples: None, sources: None, by_lengths: false, seed: 1 }
    }
}

impl Algorithm for Betweenness {
    fn needs(&self) -> Needs {
        needs(self.by_lengths)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let scores = PerVertex::of_vector(&betweenness(engine, network, self)?, 0.0)?;
        Ok(Findings::of(Table::of_vertices("betweenness", scores))
            .with("sources", self.count_sources(network.vertices())?))
    }

    fn long_run(&self, engine: &Engine, network: &Network) -> Result<Option<Duration>> {
        let engine = &engine.with_cpu_fallback();
        let sources = self.count_sources(network.vertices())?;
        Ground::new(engine, network, self.by_lengths, Goal::Dependencies)?.long_run(engine, sources)
    }
}

impl Betweenness {
    fn count_sources(&self, vertices: usize) -> Result<usize> {
        match (self.samples, self.sources.as_deref()) {
            (Some(_), Some(_)) => Err(Error::invalid(
                "betweenness takes a number of samples or a list of sources, but not both",
            )),
            (Some(0), _) | (_, Some([])) => {
                Err(Error::invalid("betweenness needs at least one source"))
            }
            (_, Some(sources)) => Ok(distinct(sources)?.len()),
            (samples, None) => Ok(samples.unwrap_or(vertices).min(vertices)),
        }
    }

    /// The indices among `count` sources. A vertex that has none is on no path, and adds nothing.
    fn indices(&self, ground: &Ground, count: usize) -> Result<Vec<u32>> {
        if let Some(sources) = &self.sources {
            return ground.indices_of(&distinct(sources)?);
        }
        // Each is drawn with the chance that fills the sample from the vertices that are left.
        let vertices = ground.arcs.numbering.vertices;
        let mut wanted = count as u128;
        ground.indices_where(|index| {
            let random = xxh3_64_with_seed(&(index as u64).to_le_bytes(), self.seed);
            let is_drawn = (u128::from(random) * (vertices - index) as u128) >> u64::BITS < wanted;
            wanted -= u128::from(is_drawn);
            is_drawn
        })
    }
}

/// For each vertex, the share of the shortest paths between two others that pass through it, averaged over all
/// such pairs. Those are NetworkX's values. An isolated vertex may have no entry, and then has 0.
///
/// From K of the n vertices as sources, the sum is multiplied by n/K. Lengths that differ by at most a share of
/// 10⁻¹² tie. Any number of paths can be counted. On a GPU, the last bits may differ from run to run.
///
/// ```
/// use warpblas::graph::{Betweenness, Direction, EdgeList, Network, betweenness};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(3, vec![[0, 1], [1, 2]])?;
/// let path = Network::new(&engine, &edges, Direction::Undirected)?;
/// assert_eq!(betweenness(&engine, &path, &Betweenness::default())?.to_dense(0.0)?, [0.0, 1.0, 0.0]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If there are no sources or two kinds of them, the network lacks one, a length is not positive, memory is too
/// small, or the device fails.
#[doc(alias("betweenness_centrality", "LAGr_Betweenness"))]
pub fn betweenness(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &Betweenness,
) -> Result<Vector<f64>> {
    let network = graph.as_network();
    let engine = &engine.with_cpu_fallback();
    let count = settings.count_sources(network.vertices())?;
    let ground = Ground::new(engine, network, settings.by_lengths, Goal::Dependencies)?;
    let sources = settings.indices(&ground, count)?;
    let n = network.vertices() as f64;
    let factor = if n > 2.0 { n / count as f64 / ((n - 1.0) * (n - 2.0)) } else { 0.0 };
    let arcs = &ground.arcs;
    let inputs = [arcs.matrix.array(engine)?.into(), arcs.transposed(engine)?];
    let scores = ground.search(engine, &sources, |searches| {
        engine.run(&Dependencies { searches, is_directed: arcs.is_directed(), factor }, inputs)
    })?;
    arcs.numbering.vector_by_vertex(Vector::from_array(engine, scores)?, |it| it)
}
