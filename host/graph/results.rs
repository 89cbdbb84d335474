//! A value for each vertex, or for each edge.

use std::sync::Arc;

use super::Graph;
use super::numbering::Numbering;
use crate::cpu::memory;
use crate::storage::{Array, Pattern};
use crate::{Engine, Result};

/// A value for every vertex. Isolated ones cost no memory if they are the great majority.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph, triangles_by_vertex};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(4_000_000_000, vec![[0, 2], [2, 7], [7, 0]])?;
/// let counts = triangles_by_vertex(&engine, &Graph::new(&engine, &edges)?)?;
/// assert_eq!((counts.len(), counts.get(7)), (4_000_000_000, Some(1)));
/// assert_eq!(counts.iter().take(2).collect::<Vec<_>>(), [(0, 1), (1, 0)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PerVertex<T> {
    pub(super) numbering: Numbering,
    /// By slot.
    pub(super) values: Vec<T>,
    pub(super) left_out: LeftOut<T>,
}

/// The values of the vertices that have no slot.
#[derive(Clone, Debug)]
pub(super) enum LeftOut<T> {
    Same(T),
    /// All vertices but the `skipped`, which ascend, are counted from `first` on.
    Counted {
        first: usize,
        skipped: Arc<Vec<u32>>,
        value: fn(usize) -> T,
    },
}

impl<T: Copy + Default> PerVertex<T> {
    /// Vertices that have no slot get zero.
    pub(super) fn new(numbering: Numbering, values: Vec<T>) -> Self {
        Self { numbering, values, left_out: LeftOut::Same(T::default()) }
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.numbering.vertices
    }

    /// Whether the graph has no vertices.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `None` if the graph has no such vertex.
    pub fn get(&self, vertex: usize) -> Option<T> {
        (vertex < self.len()).then(|| self.of(vertex))
    }

    /// Every vertex in ascending order, with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, T)> + Clone + '_ {
        (0..self.len()).map(|vertex| (vertex, self.of(vertex)))
    }

    /// As [`Self::iter`], but it may skip isolated vertices, whose value is zero unless it is a rank or
    /// a component. Its time grows with the edges, however many vertices there are.
    pub fn stored(&self) -> impl ExactSizeIterator<Item = (usize, T)> + Clone + '_ {
        self.values.iter().enumerate().map(|(slot, &value)| (self.numbering.vertex_in(slot), value))
    }

    fn of(&self, vertex: usize) -> T {
        match (self.numbering.slot_of(vertex), &self.left_out) {
            (Some(slot), _) => self.values[slot],
            (None, LeftOut::Same(value)) => *value,
            (None, LeftOut::Counted { first, skipped, value }) => {
                value(first + vertex - skipped.partition_point(|&it| (it as usize) < vertex))
            }
        }
    }
}

/// A value for each of some edges.
///
/// ```
/// use warpblas::graph::{EdgeList, Graph, triangles_by_edge};
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = Graph::new(&engine, &EdgeList::new(3, vec![[2, 1], [1, 0]])?)?;
/// let counts = triangles_by_edge(&engine, &graph)?;
/// assert_eq!(counts.iter().collect::<Vec<_>>(), [(0, 1, 0), (1, 2, 0)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PerEdge<T> {
    numbering: Numbering,
    /// By slot, and upper triangular.
    pattern: Arc<Pattern>,
    values: Vec<T>,
}

impl PerEdge<u64> {
    /// Fetches a `u32` for each of U's entries. The host widens them, which halves the download.
    pub(super) fn of_counts(engine: &Engine, graph: &Graph, counts: Array) -> Result<Self> {
        let counts = graph.by_slot(engine, counts)?;
        engine.install(|| {
            let counts = counts.to_host()?;
            let narrow = counts.typed::<u32>();
            let wide = memory::tabulated(narrow.len(), |at| narrow[at].into())?;
            Ok(Self::new(graph, counts.pattern, wide))
        })
    }
}

impl<T: Copy> PerEdge<T> {
    /// There is a value for each entry of the pattern, which is by slot.
    pub(super) fn new(graph: &Graph, pattern: Arc<Pattern>, values: Vec<T>) -> Self {
        Self { numbering: graph.numbering.clone(), pattern, values }
    }

    /// The number of edges.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are no edges.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each edge once, as its smaller vertex, its larger one and its value, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, T)> + '_ {
        let vertex = |slot| self.numbering.vertex_in(slot);
        let edges = self.pattern.walk(0..self.len());
        edges.map(move |(u, v, at)| (vertex(u), vertex(v), self.values[at]))
    }
}
