//! Makes the heavy rows whose terms are scattered, by expanding, sorting and merging them.

use std::ops::Range;

use warpblas_kernels::ops::push::PushArgs;
use warpblas_kernels::ops::push::plan::Total;
use warpblas_kernels::ops::push::sorted::{BatchArgs, EntryTerms, PlaceRows};
use warpblas_kernels::view::View;

use super::launcher::Launcher;
use super::rows::Rows;
use crate::ops::prelude::*;
use crate::primitives::keys::{gather, pattern_of};
use crate::primitives::scan::{Weight, scan};
use crate::primitives::segmented_reduce::merge_repeats;
use crate::primitives::sort::sort_with_sources;
use crate::storage::DeviceLayout;

/// For each batch: its first slot, and its rows of C followed by one of the entries that are masked.
pub(super) struct Batches(Vec<(u32, DeviceMatrix)>);

/// Ranges of slots that hold all the sorted rows, with about `most` of their terms in each.
fn cut(cx: &Context, rows: &Rows, most: u64) -> Result<Vec<Range<u32>>> {
    let mut slots = vec![0; rows.total(Total::SortedRows) as usize];
    rows.heavy.read(rows.heavy.len() - slots.len(), &mut slots)?;
    slots.sort_unstable();
    // SAFETY: there are terms for each slot.
    let terms = unsafe {
        gather(cx, &rows.terms, size_of::<u64>(), &cx.device.upload(&slots)?, slots.len())?
    }
    .download()?;
    let mut batches = Vec::<Range<u32>>::new();
    let mut held = 0;
    for (slot, terms) in slots.into_iter().zip(terms) {
        match batches.last_mut() {
            Some(batch) if held + terms <= most => {
                batch.end = slot + 1;
                held += terms;
            }
            _ => {
                batches.push(slot..slot + 1);
                held = terms;
            }
        }
    }
    Ok(batches)
}

fn multiply(launcher: &Launcher, a: &DeviceMatrix, batch: Range<u32>) -> Result<DeviceMatrix> {
    let &Launcher { cx, monoid, args: push, .. } = launcher;
    let device = &launcher.cx.device;
    let DeviceLayout::Compressed { offsets, .. } = &a.pattern.layout else {
        unreachable!("A is compressed")
    };
    let offset_of = |slot: u32| {
        let mut offset = [0];
        offsets.read(slot as usize, &mut offset).map(|()| offset[0])
    };
    let first_position = offset_of(batch.start)?;
    let entries = offset_of(batch.end)? - first_position;
    let shape = [batch.len() + 1, push.factors.b.columns as usize];
    let offsets = device.allocate(entries as usize + 1)?;
    let slots = device.allocate(entries as usize)?;
    let spread = cx.spread(entries as usize, WARP_SIZE);
    let mut args = BatchArgs {
        push: PushArgs { share: spread.per_warp, ..push },
        batch: View { offsets: offsets.pointer(), slots: entries, ..Zeroable::zeroed() },
        slots: slots.pointer(),
        keys: Global::NULL,
        first_slot: batch.start,
        rows: batch.len() as u32,
        first_position,
        count: entries,
    };
    // SAFETY: there is an offset and a slot for each entry of A in the batch.
    unsafe { cx.launch::<EntryTerms>(launcher.patterns, spread.shape, &args)? };
    // One row has at most as many terms as B has entries, so they fit.
    let terms = scan(cx, &offsets, &offsets, Weight::Itself)?.receive()? as usize;
    let keys = device.allocate(terms)?;
    let values = device.allocate(terms * monoid.element().size)?;
    let spread = cx.spread(terms, WARP_SIZE);
    args.keys = keys.pointer();
    args.batch.values = values.pointer();
    args.count = terms as u32;
    args.push.share = spread.per_warp;
    // SAFETY: there is a key and a value for each term.
    unsafe { launcher.compiled.launch(device, |it| it.push_expand, spread.shape, &args)? };
    let sorted = sort_with_sources(cx, keys, shape)?;
    // SAFETY: the sources are a permutation of the terms.
    let (keys, values) = unsafe { merge_repeats(cx, sorted, values, &monoid)? };
    Ok(DeviceMatrix::new(pattern_of(cx, keys, shape, Format::Sparse)?, monoid.element(), values))
}

impl Batches {
    pub(super) fn multiply(launcher: &Launcher, rows: &Rows, a: &DeviceMatrix) -> Result<Self> {
        let batches = cut(launcher.cx, rows, launcher.tuning.sorted_terms.into())?;
        batches
            .into_iter()
            .map(|batch| Ok((batch.start, multiply(launcher, a, batch)?)))
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Counts their rows' entries in the first pass, and copies them into C in the second.
    pub(super) fn place(&self, launcher: &Launcher) -> Result<()> {
        for (first_slot, batch) in &self.0 {
            let cx = launcher.cx;
            let rows = batch.pattern.rows - 1;
            let count = batch.pattern.entries;
            let spread = cx.spread(count, WARP_SIZE);
            let args = BatchArgs {
                push: PushArgs { share: spread.per_warp, ..launcher.args },
                batch: batch.view(),
                first_slot: *first_slot,
                rows: rows as u32,
                count: count as u32,
                ..Zeroable::zeroed()
            };
            let constants = Constants::default()
                .with(Constant::Mode, launcher.is_filling().into())
                .with(Constant::ValueSize, batch.element.size as u32);
            // SAFETY: the batch's rows are slots of C, which in the second pass has room for them.
            unsafe {
                cx.launch::<PlaceRows>(
                    constants,
                    if launcher.is_filling() { spread.shape } else { cx.thread_each(rows) },
                    &args,
                )?
            };
        }
        Ok(())
    }
}
