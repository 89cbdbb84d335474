//! One module for each command: its arguments, its help and what it does.

pub mod bfs;
pub mod clustering;
pub mod completions;
pub mod components;
pub mod cores;
pub mod devices;
pub mod generate;
pub mod jaccard;
pub mod ktruss;
pub mod mxm;
pub mod pagerank;
pub mod recommend;
pub mod reduce;
pub mod shortest_paths;
pub mod stats;
pub mod triangles;
