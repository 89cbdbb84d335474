//! The k-truss: the largest subgraph in which every edge lies in at least k − 2 triangles.
//!
//! While a good share of the edges have too little support, they are dropped together and the support
//! of the rest is counted again. Then the rest is peeled, which costs more for each edge that goes,
//! but nothing for those that stay.

use crate::algebra::{Max, Min, Value};
use crate::cpu::memory;
use crate::graph::findings::{Findings, Table};
use crate::graph::forms::{OnEdges, Simple};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerEdge};
use crate::ops::peel::{Peel, RECOUNT_FROM};
use crate::{Engine, Error, Progress, Result};

/// [`ktruss`] or [`largest_truss`], as an [`Algorithm`]. It gives a row for each edge of the truss, its `k`, and the
/// number of its `edges`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct KTruss {
    /// At least 2. By default it is the largest that leaves an edge.
    pub k: Option<u64>,
}

impl Algorithm for KTruss {
    fn needs(&self) -> Needs {
        Needs::Simple
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let Truss { k, edges } = match self.k {
            Some(k) => ktruss(engine, network, k)?,
            None => largest_truss(engine, network)?,
        };
        let count = edges.len();
        Ok(summed_up(Table::of_edge_set(edges.edges), k, count))
    }
}

/// [`truss_numbers`], as an [`Algorithm`]. It gives each edge's `truss`, and the summary that [`KTruss`] does.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TrussNumbers {
    /// Leaves out the edges whose number is lower.
    pub k: Option<u64>,
}

impl Algorithm for TrussNumbers {
    fn needs(&self) -> Needs {
        Needs::Simple
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let numbers = truss_numbers(engine, network)?;
        let k = self.k.or_else(|| numbers.values.iter().copied().max()).unwrap_or(0);
        let count = numbers.values.iter().filter(|&&number| number >= k).count();
        let table = if self.k.is_some() {
            let mut pairs = memory::with_capacity(count)?;
            let mut values = memory::with_capacity(count)?;
            for (u, v, number) in numbers.iter().filter(|&(.., number)| number >= k) {
                pairs.push([u as u32, v as u32]);
                values.push(number);
            }
            Table::of_pairs("truss", pairs, values)
        } else {
            Table::of_edges("truss", numbers)
        };
        Ok(summed_up(table, k, count).charting("edges"))
    }
}

fn summed_up(table: Table, k: u64, edges: usize) -> Findings {
    Findings::of(table).with("k", k).with_labelled("edges", "truss edges", edges)
}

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
pub fn ktruss(engine: &Engine, graph: &impl AsNetwork, k: u64) -> Result<Truss> {
    let network = graph.as_network();
    if k < 2 {
        return Err(Error::invalid(format!("a k-truss needs a k of at least 2, not {k}")));
    }
    let graph = &network.simple_form(engine)?;
    match k {
        2 => truss(engine, graph, k, graph.all_edges()),
        _ => truss(engine, graph, k, peel(engine, graph.support(engine)?, k)?),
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
pub fn largest_truss(engine: &Engine, graph: &impl AsNetwork) -> Result<Truss> {
    let graph = &graph.as_network().simple_form(engine)?;
    if graph.upper().entries() == 0 {
        return truss(engine, graph, 0, graph.all_edges());
    }
    // Bisects. Each try starts from the last truss that was found, whose supports are known.
    let mut best = graph.support(engine)?;
    let [mut found, mut possible] = bounds(engine, &best)?;
    while found < possible {
        let k = (found + possible).div_ceil(2);
        let left = peel(engine, best.clone(), k)?;
        if left.matrix().entries() == 0 {
            possible = k - 1;
        } else {
            let [least, most] = bounds(engine, &left)?;
            best = left;
            found = least;
            possible = possible.min(most);
        }
    }
    truss(engine, graph, found, best)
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
pub fn truss_numbers(engine: &Engine, graph: &impl AsNetwork) -> Result<PerEdge<u64>> {
    let graph = graph.as_network().simple_form(engine)?;
    graph.per_edge(engine, graph.support(engine)?.peeled(engine, Peel::All)?)
}

/// For edges with their supports, the k whose truss they are, and one that no truss in them passes.
fn bounds(engine: &Engine, support: &OnEdges<u32>) -> Result<[u64; 2]> {
    let support = support.matrix();
    let [least, most] = [engine.reduce(support, Min)?, engine.reduce(support, Max)?].map(u64::from);
    Ok([least + 2, (most + 2).min(largest_k_with(support.entries()))])
}

/// The smallest k-truss is the complete graph, with k(k − 1)/2 edges.
fn largest_k_with(edges: usize) -> u64 {
    (1 + 8 * edges as u64).isqrt().div_ceil(2)
}

/// The k-truss within some edges whose supports are given, with its own supports.
fn peel(engine: &Engine, mut support: OnEdges<u32>, k: u64) -> Result<OnEdges<u32>> {
    loop {
        let edges = support.matrix().entries();
        engine.tell(Progress { unit: "edges left", done: edges as u64, total: None, k: Some(k) });
        tracing::debug!(k, edges, "a round of the truss");
        // No support reaches `u32::MAX`, so that drops all of too few edges at once.
        let needed = if k <= largest_k_with(edges) { (k - 2) as u32 } else { u32::MAX };
        let strong = support.at_least(engine, needed)?;
        let gone = edges - strong.matrix().entries();
        if gone == 0 || gone == edges {
            return Ok(strong);
        }
        support = if gone * RECOUNT_FROM >= edges {
            drop(support);
            strong.support(engine)?
        } else {
            drop(strong);
            support.peeled(engine, Peel::Below(needed))?
        };
    }
}

fn truss<T: Value>(engine: &Engine, graph: &Simple, k: u64, edges: OnEdges<T>) -> Result<Truss> {
    let edges = graph.edge_set(engine, edges)?;
    Ok(Truss { k, edges: PerEdge { values: vec![(); edges.len()], edges } })
}
