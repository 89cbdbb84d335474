//! The launches that count C's entries in a first pass, and make them in a second.

use warpblas_kernels::list::SemiringKernels;
use warpblas_kernels::ops::push::strips::{self, StripArgs};
use warpblas_kernels::ops::push::tiles::{self, Tiles};
use warpblas_kernels::ops::push::{PushArgs, ranked};

use super::tuning::Tuning;
use crate::ops::prelude::*;
use crate::primitives::operators::Compiled;

/// What the launches of both passes share.
pub(super) struct Launcher<'a> {
    pub(super) cx: &'a Context,
    pub(super) tuning: Tuning,
    pub(super) monoid: RawMonoid,
    pub(super) compiled: Compiled<SemiringKernels>,
    /// The constants for a kernel that reads the mask, and only the operands' patterns.
    pub(super) patterns: Constants,
    pub(super) args: PushArgs,
    /// The bytes of a value in shared memory: 0 in the first pass.
    pub(super) size: u32,
}

impl Launcher<'_> {
    /// Turns to the second pass, which writes C's entries to these arrays.
    pub(super) fn start_filling(&mut self, indices: &Buffer<u32>, values: &Buffer<u8>) {
        self.args.indices = indices.pointer();
        self.args.values = values.pointer();
        self.compiled = self.compiled.with(Constant::Mode, 1);
        self.size = self.monoid.element().size as u32;
    }

    pub(super) fn is_filling(&self) -> bool {
        self.size > 0
    }

    pub(super) fn tiles(&self, terms: u64) -> Result<()> {
        let PushArgs { factors, tile_weight, .. } = self.args;
        let block = self.args.tile_weight / tiles::tile_weight(1);
        let slots = u64::from(factors.a.slots);
        let weight = terms + u64::from(factors.count);
        // Fewer tiles for each block, if there would be too few blocks to fill the card.
        let blocks = u64::from(self.cx.common.warps * WARP_SIZE / block).max(1);
        let per_block = (weight / blocks)
            .clamp(tile_weight.into(), (tile_weight * self.tuning.push_tiles).into());
        let share = (slots * per_block / weight.max(1)).clamp(1, block.into());
        let shape = Shape {
            grid: slots.div_ceil(share) as u32,
            block,
            shared_bytes: tiles::shared_bytes(block),
            blocks_per_sm: (self.tuning.push_threads / block).min(16),
        };
        let args = PushArgs { share: share as u32, ..self.args };
        // SAFETY: the promise in `device::push`, and the block has the shared memory for its tiles.
        unsafe { self.cx.launch::<Tiles>(self.patterns, shape, &args) }
    }

    pub(super) fn ranked(&self, entries: usize) -> Result<()> {
        let slots = self.args.factors.a.slots as usize;
        // What short rows do not take of shared memory serves as cache.
        let wanted = if entries < 32 * slots {
            self.tuning.push_short_window
        } else {
            self.tuning.push_window
        };
        let per_lane = (wanted * 8).div_ceil(self.size.max(8));
        let per_warp = ranked::shared_bytes(per_lane, self.size);
        let warps = (self.cx.device.properties().shared_per_block / per_warp).clamp(1, 4);
        let spread = self.cx.spread_up_to(slots, 1, WARP_SIZE, warps * WARP_SIZE);
        let shape = Shape { shared_bytes: warps * per_warp, ..spread.shape };
        let args = PushArgs { share: spread.per_warp, ..self.args };
        // SAFETY: the promise in `device::push`, and each warp has the shared memory for its rows.
        unsafe {
            self.compiled.with(Constant::Mode, per_lane).launch(
                &self.cx.device,
                |it| it.push_ranked,
                shape,
                &args,
            )
        }
    }

    pub(super) fn strips(&self, args: StripArgs) -> Result<()> {
        let share = if self.is_filling() { 1 } else { self.tuning.strip_span };
        let per_warp = strips::shared_bytes(share * args.width, self.size);
        let card = self.cx.device.properties();
        let warps = (card.shared_per_block / per_warp).clamp(1, 4);
        let grid = (args.rows as usize * self.args.strips.div_ceil(share) as usize)
            .div_ceil(warps as usize);
        let shape = Shape {
            block: warps * WARP_SIZE,
            shared_bytes: warps * per_warp,
            ..self.cx.blocks(grid)
        };
        let args = StripArgs { push: PushArgs { share, ..self.args }, ..args };
        // SAFETY: the promise in `device::push`, and each warp has the shared memory for its strips.
        unsafe { self.compiled.launch(&self.cx.device, |it| it.push_strips, shape, &args) }
    }
}
