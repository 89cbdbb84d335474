//! Cuts an operation into ranges of rows, by halving each range until it fits.

use std::ops::Range;

use warpblas_kernels::view::MAX_POSITIONS;

use super::deal::{Tile, Tiles, Turn};
use super::tiler::Tiler;
use crate::Result;
use crate::primitives::Context;
use crate::storage::{Array, Block, DeviceMatrix, HostMatrix, stack};

/// What a tile gets of an input.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    /// The rows that it has of the result.
    Rows,
    Whole,
}

/// An operation's inputs, of which those that are `cut` have the result's rows.
struct Cutter<'a, S, const N: usize> {
    inputs: &'a [HostMatrix; N],
    cut: [bool; N],
    scratch: S,
    /// The most positions that a block of several rows may have.
    positions: usize,
}

impl<'a, S: Fn(Range<usize>) -> Option<u64>, const N: usize> Cutter<'a, S, N> {
    /// Adds the tiles for some rows. One row is a tile even if it takes more than `bytes`; `None` if a
    /// device cannot take it at all.
    fn cut(&self, rows: Range<usize>, bytes: u64, tiles: &mut Vec<Tile<'a, N>>) -> Option<()> {
        let blocks: [Block; N] = std::array::from_fn(|at| {
            let matrix = &self.inputs[at];
            Block::of_rows(matrix, if self.cut[at] { rows.clone() } else { 0..matrix.pattern.rows })
        });
        let own = || {
            blocks.iter().zip(self.cut).filter(|(_, is_cut)| *is_cut).map(|(it, _)| it.outline())
        };
        let stored =
            |it: crate::storage::Outline| if it.is_iso && it.is_dense() { 0 } else { it.positions };
        let largest = own().map(stored).max()?;
        let twice = own().map(|it| it.device_bytes()).sum::<u64>();
        let tile =
            (self.scratch)(rows.clone()).map(|scratch| Tile { blocks: blocks.clone(), scratch });
        // Room for the next tile's blocks too, so that they upload while this one is computed.
        let fits = |tile: &Tile<N>| tile.bytes() + twice <= bytes && largest <= self.positions;
        if rows.len() <= 1 || tile.as_ref().is_some_and(fits) {
            tiles.push(tile.filter(|_| largest <= MAX_POSITIONS)?);
            return Some(());
        }
        let middle = rows.start.midpoint(rows.end);
        self.cut(rows.start..middle, bytes, tiles)?;
        self.cut(middle..rows.end, bytes, tiles)
    }
}

impl Tiler<'_> {
    /// As [`Self::by_blocks`]. `scratch` gives the bytes that some rows need beside their inputs, or
    /// `None` if they are too many for a device.
    pub(crate) fn by_rows<R, const N: usize>(
        &self,
        inputs: &[HostMatrix; N],
        parts: [Part; N],
        scratch: impl Fn(Range<usize>) -> Option<u64>,
        compute: impl Fn(&Tiles<N>) -> Result<R>,
    ) -> Result<Option<R>> {
        let cut = parts.map(|part| part == Part::Rows);
        let Some(first) = cut.iter().position(|&is_cut| is_cut) else { return Ok(None) };
        let rows = inputs[first].pattern.rows;
        let contexts = self.contexts;
        let whole =
            || inputs.iter().zip(cut).filter(|(_, is_cut)| !is_cut).map(|(it, _)| it.outline());
        if whole().any(|it| {
            (!it.is_dense() && it.positions > MAX_POSITIONS)
                || it.device_bytes() > self.room() / 4 * 3
        }) {
            return Ok(None);
        }
        let cutter =
            Cutter { inputs, cut, scratch, positions: contexts[0].common.tile_positions as usize };
        let plan = |bytes: u64| {
            let mut tiles = Vec::new();
            let step = rows.div_ceil(self.fewest_tiles()).max(1);
            let mut ranges =
                (0..rows.max(1)).step_by(step).map(|start| start..rows.min(start + step));
            ranges.try_for_each(|rows| cutter.cut(rows, bytes, &mut tiles)).map(|()| tiles)
        };
        let Some(least) = plan(self.room()).and_then(|tiles| tiles.iter().map(Tile::bytes).max())
        else {
            return Ok(None);
        };
        self.within_memory(
            |_| least,
            |bytes| {
                let tiles = plan(bytes).expect("a device can take each row");
                let count = tiles.len();
                Ok((compute(&Tiles { contexts, bytes, tiles })?, count))
            },
        )
    }

    /// The matrix whose rows `compute` gives for each tile's inputs and its first row, joined on the host.
    pub(crate) fn stacked<const N: usize>(
        &self,
        inputs: &[HostMatrix; N],
        parts: [Part; N],
        scratch: impl Fn(Range<usize>) -> Option<u64>,
        compute: impl Fn(&Context, [DeviceMatrix; N], usize) -> Result<DeviceMatrix> + Sync,
    ) -> Result<Option<Array>> {
        let result = |Turn { cx, tile, matrices, .. }: Turn<N>, _: &mut ()| {
            let first_row = tile.blocks.iter().map(|block| block.rows.start).max().unwrap_or(0);
            compute(cx, matrices.map(DeviceMatrix::clone), first_row)?.download()
        };
        let results = self.by_rows(inputs, parts, scratch, |tiles| tiles.deal(result))?;
        Ok(results.map(stack).transpose()?.map(Array::from))
    }
}
