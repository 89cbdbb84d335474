//! Parquet, as one file or a folder of parts.
//!
//! The `parquet` crate decodes the footer and the pages. It trusts the sizes that a file claims, so
//! each is checked here first. Rows are numbered through all parts, and any run of them can be
//! decoded alone, however the file was cut into row groups.

mod cells;
mod checked;
mod chunk;
mod decoder;
mod delta;
mod edges;
mod folder;
mod footer;
mod guard;
mod kind;
mod list;
mod pages;
mod pandas;
mod part;
mod sample;
mod table;
mod task;
mod thrift;

pub(super) use self::edges::EdgeTable;
pub(super) use self::table::Table;
