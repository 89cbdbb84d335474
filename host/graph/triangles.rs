//! Triangles: in all, on each edge and at each vertex, and the clustering that follows from them.

use warpblas_kernels::ops::ratios::ratio;

use super::{Graph, PerEdge, PerVertex};
use crate::algebra::{Plus, PlusPair};
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{GRAIN, parallel};
use crate::ops::{mxm::Tally, ratios::Closures};
use crate::{Engine, Resident, Result};

/// The number of triangles.
///
/// ```
/// use warpblas::graph::{Generator, Graph, count_triangles};
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = Graph::new(&engine, &Generator::Mesh(4).edges(1)?)?;
/// assert_eq!(count_triangles(&engine, &graph)?, 18);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for every measure: if the graph belongs to another engine, memory is too small, or the device
/// fails.
pub fn count_triangles(engine: &Engine, graph: &Graph) -> Result<u64> {
    let upper = graph.upper();
    engine.mxm_reduce(upper.structure(), upper, upper.transposed(), PlusPair.of::<u64>())
}

/// The triangles on each entry of [`Graph::upper`], kept where the engine computes. An edge that is
/// in none has a stored zero.
///
/// ```
/// use warpblas::graph::{Generator, Graph, support};
///
/// let engine = warpblas::Engine::auto()?;
/// let support = support(&engine, &Graph::new(&engine, &Generator::Mesh(2).edges(1)?)?)?;
/// assert_eq!(engine.reduce(&support, warpblas::algebra::Max)?, 2);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`].
pub fn support(engine: &Engine, graph: &Graph) -> Result<Resident<u32>> {
    support_within(engine, graph.upper())
}

/// [`support`] in the subgraph that has some of U's entries.
pub(super) fn support_within<T: crate::algebra::Value>(
    engine: &Engine,
    edges: &Resident<T>,
) -> Result<Resident<u32>> {
    let u = edges.array(engine)?;
    FromArray::from_array(engine, engine.run(&Tally::<1>, [u.clone(), u.clone(), u])?.remove(0))
}

/// The triangles that each edge is in.
///
/// ```
/// use warpblas::graph::{Generator, Graph, triangles_by_edge};
///
/// let engine = warpblas::Engine::auto()?;
/// let square = Graph::new(&engine, &Generator::Mesh(2).edges(1)?)?;
/// let diagonal = triangles_by_edge(&engine, &square)?.iter().max_by_key(|edge| edge.2);
/// assert_eq!(diagonal, Some((0, 3, 2)));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`].
pub fn triangles_by_edge(engine: &Engine, graph: &Graph) -> Result<PerEdge<u64>> {
    PerEdge::of_counts(engine, graph, support(engine, graph)?.array(engine)?)
}

/// The triangles that each vertex is in.
///
/// ```
/// use warpblas::graph::{Generator, Graph, triangles_by_vertex};
///
/// let engine = warpblas::Engine::auto()?;
/// let square = Graph::new(&engine, &Generator::Mesh(2).edges(1)?)?;
/// assert!(triangles_by_vertex(&engine, &square)?.iter().eq([(0, 2), (1, 1), (2, 1), (3, 2)]));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`].
pub fn triangles_by_vertex(engine: &Engine, graph: &Graph) -> Result<PerVertex<u64>> {
    let sums = graph.sums_by_slot(engine, support(engine, graph)?.array(engine)?)?;
    engine.install(|| {
        let mut values = sums.into_host()?.values.into_vec::<u64>()?;
        // A triangle lies on two of the edges at each of its vertices.
        parallel::map(values.chunks_mut(GRAIN), |sums| sums.iter_mut().for_each(|sum| *sum /= 2));
        Ok(PerVertex::new(graph.numbering.clone(), values))
    })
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
/// As for [`count_triangles`].
pub fn clustering(engine: &Engine, graph: &Graph) -> Result<Clustering> {
    let sums = graph.sums_by_slot(engine, support(engine, graph)?.array(engine)?)?;
    let [local, paths] = engine.run(&Closures, [sums.clone(), graph.degrees.array(engine)?])?;
    let total = |column| engine.reduce(&Resident::<u64>::from_array(engine, column)?, Plus);
    let transitivity = ratio(total(sums)? / 2, total(paths)?);
    engine.install(|| {
        let values = local.into_host()?.values.into_vec::<f64>()?;
        // The host adds up, in fixed pieces, so that every back end gives the same bits.
        let sums = parallel::map(values.chunks(GRAIN), |piece| piece.iter().sum::<f64>());
        let average =
            sums.iter().fold(0.0, |sum, piece| sum + piece) / graph.vertices().max(1) as f64;
        let local = PerVertex::new(graph.numbering.clone(), values);
        Ok(Clustering { local, average, transitivity })
    })
}
