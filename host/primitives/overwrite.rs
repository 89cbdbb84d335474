//! Writes a few entries into a dense vector where it lies, if nothing else holds its arrays.
//!
//! Doing it twice is the same as once, so a write that a failure has cut short can be repeated.

use std::sync::Arc;

use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::overwrite::{Change, Overwrite, OverwriteArgs};

use super::Context;
use crate::Result;
use crate::storage::{DeviceLayout, DeviceMatrix, DevicePattern, HostMatrix, Layout, bit};

/// Whether nothing else holds what a write would change. Another library may hold borrowed values.
pub(crate) fn is_unshared(vector: &DeviceMatrix) -> bool {
    let has_own_bits = match &vector.pattern.layout {
        DeviceLayout::Dense { present: Some(bits) } => {
            Arc::strong_count(&vector.pattern) == 1 && Arc::strong_count(bits) == 1
        }
        _ => true,
    };
    let has_own_values = Arc::strong_count(&vector.values) == 1 && !vector.values.is_borrowed();
    has_own_bits && (vector.iso.is_some() || has_own_values)
}

/// Says whether it could. If `vector` is iso, only its bits change.
///
/// # Safety
/// `vector` is a dense row, and `listed` a compressed one of its size. To be set, that has its type. For a
/// removal, `vector` is a bitmap.
pub(crate) unsafe fn on_device(
    cx: &Context,
    vector: &mut DeviceMatrix,
    change: Change,
    listed: &DeviceMatrix,
) -> Result<bool> {
    if !is_unshared(vector) {
        return Ok(false);
    }
    if let Some(pattern) = Arc::get_mut(&mut vector.pattern)
        && let DeviceLayout::Dense { present: Some(bits) } = &mut pattern.layout
    {
        Arc::get_mut(bits).expect("nothing else holds it").count.take();
        pattern.entries = pattern.columns;
    }
    let count = listed.pattern.entries;
    let constants = Constants::default()
        .with(Constant::FormA, listed.form())
        .with(Constant::Mode, change as u32)
        .with(Constant::ValueSize, vector.value_size() as u32);
    let args = OverwriteArgs { to: vector.view(), listed: listed.view(), count: count as u64 };
    // SAFETY: the caller's promise. Every launch that has read the vector is earlier in the stream.
    unsafe { cx.launch::<Overwrite>(constants, cx.thread_each(count), &args)? };
    Ok(true)
}

/// A compressed row as a bitmap, with no search for each place.
pub(crate) fn spread(cx: &Context, row: &DeviceMatrix) -> Result<DeviceMatrix> {
    let DevicePattern { rows, columns, entries, .. } = *row.pattern;
    assert!(rows == 1 && !row.pattern.is_dense());
    let words = cx.device.zeroed(columns.div_ceil(32))?;
    let pattern = DevicePattern::dense([1, columns], Some(words));
    let mut bitmap = match row.iso {
        Some(_) => DeviceMatrix { pattern: pattern.into(), ..row.clone() },
        None => {
            DeviceMatrix::new(pattern, row.element, cx.device.zeroed(columns * row.element.size)?)
        }
    };
    // SAFETY: it is a dense row of the same size and type.
    let is_written = unsafe { on_device(cx, &mut bitmap, Change::Set, row)? };
    assert!(is_written, "nothing else holds a new bitmap");
    if let Some(bits) = bitmap.pattern.bitmap() {
        bits.count.get_or_init(|| entries);
    }
    Ok(bitmap)
}

/// As [`on_device`].
///
/// # Safety
/// The same.
pub(crate) unsafe fn on_cpu(vector: &mut HostMatrix, change: Change, listed: &HostMatrix) -> bool {
    let size = if vector.iso { 0 } else { vector.element().size };
    // SAFETY: it gets only zeros, and values of its own type.
    let values = if vector.iso { Some(&mut [][..]) } else { unsafe { vector.values.bytes_mut() } };
    let is_bitmap = vector.pattern.bitmap().is_some();
    let mut pattern = Arc::get_mut(&mut vector.pattern);
    let Some(values) = values.filter(|_| pattern.is_some() || !is_bitmap) else { return false };
    for (_, at, position) in listed.pattern.walk(0..listed.pattern.entries) {
        let value = &mut values[at * size..][..size];
        let is_entry = matches!(change, Change::Set);
        match change {
            Change::Set => value.copy_from_slice(&listed.value(position)[..size]),
            Change::Remove => value.fill(0),
        }
        if let Some(pattern) = &mut pattern
            && let Layout::Dense { present: Some(words) } = &mut pattern.layout
            && bit(words, at) != is_entry
        {
            words[at / 32] ^= 1 << (at % 32);
            pattern.entries = if is_entry { pattern.entries + 1 } else { pattern.entries - 1 };
        }
    }
    true
}
