//! The steps that operations are composed from. The GPU and the emulator run the same launches.
//!
//! On the CPU, `cpu::memory` maps and filters, `cpu::sort` sorts, and a `HostMatrix` compacts itself.

pub(crate) mod axis;
pub(crate) mod cast;
pub(crate) mod combine;
pub(crate) mod compact;
mod context;
pub(crate) mod convert;
pub(crate) mod copy_runs;
pub(crate) mod indices;
pub(crate) mod interleave;
pub(crate) mod keys;
pub(crate) mod marks;
pub(crate) mod move_entries;
pub(crate) mod operators;
pub(crate) mod overwrite;
pub(crate) mod reduce;
pub(crate) mod reduce_on_cpu;
pub(crate) mod scalar;
pub(crate) mod scan;
pub(crate) mod segmented_reduce;
mod short_columns;
pub(crate) mod sort;
pub(crate) mod sort_rows;
pub(crate) mod sums;
pub(crate) mod terms;
pub(crate) mod transpose;
pub(crate) mod tuning;

pub(crate) use context::{Context, Spread};
