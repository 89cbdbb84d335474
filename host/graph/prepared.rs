//! A graph in the form that the measures need.

use std::fmt;

use super::network::both_ways;
use super::numbering::Numbering;
use super::{EdgeList, PerVertex};
use crate::algebra::Value;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::ops::degrees::WeightedDegrees;
use crate::ops::orient::{Edges, Orient};
use crate::ops::relabel::Relabel;
use crate::runtime::Input;
use crate::storage::{Array, HostMatrix};
use crate::{Engine, Matrix, Resident, Result};

/// An [`EdgeList`] that is kept where an engine computes.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = engine.upload_edges(&EdgeList::new(2, vec![[0, 1], [1, 0]])?)?;
/// assert_eq!(Graph::from_resident(&engine, &edges)?.edges(), 1);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ResidentEdges {
    numbering: Numbering,
    /// Each value has the bytes of one edge's `[u32; 2]`: the slots of its ends.
    pairs: Resident<u64>,
}

impl Engine {
    /// Copies edges to the engine's first device, so that preparing them can be timed apart from the
    /// transfer. [`Graph::new`] does both, in less memory. [`ResidentEdges`] has an example.
    ///
    /// # Errors
    /// As for [`Self::upload`].
    pub fn upload_edges(&self, edges: &EdgeList) -> Result<ResidentEdges> {
        self.install(|| {
            let (numbering, edges) = Numbering::of(edges)?;
            let pairs = memory::tabulated(edges.len(), |at| bytemuck::cast(edges[at]))?;
            let pairs = self.upload(&Matrix::from_dense(edges.len(), 1, pairs)?)?;
            Ok(ResidentEdges { numbering, pairs })
        })
    }
}

/// A simple undirected graph, kept where its engine computes. Only that engine can measure it.
///
/// Vertices keep the numbers that they have in the [`EdgeList`], everywhere but in [`Self::upper`].
///
/// ```
/// use warpblas::graph::{EdgeList, Graph};
///
/// let edges = EdgeList::new(4, vec![[0, 1], [1, 0], [1, 1], [2, 1]])?;
/// let graph = Graph::new(&warpblas::Engine::auto()?, &edges)?;
/// assert_eq!((graph.vertices(), graph.edges()), (4, 2));
/// assert_eq!(graph.vertices_by_row()?, [3, 0, 2, 1]);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
pub struct Graph {
    pub(super) numbering: Numbering,
    upper: Resident<bool>,
    /// The slot of each row.
    order: Resident<u32>,
    /// By slot.
    pub(super) degrees: Resident<u64>,
}

impl Graph {
    /// Ignores direction, drops loops and merges repeats. A device needs about 20 bytes for each
    /// edge to do this; with less, the CPU does it.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn new(engine: &Engine, edges: &EdgeList) -> Result<Self> {
        let (numbering, edges) = engine.install(|| Numbering::of(edges))?;
        // SAFETY: these edges are between slots.
        unsafe { Self::prepare(engine, numbering, Edges::Host(&edges)) }
    }

    /// As [`Self::new`], with an edge for each entry of a square matrix. [`EdgeList::from_matrix`] has an example.
    ///
    /// # Errors
    /// Also if the matrix is not square.
    pub fn from_matrix<T: Value>(engine: &Engine, matrix: &Matrix<T>) -> Result<Self> {
        Self::new(engine, &EdgeList::from_matrix(matrix)?)
    }

    /// As [`Self::new`], from edges that have been uploaded.
    ///
    /// # Errors
    /// Also if the edges belong to another engine.
    pub fn from_resident(engine: &Engine, edges: &ResidentEdges) -> Result<Self> {
        let array = edges.pairs.array(engine)?;
        let on_host;
        let pairs = match &array.copies().device {
            Some(pairs) => Edges::Device(pairs),
            None => {
                on_host = array.values()?;
                Edges::Host(bytemuck::cast_slice(on_host.bytes()))
            }
        };
        // SAFETY: the pairs are of slots, and are this engine's.
        unsafe { Self::prepare(engine, edges.numbering.clone(), pairs) }
    }

    /// # Safety
    /// As for [`Orient::new`], with the slots as the vertices.
    unsafe fn prepare(engine: &Engine, numbering: Numbering, edges: Edges) -> Result<Self> {
        // SAFETY: the caller's promise.
        let orient = unsafe { Orient::new(edges, numbering.slots()) };
        let [upper, order, degrees] = engine.run(&orient, [] as [Input; 0])?;
        Ok(Self {
            numbering,
            upper: FromArray::from_array(engine, upper)?,
            order: FromArray::from_array(engine, order)?,
            degrees: FromArray::from_array(engine, degrees)?,
        })
    }

    /// The number of vertices, isolated ones too.
    pub fn vertices(&self) -> usize {
        self.numbering.vertices
    }

    /// The number of edges, each counted once.
    pub fn edges(&self) -> usize {
        self.upper.entries()
    }

    /// U: the adjacency matrix above its diagonal, with the vertices in order of ascending degree,
    /// and of their numbers in a tie. It is iso.
    ///
    /// It has a row and a column for each vertex, unless the vertices outnumber the listed edges more
    /// than 16 to 1. Then it has none for those that are in no listed edge.
    pub fn upper(&self) -> &Resident<bool> {
        &self.upper
    }

    /// The vertex that each row of [`Self::upper`] stands for.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn vertices_by_row(&self) -> Result<Vec<usize>> {
        let order = self.order()?;
        let order = order.typed::<u32>();
        memory::tabulated(order.len(), |row| self.numbering.vertex_in(order[row] as usize))
    }

    /// The symmetric adjacency matrix, by vertex. It is iso.
    ///
    /// ```
    /// use warpblas::graph::{EdgeList, Graph};
    ///
    /// let engine = warpblas::Engine::auto()?;
    /// let graph = Graph::new(&engine, &EdgeList::new(3, vec![[2, 0]])?)?;
    /// assert!(graph.adjacency(&engine)?.download()?.iter().eq([(0, 2, true), (2, 0, true)]));
    /// assert!(graph.degrees()?.iter().eq([(0, 1), (1, 0), (2, 1)]));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the graph belongs to another engine, memory is too small, or the device fails.
    pub fn adjacency(&self, engine: &Engine) -> Result<Resident<bool>> {
        self.numbering.matrix_by_vertex(engine, &both_ways(engine, &self.upper_by_slot(engine)?)?)
    }

    /// The number of each vertex's neighbours. [`Self::adjacency`] has an example.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn degrees(&self) -> Result<PerVertex<u64>> {
        Ok(PerVertex::new(self.numbering.clone(), self.degrees.download()?.into_dense()?))
    }

    pub(super) fn upper_by_slot(&self, engine: &Engine) -> Result<Resident<bool>> {
        FromArray::from_array(engine, self.by_slot(engine, self.upper.array(engine)?)?)
    }

    /// The slot of each row, as `u32`.
    pub(super) fn order(&self) -> Result<HostMatrix> {
        self.order.download().map(Matrix::into_raw)
    }

    /// Moves values on some of U's entries to the upper triangle of a matrix by slot.
    pub(super) fn by_slot(&self, engine: &Engine, on_edges: Array) -> Result<Array> {
        assert_eq!(on_edges.outline().shape(), [self.upper.rows(); 2]);
        // SAFETY: the order is a permutation of U's rows, and U is triangular.
        engine.run(&unsafe { Relabel::new(true) }, [on_edges, self.order.array(engine)?])
    }

    /// A column with the `u64` sum, for each slot, of the `u32` on its edges among U's entries.
    pub(super) fn sums_by_slot(&self, engine: &Engine, on_edges: Array) -> Result<Array> {
        // SAFETY: the order is a permutation of U's rows.
        engine.run(&unsafe { WeightedDegrees::new() }, [on_edges, self.order.array(engine)?])
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Graph({} vertices, {} edges)", self.vertices(), self.edges())
    }
}
