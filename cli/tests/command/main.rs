//! The `warpblas` command, run as a user would run it.

#![cfg(unix)]

#[path = "../../../tests/common/parquet_files.rs"]
mod parquet_files;

mod bench;
mod calls;
mod centrality;
mod communities;
mod earlier_files;
mod formats;
mod graphs;
mod harness;
mod limits;
mod long_runs;
mod matrices;
mod meaning;
mod networks;
mod output_files;
mod output_graphml;
mod output_names;
mod parts;
#[cfg(feature = "mpi")]
mod ranks;
mod real_data;
mod report;
mod rings;
