//! Leaves isolated vertices out when they are the great majority, so that they cost nothing.

use std::borrow::Cow;
use std::sync::Arc;

use super::EdgeList;
use crate::algebra::Value;
use crate::api::sealed::ToArray;
use crate::cpu::{memory, sort::sort_by_key};
use crate::storage::prefers_hypersparse;
use crate::{Engine, Matrix, Resident, Result, Vector};

/// The vertices that are kept, each in a *slot*. Slots are in the order of their vertices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Numbering {
    pub(super) vertices: usize,
    /// The vertex in each slot, unless all are kept.
    kept: Option<Arc<Vec<u32>>>,
}

impl Numbering {
    /// One that keeps all vertices.
    pub(crate) fn all(vertices: usize) -> Self {
        Self { vertices, kept: None }
    }

    /// Also gives the edges, between slots.
    pub(super) fn of(list: &EdgeList) -> Result<(Self, Cow<'_, [[u32; 2]]>)> {
        let vertices = list.vertices();
        let edges = list.edges();
        if !prefers_hypersparse(vertices, edges.len()) {
            return Ok((Self::all(vertices), Cow::Borrowed(edges)));
        }
        let mut kept = memory::copied(edges.as_flattened())?;
        sort_by_key(&mut kept, vertices, |&vertex| vertex)?;
        kept.dedup();
        let slot = |vertex| kept.partition_point(|&other| other < vertex) as u32;
        let edges = memory::tabulated(edges.len(), |at| edges[at].map(slot))?;
        Ok((Self { vertices, kept: Some(Arc::new(kept)) }, Cow::Owned(edges)))
    }

    /// The same with slots for some vertices that were left out.
    pub(super) fn with(&self, more: &[u32]) -> Result<Self> {
        let Some(kept) = self.kept.as_ref().filter(|_| !more.is_empty()) else {
            return Ok(self.clone());
        };
        let mut kept = memory::copied(kept)?;
        kept.extend(more);
        kept.sort_unstable();
        Ok(Self { kept: Some(Arc::new(kept)), ..*self })
    }

    /// Moves entries from slots to vertices. If that changes them, `rename` changes their values.
    pub(super) fn vector_by_vertex<T: Value>(
        &self,
        by_slot: Vector<T>,
        rename: impl Fn(T) -> T,
    ) -> Result<Vector<T>> {
        if self.kept.is_none() {
            return Ok(by_slot);
        }
        let entries = by_slot.to_entries()?.into_iter();
        Vector::from_entries(
            self.vertices,
            entries.map(|(slot, value)| (self.vertex_in(slot), rename(value))),
        )
    }

    /// Moves entries from slots to vertices.
    pub(super) fn matrix_by_vertex<T: Value>(
        &self,
        engine: &Engine,
        by_slot: &Resident<T>,
    ) -> Result<Resident<T>> {
        if self.kept.is_none() {
            return by_slot.array(engine).map(|_| by_slot.clone());
        }
        let found = by_slot.array(engine).and_then(|_| by_slot.download())?;
        let side = self.vertices;
        let entries =
            || found.iter().map(|(i, j, value)| (self.vertex_in(i), self.vertex_in(j), value));
        let iso = entries().next().filter(|_| found.is_iso());
        engine.upload(&match iso {
            Some((.., value)) => {
                Matrix::iso_from_positions(side, side, entries().map(|it| (it.0, it.1)), value)?
            }
            None => Matrix::from_triplets(side, side, entries())?,
        })
    }

    pub(super) fn slots(&self) -> usize {
        self.kept.as_ref().map_or(self.vertices, |kept| kept.len())
    }

    #[inline]
    pub(super) fn vertex_in(&self, slot: usize) -> usize {
        self.kept.as_ref().map_or(slot, |kept| kept[slot] as usize)
    }

    /// `None` if the vertex, which is one of the graph's, was left out.
    #[inline]
    pub(super) fn slot_of(&self, vertex: usize) -> Option<usize> {
        self.kept.as_ref().map_or(Some(vertex), |kept| kept.binary_search(&(vertex as u32)).ok())
    }
}
