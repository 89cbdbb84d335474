//! GraphBLAS on untyped arrays. Each call here is a few operations from `ops`, so it is written once
//! for every back end, and each step is placed, tiled and guarded by the runtime.
//!
//! A vector is an array of one row.

mod elementwise;
mod extract;
mod indices;
mod masks;
mod patch;
mod placing;
mod products;
mod vectors;

pub(crate) use crate::primitives::indices::Indices;
pub(crate) use indices::Ordered;
pub(crate) use masks::Masked;
pub(crate) use patch::Patch;
pub(crate) use products::Product;
pub(crate) use vectors::{Order, VectorProduct};
