//! Edges as they were read or drawn.

use crate::algebra::Value;
use crate::algebra::loops::load;
use crate::cpu::{GRAIN, memory, parallel};
use crate::{Error, Format, Matrix, Result};

/// Edges between the vertices `0..vertices`, in any order, with any loops and repeats.
///
/// ```
/// let edges = warpblas::graph::EdgeList::from_pairs(3, [(0, 1), (2, 2), (1, 0)])?;
/// assert_eq!((edges.vertices(), edges.len()), (3, 3));
/// assert_eq!(edges.iter().last(), Some((1, 0)));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EdgeList {
    vertices: usize,
    edges: Vec<[u32; 2]>,
}

impl EdgeList {
    /// Takes edges with 32-bit ends, without copying them.
    ///
    /// ```
    /// use warpblas::graph::EdgeList;
    /// assert_eq!(EdgeList::new(2, vec![[0, 1]])?, EdgeList::from_pairs(2, [(0, 1)])?);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an edge names a vertex outside `0..vertices`, or there are more than 2³² − 1 vertices.
    pub fn new(vertices: usize, edges: Vec<[u32; 2]>) -> Result<Self> {
        let bound = narrowed(vertices)?;
        // A maximum vectorises, which a search does not.
        let greatest = |edges: &[[u32; 2]]| edges.as_flattened().iter().fold(0, |a, &b| a.max(b));
        if parallel::map(edges.chunks(GRAIN), greatest).iter().any(|&end| end >= bound)
            && let Some(place) = edges.iter().position(|&[u, v]| u.max(v) >= bound)
        {
            return Err(outside(place, edges[place].map(|end| end as usize), vertices));
        }
        Ok(Self { vertices, edges })
    }

    /// Collects the two ends of each edge. [`EdgeList`] has an example.
    ///
    /// # Errors
    /// As for [`Self::new`], and if host memory is too small.
    pub fn from_pairs(
        vertices: usize,
        pairs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self> {
        narrowed(vertices)?;
        let pairs = pairs.into_iter();
        let mut edges = memory::with_capacity(pairs.size_hint().0)?;
        for (place, (u, v)) in pairs.enumerate() {
            if u.max(v) >= vertices {
                return Err(outside(place, [u, v], vertices));
            }
            memory::push(&mut edges, [u as u32, v as u32])?;
        }
        Ok(Self { vertices, edges })
    }

    /// An edge for each entry of a square matrix, from its row to its column. A stored zero is one too,
    /// unless the matrix is full, as a dense array is.
    ///
    /// ```
    /// use warpblas::graph::{EdgeList, Graph};
    ///
    /// let a = warpblas::Matrix::from_triplets(2, 2, [(0, 1, 0.0), (1, 0, 5.0)])?;
    /// assert!(EdgeList::from_matrix(&a)?.iter().eq([(0, 1), (1, 0)]));
    /// assert_eq!(Graph::from_matrix(&warpblas::Engine::auto()?, &a)?.edges(), 1);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the matrix is not square, or host memory is too small.
    pub fn from_matrix<T: Value>(matrix: &Matrix<T>) -> Result<Self> {
        let rows = matrix.rows();
        check_square([rows, matrix.columns()])?;
        let mut edges = memory::with_capacity(matrix.entries())?;
        let entries = matrix.iter().filter(|&(.., value)| is_edge(matrix, value));
        edges.extend(entries.map(|(i, j, _)| [i as u32, j as u32]));
        Ok(Self { vertices: rows, edges })
    }

    /// The number of vertices, isolated ones too.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// The number of edges, loops and repeats too.
    pub fn len(&self) -> usize {
        self.edges.len()
    }

    /// Whether there are no edges.
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// The two ends of each edge, in the order given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        self.edges.iter().map(|&[u, v]| (u as usize, v as usize))
    }

    /// The edges as they are stored. Not a stable interface: the ends may widen.
    #[doc(hidden)]
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.edges
    }

    /// As [`Self::edges`], by value.
    #[doc(hidden)]
    pub fn into_edges(self) -> Vec<[u32; 2]> {
        self.edges
    }
}

/// A full matrix has no other way to leave an edge out than a zero.
pub(super) fn is_edge<T: Value>(matrix: &Matrix<T>, value: T) -> bool {
    let is_zero = || T::TYPE.is_some_and(|of| !of.is_nonzero(load(bytemuck::bytes_of(&value))));
    matrix.format() != Format::Full || !is_zero()
}

pub(super) fn check_square([rows, columns]: [usize; 2]) -> Result<()> {
    if rows == columns {
        return Ok(());
    }
    Err(Error::invalid(format!("a graph's matrix must be square, and this is {rows} × {columns}")))
}

fn narrowed(vertices: usize) -> Result<u32> {
    u32::try_from(vertices).map_err(|_| {
        Error::too_large(format!(
            "a graph of {vertices} vertices is past the limit of {}",
            u32::MAX
        ))
    })
}

fn outside(place: usize, ends: [usize; 2], vertices: usize) -> Error {
    Error::invalid(format!("edge {place}, {ends:?}, is outside this graph of {vertices} vertices"))
}
