//! The forms in which the algorithms take a network.
//!
//! | Form | Is | Made from |
//! |---|---|---|
//! | [`Arcs`] | A matrix of weights, and the loops apart | The edges, once for each way to merge their weights |
//! | Transposed, symmetric, with loops, ordered | Variants of that matrix | The arcs, which keep them |
//! | [`Simple`] | The upper triangle of the simple graph, by degree | The edges if they are at hand, else the arcs |

mod arcs;
mod kept;
mod matrices;
mod ordering;
mod placed;
mod simple;
mod weights;

pub(crate) use arcs::Arcs;
pub(crate) use kept::{Kept, once};
pub(crate) use matrices::{beside, both_ways, row_lengths};
pub(crate) use placed::Placed;
pub(crate) use simple::{OnEdges, Simple};
pub(crate) use weights::Weighted;
