//! Measures of simple undirected graphs.
//!
//! An [`EdgeList`] comes from your own pairs, a [`Generator`] or a file's
//! [reader](crate::io::GraphReader). Prepare it once as a [`Graph`], and take any number of measures.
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

mod edge_list;
mod generate;
mod jaccard;
mod numbering;
mod prepared;
mod results;
mod triangles;
mod truss;

pub use edge_list::EdgeList;
pub use generate::Generator;
pub use jaccard::{jaccard, jaccard_of_pairs, top};
pub use prepared::{Graph, ResidentEdges};
pub use results::{PerEdge, PerVertex};
pub use triangles::{
    Clustering, clustering, count_triangles, support, triangles_by_edge, triangles_by_vertex,
};
pub use truss::{
    Truss, TrussRound, ktruss, ktruss_with, largest_truss, largest_truss_with, truss_numbers,
};
