//! Launches compressed × dense.

use warpblas_kernels::ops::pull::shares::CutShares;
use warpblas_kernels::ops::pull::{PullArgs, entries};

use super::{Pull, Tuning};
use crate::ops::prelude::*;
use crate::ops::walk::{self, Walk};
use crate::primitives::axis::Axis;
use crate::primitives::compact::compact_slots;
use crate::primitives::{combine, operators, scalar};
use crate::storage::DevicePattern;

/// A smaller share would spend most of its time on its carry.
pub(super) const LEAST_SHARE: usize = 32;

pub(super) fn pull(
    cx: &Context,
    op: &Pull,
    inputs: [DeviceMatrix; 3],
    first_row: usize,
) -> Result<DeviceMatrix> {
    let ([mask, a, b], walk) = (&inputs, &op.walk);
    let (shape, element) =
        ([a.pattern.slots(), b.pattern.columns], walk.semiring.monoid().element());
    let tuning = Tuning::new(cx.device.properties(), &cx.overrides);
    let present = cx.device.allocate((shape[0] * shape[1]).div_ceil(32))?;
    let values = cx.device.allocate(shape[0] * shape[1] * element.size)?;
    let (factors, per_share) = (walk::factors(&inputs, first_row), tuning.pull_alone);
    let args = PullArgs {
        factors,
        values: values.pointer(),
        present: present.pointer(),
        per_share,
        ..Zeroable::zeroed()
    };
    let staged = tuning.pull_block / WARP_SIZE * entries::shared_bytes(element.size as u32, true);
    let by_rows =
        shape[1] == 1 && (op.is_sparing || staged > cx.device.properties().shared_per_block);
    // SAFETY: `check` has passed, and there is a value and a bit for each slot and column.
    unsafe {
        match by_rows {
            true => walk.compiled(cx, &inputs)?.launch(
                &cx.device,
                |it| it.pull_rows,
                cx.thread_each(shape[0]),
                &args,
            )?,
            false if a.pattern.entries == 0 => {
                cx.device.fill(&present, 0..present.len(), 0)?;
                cx.device.fill(&values, 0..values.len(), 0)?;
            }
            false => by_shares(cx, walk, &inputs, args, &tuning)?,
        }
    }
    let by_slot = DeviceMatrix::new(DevicePattern::dense(shape, Some(present)), element, values);
    let mut c = scalar::or_iso(cx, by_slot, walk.iso.as_ref())?;
    if let Some(bitmap) = c.pattern.bitmap().filter(|_| a.pattern.format() == Format::Hypersparse) {
        c = compact_slots(cx, c.clone(), &bitmap.words, &a.pattern)?;
    }
    let Some(rule) = walk.mask_rule().filter(|_| !by_rows) else { return Ok(c) };
    // Through axes the mask is never the frame, so C keeps its format.
    let [rows, columns] = mask.pattern.shape();
    let rule = if mask.pattern.is_dense() && c.pattern.is_dense() {
        rule
    } else {
        rule.through(1, [Axis::rows(rows), Axis::columns(columns)])
    };
    // SAFETY: the mask has C's shape, and a built-in type if its values are read.
    unsafe { combine::on_device(cx, &rule, [c, mask.clone()], ([rows, columns], 0)) }
}

/// # Safety
/// `args` must describe the inputs, of which A has an entry, and room for their product.
unsafe fn by_shares(
    cx: &Context,
    walk: &Walk,
    inputs: &[DeviceMatrix; 3],
    mut args: PullArgs,
    tuning: &Tuning,
) -> Result<()> {
    let ([_, a, b], monoid, device) = (inputs, walk.semiring.monoid(), &cx.device);
    let (width, size, items) =
        (b.pattern.columns, monoid.element().size, a.pattern.entries + a.pattern.slots());
    let (threads, most, least) = match width {
        1 => (WARP_SIZE as usize, tuning.pull_share, 8 * LEAST_SHARE),
        _ => (width.div_ceil(4), tuning.pull_wide_share, LEAST_SHARE),
    };
    let even = items.saturating_mul(threads) / (cx.common.warps as usize * WARP_SIZE as usize);
    let per_share = even.max(least).min(most as usize);
    let shares = items.div_ceil(per_share);
    let cuts = device.allocate::<u32>(shares + 1)?;
    let (carries, carried) =
        (device.allocate(shares * width * size)?, device.allocate(shares * width)?);
    (args.cuts, args.carries, args.carried) =
        (cuts.pointer(), carries.pointer(), carried.pointer());
    (args.shares, args.per_share) =
        (u32::try_from(shares).expect("a share has several items"), per_share as u32);
    let (compiled, block) = (walk.compiled(cx, inputs)?, tuning.pull_block);
    let shape = Shape { block, ..cx.blocks((shares * threads).div_ceil(block as usize)) };
    // SAFETY: the caller's promise, and there is a cut and a row of carries for each share.
    unsafe {
        cx.launch::<CutShares>(Constants::default(), cx.thread_each(shares + 1), &args)?;
        if width == 1 {
            let shared_bytes = block / WARP_SIZE
                * entries::shared_bytes(size as u32, b.pattern.bitmap().is_some());
            compiled.launch(
                device,
                |it| it.pull_entries,
                Shape { shared_bytes, blocks_per_sm: tuning.pull_blocks, ..shape },
                &args,
            )?;
        } else {
            let in_quads = width.is_multiple_of(4) && b.pattern.format() == Format::Full;
            let shape = Shape { blocks_per_sm: tuning.pull_wide_blocks, ..shape };
            compiled.with(Constant::Mode, in_quads.into()).launch(
                device,
                |it| it.pull_wide,
                shape,
                &args,
            )?;
        }
        operators::of_monoid(device, &monoid)?.launch(
            device,
            |it| it.pull_add_carries,
            cx.thread_each(shares * width),
            &args,
        )
    }
}
