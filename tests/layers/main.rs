//! The layers of graph networks on every back end, against plain loops over the edges.

#[macro_use]
#[path = "../common/backends.rs"]
mod backends;

mod attention;
mod passes;
mod plain;
mod scene;
