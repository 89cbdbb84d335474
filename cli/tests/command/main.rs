//! The `warpblas` command, run as a user would run it.

#![cfg(unix)]

mod bench;
mod calls;
mod earlier_files;
mod graphs;
mod harness;
mod limits;
mod matrices;
mod meaning;
mod networks;
mod output_files;
mod output_names;
#[cfg(feature = "mpi")]
mod ranks;
mod real_data;
