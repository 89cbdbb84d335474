//! A graph's edges as Matrix Market, with their own ids as rows and columns.

use std::io::{self, Write};

use warpblas::graph::{Row, Table, Values};
use warpblas::io::Labels;

use super::rows::{append_figure, write_rows};

/// The matrix that holds some edges: symmetric, or general for a bipartite graph.
pub struct Adjacency<'a> {
    labels: &'a Labels,
    shape: [u32; 2],
}

impl<'a> Adjacency<'a> {
    /// `None` unless each of the `ends` has an id that can be an index. It has room for the
    /// graph's other vertices too, if the greatest id can.
    pub fn new(labels: &'a Labels, mut ends: impl Iterator<Item = usize>) -> Option<Self> {
        let second_side = labels.second_side().unwrap_or(labels.vertices());
        let greatest = |end: usize| end.checked_sub(1).and_then(|last| index(labels, last));
        let shape = [second_side, labels.vertices()].map(|end| greatest(end).unwrap_or(0));
        let shape = ends.try_fold(shape, |mut shape, vertex| {
            let side = &mut shape[usize::from(vertex >= second_side)];
            *side = index(labels, vertex)?.max(*side);
            Some(shape)
        })?;
        Some(Self { labels, shape })
    }

    /// Takes `count` of the table's rows. Each is an edge with its lesser vertex first, and is listed once.
    pub fn write(
        &self,
        out: &mut dyn Write,
        table: &Table,
        count: usize,
        edges: impl Iterator<Item = Row>,
    ) -> io::Result<()> {
        let field = match table.columns().first().map(|column| &column.values) {
            Some(Values::Counts(_)) => "integer",
            Some(Values::Reals(_)) => "real",
            None => "pattern",
        };
        let is_bipartite = self.labels.second_side().is_some();
        let [rows, columns] = self.shape;
        let (symmetry, columns) =
            if is_bipartite { ("general", columns) } else { ("symmetric", rows) };
        writeln!(out, "%%MatrixMarket matrix coordinate {field} {symmetry}")?;
        writeln!(out, "{rows} {columns} {count}")?;
        write_rows(out, edges, |&edge, text| {
            let append = |(place, vertex)| {
                text.extend((place > 0_usize).then_some(b' '));
                let index = index(self.labels, vertex).expect("every end has an index");
                text.extend_from_slice(itoa::Buffer::new().format(index).as_bytes());
            };
            match is_bipartite {
                true => edge.vertices().enumerate().for_each(append),
                // A symmetric matrix lists its lower triangle.
                false => edge.vertices().rev().enumerate().for_each(append),
            }
            table.figures(edge).take(1).for_each(|figure| append_figure(figure, b' ', text));
        })
    }
}

fn index(labels: &Labels, vertex: usize) -> Option<u32> {
    labels.integer(vertex)?.try_into().ok().filter(|&index| index > 0)
}
