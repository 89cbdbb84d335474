//! The formats of sparse data: edge lists, Matrix Market, DIMACS, Parquet and GraphML.
//!
//! [`GraphReader`] reads any of them as a graph, and [`MatrixFile`] reads Matrix Market as a matrix.
//! Both parse in parallel, from a file or any stream, and name the file, the line and the
//! cause of every fault. [`OutputFile`] writes tables, graphs, matrices and reports, in the format that its name asks for.

mod choices;
#[doc(hidden)]
pub mod columns;
mod declared;
mod dimacs;
mod edge_list;
mod fault;
mod format;
mod graph_reader;
#[cfg(feature = "graphml")]
mod graphml;
mod id_text;
mod ids;
mod keys;
mod labels;
mod loaded;
mod lookalikes;
mod market;
mod number;
mod pairs;
#[cfg(feature = "parquet")]
mod parquet;
mod report;
mod rows;
#[cfg(any(feature = "mpi", test))]
mod share;
#[cfg(feature = "mpi")]
mod share_ids;
#[cfg(test)]
mod tests;
mod text;
mod untyped;
mod vertices;
mod warning;
mod ways;
mod weights;
mod write;

pub use choices::{Encoding, IdKind};
pub use graph_reader::GraphReader;
pub use labels::{Label, Labels};
pub use loaded::LoadedGraph;
pub use market::MatrixFile;
pub use pairs::LoadedPairs;
pub use report::{IdColumns, Report, WeightColumn};
pub use text::MAX_LINE_BYTES;
pub use warning::Warning;
pub use weights::Weighing;
#[doc(hidden)]
pub use write::IdSurvey;
pub use write::{
    Attribute, AttributeValues, Content, LabelledGraph, LabelledTable, Notice, OutputFile,
    OutputFormat, Page, VertexIds, write_edge_list, write_matrix, write_pattern,
};

#[cfg(feature = "mpi")]
pub(crate) use {
    labels::Id,
    share::{Share, number_positions},
    share_ids::IdOrder,
};
