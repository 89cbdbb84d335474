//! The building blocks for kernels of your own: views of matrices, a way to share out their entries, and
//! what a warp or a block computes together. `warpblas::launch` makes the views, and has an example.
//!
//! They are for launches in one dimension, with blocks of whole warps. `warpblas_simt` has the level below:
//! thread indices, shuffles, shared memory, atomics and maths.

mod collectives;
mod views;

pub use collectives::{block_reduce, block_scan, group_reduce, scan_runs, warp_index, warp_scan};
pub use views::{Dense, EkSlice, Place, Row, Sparse};

pub use crate::unroll;
