//! A network's edges on the host, in order, and repeated only where that means something.

use bytemuck::{Pod, Zeroable};

use super::weights::check_weights;
use crate::Result;
use crate::cpu::{memory, sort::sort_by_key};
use crate::graph::{Direction, EdgeList, Listing, Weighing};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edge {
    /// Without direction, the lesser vertex is first.
    pub(crate) ends: [u32; 2],
    pub(crate) weight: f64,
}

/// What parts of a network are cut from, since only this form keeps each weight of a repeated edge.
pub(crate) struct Sorted {
    /// Between vertices, as [`sorted_edges`] gives them.
    pub(crate) edges: Vec<Edge>,
    direction: Direction,
    is_weighted: bool,
}

impl Sorted {
    pub(crate) fn new(listing: &Listing) -> Result<Self> {
        let weights = listing.weights.as_deref();
        if let Some(weights) = weights {
            check_weights(weights, listing.edges.len())?;
        }
        Ok(Self {
            edges: sorted_edges(&listing.edges, listing.direction, weights, listing.merged_as)?,
            direction: listing.direction,
            is_weighted: weights.is_some(),
        })
    }

    /// The edges without loops and repeats.
    pub(crate) fn count_distinct(&self) -> usize {
        let distinct = self.edges.chunk_by(|a, b| a.ends == b.ends);
        distinct.filter(|repeats| repeats[0].ends[0] != repeats[0].ends[1]).count()
    }

    /// Edges that mean what these do.
    pub(crate) fn listing_of(&self, vertices: usize, edges: &[Edge]) -> Result<Listing> {
        let ends = memory::tabulated(edges.len(), |at| edges[at].ends)?;
        let mut listing = Listing::new(EdgeList::new(vertices, ends)?, self.direction);
        if self.is_weighted {
            listing.weights = Some(memory::tabulated(edges.len(), |at| edges[at].weight)?);
        }
        Ok(listing)
    }
}

/// The edges in order of their ends. Without weights, a repeated edge counts once. With them it stays
/// repeated, unless `merged_as` says how to merge it, since some measures add its weights and others take
/// the least.
pub(crate) fn sorted_edges(
    edges: &EdgeList,
    direction: Direction,
    weights: Option<&[f64]>,
    merged_as: Option<Weighing>,
) -> Result<Vec<Edge>> {
    let listed = edges.edges();
    let mut list = memory::tabulated(listed.len(), |at| Edge {
        ends: match direction {
            Direction::Directed => listed[at],
            Direction::Undirected => lesser_first(listed[at]),
        },
        weight: weights.map_or(1.0, |weights| weights[at]),
    })?;
    if !list.is_sorted_by_key(|edge| edge.ends) {
        for end in [1, 0] {
            sort_by_key(&mut list, edges.vertices(), |edge| edge.ends[end])?;
        }
    }
    if let Some(weighing) = if weights.is_some() { merged_as } else { Some(Weighing::Lengths) } {
        list.dedup_by(|later, kept| {
            let is_repeat = later.ends == kept.ends;
            if is_repeat {
                kept.weight = match weighing {
                    Weighing::Lengths => kept.weight.min(later.weight),
                    Weighing::Strengths => kept.weight + later.weight,
                    Weighing::Capacities => kept.weight.max(later.weight),
                };
            }
            is_repeat
        });
    }
    Ok(list)
}

pub(crate) fn lesser_first([u, v]: [u32; 2]) -> [u32; 2] {
    [u.min(v), u.max(v)]
}
