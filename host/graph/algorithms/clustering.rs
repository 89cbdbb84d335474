//! Clustering: the triangles at each vertex, over the pairs of its neighbours.

use warpblas_kernels::ops::ratios::ratio;

use super::triangles::twice_the_triangles;
use crate::algebra::Plus;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{GRAIN, parallel};
use crate::graph::findings::{Findings, Table};
use crate::graph::forms::Simple;
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::ops::ratios::Closures;
use crate::storage::Array;
use crate::{Engine, Resident, Result};

/// [`clustering`], as an [`Algorithm`]. It gives each vertex's `clustering`, the `average_clustering` and the
/// `transitivity`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClusteringCoefficients;

impl Algorithm for ClusteringCoefficients {
    fn needs(&self) -> Needs {
        Needs::Simple
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let found = clustering(engine, network)?;
        Ok(Findings::of(Table::of_vertices("clustering", found.local))
            .with("average_clustering", found.average)
            .with("transitivity", found.transitivity)
            .charting("vertices"))
    }
}

/// How far neighbours are linked to each other. [`clustering`] has an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clustering {
    /// At each vertex, the share of the pairs of its neighbours that are linked; 0 if it has none.
    pub local: PerVertex<f64>,
    /// The mean of `local` over all vertices; 0 if there are none.
    pub average: f64,
    /// The share of all paths of two edges that a third edge closes; 0 if there are none.
    pub transitivity: f64,
}

/// Local and average clustering, and transitivity.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph, clustering};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(4, vec![[0, 1], [0, 2], [1, 2], [2, 3]])?;
/// let found = clustering(&engine, &Graph::new(&engine, &edges)?)?;
/// assert_eq!((found.local.get(2), found.transitivity), (Some(1.0 / 3.0), 0.6));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`](super::count_triangles).
pub fn clustering(engine: &Engine, graph: &impl AsNetwork) -> Result<Clustering> {
    let graph = graph.as_network().simple_form(engine)?;
    clustering_from(engine, &graph, twice_the_triangles(engine, &graph)?)
}

/// `sums` are what [`twice_the_triangles`] gives.
pub(super) fn clustering_from(engine: &Engine, graph: &Simple, sums: Array) -> Result<Clustering> {
    let [local, paths] = engine.run(&Closures, [sums.clone(), graph.degrees.array(engine)?])?;
    let total = |column| engine.reduce(&Resident::<u64>::from_array(engine, column)?, Plus);
    let transitivity = ratio(total(sums)? / 2, total(paths)?);
    engine.install(|| {
        let values = local.into_host()?.values.into_vec::<f64>()?;
        // The host adds up, in fixed pieces, so that every back end gives the same bits.
        let sums = parallel::map(values.chunks(GRAIN), |piece| piece.iter().sum::<f64>());
        let average = sums.iter().fold(0.0, |sum, piece| sum + piece)
            / graph.numbering.vertices.max(1) as f64;
        let local = PerVertex::new(graph.numbering.clone(), values);
        Ok(Clustering { local, average, transitivity })
    })
}
