//! A file for each algorithm, with its settings and their defaults, its method, and the names of its results.
//!
//! `tests/network/by_calls.rs` has several on the public operations, as a second opinion. For speed, some are
//! operations of their own.

mod betweenness;
mod bfs;
mod centrality;
mod closeness;
mod clustering;
mod communities;
mod components;
mod cores;
mod degree_centrality;
mod degrees;
mod jaccard;
mod pagerank;
mod path;
mod recommend;
mod shortest_paths;
mod sources;
mod spanning;
mod spectral;
mod stats;
mod strong;
mod triangles;
mod truss;

pub use betweenness::{Betweenness, betweenness};
pub use bfs::{Bfs, Search, bfs};
pub use centrality::{Centrality, Measure};
pub use closeness::{Closeness, Harmonic, closeness, harmonic};
pub use clustering::{Clustering, ClusteringCoefficients, clustering};
pub use communities::{Communities, Method, Partition, communities, modularity};
pub use components::{Components, ConnectedComponents, NumberedComponents, components};
pub use cores::{CoreNumbers, core_numbers};
pub use degree_centrality::DegreeCentrality;
pub use degrees::Degrees;
pub use jaccard::{Jaccard, jaccard, jaccard_of_pairs};
pub use pagerank::{PageRank, Ranks, Real, pagerank};
pub use path::{Path, shortest_path};
pub use recommend::{Recommend, Score, recommend};
pub use shortest_paths::{ShortestPaths, shortest_paths};
pub use spanning::{Forest, SpanningForest, spanning_forest};
pub use spectral::{
    Convergence, Eigenvector, Hits, HubsAndAuthorities, Iterated, Katz, eigenvector, hits, katz,
};
pub use stats::Stats;
pub use strong::{StrongComponents, strong_components};
pub use triangles::{
    Per, Triangles, count_triangles, support, triangles_by_edge, triangles_by_vertex,
};
pub use truss::{KTruss, Truss, TrussNumbers, ktruss, largest_truss, truss_numbers};
