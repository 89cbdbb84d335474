//! The kernels that belong to one operation, under the name of its folder on the host.

pub mod degrees;
pub mod mxm;
pub mod peel;
pub mod ratios;
pub mod select;
