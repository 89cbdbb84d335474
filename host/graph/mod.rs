//! Measures and algorithms on graphs.
//!
//! An [`EdgeList`] comes from your own pairs, a matrix, a [`Generator`] or a file's
//! [reader](crate::io::GraphReader). Make a [`Network`] of it, which keeps direction, weights and loops, and
//! use that any number of times. It makes each form that a measure needs once.
//!
//! A [`Graph`] is a network's simple, undirected form, ordered by degree. Every measure takes either. If you
//! want only triangles, clustering, trusses or similarities, [`Graph::new`] is the shortest way there.
//!
//! ```
//! use warpblas::graph::{self, Direction, EdgeList, Graph, Network};
//!
//! let engine = warpblas::Engine::auto()?;
//! let edges = EdgeList::from_pairs(4, [(0, 1), (0, 2), (1, 2), (2, 3)])?;
//! let kite = Graph::new(&engine, &edges)?;
//! assert_eq!(graph::count_triangles(&engine, &kite)?, 1);
//! assert_eq!(graph::bfs(&engine, &kite, 3)?.depth()?, 2);
//!
//! let arcs = Network::new(&engine, &edges, Direction::Directed)?;
//! assert_eq!(graph::largest_truss(&engine, &arcs)?.k, 3);
//! assert_eq!(graph::bfs(&engine, &arcs, 3)?.depth()?, 0);
//! # Ok::<(), warpblas::Error>(())
//! ```
//!
//! Each measure is a function with a result of its own type. It is also an [`Algorithm`]: a struct of settings
//! that gives named columns and a summary, which is what the command and the Python package show.
//!
//! # The numbers of a vertex
//!
//! Arguments and results have the *vertex*, unless they say otherwise. The last three are for speed.
//!
//! | Word | Is | Kept by |
//! |---|---|---|
//! | id | Its name or number in a file | [`Labels`](crate::io::Labels) |
//! | vertex | Its number in the [`EdgeList`], from 0 | |
//! | index | Its row and column in a network's matrices. It is the vertex, unless the vertices outnumber the listed edges more than 16 to 1. Then those in no edge have none, and the others close up | `Numbering` |
//! | row of U | Its row and column in [`Graph::upper`], by ascending degree | [`Graph::vertices_by_row`] |
//! | place | Its row and column in the copy of the arcs that suits the caches | `Ordered` |

mod adjacency;
mod algorithm;
mod algorithms;
mod edge_list;
mod findings;
mod forms;
mod generate;
mod listing;
mod meaning;
mod network;
mod numbering;
mod overview;
mod parts;
mod prepared;
mod results;

pub use adjacency::Zeros;
pub use algorithm::{Algorithm, Needs};
pub use algorithms::*;
pub use edge_list::EdgeList;
pub use findings::{
    Cells, Column, Fact, Figure, Findings, Histogram, Row, Table, Unconverged, Values, top,
};
#[cfg(feature = "graphml")]
pub(crate) use forms::lesser_first;
pub(crate) use forms::{Edge, sorted_edges};
pub use generate::Generator;
#[doc(hidden)]
pub use generate::drawn_weight;
pub use listing::Listing;
pub use meaning::{Direction, Weighing};
pub use network::{AsNetwork, Network};
pub(crate) use overview::{Group, Link, Picture, Profile, Tally};
pub use overview::{Overview, report};
pub use parts::{Subgraph, around, edges, neighbors, subgraph};
pub use prepared::{Graph, ResidentEdges};
pub use results::{PerEdge, PerVertex};
#[cfg(feature = "mpi")]
pub(crate) use {
    forms::{Arcs, Weighted},
    numbering::Numbering,
};
