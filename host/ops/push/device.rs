//! Launches compressed × compressed: sorts the rows by method, counts C's entries, and makes them.

use warpblas_kernels::ops::push::PushArgs;
use warpblas_kernels::ops::push::plan::Total;
use warpblas_kernels::ops::push::strips::{CutRows, StripArgs};
use warpblas_kernels::ops::push::tiles;
use warpblas_kernels::view::MAX_POSITIONS;

use super::launcher::Launcher;
use super::rows::{Rows, masked_patterns, patterns};
use super::sorted::Batches;
use super::tuning::Tuning;
use crate::ops::prelude::*;
use crate::ops::walk::{self, Walk};
use crate::primitives::scan::{Weight, scan};
use crate::primitives::{convert::compressed, scalar};
use crate::storage::{DeviceLayout, DevicePattern, Indices};

/// With a bound this many times what a device could hold, C is not counted whole.
const HOPELESS_FROM: u64 = 8;

/// What a device could hold of C.
struct Room {
    bytes: u64,
    bytes_per_entry: u64,
}

impl Room {
    fn entries(&self) -> u64 {
        (self.bytes / self.bytes_per_entry).min(MAX_POSITIONS as u64)
    }

    fn refusal(&self, entries: u64) -> Error {
        let needed = entries.saturating_mul(self.bytes_per_entry);
        Error::OutOfDeviceMemory { needed, available: self.bytes }
    }
}

/// The weight of the smallest tile that holds the same rows as the largest, since small blocks are faster.
fn least_tile_weight(tuning: &Tuning, rows: &Rows) -> u32 {
    let heaviest = rows.total(Total::LightWeight) as u32;
    let block = heaviest.div_ceil(tiles::tile_weight(1)).next_power_of_two();
    tiles::tile_weight(block.max(tuning.push_least_block).min(tuning.push_block))
}

/// The length of the table of where each strip starts in each row of B. Looking that up spares a
/// search, if the table is small beside the work. Otherwise there is none.
fn cut_count(rows: &Rows, b: &DeviceMatrix, strips: u32) -> usize {
    let cuts = b.pattern.slots() * (strips as usize + 1);
    let is_used = rows.total(Total::StripRows) > 0 && strips > 0;
    let is_small = 16 * cuts as u64 <= rows.total(Total::Terms) && cuts <= 1 << 28;
    if is_used && is_small { cuts } else { 0 }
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
    args.tile_weight = least_tile_weight(&tuning, &rows);
    let room = Room { bytes: device.properties().memory_bytes, bytes_per_entry: (4 + size).into() };
    let counts = rows.total(Total::StripRows) * u64::from(args.strips);
    if rows.total(Total::Bound) / HOPELESS_FROM > room.entries() || counts >= MAX_POSITIONS as u64 {
        return Err(room.refusal(rows.total(Total::Bound)));
    }

    let offsets = device.zeroed(slots + 1)?;
    let entries = device.zeroed(2)?;
    let counts = device.allocate(counts as usize + 1)?;
    let ranks = device.allocate(rows.total(Total::LightTerms) as usize)?;
    let rank_starts = device.allocate(slots)?;
    let cuts = device.allocate(cut_count(&rows, b, args.strips))?;
    args.offsets = offsets.pointer();
    args.entries = entries.pointer();
    args.ranks = ranks.pointer();
    args.rank_starts = rank_starts.pointer();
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
    // launches below, each slot has an offset, each light term a rank, and each listed slot a count for
    // each strip. In the second pass those are the scans of the first's, which has counted the very
    // entries that it makes.
    unsafe { cx.launch::<CutRows>(patterns(&inputs), cx.thread_each(cuts.len()), &strips)? };
    let mut launcher = Launcher {
        cx,
        tuning,
        monoid,
        compiled: walk.compiled(cx, &inputs)?,
        patterns: masked_patterns(walk, &inputs),
        args,
        size: 0,
    };
    launcher.tiles(rows.total(Total::Terms))?;
    launcher.strips(strips)?;
    let batches = Batches::multiply(&launcher, &rows, a)?;
    batches.place(&launcher)?;
    let entries = entries.download()?[0];
    if entries > room.entries() {
        return Err(room.refusal(entries));
    }

    scan(cx, &offsets, &offsets, Weight::Itself)?;
    if listed > 0 {
        scan(cx, &counts, &counts, Weight::Itself)?;
    }
    let entries = entries as usize;
    let indices = Indices::allocate(device, entries)?;
    let values = device.allocate(entries * element.size)?;
    launcher.start_filling(indices.buffer(), &values);
    launcher.strips(strips)?;
    launcher.ranked(entries)?;
    batches.place(&launcher)?;
    let layout = DeviceLayout::Compressed { row_ids: a.pattern.row_ids(), offsets, indices };
    let pattern =
        DevicePattern { rows: a.pattern.rows, columns: b.pattern.columns, entries, layout };
    scalar::or_iso(cx, DeviceMatrix::new(pattern, element, values), walk.iso.as_ref())
}
