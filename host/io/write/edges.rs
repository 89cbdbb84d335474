//! The edges of a graph as they are written: in order, and repeated only where that means something.

use bytemuck::{Pod, Zeroable};

use super::cells::{Cell, Kind};
use super::graph::LabelledGraph;
use super::sheet::{Field, Rows};
use crate::Result;
use crate::cpu::{memory, sort::sort_by_key};
use crate::graph::{Direction, Row, Weighing};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Edge {
    /// Without direction, the lesser vertex is first.
    pub(super) ends: [u32; 2],
    weight: f64,
}

pub(super) struct Edges {
    pub(super) list: Vec<Edge>,
    is_weighted: bool,
}

impl Edges {
    /// Without weights, a repeated edge counts once. With them it stays repeated, unless the graph says how
    /// to merge it, since some measures add its weights and others take the least.
    pub(super) fn of(graph: &LabelledGraph) -> Result<Self> {
        let listed = graph.edges.edges();
        let mut list = memory::tabulated(listed.len(), |at| Edge {
            ends: match graph.direction {
                Direction::Directed => listed[at],
                Direction::Undirected => lesser_first(listed[at]),
            },
            weight: graph.weights.map_or(1.0, |weights| weights[at]),
        })?;
        if !list.is_sorted_by_key(|edge| edge.ends) {
            for end in [1, 0] {
                sort_by_key(&mut list, graph.edges.vertices(), |edge| edge.ends[end])?;
            }
        }
        let is_weighted = graph.weights.is_some();
        if let Some(weighing) = if is_weighted { graph.merged_as } else { Some(Weighing::Lengths) }
        {
            list.dedup_by(|later, kept| {
                let is_repeat = later.ends == kept.ends;
                if is_repeat {
                    kept.weight = match weighing {
                        Weighing::Lengths => kept.weight.min(later.weight),
                        Weighing::Strengths => kept.weight + later.weight,
                    };
                }
                is_repeat
            });
        }
        Ok(Self { list, is_weighted })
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

pub(super) fn lesser_first([u, v]: [u32; 2]) -> [u32; 2] {
    [u.min(v), u.max(v)]
}
