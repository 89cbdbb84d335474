//! Carries a rule out on a device.

use std::sync::Arc;

use bytemuck::Zeroable;
use warpblas_kernels::constants::Constant;
use warpblas_kernels::primitives::combine::{Access, Action, CombineArgs, Operand};
use warpblas_kernels::view::MAX_POSITIONS;
use warpblas_simt::warp::WARP_SIZE;

use super::quads::{Quads, is_aligned};
use super::{Plan, Rule};
use crate::device::Buffer;
use crate::primitives::compact::compact;
use crate::primitives::{Context, operators, overwrite, scalar};
use crate::storage::{DeviceMatrix, DevicePattern};
use crate::{Error, Result};

/// The result, whose rows stand for those from `first_row` on. An operand may be `scalar::unread`.
///
/// # Safety
/// The operands must pass the rule's check for the whole result, of which `shape` is some rows.
pub(crate) unsafe fn on_device(
    cx: &Context,
    rule: &Rule,
    operands: [DeviceMatrix; 2],
    (shape, first_row): ([usize; 2], usize),
) -> Result<DeviceMatrix> {
    let outlines = operands.each_ref().map(DeviceMatrix::outline);
    let isos = operands.each_ref().map(|it| it.iso.as_ref());
    let are_alike = Arc::ptr_eq(&operands[0].pattern, &operands[1].pattern)
        && rule.axes.iter().all(Option::is_none);
    let Plan { frame, keeps_all, shares, element, iso } =
        rule.plan(&outlines, isos, are_alike, [first_row + shape[0], shape[1]]);
    let frame = frame.map_or_else(
        || Arc::new(DevicePattern::dense(shape, None)),
        |side| Arc::clone(&operands[side].pattern),
    );
    let count = frame.positions();
    let needs_values = shares.is_none() && iso.is_none();
    if count > MAX_POSITIONS && (needs_values || !keeps_all) {
        return Err(Error::OutOfDeviceMemory {
            needed: count as u64,
            available: MAX_POSITIONS as u64,
        });
    }
    let keep = (!keeps_all).then(|| cx.device.allocate(count.div_ceil(32))).transpose()?;
    let spreads = frame.is_dense() && shape[0] == 1 && count >= cx.common.spread_from as usize;
    let laid_out = |side: usize| match &operands[side] {
        it if spreads && rule.axes[side].is_none() && !it.pattern.is_dense() => {
            overwrite::spread(cx, it)
        }
        it => Ok(it.clone()),
    };
    let operands = [laid_out(0)?, laid_out(1)?];
    let quads = Quads::of(rule, &operands, &frame, element);
    let has_gaps = frame.is_dense() && (!keeps_all || frame.bitmap().is_some());
    let values = match needs_values {
        true if has_gaps && quads.is_none() => cx.device.zeroed(count * element.size)?,
        _ => cx.device.allocate(if needs_values { count * element.size } else { 0 })?,
    };
    let made = DeviceMatrix::new(frame, element, values);
    if needs_values || !keeps_all {
        // SAFETY: the caller's promise, and there is a bit and a value for each position, or none.
        unsafe {
            match quads {
                Some(quads) => quads.launch(cx, &made, keep.as_ref())?,
                None => launch(cx, rule, &operands, (&made, keep.as_ref()), first_row)?,
            }
        }
    }
    let mut made = match shares {
        Some(side) => scalar::stored(cx, &operands[side])?,
        None => scalar::or_iso(cx, made, iso.as_ref())?,
    };
    match keep {
        Some(keep) if !made.pattern.is_dense() => return compact(cx, made, &keep),
        Some(keep) => made.pattern = Arc::new(DevicePattern::dense(shape, Some(keep))),
        None => {}
    }
    Ok(made)
}

unsafe fn launch(
    cx: &Context,
    rule: &Rule,
    operands: &[DeviceMatrix; 2],
    (made, keep): (&DeviceMatrix, Option<&Buffer<u32>>),
    first_row: usize,
) -> Result<()> {
    let frame = &made.pattern;
    let readable = |side: usize| match rule.reads()[side] {
        true => scalar::stored(cx, &operands[side]),
        false => Ok(operands[side].clone()),
    };
    let operands = [readable(0)?, readable(1)?];
    let mut lists = Vec::new();
    let mut describe = |side: usize| -> Result<(Operand, u32)> {
        let matrix = &operands[side];
        let mut axes = Zeroable::zeroed();
        let access = match &rule.axes[side] {
            Some([rows, columns]) => {
                axes = [
                    rows.upload(cx, first_row, &mut lists)?,
                    columns.upload(cx, first_row, &mut lists)?,
                ];
                Access::MAPPED
            }
            None if is_aligned(matrix, frame) => Access::ALIGNED,
            None => 0,
        };
        Ok((Operand { view: matrix.view(), axes }, matrix.form() | access))
    };
    let (a, form_a) = describe(0)?;
    let (b, form_b) = describe(1)?;
    let function = rule.function.as_ref().filter(|_| made.values.len() > 0);
    let needs_places = function.is_some_and(|function| function.coordinate().is_some());
    let frame_form = if form_a & form_b & Access::ALIGNED != 0 && !needs_places {
        Access::ALIGNED
    } else {
        made.pattern_form()
    };
    let mask_type = operands[1].element.scalar.filter(|_| rule.by_value);
    let compiled = operators::of_function(&cx.device, function)?
        .with(Constant::FormA, form_a)
        .with(Constant::FormB, form_b)
        .with(Constant::FormMask, frame_form)
        .with(Constant::MaskByValue, mask_type.is_some().into())
        .with(Constant::TypeMask, mask_type.map_or(0, |of| of as u32))
        .with(Constant::Mode, Action::mode(rule.actions))
        .with(Constant::ValueSize, made.element.size as u32);
    let spread = cx.spread(frame.positions(), WARP_SIZE);
    let args = CombineArgs {
        frame: made.view(),
        a,
        b,
        keep: Buffer::pointer_or_null(keep),
        values: made.values.pointer(),
        count: frame.positions() as u32,
        per_warp: spread.per_warp,
        first_row: first_row as u64,
    };
    // SAFETY: the promise of `on_device`'s caller.
    unsafe { compiled.launch(&cx.device, |it| it.combine, spread.shape, &args) }
}
