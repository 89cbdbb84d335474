//! The forms in which the algorithms take a network.
//!
//! | Form | Is | Made from |
//! |---|---|---|
//! | [`Arcs`] | A matrix of weights, and the loops apart | The edges, once for each way to merge their weights |
//! | Transposed, symmetric, with loops, ordered | Variants of that matrix | The arcs, which keep them |
//! | [`Rows`] | That matrix or its transpose, on the host | The arcs, which keep them |
//! | [`Sorted`] | The edges in order, on the host, with each weight of a repeated one | The listing |
//! | [`Simple`] | The upper triangle of the simple graph, by degree | The edges if they are at hand, else the arcs |

mod arcs;
mod kept;
mod matrices;
mod ordering;
mod placed;
mod rows;
mod simple;
mod sorted;
mod weights;

pub(crate) use arcs::Arcs;
pub(crate) use kept::{Kept, once};
pub(crate) use matrices::{beside, both_ways, row_lengths};
pub(crate) use placed::Placed;
pub(crate) use rows::Rows;
pub(crate) use simple::{OnEdges, Simple};
#[cfg(feature = "graphml")]
pub(crate) use sorted::lesser_first;
pub(crate) use sorted::{Edge, Sorted, sorted_edges};
pub(crate) use weights::{TOO_HEAVY, Weighted};
