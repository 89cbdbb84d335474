//! Leaves isolated vertices out when they are the great majority, so that they cost nothing.

use std::borrow::Cow;
use std::sync::Arc;

use super::EdgeList;
use crate::Result;
use crate::cpu::{memory, sort::sort_by_key};
use crate::storage::prefers_hypersparse;

/// The vertices that are kept, each in a *slot*. Slots are in the order of their vertices.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Numbering {
    pub(super) vertices: usize,
    /// The vertex in each slot, unless all are kept.
    kept: Option<Arc<Vec<u32>>>,
}

impl Numbering {
    /// Also gives the edges, between slots.
    pub(super) fn of(list: &EdgeList) -> Result<(Self, Cow<'_, [[u32; 2]]>)> {
        let (vertices, edges) = (list.vertices(), list.edges());
        if !prefers_hypersparse(vertices, edges.len()) {
            return Ok((Self { vertices, kept: None }, Cow::Borrowed(edges)));
        }
        let mut kept = memory::copied(edges.as_flattened())?;
        sort_by_key(&mut kept, vertices, |&vertex| vertex)?;
        kept.dedup();
        let slot = |vertex| kept.partition_point(|&other| other < vertex) as u32;
        let edges = memory::tabulated(edges.len(), |at| edges[at].map(slot))?;
        Ok((Self { vertices, kept: Some(Arc::new(kept)) }, Cow::Owned(edges)))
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
