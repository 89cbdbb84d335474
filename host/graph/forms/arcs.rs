//! A network's arcs as a matrix, and the variants of it that have been asked for.

use std::sync::{Arc, OnceLock};

use super::kept::once;
use super::matrices::{both_ways, with_loops};
use super::ordering::Ordered;
use super::simple::Simple;
use super::weights::{Checked, Weighted, Weights};
use crate::algebra::{Cast, One};
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::graph::edge_list::EdgeList;
use crate::graph::meaning::Direction;
use crate::graph::numbering::Numbering;
use crate::ops::build::Build;
use crate::ops::orient::Edges;
use crate::runtime::Input;
use crate::{Engine, Mask, Resident, Result, Select};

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
        let is_undirected = direction == Direction::Undirected;
        let mut build = Build::of_edges(numbering.indices(), edges);
        if is_undirected {
            build = build.in_upper_triangle();
        }
        if let Some(weighted) = weighted {
            build = build.with_weights(weighted.values, weighted.repeats.monoid)?;
        }
        let all = Resident::<f64>::from_array(engine, engine.run(&build, [] as [Input; 0])?)?;
        drop(build);

        let mut matrix = engine.select(&all, Select::OffDiagonal)?;
        let has_loops = matrix.entries() < all.entries();
        let loops = has_loops.then(|| engine.select(&all, Select::Diagonal)).transpose()?;
        drop(all);
        if is_undirected {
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

    /// `None` if a vector would fit in a cache anyway.
    pub(crate) fn ordered(&self, engine: &Engine) -> Result<Option<Arc<Ordered>>> {
        if self.matrix.rows() < engine.algorithm_tuning().order_from as usize {
            return Ok(None);
        }
        let order = || Ordered::new(engine, &self.matrix, self.loops.as_ref(), self.direction);
        once(&self.derived.ordered, || order().map(Arc::new)).map(Some)
    }

    /// The simple graph, by way of a list of its edges on the host.
    pub(crate) fn to_simple(&self, engine: &Engine) -> Result<Simple> {
        let mut edges = memory::with_capacity(self.edges())?;
        let matrix = self.matrix.download()?;
        let once_each = matrix.iter().filter(|&(i, j, _)| self.is_directed() || i < j);
        edges.extend(once_each.map(|(i, j, _)| [i as u32, j as u32]));
        drop(matrix);
        // SAFETY: the matrix has a row and a column for each index, and no more.
        unsafe { Simple::between_indices(engine, self.numbering.clone(), Edges::Host(&edges)) }
    }
}
