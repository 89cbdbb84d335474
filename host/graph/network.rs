//! A graph that keeps direction and weights, in the form that searches and rankings need.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::edge_list::is_edge;
use super::numbering::Numbering;
use super::ordering::Ordered;
use super::{EdgeList, Graph, PerVertex};
use crate::algebra::{Abs, Cast, Max, Min, One, Plus, PlusPair, Scalar};
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{GRAIN, memory, parallel};
use crate::ops::build::Build;
use crate::ops::frontier::Scale;
use crate::runtime::Input;
use crate::{Engine, Error, Mask, Matrix, Repeats, Resident, Result, Select, Stored, Vector};

/// What the order of an edge's two ends means. [`Network`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Nothing: the edge leads both ways.
    Undirected,
    /// The edge is an arc from the first to the second.
    Directed,
}

/// A graph with any direction and weights, kept where its engine computes. Only that engine can use it.
///
/// It has at most one arc from one vertex to another, and one loop at each. Without weights, each weighs 1.
/// Components, cores and recommendations take no notice of loops.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network};
/// use warpblas::{Engine, Repeats, algebra::Min};
///
/// let engine = Engine::auto()?;
/// let edges = EdgeList::new(3, vec![[0, 1], [0, 1], [1, 2]])?;
/// let least = Repeats::merge(Min);
/// let roads = Network::weighted(&engine, &edges, Direction::Directed, &[5.0, 3.0, 1.0], least)?;
/// assert_eq!((roads.vertices(), roads.edges()), (3, 2));
/// assert_eq!(roads.adjacency(&engine)?.download()?.get(0, 1), Some(3.0));
/// assert_eq!(roads.degrees(&engine)?.get(2), Some(0));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
pub struct Network {
    pub(super) numbering: Numbering,
    /// By slot, and without loops. It is symmetric unless the network is directed.
    pub(super) arcs: Resident<f64>,
    /// A diagonal matrix by slot, if there are any.
    pub(super) loops: Option<Resident<f64>>,
    direction: Direction,
    pub(super) weights: Arc<Weights>,
    /// Made by the first ranking that repays it.
    pub(super) ordered: Arc<OnceLock<Ordered>>,
}

/// What the algorithms need to know of the weights.
pub(super) struct Weights {
    /// Whether any is negative, as given or after merging.
    pub(super) has_negative: bool,
    /// For shortest paths.
    pub(super) scale: Scale,
    /// Slots that lie on a negative loop, or on a negative edge that leads both ways.
    pub(super) on_negative_cycles: Vec<u32>,
}

/// A matrix and its transpose together. Where both have an entry, the greater stays.
pub(super) fn both_ways<T: Scalar>(engine: &Engine, a: &Resident<T>) -> Result<Resident<T>> {
    engine.ewise_add(Mask::NONE, a, a.transposed(), Max)
}

/// Arcs and loops in one matrix.
pub(super) fn with_loops(
    engine: &Engine,
    arcs: Resident<f64>,
    loops: Option<&Resident<f64>>,
) -> Result<Resident<f64>> {
    match loops {
        Some(loops) => engine.ewise_add(Mask::NONE, &arcs, loops, Max),
        None => Ok(arcs),
    }
}

impl Network {
    /// Counts a repeated edge once.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn new(engine: &Engine, edges: &EdgeList, direction: Direction) -> Result<Self> {
        let (numbering, edges) = engine.install(|| Numbering::of(edges))?;
        Self::between_slots(engine, numbering, &edges, direction, None)
    }

    /// Takes a weight for each edge. A negative loop is a negative cycle.
    ///
    /// # Errors
    /// Also if a weight is missing or not finite, if their sum is not, or if `repeats` allows none and
    /// there is one.
    pub fn weighted(
        engine: &Engine,
        edges: &EdgeList,
        direction: Direction,
        weights: &[f64],
        repeats: Repeats<f64>,
    ) -> Result<Self> {
        let (numbering, edges) = engine.install(|| Numbering::of(edges))?;
        Self::between_slots(engine, numbering, &edges, direction, Some((weights, repeats)))
    }

    /// Takes each entry `(i, j)` of a square matrix as an edge, with its value as the weight. A zero in a
    /// full matrix is no edge. If the network is undirected and `(j, i)` has an entry too, the lesser weight
    /// stays.
    ///
    /// ```
    /// use warpblas::graph::{Direction, Network};
    ///
    /// let engine = warpblas::Engine::auto()?;
    /// let a = warpblas::Matrix::from_triplets(2, 2, [(0, 1, 7), (1, 0, 7)])?;
    /// assert_eq!(Network::from_matrix(&engine, &a, Direction::Undirected)?.edges(), 1);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::weighted`], and if the matrix is not square.
    pub fn from_matrix<T: Scalar>(
        engine: &Engine,
        matrix: &Matrix<T>,
        direction: Direction,
    ) -> Result<Self> {
        let engine = &engine.with_cpu_fallback();
        let edges = EdgeList::from_matrix(matrix)?;
        let reals = engine.apply(Mask::NONE, matrix, Cast::<f64>::new())?;
        if reals.is_iso() && reals.iter().take(1).all(|entry| entry.2 == 1.0) {
            return Self::new(engine, &edges, direction);
        }
        let mut weights = memory::with_capacity(edges.len())?;
        let kept = matrix.iter().zip(reals.iter()).filter(|(entry, _)| is_edge(matrix, entry.2));
        weights.extend(kept.map(|(_, real)| real.2));
        Self::weighted(engine, &edges, direction, &weights, Repeats::merge(Min))
    }

    /// The same undirected graph, without a return to its edge list.
    ///
    /// # Errors
    /// If the graph belongs to another engine, memory is too small, or the device fails.
    pub fn from_graph(engine: &Engine, graph: &Graph) -> Result<Self> {
        let engine = &engine.with_cpu_fallback();
        let upper = graph.upper_by_slot(engine)?;
        let arcs = both_ways(engine, &engine.apply(Mask::NONE, &upper, Cast::<f64>::new())?)?;
        let weights = Weights {
            has_negative: false,
            scale: Scale::UNWEIGHTED,
            on_negative_cycles: Vec::new(),
        };
        Ok(Self {
            numbering: graph.numbering.clone(),
            arcs,
            loops: None,
            direction: Direction::Undirected,
            weights: Arc::new(weights),
            ordered: Arc::default(),
        })
    }

    pub(crate) fn between_slots(
        engine: &Engine,
        numbering: Numbering,
        edges: &[[u32; 2]],
        direction: Direction,
        weights: Option<(&[f64], Repeats<f64>)>,
    ) -> Result<Self> {
        let engine = &engine.with_cpu_fallback();
        let given = weights.map(|it| it.0);
        let has_negative = given
            .map_or(Ok(false), |given| engine.install(|| check_weights(given, edges.len())))?;
        let is_undirected = direction == Direction::Undirected;
        let build = Build::of_edges(
            numbering.slots(),
            edges,
            is_undirected,
            weights.map(|(all, repeats)| (all, repeats.monoid)),
        )?;
        let all = Resident::<f64>::from_array(engine, engine.run(&build, [] as [Input; 0])?)?;
        drop(build);
        let mut arcs = engine.select(&all, Select::OffDiagonal)?;
        let has_loops = arcs.entries() < all.entries();
        let loops = has_loops.then(|| engine.select(&all, Select::Diagonal)).transpose()?;
        drop(all);
        if is_undirected {
            arcs = both_ways(engine, &arcs)?;
        }

        let mut weights =
            Weights { has_negative, scale: Scale::UNWEIGHTED, on_negative_cycles: Vec::new() };
        if let Some(given) = given {
            weights.has_negative |= engine.reduce(&arcs, Min)? < 0.0;
            let magnitudes =
                if weights.has_negative { &engine.apply(Mask::NONE, &arcs, Abs)? } else { &arcs };
            let total = engine.reduce(magnitudes, Plus)?;
            if !total.is_finite() {
                return Err(Error::invalid(
                    "the weights add up to more than an f64 holds; scale them down",
                ));
            }
            // In an undirected network, a search for paths ends before it follows a negative edge.
            weights.scale = match weights.has_negative && !is_undirected {
                true => Scale::signed(arcs.download()?.iter().map(|arc| arc.2), total),
                false => Scale::unsigned(given, total / arcs.entries().max(1) as f64),
            };
            if weights.has_negative {
                let is_negative_loop = |at: usize| edges[at][0] == edges[at][1] && given[at] < 0.0;
                weights.on_negative_cycles = engine.install(|| {
                    memory::filtered(edges.len(), |at| is_negative_loop(at).then_some(edges[at][0]))
                })?;
            }
            if weights.has_negative && is_undirected {
                let least = engine.reduce_to_vector(Mask::NONE, &arcs, Min)?.to_entries()?;
                weights
                    .on_negative_cycles
                    .extend(least.iter().filter(|it| it.1 < 0.0).map(|it| it.0 as u32));
            }
        }
        Ok(Self {
            numbering,
            arcs,
            loops,
            direction,
            weights: Arc::new(weights),
            ordered: Arc::default(),
        })
    }

    /// The number of vertices, isolated ones too.
    pub fn vertices(&self) -> usize {
        self.numbering.vertices
    }

    /// The number of arcs, or if it is undirected of edges, each counted once. Loops do not count.
    pub fn edges(&self) -> usize {
        self.arcs.entries() / if self.is_directed() { 1 } else { 2 }
    }

    /// Whether an edge leads only from its first end to its second.
    pub fn is_directed(&self) -> bool {
        self.direction == Direction::Directed
    }

    /// The weight of each arc, in the row of the vertex that it leaves, with loops on the diagonal. Without
    /// weights it is iso.
    ///
    /// # Errors
    /// If the network belongs to another engine, memory is too small, or the device fails.
    pub fn adjacency(&self, engine: &Engine) -> Result<Resident<f64>> {
        self.numbering.matrix_by_vertex(engine, &self.arcs_and_loops(engine)?)
    }

    /// The number of arcs out of each vertex, of which a loop is one.
    ///
    /// # Errors
    /// As for [`Self::adjacency`].
    pub fn degrees(&self, engine: &Engine) -> Result<PerVertex<u64>> {
        Ok(PerVertex::new(
            self.numbering.clone(),
            row_lengths(engine, &self.arcs_and_loops(engine)?)?,
        ))
    }

    pub(super) fn arcs_and_loops(&self, engine: &Engine) -> Result<Resident<f64>> {
        with_loops(&engine.with_cpu_fallback(), self.arcs.clone(), self.loops.as_ref())
    }

    /// The arcs into each vertex.
    pub(super) fn incoming(&self, engine: &Engine) -> Result<Input> {
        Ok(Input { array: self.arcs.array(engine)?, transposed: self.is_directed() })
    }

    /// A matrix with an entry for each way along each edge, whatever its direction.
    pub(super) fn symmetric(&self, engine: &Engine) -> Result<Resident<f64>> {
        let engine = &engine.with_cpu_fallback();
        match self.is_directed() {
            true => both_ways(engine, &engine.apply(Mask::NONE, &self.arcs, One)?),
            false => self.arcs.array(engine).map(|_| self.arcs.clone()),
        }
    }

    /// `None` if the vertex is isolated and was left out.
    pub(crate) fn slot_of(&self, vertex: usize) -> Result<Option<usize>> {
        match vertex < self.vertices() {
            true => Ok(self.numbering.slot_of(vertex)),
            false => Err(Error::invalid(format!(
                "vertex {vertex} is outside this graph of {} vertices",
                self.vertices()
            ))),
        }
    }
}

/// The same values, kept on the device if the arcs are. That spares each round an upload.
pub(super) fn beside<M: Stored>(
    engine: &Engine,
    arcs: &Resident<f64>,
    values: Matrix<M::Value>,
) -> Result<M> {
    let is_on_device = arcs.array(engine)?.copies().device.is_some();
    M::from_array(
        engine,
        if is_on_device { engine.upload(&values)?.array(engine) } else { values.array(engine) }?,
    )
}

/// The entries in each row.
pub(super) fn row_lengths(engine: &Engine, a: &Resident<f64>) -> Result<Vec<u64>> {
    let engine = &engine.with_cpu_fallback();
    engine
        .mxv(Mask::NONE, a, &Vector::iso_full(a.columns(), 1.0)?, PlusPair.of::<u64>())?
        .to_dense(0)
}

/// Says whether any is negative.
fn check_weights(weights: &[f64], edges: usize) -> Result<bool> {
    if weights.len() != edges {
        return Err(Error::invalid(format!(
            "there are {} weights for {edges} edges",
            weights.len()
        )));
    }
    let is_plain = |part: &[f64]| {
        part.iter().fold(true, |all, weight| all & (0.0..f64::INFINITY).contains(weight))
    };
    if parallel::map(weights.chunks(GRAIN), is_plain).into_iter().all(|it| it) {
        return Ok(false);
    }
    match weights.iter().position(|weight| !weight.is_finite()) {
        Some(at) => Err(Error::invalid(format!(
            "the weight of edge {at} is {}, and not a finite number",
            weights[at]
        ))),
        None => Ok(true),
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "Network({:?}, {} vertices, {} edges)",
            self.direction,
            self.vertices(),
            self.edges()
        )
    }
}
