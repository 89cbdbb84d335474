//! Triangles: in all, on each edge and at each vertex, and the clustering that follows from them.

use super::{Graph, PerEdge, PerVertex};
use crate::algebra::PlusPair;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::ops::{degrees::WeightedDegrees, mxm::Tally, relabel::names::invert};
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
pub(super) fn support_within<T>(engine: &Engine, edges: &Resident<T>) -> Result<Resident<u32>> {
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
    let support = graph.by_slot(engine, &support(engine, graph)?)?;
    let counts = support.typed::<u32>();
    engine
        .install(|| PerEdge::new(&graph.numbering, &support.pattern, |_, _, at| counts[at].into()))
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
    let sums = engine.run(&WeightedDegrees, [support(engine, graph)?.array(engine)?])?;
    engine.install(|| {
        let (sums, rows) = (sums.to_host()?, invert(graph.order()?.typed())?);
        let sums = sums.typed::<u64>();
        // A triangle lies on two of the edges at each of its vertices.
        let values = memory::tabulated(rows.len(), |slot| sums[rows[slot] as usize] / 2)?;
        Ok(PerVertex { numbering: graph.numbering.clone(), values })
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
    let PerVertex { numbering, values: closed } = triangles_by_vertex(engine, graph)?;
    let degrees = graph.degrees()?;
    let degrees = degrees.typed::<u64>();
    let paths = |slot: usize| degrees[slot] * degrees[slot].saturating_sub(1) / 2;
    let local = |slot| ratio(closed[slot] as f64, paths(slot) as f64);
    let values = engine.install(|| memory::tabulated(closed.len(), local))?;
    // One thread sums in order, so that every back end gives the same bits.
    let average = ratio(values.iter().sum(), numbering.vertices as f64);
    let all_closed: u128 = closed.iter().copied().map(u128::from).sum();
    let all_paths: u128 = (0..closed.len()).map(paths).map(u128::from).sum();
    let transitivity = ratio(all_closed as f64, all_paths as f64);
    Ok(Clustering { local: PerVertex { numbering, values }, average, transitivity })
}

/// 0 if the part is, even where there is no whole.
pub(super) fn ratio(part: f64, whole: f64) -> f64 {
    if part == 0.0 { 0.0 } else { part / whole }
}
