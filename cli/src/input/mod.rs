//! Turns the arguments that name inputs into graphs and matrices.

pub mod account;
pub mod edge_options;
pub mod graph;
mod layout;
pub mod loaded;
pub mod matrix;
pub mod pairs;
pub mod source;

pub use source::is_stdin;
