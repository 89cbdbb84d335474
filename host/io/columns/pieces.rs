//! A column that lies in several pieces, and the loop that turns two of them into edges.

use std::ops::Range;

use crate::Result;
use crate::cpu::{GRAIN, interrupt, memory, parallel};

/// The rows of one task. Its ids stay in a core's cache, and a short column still has one for each thread.
fn rows_per_task(rows: usize) -> usize {
    rows.div_ceil(parallel::threads()).clamp(GRAIN / 8, GRAIN)
}

/// Some consecutive rows of a column.
pub trait Piece: Sync {
    /// How many there are.
    fn rows(&self) -> usize;
}

impl<P: Piece + ?Sized> Piece for Box<P> {
    fn rows(&self) -> usize {
        P::rows(self)
    }
}

impl<T: Sync> Piece for &[T] {
    fn rows(&self) -> usize {
        self.len()
    }
}

/// A column. Its pieces need not line up with another column's.
pub struct Pieces<P> {
    pieces: Vec<P>,
    /// The first row of each, and the end of the last.
    starts: Vec<usize>,
}

impl<P: Piece> FromIterator<P> for Pieces<P> {
    fn from_iter<I: IntoIterator<Item = P>>(pieces: I) -> Self {
        let pieces: Vec<P> = pieces.into_iter().collect();
        let mut starts: Vec<usize> = pieces.iter().map(P::rows).chain([0]).collect();
        memory::lengths_to_offsets(&mut starts);
        Self { pieces, starts }
    }
}

impl<P: Piece> Pieces<P> {
    pub(super) fn rows(&self) -> usize {
        self.starts[self.pieces.len()]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &P> {
        self.pieces.iter()
    }

    /// Each piece that has some of these rows, with their numbers in it.
    pub(super) fn parts(&self, rows: Range<usize>) -> impl Iterator<Item = (&P, Range<usize>)> {
        let first = self.starts[1..].partition_point(|&end| end <= rows.start);
        let pieces = self.pieces[first..].iter().zip(self.starts[first..].array_windows());
        pieces.take_while(move |(_, [start, _])| *start < rows.end).map(
            move |(piece, &[start, end])| {
                (piece, rows.start.max(start) - start..rows.end.min(end) - start)
            },
        )
    }
}

/// Cuts a column's rows into tasks.
pub(super) fn tasks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    parallel::cut(0..rows, rows_per_task(rows))
}

/// An edge for each row of two columns of one length. `words` gives a word for each of some rows of a piece.
pub(super) fn edges_of<P: Piece>(
    columns: &[Pieces<P>; 2],
    words: impl Fn(&P, Range<usize>) -> Result<Vec<u32>> + Sync,
) -> Result<Vec<[u32; 2]>> {
    let rows = columns[0].rows();
    let mut edges = memory::zeroed_on_huge_pages::<[u32; 2]>(rows)?;
    let parts = edges.chunks_mut(rows_per_task(rows)).zip(tasks(rows));
    let outcomes = parallel::map(parts, |(edges, task)| {
        interrupt::check()?;
        for (end, column) in columns.iter().enumerate() {
            let mut edges = edges.iter_mut();
            for (piece, rows) in column.parts(task.clone()) {
                let words = words(piece, rows)?.into_iter();
                words.zip(&mut edges).for_each(|(word, edge)| edge[end] = word);
            }
        }
        Ok(())
    });
    outcomes.into_iter().collect::<Result<()>>().map(|()| edges)
}

/// Replaces each end's word by its vertex.
pub(super) fn renumber(edges: &mut [[u32; 2]], vertex_of: impl Fn(u32) -> u32 + Sync) {
    parallel::map(edges.as_flattened_mut().chunks_mut(2 * GRAIN), |words| {
        words.iter_mut().for_each(|word| *word = vertex_of(*word));
    });
}
