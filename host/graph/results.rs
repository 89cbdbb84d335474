//! A value for each vertex, or for each edge.

use std::sync::Arc;

use super::numbering::Numbering;
use crate::algebra::Value;
use crate::storage::{Pattern, prefers_hypersparse};
use crate::{Result, Vector};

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
    pub(crate) numbering: Numbering,
    /// By index.
    pub(crate) values: Vec<T>,
    pub(crate) left_out: LeftOut<T>,
}

/// The values of the vertices that have no index.
#[derive(Clone, Debug)]
pub(crate) enum LeftOut<T> {
    Same(T),
    /// All vertices but the `skipped`, which ascend, are counted from `first` on.
    Counted {
        first: usize,
        skipped: Arc<Vec<u32>>,
        value: fn(usize) -> T,
    },
}

impl<T: Value> PerVertex<T> {
    /// Vertices that have no entry get `missing`.
    pub(crate) fn of_vector(by_vertex: &Vector<T>, missing: T) -> Result<Self> {
        let vertices = by_vertex.size();
        let (numbering, values) = if prefers_hypersparse(vertices, by_vertex.entries()?) {
            let entries = by_vertex.to_entries()?.into_iter();
            let (kept, values) = entries.map(|(vertex, value)| (vertex as u32, value)).unzip();
            (Numbering::only(vertices, kept), values)
        } else {
            (Numbering::all(vertices), by_vertex.to_dense(missing)?)
        };
        Ok(Self { numbering, values, left_out: LeftOut::Same(missing) })
    }
}

impl<T: Copy + Default> PerVertex<T> {
    /// Vertices that have no index get zero.
    pub(crate) fn new(numbering: Numbering, values: Vec<T>) -> Self {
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
        self.values
            .iter()
            .enumerate()
            .map(|(index, &value)| (self.numbering.vertex_at(index), value))
    }

    fn of(&self, vertex: usize) -> T {
        match (self.numbering.index_of(vertex), &self.left_out) {
            (Some(index), _) => self.values[index],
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
    pub(crate) edges: EdgeSet,
    pub(crate) values: Vec<T>,
}

impl<T: Copy> PerEdge<T> {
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
        self.edges.iter().map(|(u, v, at)| (u, v, self.values[at]))
    }
}

/// Some edges of a simple graph.
#[derive(Clone, Debug)]
pub(crate) struct EdgeSet {
    numbering: Numbering,
    /// By index, and upper triangular.
    pattern: Arc<Pattern>,
}

impl EdgeSet {
    pub(crate) fn new(numbering: &Numbering, pattern: Arc<Pattern>) -> Self {
        Self { numbering: numbering.clone(), pattern }
    }

    pub(crate) fn len(&self) -> usize {
        self.pattern.entries
    }

    /// The smaller vertex of each, its larger one, and its position among them.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
        let vertex = |index| self.numbering.vertex_at(index);
        self.pattern.walk(0..self.len()).map(move |(u, v, at)| (vertex(u), vertex(v), at))
    }
}
