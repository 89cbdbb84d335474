//! Spanning forests, which ignore direction.
//!
//! `ops::spanning` has the methods: Kruskal's on the CPU, and Borůvka's on a device.

use crate::algebra::{Max, Min};
use crate::api::sealed::{FromArray, ToArray};
use crate::graph::findings::{Findings, Table};
use crate::graph::numbering::Numbering;
use crate::graph::results::EdgeSet;
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerEdge, Weighing};
use crate::ops::spanning::Span;
use crate::{Engine, Mask, Resident, Result};

/// The settings of [`spanning_forest`]. As an [`Algorithm`], it gives the `weight` of each edge in the forest,
/// the number of those `edges`, and their whole `weight`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SpanningForest {
    /// Whether to find the heaviest forest, and not the lightest.
    pub maximum: bool,
}

impl SpanningForest {
    /// The lightest forest, which is the default.
    pub const MINIMUM: Self = Self { maximum: false };
    /// The heaviest forest.
    pub const MAXIMUM: Self = Self { maximum: true };

    fn weighing(self) -> Weighing {
        if self.maximum { Weighing::Capacities } else { Weighing::Lengths }
    }
}

impl Algorithm for SpanningForest {
    fn needs(&self) -> Needs {
        Needs::Weights(self.weighing())
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let edges = spanning_forest(engine, network, self)?.edges()?;
        let count = edges.len();
        let weight = edges.values.iter().fold(0.0, |sum, weight| sum + weight);
        Ok(Findings::of(Table::of_edges("weight", edges))
            .with_labelled("edges", "forest edges", count)
            .with_labelled("weight", "forest weight", weight))
    }
}

/// A spanning forest, kept where it was computed. [`spanning_forest`] has an example.
#[derive(Clone, Debug)]
pub struct Forest {
    engine: Engine,
    numbering: Numbering,
    /// By index, and upper triangular.
    weights: Resident<f64>,
}

/// The lightest or the heaviest set of edges that joins each component without a cycle.
///
/// Weights are compared exactly, and may be zero or negative. Of equal ones, the edge with the smaller vertices
/// is preferred, so every back end gives the same forest. Direction is ignored: of two opposite arcs, the better
/// counts. So does the better of a [`Listing`](crate::graph::Listing)'s repeated edges.
///
/// ```
/// use warpblas::graph::{Direction, Network, SpanningForest, spanning_forest};
///
/// let engine = warpblas::Engine::auto()?;
/// let km = warpblas::Matrix::from_triplets(3, 3, [(0, 1, 4), (0, 2, 9), (1, 2, 2)])?;
/// let roads = Network::from_matrix(&engine, &km, Direction::Undirected)?;
/// let edges = spanning_forest(&engine, &roads, &SpanningForest::MINIMUM)?.edges()?;
/// assert_eq!(edges.iter().collect::<Vec<_>>(), [(0, 1, 4.0), (1, 2, 2.0)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If memory is too small, the device fails, or a listing's weights will not do.
#[doc(alias("mst", "msf", "minimum_spanning_tree", "kruskal", "boruvka"))]
pub fn spanning_forest(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &SpanningForest,
) -> Result<Forest> {
    let engine = &engine.with_cpu_fallback();
    let arcs = graph.as_network().weighted_arcs(engine, settings.weighing())?;
    let a = &arcs.matrix;
    let edges = match (arcs.is_directed(), settings.maximum) {
        (false, _) => a.clone(),
        (true, false) => engine.ewise_add(Mask::NONE, a, a.transposed(), Min)?,
        (true, true) => engine.ewise_add(Mask::NONE, a, a.transposed(), Max)?,
    };
    let op = Span { prefers_heavy: settings.maximum, watcher: &engine.watcher("rounds", None) };
    let weights = Resident::from_array(engine, engine.run(&op, [edges.array(engine)?])?)?;
    Ok(Forest { engine: engine.clone(), numbering: arcs.numbering.clone(), weights })
}

impl Forest {
    /// The number of edges, which is that of the vertices less that of the components.
    pub fn len(&self) -> usize {
        self.weights.entries()
    }

    /// Whether there are no edges.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Brings the edges to the host, each with its weight.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn edges(&self) -> Result<PerEdge<f64>> {
        let weights = self.weights.array(&self.engine)?;
        let (pattern, values) = self.engine.install(|| weights.into_host()?.into_parts())?;
        Ok(PerEdge { edges: EdgeSet::new(&self.numbering, pattern), values: values.into_vec()? })
    }
}
