//! Leaves isolated vertices out when they are the great majority, so that they cost nothing.

use std::borrow::Cow;
use std::sync::Arc;

use super::edge_list::EdgeList;
use crate::algebra::Value;
use crate::cpu::{memory, sort::sort_by_key};
use crate::storage::prefers_hypersparse;
use crate::{Engine, Error, Matrix, Resident, Result, Vector};

/// The vertices that are kept, each with an *index*. Indices are in the order of their vertices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Numbering {
    pub(crate) vertices: usize,
    /// The vertex at each index, unless all are kept.
    kept: Option<Arc<Vec<u32>>>,
}

impl Numbering {
    /// One that keeps all vertices.
    pub(crate) fn all(vertices: usize) -> Self {
        Self { vertices, kept: None }
    }

    /// One that keeps these vertices, which ascend.
    pub(crate) fn only(vertices: usize, kept: Vec<u32>) -> Self {
        Self { vertices, kept: Some(Arc::new(kept)) }
    }

    /// Also gives the edges, between indices.
    pub(crate) fn of(list: &EdgeList) -> Result<(Self, Cow<'_, [[u32; 2]]>)> {
        let vertices = list.vertices();
        let edges = list.edges();
        if !prefers_hypersparse(vertices, edges.len()) {
            return Ok((Self::all(vertices), Cow::Borrowed(edges)));
        }
        let mut kept = memory::copied(edges.as_flattened())?;
        sort_by_key(&mut kept, vertices, |&vertex| vertex)?;
        kept.dedup();
        let index = |vertex| kept.partition_point(|&other| other < vertex) as u32;
        let edges = memory::tabulated(edges.len(), |at| edges[at].map(index))?;
        Ok((Self::only(vertices, kept), Cow::Owned(edges)))
    }

    /// The same with indices for some vertices that were left out.
    pub(crate) fn with(&self, more: &[u32]) -> Result<Self> {
        let Some(kept) = self.kept.as_ref().filter(|_| !more.is_empty()) else {
            return Ok(self.clone());
        };
        let mut kept = memory::copied(kept)?;
        kept.extend(more);
        kept.sort_unstable();
        Ok(Self::only(self.vertices, kept))
    }

    /// Moves entries from indices to vertices. If that changes them, `rename` changes their values.
    pub(crate) fn vector_by_vertex<T: Value>(
        &self,
        by_index: Vector<T>,
        rename: impl Fn(T) -> T,
    ) -> Result<Vector<T>> {
        if self.kept.is_none() {
            return Ok(by_index);
        }
        let entries = by_index.to_entries()?.into_iter();
        Vector::from_entries(
            self.vertices,
            entries.map(|(index, value)| (self.vertex_at(index), rename(value))),
        )
    }

    /// Moves entries from indices to vertices.
    pub(crate) fn matrix_by_vertex<T: Value>(
        &self,
        engine: &Engine,
        by_index: &Resident<T>,
    ) -> Result<Resident<T>> {
        if self.kept.is_none() {
            return Ok(by_index.clone());
        }
        let found = by_index.download()?;
        let side = self.vertices;
        let entries =
            || found.iter().map(|(i, j, value)| (self.vertex_at(i), self.vertex_at(j), value));
        let iso = entries().next().filter(|_| found.is_iso());
        engine.upload(&match iso {
            Some((.., value)) => {
                Matrix::iso_from_positions(side, side, entries().map(|it| (it.0, it.1)), value)?
            }
            None => Matrix::from_triplets(side, side, entries())?,
        })
    }

    /// The number of vertices that are kept.
    pub(crate) fn indices(&self) -> usize {
        self.kept.as_ref().map_or(self.vertices, |kept| kept.len())
    }

    #[inline]
    pub(crate) fn vertex_at(&self, index: usize) -> usize {
        self.kept.as_ref().map_or(index, |kept| kept[index] as usize)
    }

    /// As [`Self::index_of`], for a vertex that a user has named.
    pub(crate) fn find(&self, vertex: usize) -> Result<Option<usize>> {
        match vertex < self.vertices {
            true => Ok(self.index_of(vertex)),
            false => Err(Error::invalid(format!(
                "vertex {vertex} is outside this graph of {} vertices",
                self.vertices
            ))),
        }
    }

    /// `None` if the vertex, which is one of the graph's, was left out.
    #[inline]
    pub(crate) fn index_of(&self, vertex: usize) -> Option<usize> {
        self.kept.as_ref().map_or(Some(vertex), |kept| kept.binary_search(&(vertex as u32)).ok())
    }
}
