//! Compressed × dense on the CPU: tasks of whole rows, with about as many terms each.

use std::ops::Range;

use warpblas_kernels::ops::factors::Masking;

use super::plain::Plain;
use crate::algebra::loops::{load, unmark_zeros};
use crate::cpu::bits::{clear, ones, set_first};
use crate::ops::prelude::*;
use crate::ops::walk::Walk;
use crate::primitives::sums::{Summer, with_summer};
use crate::storage::{Compressed, bit};

/// Ranges of slots that start at multiples of 32, so that no two share a word of bits.
fn tasks(a: Compressed, width: usize) -> Vec<Range<usize>> {
    // Finding a row of B costs about as much as three of its columns.
    let entries = (8 * GRAIN).div_ceil(3 + width);
    let mut tasks = Vec::new();
    let mut start = 0;
    while start < a.slots() {
        let within = &a.offsets[start..a.slots().min(start + GRAIN)];
        let slots = within.partition_point(|offset| offset - within[0] < entries);
        tasks.push(start..a.slots().min(start + slots.next_multiple_of(32)));
        start = tasks[tasks.len() - 1].end;
    }
    tasks
}

/// Sets `width` bits for each slot that has an entry.
fn mark_rows(offsets: &[usize], width: usize, words: &mut [u32]) {
    set_first(words, (offsets.len() - 1) * width);
    for (slot, _) in offsets.windows(2).enumerate().filter(|(_, ends)| ends[0] == ends[1]) {
        clear(words, slot * width..(slot + 1) * width);
    }
}

/// Makes a row of sums for each of some slots of A, times a full B of this width. Those of an empty
/// slot are left as they are.
fn make_rows<'a, S: Summer<'a>>(
    summer: &mut S,
    sums: &mut [S::Unit],
    a: Compressed,
    slots: Range<usize>,
    width: usize,
) {
    let units = summer.neutral().len();
    let most = if summer.needs_one_term() { 1 } else { usize::MAX };
    for (first, slot) in
        (0..).step_by(width).zip(slots).filter(|&(_, slot)| units > 0 && !a.range(slot).is_empty())
    {
        let row = sums[first * units..][..width * units].chunks_exact_mut(units);
        row.for_each(|sum| sum.copy_from_slice(summer.neutral()));
        for in_a in a.range(slot).take(most) {
            let i = a.row_of(slot) as u32;
            let k = a.indices[in_a];
            (0..width).for_each(|j| {
                summer.add(sums, first + j, [in_a, k as usize * width + j], [i, k, j as u32])
            });
        }
    }
}

/// A bit for each of some slots, from a multiple of 32, whose row a mask of one column allows.
fn allowed_slots(walk: &Walk, mask: &HostMatrix, a: Compressed, slots: Range<usize>) -> Vec<u32> {
    let mut all = vec![0; slots.len().div_ceil(32)];
    set_first(&mut all, slots.len());
    if walk.masking == Masking::Absent {
        return all;
    }
    if a.row_ids.is_some() || mask.pattern.compressed().is_some() {
        for (at, slot) in slots.enumerate() {
            all[at / 32] &= !(u32::from(!walk.allows(mask, a.row_of(slot), 0)) << (at % 32));
        }
        return all;
    }
    let mut inside =
        mask.pattern.bitmap().map_or(&all[..], |it| &it[slots.start / 32..][..all.len()]).to_vec();
    match mask.element().scalar.filter(|_| walk.by_value) {
        Some(of) if !mask.iso => {
            let values = &mask.values.bytes()[slots.start * of.size()..slots.end * of.size()];
            unmark_zeros(of, values, &mut inside);
        }
        Some(of) if !of.is_nonzero(load(mask.value(0))) => inside.fill(0),
        _ => {}
    }
    if walk.masking == Masking::Outside {
        inside.iter_mut().zip(all).for_each(|(word, all)| *word ^= all);
    }
    inside
}

fn pull_slots<'a, S: Summer<'a>>(
    walk: &'a Walk,
    inputs: &'a [HostMatrix; 3],
    slots: Range<usize>,
    words: &mut [u32],
    values: &mut [u8],
) {
    let [mask, a, b] = inputs;
    let mut summer = S::new(walk.operands(inputs));
    let a = a.pattern.compressed().expect("A is compressed");
    let width = b.pattern.columns;
    let bitmap = b.pattern.bitmap();
    let neutral = summer.neutral().to_vec();
    let needs_one_term = summer.needs_one_term();
    let sums: &mut [S::Unit] =
        if values.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(values) };
    if bitmap.is_none() && walk.masking == Masking::Absent {
        make_rows(&mut summer, sums, a, slots.clone(), width);
        mark_rows(&a.offsets[slots.start..=slots.end], width, words);
        return summer.finish(sums);
    }
    let mut start = |sums: &mut [S::Unit], sum: usize| {
        if !bit(words, sum) {
            words[sum / 32] |= 1 << (sum % 32);
            sums[sum * neutral.len()..][..neutral.len()]
                .iter_mut()
                .zip(&neutral)
                .for_each(|(to, from)| *to = *from);
        }
    };
    let allowed = allowed_slots(walk, mask, a, slots.clone());
    let places = (0..).step_by(32).zip(allowed);
    for place in places.flat_map(|(first, word)| ones(word.into()).map(move |at| first + at)) {
        let first = place * width;
        let row = a.range(slots.start + place);
        let i = a.row_of(slots.start + place) as u32;
        let entries = row.clone().zip(a.indices[row.clone()].iter().copied());
        if width == 1 {
            let terms =
                entries.filter(|&(_, k)| bitmap.is_none_or(|present| bit(present, k as usize)));
            for (in_a, k) in terms.take(if needs_one_term { 1 } else { usize::MAX }) {
                start(sums, first);
                summer.add(sums, first, [in_a, k as usize], [i, k, 0]);
            }
            continue;
        }
        for (in_a, k) in entries {
            for (_, j, in_b) in b.pattern.walk(b.pattern.row_range(k as usize)) {
                start(sums, first + j);
                summer.add(sums, first + j, [in_a, in_b], [i, k, j as u32]);
            }
        }
    }
    summer.finish(sums);
}

pub(super) fn pull(walk: &Walk, inputs @ [_, a, b]: &[HostMatrix; 3]) -> Result<HostMatrix> {
    let arrays = a.pattern.compressed().expect("A is compressed");
    let width = b.pattern.columns;
    assert!(width == 1 || walk.masking == Masking::Absent);
    let positions = arrays.slots() * width;
    let tasks = tasks(arrays, width);
    let plain = match walk.masking {
        Masking::Absent => Plain::new(walk.operands(inputs))?,
        _ => None,
    };
    let make = |(slots, words): (Range<usize>, &mut [u32]), values: &mut [u8]| {
        if let Some(plain) = &plain {
            return plain.make(slots, words, values);
        }
        with_summer!(walk.operands(inputs), S => pull_slots::<S>(walk, inputs, slots, words, values));
        Ok(())
    };
    let mut words = memory::zeroed::<u32>(positions.div_ceil(32))?;
    let pieces =
        memory::pieces(&mut words, tasks.iter().map(|task| (task.len() * width).div_ceil(32)));
    let sums_per_slot = if walk.iso.is_some() { 0 } else { width };
    let tasks = tasks.into_iter().zip(pieces).map(|task| (task.0.len() * sums_per_slot, task));
    let sums = Values::filled_by_tasks(walk.element(), tasks, make)?;
    let values = walk.iso.clone().unwrap_or(sums);
    let pattern = Pattern::full_or_bitmap([arrays.slots(), width], words);
    let by_slot = HostMatrix::new(pattern, values, walk.iso.is_some());
    let Some(row_ids) = arrays.row_ids else { return Ok(by_slot) };
    let sparse = by_slot.to_format(Format::Sparse)?;
    let Compressed { offsets, indices, .. } = sparse.pattern.compressed().expect("it is sparse");
    let [row_ids, indices] = [row_ids, indices].map(memory::copied);
    let pattern = Pattern::from_compressed(
        [a.pattern.rows, width],
        Some(row_ids?),
        memory::copied(offsets)?,
        indices?,
    );
    Ok(HostMatrix::new(pattern, sparse.values, sparse.iso))
}
