//! The union of two compressed matrices of one shape. It is hypersparse if both are, and else sparse.

mod cpu;

use std::sync::Arc;

use bytemuck::Zeroable;
use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::interleave::{
    InterleaveArgs, InterleaveOffsets, MarkSeconds, Marks,
};
use warpblas_kernels::view::MAX_POSITIONS;
use warpblas_simt::warp::WARP_SIZE;

pub(crate) use self::cpu::{on_cpu, union_of_host_lists};
use super::combine::{Action, Rule};
use super::scan::{Weight, scan};
use super::{Context, operators, scalar};
use crate::algebra::RawFunction;
use crate::device::Buffer;
use crate::storage::{DeviceLayout, DeviceMatrix, DevicePattern, Indices, Values};
use crate::{Error, Result};

/// # Safety
/// The rule is a union, and the operands are compressed and pass its check.
pub(crate) unsafe fn on_device(
    cx: &Context,
    rule: &Rule,
    [a, b]: &[DeviceMatrix; 2],
) -> Result<DeviceMatrix> {
    let device = &cx.device;
    let items = a.pattern.entries + b.pattern.entries;
    if items > MAX_POSITIONS {
        return Err(Error::OutOfDeviceMemory {
            needed: items as u64,
            available: MAX_POSITIONS as u64,
        });
    }
    let words = items / 32 + 1;
    let seconds = [device.zeroed(words)?, device.allocate(words + 1)?];
    let pairs = [device.zeroed(words)?, device.allocate(words + 1)?];
    let marks = |[words, ranks]: &[Buffer<u32>; 2]| Marks {
        words: words.pointer(),
        ranks: ranks.pointer(),
    };
    let spread = cx.spread(b.pattern.entries, WARP_SIZE);
    let args = InterleaveArgs {
        a: a.view(),
        b: b.view(),
        union: Zeroable::zeroed(),
        seconds: marks(&seconds),
        pairs: marks(&pairs),
        count: b.pattern.entries as u32,
        per_warp: spread.per_warp,
    };
    let patterns = Constants::default()
        .with(Constant::FormA, a.pattern_form())
        .with(Constant::FormB, b.pattern_form());
    // SAFETY: there is a bit for each item.
    unsafe { cx.launch::<MarkSeconds>(patterns, spread.shape, &args)? };
    scan(cx, &seconds[0], &seconds[1], Weight::SetBits)?;
    let entries = items - scan(cx, &pairs[0], &pairs[1], Weight::SetBits)?.receive()? as usize;

    let row_ids = a.pattern.row_ids().zip(b.pattern.row_ids());
    let row_ids = row_ids.map(|(a, b)| union_of_lists(cx, [&a, &b]).map(Arc::new)).transpose()?;
    let slots = row_ids.as_ref().map_or(a.pattern.rows, |ids| ids.len());
    let offsets = device.allocate(slots + 1)?;
    let indices = Indices::allocate(device, entries)?;
    let pattern = DevicePattern {
        entries,
        layout: DeviceLayout::Compressed { row_ids, offsets, indices },
        ..*a.pattern
    };
    let iso = rule.iso(rule.actions.into_iter(), [a.iso.as_ref(), b.iso.as_ref()], a.element);
    let values = device.allocate(if iso.is_some() { 0 } else { entries * a.element.size })?;
    let union = DeviceMatrix::new(pattern, a.element, values);
    let spread = cx.spread(items, WARP_SIZE);
    let args = InterleaveArgs {
        union: union.view(),
        count: items as u32,
        per_warp: spread.per_warp,
        ..args
    };
    let compiled =
        operators::of_function(device, rule.function.as_ref().filter(|_| iso.is_none()))?
            .with(Constant::FormA, a.form())
            .with(Constant::FormB, b.form())
            .with(Constant::Mode, Action::mode(rule.actions))
            .with(Constant::ValueSize, a.element.size as u32);
    // SAFETY: the caller's promise. Each item that is not the second of a pair has a place in the union.
    // A spare warp reads the word in which the items end.
    unsafe {
        let constants = patterns.with(Constant::FormMask, union.pattern_form());
        cx.launch::<InterleaveOffsets>(constants, cx.thread_each(slots + 1), &args)?;
        compiled.launch(device, |it| it.interleave, spread.shape, &args)?;
    }
    scalar::or_iso(cx, union, iso.as_ref())
}

/// The union of two ascending lists, as that of two rows.
pub(crate) fn union_of_lists(cx: &Context, lists: [&Buffer<u32>; 2]) -> Result<Buffer<u32>> {
    let row = |list: &Buffer<u32>| {
        let entries = list.len();
        let indices = Indices::allocate(&cx.device, list.len())?;
        cx.device.copy(indices.buffer(), 0, list, 0..entries)?;
        let layout = DeviceLayout::Compressed {
            row_ids: None,
            offsets: cx.device.upload(&[0, entries as u32])?,
            indices,
        };
        let pattern = DevicePattern { rows: 1, columns: u32::MAX as usize, entries, layout };
        scalar::iso(cx, pattern, Values::from_vec(vec![true]))
    };
    // SAFETY: the rows are compressed, and of one shape and type.
    let union = unsafe {
        on_device(cx, &Rule::union(RawFunction::First), &[row(lists[0])?, row(lists[1])?])?
    };
    let (_, indices) = union.pattern.arrays();
    let list = cx.device.allocate(union.pattern.entries)?;
    cx.device.copy(&list, 0, indices, 0..list.len()).map(|()| list)
}
