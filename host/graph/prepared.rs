//! A network's simple form, as users hold it.

use std::fmt;

use super::edge_list::EdgeList;
use super::forms::{Arcs, Simple, both_ways};
use super::network::{AsNetwork, Network};
use super::numbering::Numbering;
use super::results::PerVertex;
use crate::algebra::Value;
use crate::api::sealed::ToArray;
use crate::cpu::memory;
use crate::ops::edges::Edges;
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
    /// Each value has the bytes of one edge's `[u32; 2]`: the indices of its ends.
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

/// A simple undirected graph, ordered by degree and kept where its engine computes. Every measure takes it,
/// as it does a [`Network`].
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
    simple: Simple,
    /// The same graph.
    network: Network,
}

impl Graph {
    /// Ignores direction, drops loops and merges repeats. A device needs about 20 bytes for each
    /// edge to do this; with less, the CPU does it.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn new(engine: &Engine, edges: &EdgeList) -> Result<Self> {
        Simple::new(engine, edges).map(Self::of)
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
    /// As for [`Self::new`].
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
        // SAFETY: the pairs are of indices, and if on a device they are this engine's.
        unsafe { Simple::between_indices(engine, edges.numbering.clone(), pairs) }.map(Self::of)
    }

    fn of(simple: Simple) -> Self {
        Self { network: Network::of_simple(simple.clone()), simple }
    }

    /// The number of vertices, isolated ones too.
    pub fn vertices(&self) -> usize {
        self.network.vertices()
    }

    /// The number of edges, each counted once.
    pub fn edges(&self) -> usize {
        self.network.edges()
    }

    /// U: the adjacency matrix above its diagonal, with the vertices in order of ascending degree,
    /// and of their numbers in a tie. It is iso.
    ///
    /// It has a row and a column for each vertex, unless the vertices outnumber the listed edges more
    /// than 16 to 1. Then it has none for those that are in no listed edge.
    pub fn upper(&self) -> &Resident<bool> {
        self.simple.upper()
    }

    /// The vertex that each row of [`Self::upper`] stands for.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn vertices_by_row(&self) -> Result<Vec<usize>> {
        let order = self.simple.order()?;
        let order = order.typed::<u32>();
        memory::tabulated(order.len(), |row| self.simple.numbering.vertex_at(order[row] as usize))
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
    /// If memory is too small, or the device fails.
    pub fn adjacency(&self, engine: &Engine) -> Result<Resident<bool>> {
        let symmetric = both_ways(engine, &self.simple.upper_by_index(engine)?)?;
        self.simple.numbering.matrix_by_vertex(engine, &symmetric)
    }

    /// The number of each vertex's neighbours. [`Self::adjacency`] has an example.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn degrees(&self) -> Result<PerVertex<u64>> {
        self.simple.degrees_by_vertex()
    }
}

impl Network {
    /// The graph without direction, weights or loops.
    ///
    /// ```
    /// use warpblas::graph::{Direction, EdgeList, Network};
    ///
    /// let engine = warpblas::Engine::auto()?;
    /// let edges = EdgeList::new(2, vec![[0, 1], [1, 0], [1, 1]])?;
    /// assert_eq!(Network::new(&engine, &edges, Direction::Directed)?.simple(&engine)?.edges(), 1);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory is too small, or the device fails.
    pub fn simple(&self, engine: &Engine) -> Result<Graph> {
        self.simple_form(engine).map(Graph::of)
    }

    /// The same graph, with its arcs made now and not by the first measure that needs them.
    ///
    /// # Errors
    /// If memory is too small, or the device fails.
    pub fn from_graph(engine: &Engine, graph: &Graph) -> Result<Self> {
        Arcs::of_simple(engine, &graph.simple).map(Self::of_arcs)
    }
}

impl AsNetwork for Graph {
    fn as_network(&self) -> &Network {
        &self.network
    }
}

impl From<Graph> for Network {
    fn from(graph: Graph) -> Self {
        graph.network
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Graph({} vertices, {} edges)", self.vertices(), self.edges())
    }
}
