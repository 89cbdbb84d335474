//! The judge of every back end: plain loops over maps, sharing no code with the library.
#![allow(dead_code, unused_imports, reason = "each test binary uses a part")]

mod brokers;
mod communities;
mod graph;
mod matrix;
mod network;
mod operators;
mod parts;
mod rings;
mod spectral;
mod value;

pub use brokers::AllPairs;
pub use communities::Ties;
pub use graph::Graph;
pub use matrix::{Matrix, Semiring, Terms, masked_product, product_terms};
pub use network::Network;
pub use operators::{
    COMPARISONS, MONOIDS, MULTIPLIES, accepts, add, binary, compare, identity, is_positional,
    multiplies, multiply, sum, unary,
};
pub use spectral::Spectral;
pub use value::{Type, Value};
