//! Writes tables, graphs, matrices and reports.
//!
//! All but a report are first laid out as a `Sheet` of typed columns, which is all that a format has to know.
//! [`OutputFile`] chooses the format by the file's name, and makes the file appear whole or not at all.

#![cfg_attr(not(all(feature = "graphml", feature = "parquet")), allow(unused))]

mod bare;
mod cells;
mod delimited;
mod edges;
mod file;
mod format;
mod graph;
#[cfg(feature = "graphml")]
mod graphml;
mod ids;
mod lines;
mod market;
mod matrix;
mod notice;
mod page;
#[cfg(feature = "parquet")]
mod parquet;
mod replace;
mod rereading;
mod sheet;
mod streamed;
mod table;
mod tabular;
mod target;

pub use bare::{write_edge_list, write_matrix, write_pattern};
pub use cells::{Attribute, AttributeValues};
pub use file::OutputFile;
pub use format::{Content, OutputFormat};
pub use graph::LabelledGraph;
pub use ids::{IdSurvey, VertexIds};
pub use notice::Notice;
pub use page::Page;
pub use table::LabelledTable;
