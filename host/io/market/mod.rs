//! Matrix Market files. The code is compiled once, for all types.

mod assemble;
mod edges;
mod entries;
mod file;
mod header;
mod value;

pub use file::MatrixFile;
pub(super) use header::{Header, has_banner};
pub(super) use value::{c_name, print};
