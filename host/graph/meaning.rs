//! What the order of an edge's ends and its weight mean.

use crate::Repeats;
use crate::algebra::{Max, Min, Plus};

/// What the order of an edge's two ends means. [`Network`](super::Network) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Nothing: the edge leads both ways.
    Undirected,
    /// The edge is an arc from the first to the second.
    Directed,
}

/// What a measure takes weights to be. [`LoadedGraph::network`](crate::io::LoadedGraph::network) has an
/// example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weighing {
    /// As in shortest paths. Of repeated edges the least stays. A file that declares no weights must hold
    /// no other numbers, since those may be the lengths.
    Lengths,
    /// As in PageRank. Repeated edges add up, and none may be negative.
    Strengths,
    /// As in the heaviest spanning forest. Of repeated edges the greatest stays. A file is held to the rule
    /// for lengths.
    Capacities,
}

impl Weighing {
    /// What becomes of the weights of a repeated edge.
    pub fn repeats(self) -> Repeats<f64> {
        match self {
            Self::Lengths => Repeats::merge(Min),
            Self::Strengths => Repeats::merge(Plus),
            Self::Capacities => Repeats::merge(Max),
        }
    }
}
