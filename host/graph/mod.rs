//! Measures and algorithms on graphs.
//!
//! An [`EdgeList`] comes from your own pairs, a matrix, a [`Generator`] or a file's
//! [reader](crate::io::GraphReader). Prepare it once, and use that any number of times:
//!
//! | Prepared as | For |
//! |---|---|
//! | [`Graph`], which is simple and undirected | [`count_triangles`], [`clustering`], [`ktruss`], [`jaccard`] |
//! | [`Network`], with any direction and weights | [`bfs`], [`shortest_paths`], [`pagerank`], [`components`], [`core_numbers`], [`recommend`] |
//!
//! ```
//! use warpblas::graph::{self, EdgeList, Graph};
//!
//! let engine = warpblas::Engine::auto()?;
//! let edges = EdgeList::from_pairs(4, [(0, 1), (0, 2), (1, 2), (2, 3)])?;
//! let kite = Graph::new(&engine, &edges)?;
//! assert_eq!(graph::count_triangles(&engine, &kite)?, 1);
//! assert_eq!(graph::largest_truss(&engine, &kite)?.k, 3);
//! # Ok::<(), warpblas::Error>(())
//! ```

mod components;
mod edge_list;
mod generate;
mod jaccard;
mod network;
mod numbering;
mod ordering;
mod pagerank;
mod prepared;
mod recommend;
mod results;
mod search;
mod triangles;
mod truss;

pub use components::{Components, NumberedComponents, components, core_numbers};
pub use edge_list::EdgeList;
pub use generate::Generator;
pub use jaccard::{jaccard, jaccard_of_pairs, top};
pub use network::{Direction, Network};
pub use pagerank::{PageRank, Ranks, Real, pagerank};
pub use prepared::{Graph, ResidentEdges};
pub use recommend::{Score, recommend};
pub use results::{PerEdge, PerVertex};
pub use search::{Search, bfs, shortest_paths};
pub use triangles::{
    Clustering, clustering, count_triangles, support, triangles_by_edge, triangles_by_vertex,
};
pub use truss::{Truss, ktruss, largest_truss, truss_numbers};
#[doc(hidden)]
pub use {generate::drawn_weight, jaccard::top_by};
#[cfg(feature = "mpi")]
pub(crate) use {numbering::Numbering, pagerank::rank};
