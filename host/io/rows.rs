//! What any format gives for the rows of a file.

use super::choices::IdKind;
use super::ids::{Column, EdgeCollector, Interner, RawEdges};
use super::labels::Labels;
use super::ways::Way;
use super::weights::Weights;
use crate::Result;
use crate::cpu::{GRAIN, memory, parallel};
use crate::graph::EdgeList;

/// A file's edges, in its own order.
pub(super) enum Edges {
    /// Among vertices that the file declares: each end counts from 0 on its own side.
    Declared(Vec<[u32; 2]>, Labels),
    Ids(RawEdges),
}

/// All that the rows of a file hold.
pub(super) struct Rows<E> {
    pub(super) edges: E,
    pub(super) weights: Weights,
    /// One for each row if the file has arrows, and otherwise none.
    pub(super) ways: Vec<Way>,
    /// The vertices that the file lists by id. Each is a loop after the edges, until it is numbered.
    pub(super) listed_vertices: usize,
}

impl<E> Rows<E> {
    pub(super) fn new(edges: E, weights: Weights) -> Self {
        Self { edges, weights, ways: Vec::new(), listed_vertices: 0 }
    }

    pub(super) fn map<F>(self, change: impl FnOnce(E) -> F) -> Rows<F> {
        let Self { edges, weights, ways, listed_vertices } = self;
        Rows { edges: change(edges), weights, ways, listed_vertices }
    }
}

impl<C> Rows<Vec<C>> {
    /// Adds the rows that follow this many lines.
    pub(super) fn append(&mut self, later: Self, lines_before: u64) -> Result<()> {
        self.edges.extend(later.edges);
        memory::reserve(&mut self.ways, later.ways.len())?;
        self.ways.extend(later.ways);
        self.weights.append(later.weights, lines_before)
    }
}

/// Takes the ids of a file's rows, in chunks that any thread may fill.
pub(super) trait Collect: Sync {
    type Chunk: EdgeCollector + Send;

    /// A chunk for at most this many rows.
    fn open(&self, rows: usize) -> Result<Self::Chunk>;
    fn close(&self, chunk: &mut Self::Chunk) -> Result<()>;

    /// An open chunk of these sources and targets, which start on `first_line`.
    #[cfg(feature = "parquet")]
    fn open_with(&self, first_line: u64, [sources, targets]: [Vec<u64>; 2]) -> Result<Self::Chunk> {
        let mut chunk = self.open(sources.len())?;
        for (line, ids) in (first_line..).zip(sources.into_iter().zip(targets)) {
            chunk.push(line, <[u64; 2]>::from(ids).map(super::labels::Id::Plain))?;
        }
        Ok(chunk)
    }
}

impl Collect for RawEdges {
    type Chunk = [Column; 2];

    fn open(&self, rows: usize) -> Result<Self::Chunk> {
        Ok([Column::with_room(rows)?, Column::with_room(rows)?])
    }

    fn close(&self, [sources, targets]: &mut Self::Chunk) -> Result<()> {
        sources.close(&self.spellings)?;
        targets.close(self.second_spellings.as_ref().unwrap_or(&self.spellings))
    }

    #[cfg(feature = "parquet")]
    fn open_with(&self, _: u64, [sources, targets]: [Vec<u64>; 2]) -> Result<Self::Chunk> {
        let column = |ids: Vec<u64>| -> Result<_> {
            if ids.iter().fold(0, |bits, id| bits | id) > u32::MAX.into() {
                return Ok(Column::Wide(ids));
            }
            let mut narrow = memory::with_capacity(ids.len())?;
            narrow.extend(ids.iter().map(|&id| id as u32));
            Ok(Column::Narrow(narrow))
        };
        Ok([column(sources)?, column(targets)?])
    }
}

/// The rows that `read` collects, with their ids as written.
pub(super) fn with_ids(
    is_bipartite: bool,
    read: impl FnOnce(&RawEdges) -> Result<Rows<Vec<[Column; 2]>>>,
) -> Result<Rows<Edges>> {
    let second_spellings = is_bipartite.then(Interner::default);
    let raw = RawEdges { second_spellings, ..RawEdges::default() };
    Ok(read(&raw)?.map(|chunks| Edges::Ids(RawEdges { chunks, ..raw })))
}

/// Numbers [`Edges::Ids`], and drops the loops that stood for [`Rows::listed_vertices`].
pub(super) fn numbered(
    ids: RawEdges,
    kinds: [Option<IdKind>; 2],
    listed_vertices: usize,
) -> Result<(EdgeList, Labels)> {
    let (edges, labels) = ids.number(kinds)?;
    if listed_vertices == 0 {
        return Ok((edges, labels));
    }
    let mut edges = edges.into_edges();
    edges.truncate(edges.len() - listed_vertices);
    Ok((EdgeList::new(labels.vertices(), edges)?, labels))
}

/// [`Edges::Declared`], with the second side's vertices after the first's.
pub(super) fn declared(mut edges: Vec<[u32; 2]>, labels: &Labels) -> Result<EdgeList> {
    if let Some(first) = labels.second_side() {
        parallel::map(edges.chunks_mut(GRAIN), |edges| {
            edges.iter_mut().for_each(|[_, column]| *column += first as u32)
        });
    }
    EdgeList::new(labels.vertices(), edges)
}
