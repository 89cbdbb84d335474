//! Strong components, by a forest whose trees are sets of vertices that are known to reach each other.
//!
//! [`giant`] plants one large tree, and marks the arcs that may yet lie on a cycle. [`labels`] decides those.

pub mod giant;
pub mod labels;
