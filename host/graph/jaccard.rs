//! Jaccard similarity: the neighbours that two vertices share, over all of their neighbours.

use std::cmp::{Ordering, Reverse};

use warpblas_kernels::ops::ratios::similarity;

use super::{Graph, PerEdge, support};
use crate::algebra::{Lor, PlusPair};
use crate::api::sealed::ToArray;
use crate::cpu::memory;
use crate::ops::{ratios::Similarities, relabel::names::invert};
use crate::{Engine, Error, Matrix, Repeats, Resident, Result};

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
pub fn jaccard(engine: &Engine, graph: &Graph) -> Result<PerEdge<f64>> {
    let support = graph.by_slot(engine, support(engine, graph)?.array(engine)?)?;
    let scores = engine.run(&Similarities, [support, graph.degrees.array(engine)?])?;
    let scores = engine.install(|| scores.into_host())?;
    Ok(PerEdge::new(graph, scores.pattern, scores.values.into_vec()?))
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
    graph: &Graph,
    pairs: &[(usize, usize)],
) -> Result<Vec<f64>> {
    let vertices = graph.vertices();
    if let Some(place) = pairs.iter().position(|&(u, v)| u.max(v) >= vertices) {
        return Err(Error::invalid(format!(
            "pair {place}, {:?}, is outside this graph of {vertices} vertices",
            pairs[place]
        )));
    }
    let rows = engine.install(|| invert(graph.order()?.typed()))?;
    let slots = |(u, v)| graph.numbering.slot_of(u).zip(graph.numbering.slot_of(v));
    let place =
        |(u, v): (usize, usize)| (rows[u].min(rows[v]) as usize, rows[u].max(rows[v]) as usize);
    let parts =
        shared_neighbours(engine, graph, pairs.iter().copied().filter_map(slots).map(place))?;

    let degrees = graph.degrees.download()?.into_raw();
    let degrees = degrees.typed::<u64>();
    let score = |(u, v)| {
        let (i, j) = place((u, v));
        let shared = parts.iter().filter_map(|part| part.get(i, j)).map(u64::from).sum();
        similarity(shared, degrees[u] + degrees[v])
    };
    engine.install(|| memory::tabulated(pairs.len(), |at| slots(pairs[at]).map_or(0.0, score)))
}

/// For places `(i, j)` of U with `i <= j`, counts the shared neighbours that lie above both rows,
/// between them, and below both. That spares building the symmetric matrix.
fn shared_neighbours(
    engine: &Engine,
    graph: &Graph,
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

/// The `n` pairs with the highest scores, highest first. Equal scores keep their order. Scores
/// compare as in [`f64::total_cmp`].
///
/// ```
/// let scores = [(0, 1, 0.5), (0, 2, 0.75), (1, 2, 0.5)];
/// assert_eq!(warpblas::graph::top(scores, 2), [(0, 2, 0.75), (0, 1, 0.5)]);
/// ```
pub fn top(
    scores: impl IntoIterator<Item = (usize, usize, f64)>,
    n: usize,
) -> Vec<(usize, usize, f64)> {
    top_by(scores, n, |pair| pair.2)
}

/// [`top`] of any items. Not a stable interface.
pub fn top_by<T>(
    items: impl IntoIterator<Item = T>,
    n: usize,
    score: impl Fn(&T) -> f64,
) -> Vec<T> {
    let cut = |best: &mut Vec<T>| {
        best.sort_by(|a, b| score(b).total_cmp(&score(a)));
        best.truncate(n);
    };
    let mut best = Vec::new();
    let mut lowest = None;
    items.into_iter().for_each(|item| {
        if lowest.is_none_or(|lowest| score(&item).total_cmp(&lowest) == Ordering::Greater) {
            best.push(item);
            if best.len() / 2 >= n {
                cut(&mut best);
                lowest = best.last().map(&score);
            }
        }
    });
    cut(&mut best);
    best
}
