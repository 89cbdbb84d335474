//! Chooses how one row is pushed through a compressed matrix, and launches the method for few terms.
//!
//! | Terms | Method | C |
//! |---|---|---|
//! | as many as one block can sort | `few` | sparse |
//! | many beside the columns, for a monoid with an atomic | [`scatter`] | a bitmap |
//! | otherwise | that for any matrix | sparse |

use warpblas_kernels::ops::factors::Masking;
use warpblas_kernels::ops::push::few::{self, FewArgs, Found, SortTerms, TOO_MANY};

use super::rows::masked_patterns;
use super::{Push, Tuning, device, scatter};
use crate::ops::prelude::*;
use crate::ops::walk::{self, Walk};
use crate::primitives::scan::count_entries;
use crate::primitives::{convert::compressed, scalar};
use crate::storage::{DeviceLayout, DevicePattern, Indices};

/// However narrow C is, there is room for this many terms.
const LEAST_ROOM: usize = 256;

/// Sorting one term in a block takes about as long as a pass over this many columns.
const COLUMNS_PER_TERM: usize = 512;

/// A is one row that is not hypersparse, and B is compressed.
pub(super) fn push(cx: &Context, op: &Push, mut inputs: [DeviceMatrix; 3]) -> Result<Array> {
    let Push { walk, may_be_dense } = op;
    let tuning = Tuning::of(cx);
    let columns = inputs[2].pattern.columns;
    let entries = count_entries(cx, &inputs[1].pattern)?;
    let room = (columns / COLUMNS_PER_TERM).max(LEAST_ROOM).min(tuning.push_few as usize);
    let looked_at = if walk.masking == Masking::Absent { 1 } else { few::TERMS_PER_PLACE as usize };
    let mut terms = (entries as f64 * inputs[2].outline().mean_length()) as usize;
    if entries <= room && terms <= looked_at * room {
        inputs[1] = compressed(cx, inputs[1].clone())?;
        match by_one_block(cx, walk, &inputs, room)? {
            Outcome::Made(c) => return Ok(c),
            Outcome::TooMany { terms: counted } => terms = counted,
        }
    }
    let is_dense = terms.saturating_mul(tuning.push_dense_from as usize) >= columns;
    match *may_be_dense && is_dense && walk.semiring.monoid().atomic().is_some() {
        true => scatter::push(cx, walk, &inputs).map(Array::from),
        false => device::push(cx, walk, inputs, 0).map(Array::from),
    }
}

enum Outcome {
    Made(Array),
    TooMany { terms: usize },
}

/// The row with one value, which in a search is the one that it has on the device already.
fn with_value(cx: &Context, row: &DeviceMatrix, value: &Values) -> Result<DeviceMatrix> {
    let is_same = |own: &Values| own.element() == value.element() && own.bytes() == value.bytes();
    match row.iso.as_ref().is_some_and(is_same) {
        true => scalar::stored(cx, row),
        false => scalar::iso(cx, row.pattern.clone(), value.clone()),
    }
}

/// A is one sparse row with at most `room` entries, and B is compressed.
fn by_one_block(
    cx: &Context,
    walk: &Walk,
    inputs @ [_, a, b]: &[DeviceMatrix; 3],
    room: usize,
) -> Result<Outcome> {
    let device = &cx.device;
    let keys = device.allocate(room)?;
    let starts = device.allocate(room + 1)?;
    let found = device.mailbox()?;
    let mut args = FewArgs {
        factors: walk::factors(inputs, 0),
        keys: keys.pointer(),
        starts: starts.pointer(),
        found: found.pointer(),
        room: room as u32,
        ..Zeroable::zeroed()
    };
    let block = (args.room / 2).next_power_of_two().clamp(WARP_SIZE, 1024);
    let shared_bytes = few::shared_bytes(args.room);
    let shape = Shape { grid: 1, block, shared_bytes, blocks_per_sm: 1 };
    // SAFETY: `check` has passed, and the kernel gives up on more terms than the arrays have room for.
    unsafe { cx.launch::<SortTerms>(masked_patterns(walk, inputs), shape, &args)? };
    // This is queued while the block works.
    let iso = walk.iso.as_ref().map(|value| with_value(cx, a, value)).transpose()?;
    let shape = [1, b.pattern.columns];
    let entries = match found.receive()? {
        Found { entries: TOO_MANY, terms } => {
            return Ok(Outcome::TooMany { terms: terms as usize });
        }
        Found { entries: 0, .. } => return Array::empty(shape, walk.element()).map(Outcome::Made),
        Found { entries, .. } => entries as usize,
    };

    let offsets = device.allocate(2)?;
    let indices = Indices::allocate(device, entries)?;
    let values = device.allocate(if iso.is_some() { 0 } else { entries * walk.element().size })?;
    args.offsets = offsets.pointer();
    args.indices = indices.buffer().pointer();
    args.values = values.pointer();
    args.entries = entries as u32;
    let warp_each = cx.thread_each(entries * WARP_SIZE as usize);
    // SAFETY: the keys are terms of this product, and there is a column and a value or none for each entry.
    unsafe { walk.compiled(cx, inputs)?.launch(device, |it| it.push_sum_few, warp_each, &args)? };
    let layout = DeviceLayout::Compressed { row_ids: None, offsets, indices };
    let pattern = DevicePattern { rows: 1, columns: shape[1], entries, layout };
    let c = match iso {
        Some(iso) => DeviceMatrix { pattern: pattern.into(), ..iso },
        None => DeviceMatrix::new(pattern, walk.element(), values),
    };
    Ok(Outcome::Made(c.into()))
}
