//! Parts of a network: a vertex's neighbours, the edges, and subgraphs.
//!
//! They are cut on the host, from forms that the network keeps. So only the first call costs as much as the
//! graph, and later ones about as much as their answers.

mod near;
mod subgraph;

pub use near::{around, neighbors};
pub use subgraph::{Subgraph, edges, subgraph};
