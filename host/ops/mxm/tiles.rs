//! Makes a product of each tile.

use super::memory::Outcome;
use super::product::{Mxm, Product};
use crate::ops::prelude::*;

/// An iso full mask can need more tiles than a plan can list. The CPU skips its empty rows and
/// columns, or refuses it.
const MOST_POSITIONS: usize = 1 << 48;

/// The CPU visits only the pairs of rows in use. It takes a full mask with this many times as many
/// positions, nearly all of which a device would visit in vain.
const MOSTLY_IDLE_FROM: usize = 1 << 10;

/// What `compute` gives for each tile's product and block of the mask. `None` leaves it to the CPU.
pub(super) fn each_tile<R: Send>(
    tiler: &Tiler,
    mxm: &Mxm,
    whole: &[HostMatrix; 3],
    outcome: Outcome,
    compute: impl Fn(&Context, &Product<DeviceMatrix>, &Block) -> Result<R> + Sync,
) -> Result<Option<Vec<R>>> {
    let [mask, a, b] = whole.each_ref().map(HostMatrix::outline);
    let [rows, columns] = [a, b].map(|it| it.rows.min(it.entries));
    if mask.entries.min(rows * mask.columns) > MOST_POSITIONS
        || (mask.format == Format::Full && mask.entries / MOSTLY_IDLE_FROM > rows * columns)
    {
        return Ok(None);
    }
    let compute = |Turn { cx, tile, matrices, .. }: Turn<3>, _: &mut ()| {
        let [of_mask, _, of_b] = &tile.blocks;
        let origin = [of_mask.rows.start as u64, of_b.rows.start as u64];
        let window = (of_mask.columns != of_b.rows).then_some(of_b.rows.start as u32);
        compute(cx, &Product { origin, window, ..mxm.on(matrices) }, of_mask)
    };
    tiler.by_blocks(whole.each_ref(), &outcome, |tiles| tiles.deal(compute))
}
