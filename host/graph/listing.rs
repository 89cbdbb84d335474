//! Edges that a network keeps as they were listed.

use super::edge_list::EdgeList;
use super::meaning::{Direction, Weighing};

/// Edges with their direction and any weights, before repeats are merged.
/// [`Network::from_listing`](super::Network::from_listing) has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Listing {
    /// They may have loops and repeats.
    pub edges: EdgeList,
    /// Whether they are arcs.
    pub direction: Direction,
    /// One for each edge. A measure that uses them fails unless all are there, and finite.
    pub weights: Option<Vec<f64>>,
    /// Merges the weights of repeated edges in this way for every measure, and not as each takes them.
    pub merged_as: Option<Weighing>,
}

impl Listing {
    /// Edges without weights.
    pub fn new(edges: EdgeList, direction: Direction) -> Self {
        Self { edges, direction, weights: None, merged_as: None }
    }

    /// The edges without loops and repeats.
    pub(super) fn count_distinct(&self) -> usize {
        let in_order = |(u, v): (usize, usize)| match self.direction {
            Direction::Directed => [u as u32, v as u32],
            Direction::Undirected => [u.min(v) as u32, u.max(v) as u32],
        };
        let mut edges: Vec<_> = self.edges.iter().filter(|(u, v)| u != v).map(in_order).collect();
        edges.sort_unstable();
        edges.dedup();
        edges.len()
    }
}
