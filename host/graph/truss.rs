//! The k-truss: the largest subgraph in which every edge lies in at least k − 2 triangles.
//!
//! While a good share of the edges have too little support, they are dropped together and the support
//! of the rest is counted again. Then the rest is peeled, which costs more for each edge that goes,
//! but nothing for those that stay.

use super::triangles::support_within;
use super::{Graph, PerEdge, support};
use crate::algebra::{Max, Min};
use crate::api::sealed::{FromArray, ToArray};
use crate::ops::peel::{Peel, RECOUNT_FROM};
use crate::{Engine, Error, Progress, Resident, Result, Select};

/// The edges of a k-truss. [`ktruss`] has an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Truss {
    /// Every edge lies in at least k − 2 triangles of the truss.
    pub k: u64,
    /// There may be none.
    pub edges: PerEdge<()>,
}

/// The k-truss. Each round tells [`Engine::on_progress`] how many edges are left.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph, ktruss};
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = Graph::new(&engine, &EdgeList::new(4, vec![[0, 1], [0, 2], [1, 2], [2, 3]])?)?;
/// assert_eq!(ktruss(&engine, &graph, 3)?.edges.len(), 3);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If `k` is below 2, and as for [`count_triangles`](super::count_triangles).
pub fn ktruss(engine: &Engine, graph: &Graph, k: u64) -> Result<Truss> {
    match k {
        ..2 => Err(Error::invalid(format!("a k-truss needs a k of at least 2, not {k}"))),
        2 => truss(engine, graph, k, graph.upper()),
        _ => truss(engine, graph, k, &peel(engine, support(engine, graph)?, k)?),
    }
}

/// The truss of the largest k that leaves an edge. That k is 2 if there is no triangle, and 0 if
/// there is no edge.
///
/// ```
/// use warpblas::graph::{Generator, Graph, largest_truss};
///
/// let engine = warpblas::Engine::auto()?;
/// let truss = largest_truss(&engine, &Graph::new(&engine, &Generator::Mesh(4).edges(1)?)?)?;
/// assert_eq!((truss.k, truss.edges.len()), (3, 33));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`](super::count_triangles).
pub fn largest_truss(engine: &Engine, graph: &Graph) -> Result<Truss> {
    if graph.edges() == 0 {
        return truss(engine, graph, 0, graph.upper());
    }
    // Bisects. Each try starts from the last truss that was found, whose supports are known.
    let mut best = support(engine, graph)?;
    let [mut found, mut possible] = bounds(engine, &best)?;
    while found < possible {
        let k = (found + possible).div_ceil(2);
        let left = peel(engine, best.clone(), k)?;
        if left.entries() == 0 {
            possible = k - 1;
        } else {
            let [least, most] = bounds(engine, &left)?;
            (best, found, possible) = (left, least, most.min(possible));
        }
    }
    truss(engine, graph, found, &best)
}

/// The truss number of each edge: the highest k whose truss has it. That is 2 for an edge in no
/// triangle.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph, truss_numbers};
///
/// let engine = warpblas::Engine::auto()?;
/// let kite = Graph::new(&engine, &EdgeList::new(4, vec![[0, 1], [0, 2], [1, 2], [2, 3]])?)?;
/// assert!(truss_numbers(&engine, &kite)?.iter().eq([(0, 1, 3), (0, 2, 3), (1, 2, 3), (2, 3, 2)]));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`](super::count_triangles).
#[doc(alias = "truss decomposition", alias = "trussness")]
pub fn truss_numbers(engine: &Engine, graph: &Graph) -> Result<PerEdge<u64>> {
    let numbers = engine.run(&Peel::All, [support(engine, graph)?.array(engine)?])?;
    PerEdge::of_counts(engine, graph, numbers)
}

/// For edges with their supports, the k whose truss they are, and one that no truss in them passes.
fn bounds(engine: &Engine, support: &Resident<u32>) -> Result<[u64; 2]> {
    let [least, most] = [engine.reduce(support, Min)?, engine.reduce(support, Max)?].map(u64::from);
    Ok([least + 2, (most + 2).min(largest_k_with(support.entries()))])
}

/// The smallest k-truss is the complete graph, with k(k − 1)/2 edges.
fn largest_k_with(edges: usize) -> u64 {
    (1 + 8 * edges as u64).isqrt().div_ceil(2)
}

/// The k-truss within some edges whose supports are given, with its own supports.
fn peel(engine: &Engine, mut support: Resident<u32>, k: u64) -> Result<Resident<u32>> {
    loop {
        let edges = support.entries();
        engine.tell(Progress { unit: "edges left", done: edges as u64, total: None, k: Some(k) });
        tracing::debug!(k, edges, "a round of the truss");
        // No support reaches `u32::MAX`, so that drops all of too few edges at once.
        let needed = if k <= largest_k_with(edges) { (k - 2) as u32 } else { u32::MAX };
        let strong = engine.select(&support, Select::AtLeast(needed))?;
        let gone = edges - strong.entries();
        if gone == 0 || gone == edges {
            return Ok(strong);
        }
        support = if gone * RECOUNT_FROM >= edges {
            drop(support);
            support_within(engine, &strong)?
        } else {
            drop(strong);
            let peeled = engine.run(&Peel::Below(needed), [{ support }.array(engine)?])?;
            FromArray::from_array(engine, peeled)?
        };
    }
}

fn truss<T: crate::algebra::Value>(
    engine: &Engine,
    graph: &Graph,
    k: u64,
    edges: &Resident<T>,
) -> Result<Truss> {
    let places = graph.by_slot(engine, edges.array(engine)?)?;
    let pattern = engine.install(|| places.to_host())?.pattern;
    Ok(Truss { k, edges: PerEdge::new(graph, pattern.clone(), vec![(); pattern.entries]) })
}
