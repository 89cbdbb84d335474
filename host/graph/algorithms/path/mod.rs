//! A shortest path from one vertex to another.
//!
//! The distances from the source come first: from `nearby` if the target is near, and else from the engine.
//! They are the same either way, and on every back end. `trace` then finds the path that they lie along.

mod nearby;
mod trace;

use std::sync::Arc;

use super::shortest_paths::shortest_paths;
use crate::cpu::memory;
use crate::graph::findings::Findings;
use crate::graph::forms::{Arcs, Rows};
use crate::graph::{AsNetwork, Network, PerVertex, Weighing};
use crate::{Engine, Result};

/// The way from one vertex to another. [`shortest_path`] has an example.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// From the source to the target. None comes twice.
    pub vertices: Vec<usize>,
    /// That of each from the source, which is the sum of the weights up to it.
    pub distances: Vec<f64>,
}

/// A path from `source` to `target` with the least sum of weights, if there is any.
///
/// Its sums are exactly the distances that [`shortest_paths`] gives. Of such paths it has the fewest arcs,
/// and then the least vertices, going back from the target. So every back end gives the same.
///
/// The first call leaves a copy of the arcs on the host. A near target then costs only the arcs that are as
/// near, unless a weight is negative.
///
/// ```
/// use warpblas::graph::{Direction, Network, shortest_path};
///
/// let engine = warpblas::Engine::auto()?;
/// let fares = warpblas::Matrix::from_triplets(3, 3, [(0, 1, 4), (0, 2, 3), (1, 2, -2)])?;
/// let fares = Network::from_matrix(&engine, &fares, Direction::Directed)?;
/// let path = shortest_path(&engine, &fares, 0, 2)?.unwrap();
/// assert_eq!((path.vertices, path.distances), (vec![0, 1, 2], vec![0.0, 4.0, 2.0]));
/// assert_eq!(shortest_path(&engine, &fares, 2, 0)?, None);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`shortest_paths`], and if the network has no such target.
#[doc(alias("path", "route", "dijkstra_path"))]
pub fn shortest_path(
    engine: &Engine,
    graph: &impl AsNetwork,
    source: usize,
    target: usize,
) -> Result<Option<Path>> {
    let network = graph.as_network();
    let engine = &engine.with_cpu_fallback();
    let route = Route::by_weights(engine, network, source, target)?;
    if let Some(near) = route.near_distances()? {
        let index = |vertex| route.arcs.numbering.index_of(vertex);
        return route.path(|vertex| near.get(&(index(vertex)? as u32)).copied());
    }
    let all = PerVertex::of_vector(&shortest_paths(engine, network, source)?, f64::INFINITY)?;
    route.path(|vertex| all.get(vertex).filter(|distance| distance.is_finite()))
}

/// Two vertices of a network, and what the length of a path between them is.
pub(super) struct Route<'a> {
    engine: &'a Engine,
    arcs: Arc<Arcs>,
    counts_arcs: bool,
    source: usize,
    target: usize,
}

impl<'a> Route<'a> {
    pub(super) fn by_weights(
        engine: &'a Engine,
        network: &Network,
        source: usize,
        target: usize,
    ) -> Result<Self> {
        let arcs = network.weighted_arcs(engine, Weighing::Lengths)?;
        Self { engine, arcs, counts_arcs: false, source, target }.checked()
    }

    pub(super) fn by_arcs(
        engine: &'a Engine,
        network: &Network,
        source: usize,
        target: usize,
    ) -> Result<Self> {
        Self { engine, arcs: network.arcs(engine)?, counts_arcs: true, source, target }.checked()
    }

    fn checked(self) -> Result<Self> {
        self.arcs.numbering.find(self.source)?;
        self.arcs.numbering.find(self.target)?;
        Ok(self)
    }

    /// Those of the source and the target, unless one was left out.
    fn indices(&self) -> Option<(u32, u32)> {
        let index = |vertex| self.arcs.numbering.index_of(vertex).map(|index| index as u32);
        index(self.source).zip(index(self.target))
    }

    /// `None` if that is work for the engine.
    fn near_distances(&self) -> Result<Option<nearby::Distances>> {
        let Some((source, target)) = self.indices() else { return Ok(None) };
        if self.arcs.weights.has_negative {
            return Ok(None);
        }
        let size = self.arcs.matrix.entries() + self.arcs.matrix.rows();
        let most_steps = size / self.engine.algorithm_tuning().path_nearby_share.max(1) as usize;
        nearby::distances(&Rows::leaving(self.engine, &self.arcs)?, source, target, most_steps)
    }

    /// Takes the distance of each vertex that was reached.
    fn path(&self, distance: impl Fn(usize) -> Option<f64>) -> Result<Option<Path>> {
        if distance(self.target).is_none() {
            return Ok(None);
        }
        let Some((source, target)) = self.indices().filter(|(source, target)| source != target)
        else {
            return Ok(Some(Path { vertices: vec![self.source], distances: vec![0.0] }));
        };
        let entering = Rows::entering(self.engine, &self.arcs)?;
        let entering = if self.counts_arcs { entering.unweighted() } else { entering };
        let vertex = |index: u32| self.arcs.numbering.vertex_at(index as usize);
        let distance = |index| distance(vertex(index)).unwrap_or(f64::INFINITY);
        let indices = trace::path(&entering, &distance, source, target)?;
        let mut path = Path {
            vertices: memory::with_capacity(indices.len())?,
            distances: memory::with_capacity(indices.len())?,
        };
        path.vertices.extend(indices.iter().copied().map(vertex));
        path.distances.extend(indices.iter().copied().map(distance));
        Ok(Some(path))
    }

    /// Keeps the summary, and those rows of the table of distances that lie along the path.
    pub(super) fn narrow(&self, findings: Findings) -> Result<Findings> {
        let reached = findings.table.expect("a search gives a table");
        let path = self.path(|vertex| reached.distance(vertex))?.unwrap_or_default();
        let mut narrowed = Findings::of(reached.along(path.vertices));
        narrowed.summary = findings.summary;
        Ok(narrowed)
    }
}
