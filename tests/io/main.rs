//! Reading and writing the files of graphs and matrices.

#[path = "../common/data.rs"]
mod data;

#[cfg(feature = "parquet")]
#[path = "../common/parquet_files.rs"]
mod parquet_files;

mod declared;
mod dimacs;
mod edge_list;
#[cfg(feature = "graphml")]
mod graphml;
mod headers;
mod id_columns;
mod limits;
mod market;
#[cfg(feature = "parquet")]
mod parquet_damage;
#[cfg(feature = "parquet")]
mod parquet_tables;
mod properties;
mod real_data;
mod sources;
mod weights;
mod writing;

use warpblas::algebra::Scalar;
use warpblas::io::{GraphReader, LoadedGraph, MatrixFile};
use warpblas::{Matrix, Result};

fn graph(input: impl AsRef<[u8]>) -> Result<LoadedGraph> {
    GraphReader::new().read("g", input.as_ref())
}

fn matrix<T: Scalar>(input: impl AsRef<[u8]>) -> Result<Matrix<T>> {
    MatrixFile::from_reader("m", input.as_ref())?.read()
}

/// The edges under their labels, as in `a>b b>c`.
fn spelled(graph: &LoadedGraph) -> String {
    let label = |vertex: u32| graph.labels.get(vertex as usize).unwrap();
    let edges = graph.edges.edges().iter().map(|&[u, v]| format!("{}>{}", label(u), label(v)));
    edges.collect::<Vec<_>>().join(" ")
}

/// Checks that each input gives these edges, as `spelled` writes them, and no warning.
#[track_caller]
fn assert_quietly_read(reader: &GraphReader, edges: &str, inputs: &[&str]) {
    for input in inputs {
        let graph =
            reader.read("g", input.as_bytes()).unwrap_or_else(|error| panic!("{input:?}: {error}"));
        assert_eq!(
            (spelled(&graph).as_str(), &graph.report.warnings[..]),
            (edges, &[][..]),
            "{input:?}"
        );
    }
}

/// Checks that there is an error, which starts with `place` and mentions `cause`.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, place: &str, cause: &str) {
    let message = result.expect_err(cause).to_string();
    assert!(
        message.starts_with(place) && message.contains(cause),
        "{message}: wanted {place} {cause}"
    );
}

fn gzip(input: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, input).unwrap();
    encoder.finish().unwrap()
}
