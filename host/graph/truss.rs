//! The k-truss: the largest subgraph in which every edge lies in at least k − 2 triangles.
//!
//! A round drops the edges with too little support, and counts the support of the rest. Both steps
//! leave their result where the engine computes.

use super::triangles::support_within;
use super::{Graph, PerEdge, support};
use crate::algebra::{Max, Min};
use crate::api::sealed::{FromArray, ToArray};
use crate::ops::peel;
use crate::{Engine, Error, Resident, Result, Select};

/// A graph on the host that still loses edges after this many rounds is finished edge by edge.
const PATIENCE: u32 = 16;
/// The highest k that is finished edge by edge. Denser trusses have too many triangles on an edge for one thread.
const MOST_K_BY_EDGE: u64 = 16;

/// The edges of a k-truss. [`ktruss`] has an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Truss {
    /// Every edge lies in at least k − 2 triangles of the truss.
    pub k: u64,
    /// There may be none.
    pub edges: PerEdge<()>,
}

/// How far a search for a truss has come. [`ktruss_with`] has an example.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TrussRound {
    /// The k that is being tried.
    pub k: u64,
    /// The edges that are left for it.
    pub edges: usize,
}

/// The k-truss.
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
    ktruss_with(engine, graph, k, |_| {})
}

/// [`ktruss`], calling `progress` in each round.
///
/// ```
/// use warpblas::graph::{Generator, Graph, ktruss_with};
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = Graph::new(&engine, &Generator::Mesh(6).edges(1)?)?;
/// ktruss_with(&engine, &graph, 4, |round| eprintln!("{} edges left", round.edges))?;
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`ktruss`].
pub fn ktruss_with(
    engine: &Engine,
    graph: &Graph,
    k: u64,
    mut progress: impl FnMut(TrussRound),
) -> Result<Truss> {
    match k {
        ..2 => Err(Error::invalid(format!("a k-truss needs a k of at least 2, not {k}"))),
        2 => truss(engine, graph, k, graph.upper()),
        _ => truss(engine, graph, k, &peel(engine, support(engine, graph)?, k, &mut progress)?),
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
    largest_truss_with(engine, graph, |_| {})
}

/// [`largest_truss`], calling `progress` in each round, as [`ktruss_with`] does.
///
/// ```
/// use warpblas::graph::{Generator, Graph, largest_truss_with};
///
/// let engine = warpblas::Engine::auto()?;
/// let square = Graph::new(&engine, &Generator::Mesh(2).edges(1)?)?;
/// let truss = largest_truss_with(&engine, &square, |round| eprintln!("trying {}", round.k))?;
/// assert_eq!(truss.k, 3);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`largest_truss`].
pub fn largest_truss_with(
    engine: &Engine,
    graph: &Graph,
    mut progress: impl FnMut(TrussRound),
) -> Result<Truss> {
    if graph.edges() == 0 {
        return truss(engine, graph, 0, graph.upper());
    }
    // Bisects. Each try starts from the last truss that was found, whose supports are known.
    let mut best = support(engine, graph)?;
    let [mut found, mut possible] = bounds(engine, &best)?;
    while found < possible {
        let k = (found + possible).div_ceil(2);
        let left = peel(engine, best.clone(), k, &mut progress)?;
        if left.entries() == 0 {
            possible = k - 1;
        } else {
            let [least, most] = bounds(engine, &left)?;
            (best, found, possible) = (left, least, most.min(possible));
        }
    }
    truss(engine, graph, found, &best)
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
fn peel(
    engine: &Engine,
    mut support: Resident<u32>,
    k: u64,
    progress: &mut dyn FnMut(TrussRound),
) -> Result<Resident<u32>> {
    let mut rounds = 0;
    loop {
        let edges = support.entries();
        progress(TrussRound { k, edges });
        tracing::debug!(k, edges, "a round of the truss");
        // No support reaches `u32::MAX`, so that drops all of too few edges at once.
        let needed = if k <= largest_k_with(edges) { (k - 2) as u32 } else { u32::MAX };
        rounds += 1;
        if rounds > PATIENCE
            && k <= MOST_K_BY_EDGE
            && let Some(slow) = support.array(engine)?.copies().host.get()
        {
            tracing::info!(k, edges, "the truss is finished on the cpu: rounds remove too little");
            let left = engine.install(|| peel::peel(slow, needed))?;
            return FromArray::from_array(engine, left.into());
        }
        let strong = engine.select(&{ support }, Select::AtLeast(needed))?;
        if strong.entries() == edges || strong.entries() == 0 {
            return Ok(strong);
        }
        support = support_within(engine, &strong)?;
    }
}

fn truss<T>(engine: &Engine, graph: &Graph, k: u64, edges: &Resident<T>) -> Result<Truss> {
    let pattern = graph.by_slot(engine, edges)?.pattern;
    let edges = engine.install(|| PerEdge::new(&graph.numbering, &pattern, |_, _, _| ()))?;
    Ok(Truss { k, edges })
}
