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
    let (factors, per_share) = (walk::factors(&inputs, first_row), tuning.pull_alone);
    let args = PullArgs { factors, present: present.pointer(), per_share, ..Zeroable::zeroed() };
    let staged = tuning.pull_block / WARP_SIZE * entries::shared_bytes(element.size as u32, true);
    let by_rows =
        shape[1] == 1 && (op.is_sparing || staged > cx.device.properties().shared_per_block);
    let bytes = shape[0] * shape[1] * element.size;
    let values = if by_rows {
        let values = cx.device.allocate(bytes)?;
        let (args, each) =
            (PullArgs { values: values.pointer(), ..args }, cx.thread_each(shape[0]));
        // SAFETY: `check` has passed, and there is a value and a bit for each slot.
        unsafe { walk.compiled(cx, &inputs)?.launch(&cx.device, |it| it.pull_rows, each, &args)? };
        values
    } else if a.pattern.entries == 0 {
        cx.device.fill(&present, 0..present.len(), 0)?;
        cx.device.zeroed(bytes)?
    } else {
        // SAFETY: `check` has passed, and there is a bit for each slot and column.
        unsafe { by_shares(cx, walk, &inputs, args, &tuning)? }
    };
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

/// Gives the values.
///
/// # Safety
/// `args` must describe the inputs, of which A has an entry, and room for their product's bits.
unsafe fn by_shares(
    cx: &Context,
    walk: &Walk,
    inputs: &[DeviceMatrix; 3],
    mut args: PullArgs,
    tuning: &Tuning,
) -> Result<Buffer<u8>> {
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
    (args.cuts, args.shares, args.per_share) = (
        cuts.pointer(),
        u32::try_from(shares).expect("a share has several items"),
        per_share as u32,
    );
    // SAFETY: the caller's promise, and there is a cut for each share. It runs while the rest is made ready.
    unsafe { cx.launch::<CutShares>(Constants::default(), cx.thread_each(shares + 1), &args)? };
    let values = device.allocate(a.pattern.slots() * width * size)?;
    let (carries, carried) =
        (device.allocate(shares * width * size)?, device.allocate(shares * width)?);
    (args.values, args.carries, args.carried) =
        (values.pointer(), carries.pointer(), carried.pointer());
    let (compiled, block) = (walk.compiled(cx, inputs)?, tuning.pull_block);
    let shape = Shape { block, ..cx.blocks((shares * threads).div_ceil(block as usize)) };
    // SAFETY: the caller's promise, and there is a row of carries for each share.
    unsafe {
        if width == 1 {
            let (hot, shape) = against_vector(
                cx,
                b,
                size as u32,
                Shape { blocks_per_sm: tuning.pull_blocks, ..shape },
                tuning,
            );
            let compiled = compiled.with(Constant::Mode, (hot > 0).into());
            compiled.launch(
                device,
                |it| it.pull_entries,
                shape,
                &PullArgs { hot: hot.into(), ..args },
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
        )?;
    }
    Ok(values)
}

/// How many of B's values a block keeps, and the launch that takes the place of `plain`.
fn against_vector(
    cx: &Context,
    b: &DeviceMatrix,
    size: u32,
    plain: Shape,
    tuning: &Tuning,
) -> (u32, Shape) {
    let (card, of_b) = (cx.device.properties(), b.element.size as u32);
    let per_warp = entries::shared_bytes(size, b.pattern.bitmap().is_some());
    let warps = (card.shared_per_block / 2 / per_warp).min(WARP_SIZE);
    let hot = (tuning.pull_hot.min(card.shared_per_block - warps * per_warp) / of_b)
        .min(b.pattern.rows as u32);
    if hot == 0 || warps == 0 {
        return (0, Shape { shared_bytes: plain.block / WARP_SIZE * per_warp, ..plain });
    }
    let shared_bytes = warps * per_warp + hot * of_b;
    (
        hot,
        Shape {
            grid: card.sm_count.min(plain.grid),
            block: warps * WARP_SIZE,
            shared_bytes,
            blocks_per_sm: 0,
        },
    )
}
