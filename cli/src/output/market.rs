//! A graph's edges as Matrix Market, with their own ids as rows and columns.

use std::io::{self, Write};

use warpblas::io::Labels;

use super::rows::{Cell, write_rows};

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

    /// Each edge has its lesser vertex first, and is listed once.
    pub fn write<const N: usize, T: Cell>(
        &self,
        out: &mut dyn Write,
        edges: &[([usize; N], T)],
    ) -> io::Result<()> {
        let is_bipartite = self.labels.second_side().is_some();
        let [rows, columns] = self.shape;
        let (symmetry, columns) =
            if is_bipartite { ("general", columns) } else { ("symmetric", rows) };
        writeln!(out, "%%MatrixMarket matrix coordinate {} {symmetry}", T::FIELD)?;
        writeln!(out, "{rows} {columns} {}", edges.len())?;
        write_rows(out, edges.iter(), |&&(mut ends, value), text| {
            if !is_bipartite {
                // A symmetric matrix lists its lower triangle.
                ends.reverse();
            }
            for (place, vertex) in ends.into_iter().enumerate() {
                text.extend((place > 0).then_some(b' '));
                let index = index(self.labels, vertex).expect("every end has an index");
                text.extend_from_slice(itoa::Buffer::new().format(index).as_bytes());
            }
            value.append(b' ', text);
        })
    }
}

fn index(labels: &Labels, vertex: usize) -> Option<u32> {
    labels.integer(vertex)?.try_into().ok().filter(|&index| index > 0)
}
