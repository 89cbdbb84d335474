//! Launches a vector times a matrix by atomics. The result is a bitmap.

use warpblas_kernels::ops::push::scatter::{ListRows, ReadTotals, Scatter, ScatterArgs};

use crate::ops::prelude::*;
use crate::ops::walk::{self, Walk};
use crate::primitives::scalar;
use crate::storage::DevicePattern;

/// A is one row, B is compressed, and the monoid has an atomic.
pub(super) fn push(cx: &Context, walk: &Walk, inputs: &[DeviceMatrix; 3]) -> Result<DeviceMatrix> {
    let [_, a, b] = inputs;
    let device = &cx.device;
    let element = walk.semiring.monoid().element();
    let listable = a.outline().entries;
    let columns = b.pattern.columns;
    let listed = device.zeroed(1)?;
    let offsets = device.allocate(listable + 1)?;
    let sources = device.allocate(listable)?;
    device.fill(&offsets, 0..offsets.len(), u8::MAX)?;
    let sums = if walk.iso.is_some() { 0 } else { columns };
    let present = device.zeroed(columns.div_ceil(32))?;
    let totals = device.zeroed(sums)?;
    let values = device.allocate(sums * element.size)?;
    let spread = cx.spread(a.pattern.positions(), WARP_SIZE);
    let args = ScatterArgs {
        factors: walk::factors(inputs, 0),
        listed: listed.pointer(),
        offsets: offsets.pointer(),
        sources: sources.pointer(),
        totals: totals.pointer(),
        present: present.pointer(),
        values: values.pointer(),
        per_warp: spread.per_warp.into(),
    };
    // One wave of warps, or fewer if even the longest rows could not fill it.
    let most_terms = listable.saturating_mul(columns).min(b.pattern.entries);
    let threads = most_terms.min((cx.common.warps / 4).max(1) as usize * WARP_SIZE as usize);
    let constants = walk.compiled(cx, inputs)?.constants;
    // SAFETY: `check` has passed, there is a place for each entry of A, and a bit for each column, with
    // a word and a value or none. Only a built-in monoid has an atomic.
    unsafe {
        cx.launch::<ListRows>(constants, spread.shape, &args)?;
        cx.launch::<Scatter>(constants, cx.thread_each(threads), &args)?;
        cx.launch::<ReadTotals>(constants, cx.thread_each(sums), &args)?;
    }
    let c = DeviceMatrix::new(DevicePattern::dense([1, columns], Some(present)), element, values);
    scalar::or_iso(cx, c, walk.iso.as_ref())
}
