//! Gathers the ids of nodes or of edges, as they come, into chunks.

use crate::Result;
use crate::io::ids::EdgeCollector;
use crate::io::labels::Id;
use crate::io::rows::Collect;

const CHUNK_ROWS: usize = 1 << 14;

pub(super) struct Gatherer<'a, C: Collect> {
    collect: &'a C,
    /// `[part, parts]`: of each `parts` rows, only one is kept.
    own: [usize; 2],
    seen: usize,
    pub(super) kept: usize,
    /// All but the last are closed.
    chunks: Vec<C::Chunk>,
}

impl<'a, C: Collect> Gatherer<'a, C> {
    pub(super) fn new(collect: &'a C, own: [usize; 2]) -> Self {
        Self { collect, own, seen: 0, kept: 0, chunks: Vec::new() }
    }

    /// Says whether the row is kept.
    pub(super) fn add(&mut self, line: u64, ids: [Id<'_>; 2]) -> Result<bool> {
        let [part, parts] = self.own;
        let is_kept = self.seen % parts == part;
        self.seen += 1;
        if is_kept {
            if self.kept.is_multiple_of(CHUNK_ROWS) {
                self.close_last()?;
                self.chunks.push(self.collect.open(CHUNK_ROWS)?);
            }
            self.chunks[self.kept / CHUNK_ROWS].push(line, ids)?;
            self.kept += 1;
        }
        Ok(is_kept)
    }

    fn close_last(&mut self) -> Result<()> {
        self.chunks.last_mut().map_or(Ok(()), |chunk| self.collect.close(chunk))
    }

    pub(super) fn finish(mut self) -> Result<Vec<C::Chunk>> {
        self.close_last().map(|()| self.chunks)
    }
}
