//! Launches compressed × compressed: sorts the rows by method, counts C's entries, and makes them.

use warpblas_kernels::list::SemiringKernels;
use warpblas_kernels::ops::push::plan::{Classify, ClassifyArgs, CountTerms, Total};
use warpblas_kernels::ops::push::strips::{self, CutRows, StripArgs};
use warpblas_kernels::ops::push::tiles::{self, Tiles};
use warpblas_kernels::ops::push::{PushArgs, ranked};
use warpblas_kernels::view::MAX_POSITIONS;

use super::Tuning;
use super::sorted::Batches;
use crate::ops::prelude::*;
use crate::ops::walk::{self, Walk};
use crate::primitives::operators::Compiled;
use crate::primitives::scan::{Weight, scan};
use crate::primitives::{convert::compressed, scalar};
use crate::storage::{DeviceLayout, DevicePattern, Indices};

/// With a bound this many times what a device could hold, C is not counted whole.
const HOPELESS_FROM: u64 = 8;

/// The rows' terms, and the rows that are too heavy for a tile.
pub(super) struct Rows {
    pub(super) terms: Buffer<u64>,
    /// As [`ClassifyArgs::heavy`].
    pub(super) heavy: Buffer<u32>,
    /// Each [`Total`].
    totals: Vec<u64>,
}

impl Rows {
    /// Sets the terms in `args`, which describes two compressed operands.
    fn classify(cx: &Context, constants: Constants, args: &mut PushArgs) -> Result<Self> {
        let device = &cx.device;
        let slots = args.factors.a.slots as usize;
        let terms = device.zeroed(slots)?;
        let heavy = device.allocate(slots)?;
        let totals = device.zeroed(6)?;
        // Each warp that classifies ends in atomics on the same few words, so those are fewer.
        let by_entry = cx.spread(args.factors.count as usize, WARP_SIZE);
        let by_slot = cx.spread(slots, (slots / 4096).clamp(32, 512) as u32);
        args.terms = terms.pointer();
        let push = PushArgs { share: by_slot.per_warp, ..*args };
        // SAFETY: A's columns are rows of B, and each array has a place for each slot.
        unsafe {
            cx.launch::<CountTerms>(
                constants,
                by_entry.shape,
                &PushArgs { share: by_entry.per_warp, ..push },
            )?;
            cx.launch::<Classify>(
                constants,
                by_slot.shape,
                &ClassifyArgs { push, totals: totals.pointer(), heavy: heavy.pointer() },
            )?;
        }
        Ok(Self { terms, heavy, totals: totals.download()? })
    }

    pub(super) fn total(&self, total: Total) -> u64 {
        self.totals[total as usize]
    }
}

fn patterns([_, a, b]: &[DeviceMatrix; 3]) -> Constants {
    Constants::default()
        .with(Constant::FormA, a.pattern_form())
        .with(Constant::FormB, b.pattern_form())
}

/// The terms of `A·B`. The mask is not read.
pub(super) fn count_terms(cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<u64> {
    let mut args = PushArgs {
        factors: walk::factors(&inputs, 0),
        tile_weight: u32::MAX,
        ..Zeroable::zeroed()
    };
    Ok(Rows::classify(cx, patterns(&inputs), &mut args)?.total(Total::Terms))
}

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
    size: u32,
}

impl Launcher<'_> {
    pub(super) fn is_filling(&self) -> bool {
        self.size > 0
    }

    fn tiles(&self, terms: u64) -> Result<()> {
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
        // SAFETY: the promise in `push`, and the block has the shared memory for its tiles.
        unsafe { self.cx.launch::<Tiles>(self.patterns, shape, &args) }
    }

    fn ranked(&self, entries: usize) -> Result<()> {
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
        // SAFETY: the promise in `push`, and each warp has the shared memory for its rows.
        unsafe {
            self.compiled.with(Constant::Mode, per_lane).launch(
                &self.cx.device,
                |it| it.push_ranked,
                shape,
                &args,
            )
        }
    }

    fn strips(&self, args: StripArgs) -> Result<()> {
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
        // SAFETY: the promise in `push`, and each warp has the shared memory for its strips.
        unsafe { self.compiled.launch(&self.cx.device, |it| it.push_strips, shape, &args) }
    }
}

/// C, whose rows stand for those from `first_row` on.
pub(super) fn push(
    cx: &Context,
    walk: &Walk,
    [mask, a, b]: [DeviceMatrix; 3],
    first_row: usize,
) -> Result<DeviceMatrix> {
    let inputs = [mask, compressed(cx, a)?, compressed(cx, b)?];
    let [_, a, b] = &inputs;
    let device = &cx.device;
    let monoid = walk.semiring.monoid();
    let tuning = Tuning::of(cx);
    let card = device.properties();
    let element = monoid.element();
    let size = element.size as u32;
    let slots = a.pattern.slots();
    let width = (tuning.strip_bytes / size.max(4) / 128).max(1) * 128;
    let mut args = PushArgs {
        factors: walk::factors(&inputs, first_row),
        tile_weight: tiles::tile_weight(tuning.push_block),
        strips: (b.pattern.columns as u32).div_ceil(width),
        strip_terms: tuning.strip_terms,
        ..Zeroable::zeroed()
    };
    let rows = Rows::classify(cx, patterns(&inputs), &mut args)?;
    // Smaller blocks are faster, where they hold the same rows.
    let block =
        (rows.total(Total::LightWeight) as u32).div_ceil(tiles::tile_weight(1)).next_power_of_two();
    args.tile_weight = args.tile_weight.min(tiles::tile_weight(block.max(tuning.push_least_block)));
    let terms = rows.total(Total::Terms);
    let capacity = (card.memory_bytes / u64::from(4 + size)).min(MAX_POSITIONS as u64);
    let refuse = |entries: u64| Error::OutOfDeviceMemory {
        needed: entries.saturating_mul((4 + size).into()),
        available: card.memory_bytes,
    };
    let counts = rows.total(Total::StripRows) * u64::from(args.strips);
    if rows.total(Total::Bound) / HOPELESS_FROM > capacity || counts >= MAX_POSITIONS as u64 {
        return Err(refuse(rows.total(Total::Bound)));
    }

    let offsets = device.zeroed(slots + 1)?;
    let entries = device.zeroed(2)?;
    let counts = device.allocate(counts as usize + 1)?;
    (args.offsets, args.entries) = (offsets.pointer(), entries.pointer());
    let ranks = device.allocate(rows.total(Total::LightTerms) as usize)?;
    let rank_starts = device.allocate(slots)?;
    (args.ranks, args.rank_starts) = (ranks.pointer(), rank_starts.pointer());
    // Looking a strip's start up spares a search, if the table is small beside the work.
    let cuts = b.pattern.slots() * (args.strips as usize + 1);
    let cuts =
        device.allocate(if counts.len() > 1 && 16 * cuts as u64 <= terms && cuts <= 1 << 28 {
            cuts
        } else {
            0
        })?;
    let listed = rows.total(Total::StripRows) as u32;
    let strips = StripArgs {
        push: args,
        slots: rows.heavy.pointer(),
        counts: counts.pointer(),
        cuts: cuts.pointer(),
        rows: listed,
        width,
    };
    // SAFETY: `check` has passed, and there is a cut for each strip of each slot of B, or none. For the
    // launches below, each slot has an offset, each light term a rank, and each listed slot a count for each strip. In the second
    // pass those are the scans of the first's, which has counted the very entries that it makes.
    unsafe { cx.launch::<CutRows>(patterns(&inputs), cx.thread_each(cuts.len()), &strips)? };
    let mut launcher = Launcher {
        cx,
        tuning,
        monoid,
        compiled: walk.compiled(cx, &inputs)?,
        patterns: walk
            .masking(&inputs[0])
            .into_iter()
            .fold(patterns(&inputs), |all, (name, value)| all.with(name, value)),
        args,
        size: 0,
    };
    launcher.tiles(terms)?;
    launcher.strips(strips)?;
    let batches = Batches::multiply(&launcher, &rows, a)?;
    batches.place(&launcher)?;
    let entries = entries.download()?[0];
    if entries > capacity {
        return Err(refuse(entries));
    }

    scan(cx, &offsets, &offsets, Weight::Itself)?;
    if listed > 0 {
        scan(cx, &counts, &counts, Weight::Itself)?;
    }
    let entries = entries as usize;
    let indices = Indices::allocate(device, entries)?;
    let values = device.allocate(entries * element.size)?;
    (launcher.args.indices, launcher.args.values) = (indices.buffer().pointer(), values.pointer());
    (launcher.compiled, launcher.size) = (launcher.compiled.with(Constant::Mode, 1), size);
    launcher.strips(strips)?;
    launcher.ranked(entries)?;
    batches.place(&launcher)?;
    let layout = DeviceLayout::Compressed { row_ids: a.pattern.row_ids(), offsets, indices };
    let pattern =
        DevicePattern { rows: a.pattern.rows, columns: b.pattern.columns, entries, layout };
    scalar::or_iso(cx, DeviceMatrix::new(pattern, element, values), walk.iso.as_ref())
}
