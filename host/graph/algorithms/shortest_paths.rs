//! Shortest paths from one source.
//!
//! Rounds over a frontier relax the vertices that are nearer than a threshold, which then rises.
//! `ops::frontier` has the method, and that for negative weights.

use crate::api::sealed::{FromArray, ToArray};
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, Weighing};
use crate::ops::frontier;
use crate::{Engine, Error, Result, Vector};

use super::bfs::levels;
use super::path::Route;

/// [`shortest_paths`], as an [`Algorithm`]. It gives the `distance` of each vertex that is `reached`, and the
/// `farthest`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ShortestPaths {
    /// The vertex to start from.
    pub source: usize,
    /// Keeps only the table's rows [along the path](Table::is_path) to this vertex, which is chosen as by
    /// [`shortest_path`](super::shortest_path).
    pub target: Option<usize>,
}

impl Algorithm for ShortestPaths {
    fn needs(&self) -> Needs {
        Needs::Weights(Weighing::Lengths)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let route =
            self.target.map(|target| Route::by_weights(engine, network, self.source, target));
        let route = route.transpose()?;
        let distances = shortest_paths(engine, network, self.source)?;
        let table = Table::of_reached("distance", &distances)?;
        let farthest = table.greatest();
        let findings =
            Findings::of(table).with("reached", distances.entries()?).with("farthest", farthest);
        route.into_iter().try_fold(findings, |findings, route| route.narrow(findings))
    }
}

/// The least sum of weights on a path from `source`, for each vertex that has one. An arc may weigh less
/// than nothing.
///
/// # Negative cycles
/// A whole weight up to 2⁵³ in magnitude counts as it is. Any other may have been rounded, so it counts as
/// half a unit in its last place more. A cycle is negative if the exact sum of these is below zero. So 0.3,
/// 0.6 and −0.9 make no negative cycle, while 2⁵³ − 1 and −2⁵³ do, however far from the source. The back end
/// and the order of the work play no part.
///
/// Where an arc is negative, paths are compared in the same way. A distance is always the `f64` sum of the
/// weights as they were given, from the source on.
///
/// ```
/// use warpblas::graph::{Direction, Network, shortest_paths};
///
/// let engine = warpblas::Engine::auto()?;
/// let fares = warpblas::Matrix::from_triplets(4, 4, [(0, 1, 4), (0, 2, 3), (1, 2, -2)])?;
/// let found = shortest_paths(&engine, &Network::from_matrix(&engine, &fares, Direction::Directed)?, 0)?;
/// assert_eq!(found.to_entries()?, [(0, 0.0), (1, 4.0), (2, 2.0)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// [`Error::NegativeCycle`] if the source reaches one, and as for [`bfs`](super::bfs()).
#[doc(alias("sssp", "dijkstra", "bellman_ford"))]
pub fn shortest_paths(
    engine: &Engine,
    graph: &impl AsNetwork,
    source: usize,
) -> Result<Vector<f64>> {
    let network = graph.as_network();
    let engine = &engine.with_cpu_fallback();
    let arcs = network.weighted_arcs(engine, Weighing::Lengths)?;
    let weights = &arcs.weights;
    let Some(index) = arcs.numbering.find(source)? else {
        return Vector::from_entries(network.vertices(), [(source, 0.0)]);
    };
    if !weights.on_negative_cycles.is_empty() {
        let reached = levels(engine, &arcs, index)?.to_dense(u32::MAX)?;
        if weights.on_negative_cycles.iter().any(|&index| reached[index as usize] != u32::MAX) {
            return Err(Error::NegativeCycle);
        }
    }
    let op = frontier::Distances {
        source: index as u32,
        scale: weights.scale,
        watcher: &engine.watcher("rounds", None),
        hands_over: &|name| engine.note_cpu_step(name),
    };
    let found = engine.run(&op, [arcs.matrix.array(engine)?])?.ok_or(Error::NegativeCycle)?;
    arcs.numbering.vector_by_vertex(Vector::from_array(engine, found)?, |it| it)
}
