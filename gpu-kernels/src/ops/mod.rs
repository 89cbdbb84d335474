//! The kernels that belong to one operation, under the name of its folder on the host.

pub mod best;
pub mod communities;
pub mod components;
pub mod degrees;
pub mod exchange;
pub mod extract;
pub mod factors;
pub mod frontier;
pub mod kronecker;
pub mod layers;
pub mod links;
pub mod many_sources;
pub mod mxm;
pub mod peel;
pub mod pull;
pub mod push;
pub mod ratios;
pub mod select;
pub mod spanning;
pub mod splice;
pub mod strong;
