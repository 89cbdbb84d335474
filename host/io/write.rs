//! Writes sparse data as text, formatting blocks of lines in parallel.

use std::io::{self, Write};
use std::ops::Range;

use warpblas_kernels::algebra::{Scalar, Type};

use super::market::{c_name, print};
use crate::Matrix;
use crate::cpu::parallel;
use crate::graph::EdgeList;
use crate::storage::HostMatrix;

const LINES_PER_TASK: usize = 1 << 14;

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

fn write_raw(out: &mut dyn Write, matrix: &HostMatrix, of: Type) -> io::Result<()> {
    let pattern = &matrix.pattern;
    let field = if of.is_float() { "real" } else { "integer" };
    let header = format!(
        "%%MatrixMarket matrix coordinate {field} general\n%%GraphBLAS type {}\n{} {} {}\n",
        c_name(of),
        pattern.rows,
        pattern.columns,
        pattern.entries
    );
    write_lines(out, &header, pattern.positions(), &|positions, text| {
        for (row, column, position) in pattern.walk(positions) {
            push_pair(text, [row + 1, column + 1], b' ');
            print(matrix.value(position), of, text);
            text.push(b'\n');
        }
    })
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
    write_lines(out, header, graph.edges().len(), &|range, text| {
        for edge in &graph.edges()[range] {
            push_pair(text, ids(edge.map(|vertex| vertex as usize)), b'\n');
        }
    })
}

fn push_pair(text: &mut Vec<u8>, pair: [usize; 2], end: u8) {
    for (number, after) in pair.into_iter().zip([b' ', end]) {
        text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        text.push(after);
    }
}

/// Appends the lines for a range of items.
type AppendLines<'a> = dyn Fn(Range<usize>, &mut Vec<u8>) + Sync + 'a;

fn write_lines(
    out: &mut dyn Write,
    header: &str,
    items: usize,
    append: &AppendLines<'_>,
) -> io::Result<()> {
    out.write_all(header.as_bytes())?;
    let mut texts = vec![Vec::new(); 2 * parallel::threads()];
    for block in (0..items).step_by(texts.len() * LINES_PER_TASK) {
        parallel::map(texts.iter_mut().enumerate(), |(task, text)| {
            let start = block + task * LINES_PER_TASK;
            text.clear();
            if start < items {
                append(start..items.min(start + LINES_PER_TASK), text);
            }
        });
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    out.flush()
}
