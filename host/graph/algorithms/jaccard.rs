//! Jaccard similarity: the neighbours that two vertices share, over all of their neighbours.

use std::cmp::Reverse;

use warpblas_kernels::ops::ratios::similarity;

use crate::algebra::{Lor, PlusPair};
use crate::api::sealed::ToArray;
use crate::cpu::memory;
use crate::graph::findings::{Findings, Table};
use crate::graph::forms::Simple;
use crate::graph::results::EdgeSet;
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerEdge};
use crate::ops::{ratios::Similarities, relabel::names::invert};
use crate::{Engine, Error, Matrix, Repeats, Resident, Result};

/// [`jaccard`] or [`jaccard_of_pairs`], as an [`Algorithm`]. It gives each pair's `jaccard`, and the number of
/// `pairs`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Jaccard {
    /// The pairs to score, in this order. By default they are the edges.
    pub pairs: Option<Vec<(usize, usize)>>,
}

impl Algorithm for Jaccard {
    fn needs(&self) -> Needs {
        Needs::Simple
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let table = match &self.pairs {
            Some(pairs) => {
                let scores = jaccard_of_pairs(engine, network, pairs)?;
                let mut ends = memory::with_capacity(pairs.len())?;
                ends.extend(pairs.iter().map(|&(u, v)| [u as u32, v as u32]));
                Table::of_pairs("jaccard", ends, scores)
            }
            None => Table::of_edges("jaccard", jaccard(engine, network)?),
        };
        let pairs = table.len();
        Ok(Findings::of(table).with("pairs", pairs).charting("pairs"))
    }
}

/// The similarity of the two ends of each edge.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph, jaccard};
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = Graph::new(&engine, &EdgeList::new(4, vec![[0, 1], [0, 2], [1, 2], [2, 3]])?)?;
/// let scores: Vec<f64> = jaccard(&engine, &graph)?.iter().map(|(_, _, score)| score).collect();
/// assert_eq!(scores, [1.0 / 3.0, 0.25, 0.25, 0.0]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`](super::count_triangles).
pub fn jaccard(engine: &Engine, graph: &impl AsNetwork) -> Result<PerEdge<f64>> {
    let graph = graph.as_network().simple_form(engine)?;
    let support = graph.by_index(engine, graph.support(engine)?)?;
    let scores = engine.run(&Similarities, [support, graph.degrees.array(engine)?])?;
    let scores = engine.install(|| scores.into_host())?;
    let edges = EdgeSet::new(&graph.numbering, scores.pattern);
    Ok(PerEdge { edges, values: scores.values.into_vec()? })
}

/// The similarity of each pair, which need not be an edge. It is 0 if neither has a neighbour.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph, jaccard_of_pairs};
///
/// let engine = warpblas::Engine::auto()?;
/// let path = Graph::new(&engine, &EdgeList::new(4, vec![[0, 1], [1, 2], [2, 3]])?)?;
/// assert_eq!(jaccard_of_pairs(&engine, &path, &[(2, 0), (0, 3)])?, [0.5, 0.0]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If a pair names a vertex that the graph lacks, and as for
/// [`count_triangles`](super::count_triangles).
pub fn jaccard_of_pairs(
    engine: &Engine,
    graph: &impl AsNetwork,
    pairs: &[(usize, usize)],
) -> Result<Vec<f64>> {
    let network = graph.as_network();
    let vertices = network.vertices();
    if let Some(place) = pairs.iter().position(|&(u, v)| u.max(v) >= vertices) {
        return Err(Error::invalid(format!(
            "pair {place}, {:?}, is outside this graph of {vertices} vertices",
            pairs[place]
        )));
    }
    let graph = &network.simple_form(engine)?;
    let rows = engine.install(|| invert(graph.order()?.typed()))?;
    let indices = |(u, v)| graph.numbering.index_of(u).zip(graph.numbering.index_of(v));
    let place =
        |(u, v): (usize, usize)| (rows[u].min(rows[v]) as usize, rows[u].max(rows[v]) as usize);
    let parts =
        shared_neighbours(engine, graph, pairs.iter().copied().filter_map(indices).map(place))?;

    let degrees = graph.degrees.download()?.into_raw();
    let degrees = degrees.typed::<u64>();
    let score = |(u, v)| {
        let (i, j) = place((u, v));
        let shared = parts.iter().filter_map(|part| part.get(i, j)).map(u64::from).sum();
        similarity(shared, degrees[u] + degrees[v])
    };
    engine.install(|| memory::tabulated(pairs.len(), |at| indices(pairs[at]).map_or(0.0, score)))
}

/// For places `(i, j)` of U with `i <= j`, counts the shared neighbours that lie above both rows,
/// between them, and below both. That spares building the symmetric matrix.
fn shared_neighbours(
    engine: &Engine,
    graph: &Simple,
    places: impl Iterator<Item = (usize, usize)>,
) -> Result<[Matrix<u32>; 3]> {
    let upper = graph.upper();
    let side = graph.upper().rows();
    let mask = engine.build(side, side, places.map(|(i, j)| (i, j, true)), Repeats::merge(Lor))?;
    let lower = &engine.transpose(upper)?;
    let count = |a: &Resident<bool>, b: &Resident<bool>| {
        engine.mxm(mask.structure(), a, b.transposed(), PlusPair.of::<u32>())?.download()
    };
    let mut parts = [count(upper, upper), count(upper, lower), count(lower, lower)];
    // The limit that an error names must do for all three.
    parts.sort_by_key(|part| match part {
        Err(Error::MemoryLimitTooSmall { least, .. }) => Reverse(*least),
        _ => Reverse(0),
    });
    let [first, second, third] = parts;
    Ok([first?, second?, third?])
}
