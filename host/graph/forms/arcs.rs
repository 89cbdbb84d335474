//! A network's arcs as a matrix, and the variants of it that have been asked for.

use std::sync::{Arc, OnceLock};

use super::kept::once;
use super::matrices::{both_ways, with_loops};
use super::ordering::Ordered;
use super::simple::Simple;
use super::weights::{Checked, TOO_HEAVY, Weighted, Weights};
use crate::algebra::{Cast, One, Plus};
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::graph::edge_list::EdgeList;
use crate::graph::listing::Listing;
use crate::graph::meaning::Direction;
use crate::graph::numbering::Numbering;
use crate::ops::build::Build;
use crate::ops::edges::ListEdges;
use crate::runtime::Input;
use crate::{Engine, Error, Mask, Resident, Result, Select};

/// How many times as long a vector stays in a card's L2 as in a core's.
const DEVICE_CACHE_IN_HOST_CACHES: usize = 8;

/// At most one arc from one vertex to another, and one loop at each. All matrices are by index.
pub(crate) struct Arcs {
    pub(crate) numbering: Numbering,
    /// Without loops. It is symmetric unless the network is directed.
    pub(crate) matrix: Resident<f64>,
    /// A diagonal matrix, if there are any.
    loops: Option<Resident<f64>>,
    pub(crate) direction: Direction,
    pub(crate) weights: Weights,
    derived: Derived,
}

/// Each is made by the first call that needs it. The transpose is kept by the matrix itself.
#[derive(Default)]
struct Derived {
    symmetric: OnceLock<Resident<f64>>,
    with_loops: OnceLock<Resident<f64>>,
    undirected: OnceLock<(Resident<f64>, f64)>,
    ordered: OnceLock<Arc<Ordered>>,
}

impl Arcs {
    pub(crate) fn new(
        engine: &Engine,
        edges: &EdgeList,
        direction: Direction,
        weighted: Option<Weighted>,
    ) -> Result<Self> {
        let (numbering, edges) = engine.install(|| Numbering::of(edges))?;
        Self::between_indices(engine, numbering, &edges, direction, weighted)
    }

    pub(crate) fn between_indices(
        engine: &Engine,
        numbering: Numbering,
        edges: &[[u32; 2]],
        direction: Direction,
        weighted: Option<Weighted>,
    ) -> Result<Self> {
        let engine = &engine.with_cpu_fallback();
        let checked = weighted.map(|it| Checked::new(engine, edges, it.values)).transpose()?;
        let mut build = Build::of_edges(numbering.indices(), edges);
        if direction == Direction::Undirected {
            build = build.in_upper_triangle();
        }
        if let Some(weighted) = weighted {
            build = build.with_weights(weighted.values, weighted.repeats.monoid)?;
        }
        let all = Resident::<f64>::from_array(engine, engine.run(&build, [] as [Input; 0])?)?;
        drop(build);
        Self::of_entries(engine, numbering, all, direction, checked)
    }

    /// Takes a square, iso matrix of ones.
    pub(crate) fn of_pattern(
        engine: &Engine,
        ones: Resident<f64>,
        direction: Direction,
    ) -> Result<Self> {
        Self::of_entries(engine, Numbering::all(ones.rows()), ones, direction, None)
    }

    /// Takes a square matrix of finite weights.
    pub(crate) fn of_weights(
        engine: &Engine,
        weights: Resident<f64>,
        direction: Direction,
    ) -> Result<Self> {
        let checked = Checked::of_matrix(engine, &weights)?;
        Self::of_entries(engine, Numbering::all(weights.rows()), weights, direction, Some(checked))
    }

    /// Of an undirected edge that has an entry each way, the lesser weight stays.
    fn of_entries(
        engine: &Engine,
        numbering: Numbering,
        all: Resident<f64>,
        direction: Direction,
        checked: Option<Checked>,
    ) -> Result<Self> {
        let mut matrix = engine.select(&all, Select::OffDiagonal)?;
        let has_loops = matrix.entries() < all.entries();
        let loops = has_loops.then(|| engine.select(&all, Select::Diagonal)).transpose()?;
        drop(all);
        if direction == Direction::Undirected {
            matrix = both_ways(engine, &matrix)?;
        }
        let weights = match checked {
            Some(checked) => checked.survey(engine, &matrix, direction)?,
            None => Weights::ONES,
        };
        Ok(Self { numbering, matrix, loops, direction, weights, derived: Derived::default() })
    }

    pub(crate) fn of_simple(engine: &Engine, simple: &Simple) -> Result<Self> {
        let engine = &engine.with_cpu_fallback();
        let upper = simple.upper_by_index(engine)?;
        Ok(Self {
            numbering: simple.numbering.clone(),
            matrix: both_ways(engine, &engine.apply(Mask::NONE, &upper, Cast::<f64>::new())?)?,
            loops: None,
            direction: Direction::Undirected,
            weights: Weights::ONES,
            derived: Derived::default(),
        })
    }

    /// The same matrices, for an engine that will derive its own variants.
    pub(crate) fn without_variants(&self) -> Self {
        Self {
            numbering: self.numbering.clone(),
            matrix: self.matrix.clone(),
            loops: self.loops.clone(),
            direction: self.direction,
            weights: self.weights.clone(),
            derived: Derived::default(),
        }
    }

    pub(crate) fn is_directed(&self) -> bool {
        self.direction == Direction::Directed
    }

    /// The arcs, or if they lead both ways their pairs. Loops do not count.
    pub(crate) fn edges(&self) -> usize {
        self.matrix.entries() / if self.is_directed() { 1 } else { 2 }
    }

    /// The first call leaves a copy of the loops on the host.
    pub(crate) fn has_loop(&self, index: usize) -> Result<bool> {
        self.loops.as_ref().map_or(Ok(false), |loops| Ok(loops.get(index, index)?.is_some()))
    }

    /// The arcs into each vertex.
    pub(crate) fn transposed(&self, engine: &Engine) -> Result<Input> {
        Ok(Input { array: self.matrix.array(engine)?, transposed: self.is_directed() })
    }

    /// An entry for each way along each edge, whatever its direction. The values mean nothing.
    pub(crate) fn symmetric(&self, engine: &Engine) -> Result<Resident<f64>> {
        if !self.is_directed() {
            return Ok(self.matrix.clone());
        }
        let engine = &engine.with_cpu_fallback();
        once(&self.derived.symmetric, || {
            both_ways(engine, &engine.apply(Mask::NONE, &self.matrix, One)?)
        })
    }

    pub(crate) fn with_loops(&self, engine: &Engine) -> Result<Resident<f64>> {
        once(&self.derived.with_loops, || {
            with_loops(&engine.with_cpu_fallback(), self.matrix.clone(), self.loops.as_ref())
        })
    }

    /// A symmetric matrix with the loops, in which opposite arcs add up. It also gives the sum of all degrees,
    /// in which a loop counts twice.
    pub(crate) fn undirected(&self, engine: &Engine) -> Result<(Resident<f64>, f64)> {
        let engine = &engine.with_cpu_fallback();
        once(&self.derived.undirected, || {
            let matrix = if self.is_directed() {
                let sum =
                    engine.ewise_add(Mask::NONE, &self.matrix, self.matrix.transposed(), Plus)?;
                with_loops(engine, sum, self.loops.as_ref())?
            } else {
                self.with_loops(engine)?
            };
            let of_loops = self.loops.as_ref().map(|it| engine.reduce(it, Plus)).transpose()?;
            let total = engine.reduce(&matrix, Plus)? + of_loops.unwrap_or(0.0);
            if !total.is_finite() {
                return Err(Error::invalid(TOO_HEAVY));
            }
            Ok((matrix, total))
        })
    }

    /// `None` if a vector would fit in a cache anyway.
    pub(crate) fn ordered(&self, engine: &Engine) -> Result<Option<Arc<Ordered>>> {
        let is_on_device = self.matrix.array(engine)?.copies().device.is_some();
        let cache = if is_on_device { DEVICE_CACHE_IN_HOST_CACHES } else { 1 };
        if self.matrix.rows() / cache < engine.algorithm_tuning().order_from as usize {
            return Ok(None);
        }
        let order = || Ordered::new(engine, &self.matrix, self.loops.as_ref(), self.direction);
        once(&self.derived.ordered, || order().map(Arc::new)).map(Some)
    }

    /// Each edge and loop once, between vertices and on the host.
    pub(crate) fn to_listing(&self) -> Result<Listing> {
        let matrices = [Some(&self.matrix), self.loops.as_ref()].into_iter().flatten();
        let matrices = matrices.map(Resident::download).collect::<Result<Vec<_>>>()?;
        let entries = || {
            let all = matrices.iter().flat_map(|matrix| matrix.iter());
            all.filter(|&(i, j, _)| self.is_directed() || i <= j)
        };
        let vertex = |index| self.numbering.vertex_at(index);
        let edges = entries().map(|(i, j, _)| (vertex(i), vertex(j)));
        let edges = EdgeList::from_pairs(self.numbering.vertices, edges)?;
        let mut listing = Listing::new(edges, self.direction);
        if entries().any(|(.., weight)| weight != 1.0) {
            let mut weights = memory::with_capacity(listing.edges.len())?;
            weights.extend(entries().map(|(.., weight)| weight));
            listing.weights = Some(weights);
        }
        Ok(listing)
    }

    /// The simple graph, by way of a list of its edges.
    pub(crate) fn to_simple(&self, engine: &Engine) -> Result<Simple> {
        let engine = &engine.with_cpu_fallback();
        let mut once_each = engine.apply(Mask::NONE, &self.matrix, One)?;
        if !self.is_directed() {
            once_each = engine.select(&once_each, Select::Upper)?;
        }
        let edges = engine.run(&ListEdges, [once_each.array(engine)?])?;
        drop(once_each);
        // SAFETY: the matrix has a row and a column for each index, and no more. This engine listed it.
        unsafe { Simple::between_indices(engine, self.numbering.clone(), edges.borrowed()) }
    }
}
