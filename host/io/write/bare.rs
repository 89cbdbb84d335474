//! Writes matrices and edges to any stream, under their own numbers.

use std::io::{self, Write};

use warpblas_kernels::algebra::{Scalar, Type};

use super::lines::Lines;
use crate::Matrix;
use crate::graph::EdgeList;
use crate::io::market::{c_name, print};
use crate::storage::HostMatrix;

/// Writes a matrix as Matrix Market, `coordinate` and `general`, with a type line. Every value but
/// a NaN reads back with the same bits. `out` needs no buffer.
///
/// ```
/// let matrix = warpblas::Matrix::from_triplets(2, 3, [(0, 2, 0.1_f32)])?;
/// let mut text = Vec::new();
/// warpblas::io::write_matrix(&mut text, &matrix)?;
/// assert!(text.ends_with(b"%%GraphBLAS type float\n2 3 1\n1 3 0.1\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of `out`.
pub fn write_matrix<T: Scalar>(mut out: impl Write, matrix: &Matrix<T>) -> io::Result<()> {
    write_raw(&mut out, matrix.raw(), T::SCALAR)
}

pub(super) fn write_raw(out: &mut dyn Write, matrix: &HostMatrix, of: Type) -> io::Result<()> {
    let pattern = &matrix.pattern;
    let field = if of.is_float() { "real" } else { "integer" };
    let header = format!(
        "%%MatrixMarket matrix coordinate {field} general\n%%GraphBLAS type {}\n{} {} {}\n",
        c_name(of),
        pattern.rows,
        pattern.columns,
        pattern.entries
    );
    out.write_all(header.as_bytes())?;
    Lines::new().write(out, pattern.positions(), &|positions, text| {
        for (row, column, position) in pattern.walk(positions) {
            push_pair(text, [row + 1, column + 1], b' ');
            print(matrix.value(position), of, text);
            text.push(b'\n');
        }
    })?;
    out.flush()
}

/// Writes each edge as two vertex numbers, from 0. Isolated vertices leave no trace.
///
/// ```
/// let mut text = Vec::new();
/// warpblas::io::write_edge_list(&mut text, &warpblas::graph::EdgeList::new(3, vec![[0, 2]])?)?;
/// assert_eq!(text, b"0 2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of `out`.
pub fn write_edge_list(mut out: impl Write, graph: &EdgeList) -> io::Result<()> {
    write_edges(&mut out, "", graph, |edge| edge)
}

/// Writes the edges as a symmetric Matrix Market pattern, each in the lower triangle. If an edge is
/// repeated, the file can be read as a graph, but not as a matrix.
///
/// ```
/// let mut text = Vec::new();
/// warpblas::io::write_pattern(&mut text, &warpblas::graph::EdgeList::new(4, vec![[0, 2]])?)?;
/// assert!(text.ends_with(b"pattern symmetric\n4 4 1\n3 1\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of `out`.
pub fn write_pattern(mut out: impl Write, graph: &EdgeList) -> io::Result<()> {
    let vertices = graph.vertices();
    let edges = graph.edges().len();
    let header = format!(
        "%%MatrixMarket matrix coordinate pattern symmetric\n{vertices} {vertices} {edges}\n"
    );
    write_edges(&mut out, &header, graph, |[u, v]| [u.max(v) + 1, u.min(v) + 1])
}

fn write_edges(
    out: &mut dyn Write,
    header: &str,
    graph: &EdgeList,
    ids: fn([usize; 2]) -> [usize; 2],
) -> io::Result<()> {
    out.write_all(header.as_bytes())?;
    Lines::new().write(out, graph.edges().len(), &|range, text| {
        for edge in &graph.edges()[range] {
            push_pair(text, ids(edge.map(|vertex| vertex as usize)), b'\n');
        }
    })?;
    out.flush()
}

fn push_pair(text: &mut Vec<u8>, pair: [usize; 2], end: u8) {
    for (number, after) in pair.into_iter().zip([b' ', end]) {
        text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        text.push(after);
    }
}
