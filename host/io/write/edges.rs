//! The edges of a graph as they are written: in order, and repeated only where that means something.

use super::cells::{Cell, Kind};
use super::graph::LabelledGraph;
use super::sheet::{Field, Rows};
use crate::Result;
use crate::cpu::memory;
use crate::graph::{Edge, Row, sorted_edges};

pub(super) struct Edges {
    pub(super) list: Vec<Edge>,
    is_weighted: bool,
}

impl Edges {
    pub(super) fn of(graph: &LabelledGraph) -> Result<Self> {
        let list = sorted_edges(graph.edges, graph.direction, graph.weights, graph.merged_as)?;
        Ok(Self { list, is_weighted: graph.weights.is_some() })
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        Box::new(self.list.iter().enumerate().map(|(at, edge)| Row::of_pair(edge.ends, at)))
    }

    pub(super) fn weights(&self) -> Option<Field<'_>> {
        let weight = |row: Row| Cell::Real(self.list[row.at].weight);
        self.is_weighted.then(|| Field::new("weight", Kind::Real, weight))
    }

    /// Whether each leads from a vertex before this one to one that is not.
    pub(super) fn all_cross_to(&self, second_side: usize) -> bool {
        let is_second = |vertex: u32| vertex as usize >= second_side;
        self.list.iter().all(|edge| edge.ends.map(is_second) == [false, true])
    }

    /// The vertices that are in an edge, ascending.
    pub(super) fn ends(&self, vertices: usize) -> Result<Vec<u32>> {
        let mut is_end = memory::zeroed::<bool>(vertices)?;
        self.list.iter().flat_map(|edge| edge.ends).for_each(|end| is_end[end as usize] = true);
        memory::filtered(vertices, |vertex| is_end[vertex].then_some(vertex as u32))
    }
}
