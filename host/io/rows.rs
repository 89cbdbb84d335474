//! What any format gives for the rows of a file.

use super::ids::RawEdges;
use super::labels::Labels;
use super::ways::Way;
use super::weights::Weights;
use crate::Result;
use crate::cpu::{GRAIN, parallel};
use crate::graph::EdgeList;

/// A file's edges, in its own order.
pub(super) enum Edges {
    /// Among vertices that the file declares: each end counts from 0 on its own side.
    Declared(Vec<[u32; 2]>, Labels),
    Ids(RawEdges),
}

/// All that the rows of a file hold.
pub(super) struct Rows<E> {
    pub(super) edges: E,
    pub(super) weights: Weights,
    /// One for each row if the file has arrows, and otherwise none.
    pub(super) ways: Vec<Way>,
}

impl<E> Rows<E> {
    pub(super) fn new(edges: E, weights: Weights) -> Self {
        Self { edges, weights, ways: Vec::new() }
    }
}

/// [`Edges::Declared`], with the second side's vertices after the first's.
pub(super) fn declared(mut edges: Vec<[u32; 2]>, labels: &Labels) -> Result<EdgeList> {
    if let Some(first) = labels.second_side() {
        parallel::map(edges.chunks_mut(GRAIN), |edges| {
            edges.iter_mut().for_each(|[_, column]| *column += first as u32)
        });
    }
    EdgeList::new(labels.vertices(), edges)
}
