//! Cuts a dense matrix into equal ranges of rows.

use super::deal::{Tile, Tiles};
use super::tiler::Tiler;
use crate::Result;
use crate::storage::{Block, HostMatrix};

impl Tiler<'_> {
    /// As [`Self::by_blocks`]. `scratch` gives the bytes that some rows need beside their own.
    pub(crate) fn by_rows<R>(
        &self,
        matrix: &HostMatrix,
        scratch: impl Fn(usize) -> u64,
        compute: impl Fn(&Tiles<1>) -> Result<R>,
    ) -> Result<Option<R>> {
        let (rows, contexts) = (matrix.pattern.rows, self.contexts);
        let tile = |first: usize, len: usize| Tile {
            blocks: [Block::of_rows(matrix, first..rows.min(first + len))],
            scratch: scratch(len),
        };
        let run = |bytes: u64| {
            let mut len =
                rows.div_ceil(self.fewest_tiles()).min(contexts[0].common.tile_positions as usize);
            // Two at once, so that one uploads while the other is computed.
            while len > 1 && 2 * tile(0, len).bytes() > bytes {
                len = len.div_ceil(2);
            }
            let tiles = (0..rows).step_by(len).map(|first| tile(first, len)).collect();
            Ok((compute(&Tiles { contexts, bytes, tiles })?, rows.div_ceil(len)))
        };
        self.within_memory(|_| tile(0, 1).bytes(), run)
    }
}
