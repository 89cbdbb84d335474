//! Breadth-first search and shortest paths.

use super::Network;
use crate::algebra::{Band, Bor, Cast, ColumnIndex, Max, Second, SemiringName, Times};
use crate::api::sealed::{FromArray, ToArray};
use crate::ops::frontier;
use crate::{BindSecond, Engine, Error, Mask, Result, Vector};

const ALL: Mask = Mask::NONE;

/// What a search has found, kept where it was computed. [`bfs`] has an example.
#[derive(Clone, Debug)]
pub struct Search {
    engine: Engine,
    network: Network,
    source: usize,
    /// By slot, or `None` if the source was left out.
    levels: Option<Vector<u32>>,
}

/// The fewest arcs on a path from `source` to each vertex. Weights are ignored.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network, bfs};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(4, vec![[0, 1], [1, 2], [3, 2]])?;
/// let found = bfs(&engine, &Network::new(&engine, &edges, Direction::Directed)?, 0)?;
/// assert_eq!((found.reached()?, found.depth()?), (3, 2));
/// assert_eq!(found.distances()?.to_entries()?, [(0, 0), (1, 1), (2, 2)]);
/// assert_eq!(found.parents()?.to_entries()?, [(0, 0), (1, 0), (2, 1)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If the network has no such vertex or belongs to another engine, memory is too small, or the device
/// fails. So may each method of the result.
#[doc(alias("breadth_first_search", "LAGr_BreadthFirstSearch"))]
pub fn bfs(engine: &Engine, network: &Network, source: usize) -> Result<Search> {
    let engine = &engine.with_cpu_fallback();
    let inputs = [network.arcs.array(engine)?.into(), network.incoming(engine)?];
    let watcher = engine.watcher("rounds", None);
    let search = |slot: usize| {
        Vector::from_array(
            engine,
            engine.run(&frontier::Search { source: slot as u32, watcher: &watcher }, inputs)?,
        )
    };
    let levels = network.slot_of(source)?.map(search).transpose()?;
    Ok(Search { engine: engine.clone(), network: network.clone(), source, levels })
}

#[allow(clippy::missing_errors_doc, reason = "`bfs` gives them")]
impl Search {
    /// The number of vertices that were reached, the source too.
    pub fn reached(&self) -> Result<usize> {
        self.levels.as_ref().map_or(Ok(1), Vector::entries)
    }

    /// The greatest distance.
    pub fn depth(&self) -> Result<u64> {
        self.levels.as_ref().map_or(Ok(0), |levels| self.engine.reduce(levels, Max).map(u64::from))
    }

    /// An entry for each vertex that was reached.
    pub fn distances(&self) -> Result<Vector<u64>> {
        let Some(levels) = &self.levels else {
            return Vector::from_entries(self.network.vertices(), [(self.source, 0)]);
        };
        self.network
            .numbering
            .vector_by_vertex(self.engine.apply(ALL, levels, Cast::<u64>::new())?, |it| it)
    }

    /// For each vertex that was reached, the smallest that has an arc to it and is one nearer. The
    /// source is its own parent.
    pub fn parents(&self) -> Result<Vector<u64>> {
        let engine = &self.engine;
        let Network { numbering, arcs, .. } = &self.network;
        let (Some(levels), Some(source)) = (&self.levels, numbering.slot_of(self.source)) else {
            return Vector::from_entries(numbering.vertices, [(self.source, self.source as u64)]);
        };
        let slots =
            engine.apply(ALL, &engine.apply(ALL, levels, ColumnIndex)?, Cast::<u64>::new())?;
        let levels = engine.apply(
            ALL,
            &engine.apply(ALL, levels, Cast::<u64>::new())?,
            BindSecond(Times, 1_u64 << 32),
        )?;
        let keys = engine.ewise_mult(ALL, &levels, &slots, Bor)?;
        let least = |name: &str| name.parse::<SemiringName>()?.on::<u64, u64>();
        let nearest = match self.network.is_directed() {
            true => engine.vxm(ALL, &keys, arcs, least("min_first")?)?,
            false => engine.mxv(ALL, arcs, &keys, least("min_second")?)?,
        };
        let parents = engine.apply(ALL, &nearest, BindSecond(Band, u64::from(u32::MAX)))?;
        let parents = engine.ewise_add(
            ALL,
            &parents,
            &Vector::from_entries(arcs.rows(), [(source, source as u64)])?,
            Second,
        )?;
        numbering.vector_by_vertex(parents, |slot| numbering.vertex_in(slot as usize) as u64)
    }
}

/// The least sum of weights on a path from `source`, for each vertex that has one. An arc may weigh less
/// than nothing.
///
/// # Negative cycles
/// A whole weight up to 2⁵³ in magnitude counts as it is. Any other may have been rounded, so it counts as
/// half a unit in its last place more. A cycle is negative if the exact sum of these is below zero. So 0.3,
/// 0.6 and −0.9 make no negative cycle, while 2⁵³ − 1 and −2⁵³ do, however far from the source. The back end
/// and the order of the work play no part.
///
/// Where an arc is negative, paths are compared in the same way. A distance is always the `f64` sum of the
/// weights as they were given, from the source on.
///
/// ```
/// use warpblas::graph::{Direction, Network, shortest_paths};
///
/// let engine = warpblas::Engine::auto()?;
/// let fares = warpblas::Matrix::from_triplets(4, 4, [(0, 1, 4), (0, 2, 3), (1, 2, -2)])?;
/// let found = shortest_paths(&engine, &Network::from_matrix(&engine, &fares, Direction::Directed)?, 0)?;
/// assert_eq!(found.to_entries()?, [(0, 0.0), (1, 4.0), (2, 2.0)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// [`Error::NegativeCycle`] if the source reaches one, and as for [`bfs`].
#[doc(alias("sssp", "dijkstra", "bellman_ford"))]
pub fn shortest_paths(engine: &Engine, network: &Network, source: usize) -> Result<Vector<f64>> {
    let engine = &engine.with_cpu_fallback();
    let arcs = network.arcs.array(engine)?;
    let weights = &network.weights;
    let Some(slot) = network.slot_of(source)? else {
        return Vector::from_entries(network.vertices(), [(source, 0.0)]);
    };
    if !weights.on_negative_cycles.is_empty()
        && let Some(levels) = bfs(engine, network, source)?.levels
    {
        let reached = levels.to_dense(u32::MAX)?;
        if weights.on_negative_cycles.iter().any(|&slot| reached[slot as usize] != u32::MAX) {
            return Err(Error::NegativeCycle);
        }
    }
    let op = frontier::Distances {
        source: slot as u32,
        scale: weights.scale,
        watcher: &engine.watcher("rounds", None),
        hands_over: &|name| engine.note_cpu_step(name),
    };
    let found = engine.run(&op, [arcs])?.ok_or(Error::NegativeCycle)?;
    network.numbering.vector_by_vertex(Vector::from_array(engine, found)?, |it| it)
}
