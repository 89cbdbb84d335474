//! Breadth-first search.
//!
//! It goes in rounds over a *frontier*. A round pushes along the frontier's arcs or, once that is heavy, each
//! unseen vertex pulls. `ops::frontier` runs them.

use super::path::Route;
use crate::algebra::{Band, Bor, Cast, ColumnIndex, Max, MinFirst, MinSecond, Second, Times};
use crate::api::sealed::{FromArray, ToArray};
use crate::graph::findings::{Findings, Table};
use crate::graph::forms::Arcs;
use crate::graph::numbering::Numbering;
use crate::graph::{Algorithm, AsNetwork, Needs, Network};
use crate::ops::frontier;
use crate::{BindSecond, Engine, Mask, Result, Vector};

const ALL: Mask = Mask::NONE;

/// [`bfs`], as an [`Algorithm`]. It gives the `distance` of each vertex that is `reached`, and the greatest as
/// the `depth`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bfs {
    /// The vertex to start from.
    pub source: usize,
    /// Keeps only the table's rows [along the path](Table::is_path) to this vertex, which is chosen as by
    /// [`shortest_path`](super::shortest_path).
    pub target: Option<usize>,
}

impl Algorithm for Bfs {
    fn needs(&self) -> Needs {
        Needs::Arcs
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let route = self.target.map(|target| Route::by_arcs(engine, network, self.source, target));
        let route = route.transpose()?;
        let findings = Self::findings(&bfs(engine, network, self.source)?.distances()?)?;
        route.into_iter().try_fold(findings, |findings, route| route.narrow(findings))
    }
}

impl Bfs {
    pub(crate) fn findings(distances: &Vector<u64>) -> Result<Findings> {
        let table = Table::of_reached("distance", distances)?;
        let depth = table.greatest();
        Ok(Findings::of(table)
            .with("reached", distances.entries()?)
            .with("depth", depth)
            .charting("vertices"))
    }
}

/// What a search has found, kept where it was computed. [`bfs`] has an example.
#[derive(Clone, Debug)]
pub struct Search {
    engine: Engine,
    network: Network,
    numbering: Numbering,
    source: usize,
    /// By index, or `None` if the source was left out.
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
/// If the network has no such vertex, memory is too small, or the device
/// fails. So may each method of the result.
#[doc(alias("breadth_first_search", "LAGr_BreadthFirstSearch"))]
pub fn bfs(engine: &Engine, graph: &impl AsNetwork, source: usize) -> Result<Search> {
    let network = graph.as_network();
    let engine = &engine.with_cpu_fallback();
    let arcs = network.arcs(engine)?;
    let start = arcs.numbering.find(source)?;
    Ok(Search {
        engine: engine.clone(),
        network: network.clone(),
        numbering: arcs.numbering.clone(),
        source,
        levels: start.map(|index| levels(engine, &arcs, index)).transpose()?,
    })
}

/// The distance from one index to each that it reaches.
pub(super) fn levels(engine: &Engine, arcs: &Arcs, source: usize) -> Result<Vector<u32>> {
    let search =
        frontier::Search { source: source as u32, watcher: &engine.watcher("rounds", None) };
    let inputs = [arcs.matrix.array(engine)?.into(), arcs.transposed(engine)?];
    Vector::from_array(engine, engine.run(&search, inputs)?)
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
        self.numbering
            .vector_by_vertex(self.engine.apply(ALL, levels, Cast::<u64>::new())?, |it| it)
    }

    /// For each vertex that was reached, the smallest that has an arc to it and is one nearer. The
    /// source is its own parent.
    pub fn parents(&self) -> Result<Vector<u64>> {
        let engine = &self.engine;
        let numbering = &self.numbering;
        let (Some(levels), Some(source)) = (&self.levels, numbering.index_of(self.source)) else {
            return Vector::from_entries(numbering.vertices, [(self.source, self.source as u64)]);
        };
        let indices =
            engine.apply(ALL, &engine.apply(ALL, levels, ColumnIndex)?, Cast::<u64>::new())?;
        let levels = engine.apply(
            ALL,
            &engine.apply(ALL, levels, Cast::<u64>::new())?,
            BindSecond(Times, 1_u64 << 32),
        )?;
        let keys = engine.ewise_mult(ALL, &levels, &indices, Bor)?;
        let arcs = &self.network.arcs(engine)?.matrix;
        let nearest = match self.network.is_directed() {
            true => engine.vxm(ALL, &keys, arcs, MinFirst.of::<u64>())?,
            false => engine.mxv(ALL, arcs, &keys, MinSecond.of::<u64>())?,
        };
        let parents = engine.apply(ALL, &nearest, BindSecond(Band, u64::from(u32::MAX)))?;
        let parents = engine.ewise_add(
            ALL,
            &parents,
            &Vector::from_entries(arcs.rows(), [(source, source as u64)])?,
            Second,
        )?;
        numbering.vector_by_vertex(parents, |index| numbering.vertex_at(index as usize) as u64)
    }
}
