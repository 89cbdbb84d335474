//! The union on the CPU. Each task has some whole rows: one pass counts its entries, and one merges
//! the rows with their values. Where both have an entry, the function is applied a batch at a time.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::Result;
use crate::algebra::RawFunction;
use crate::cpu::lists::Lists;
use crate::cpu::{GRAIN, memory, parallel};
use crate::primitives::combine::{self, Action, Rule};
use crate::primitives::terms::BATCH;
use crate::storage::{Compressed, HostMatrix, Pattern, Values};

/// How far ahead the count prefetches.
const COLUMNS_AHEAD: usize = 256;

pub(crate) fn on_cpu(rule: &Rule, operands: &[HostMatrix; 2]) -> Result<HostMatrix> {
    let [a, b] = operands;
    let shape = a.pattern.shape();
    let arrays =
        operands.each_ref().map(|it| it.pattern.compressed().expect("the operands are compressed"));
    if Arc::ptr_eq(&a.pattern, &b.pattern) || are_equal(arrays) {
        let both = Rule { actions: [Action::Drop, Action::Drop, rule.actions[2]], ..rule.clone() };
        let b = HostMatrix { pattern: Arc::clone(&a.pattern), ..b.clone() };
        return combine::on_cpu(&both, [a.clone(), b], shape);
    }

    let row_ids = union_of_row_ids(arrays)?;
    let slots = row_ids.as_ref().map_or(shape[0], Vec::len);
    let [of_a, of_b] = arrays.map(|it| offsets_by_slot(it, row_ids.as_deref(), slots));
    let rows = Rows { offsets: [&of_a?, &of_b?], indices: arrays.map(|it| it.indices) };
    let work_before = |slot: usize| slot + rows.offsets[0][slot] + rows.offsets[1][slot];
    let tasks = parallel::balanced(slots, 2 * GRAIN, work_before);
    let lengths = parallel::map(&tasks, |slots| rows.count(slots.clone()));
    let entries = lengths.iter().sum();

    let element = a.element();
    let isos = operands.each_ref().map(|it| it.iso.then_some(&it.values));
    let iso = rule.iso(rule.actions.into_iter(), isos, element);
    let function = rule.function.unwrap_or(match rule.actions[2] {
        Action::TakeA => RawFunction::First,
        _ => RawFunction::Second,
    });
    // Other values are found afterwards, by looking each entry up.
    let carries_values =
        iso.is_none() && matches!(element.size, 1 | 2 | 4 | 8) && function.coordinate().is_none();
    let merge = match element.size {
        _ if !carries_values => merge::<0>,
        1 => merge::<1>,
        2 => merge::<2>,
        4 => merge::<4>,
        _ => merge::<8>,
    };

    let mut offsets = memory::zeroed_on_huge_pages::<usize>(slots + 1)?;
    let mut indices = memory::zeroed_on_huge_pages::<u32>(entries)?;
    let ends = memory::pieces(&mut offsets[1..], tasks.iter().map(Range::len));
    let pieces = tasks.into_iter().zip(ends).zip(memory::pieces(&mut indices, lengths));
    let mut next = 0;
    let parts = pieces.map(|((slots, ends), indices)| {
        let start = next;
        next += indices.len();
        (if carries_values { indices.len() } else { 0 }, Part { slots, start, ends, indices })
    });
    let merged = Values::filled_by_tasks(element, parts, |part, values| {
        merge(rows, operands, &function, part, values);
        Ok(())
    })?;

    let pattern = Pattern::from_compressed(shape, row_ids, offsets, indices);
    match iso {
        Some(value) => Ok(HostMatrix::with_one_value(pattern, value)),
        None if carries_values => Ok(HostMatrix::with_values(pattern, merged)),
        None => {
            let (_, values) = combine::on_frame(rule, operands, &pattern, Some(element))?;
            Ok(HostMatrix::with_values(pattern, values.expect("they were asked for")))
        }
    }
}

/// Whether two patterns of one shape are stored alike, as those of a symmetric matrix and its transpose are.
fn are_equal([a, b]: [Compressed; 2]) -> bool {
    let same = |x: &[u32], y: &[u32]| {
        let mut pieces = x.chunks(4 * GRAIN).zip(y.chunks(4 * GRAIN));
        x.len() == y.len()
            && pieces.next().is_none_or(|(x, y)| x == y)
            && parallel::map(pieces, |(x, y)| x == y).into_iter().all(|is_same| is_same)
    };
    same(a.indices, b.indices)
        && same(bytemuck::cast_slice(a.offsets), bytemuck::cast_slice(b.offsets))
        && a.row_ids == b.row_ids
}

/// `None` unless both are hypersparse.
fn union_of_row_ids([a, b]: [Compressed; 2]) -> Result<Option<Vec<u32>>> {
    a.row_ids.zip(b.row_ids).map(|(a, b)| union_of_host_lists(a, b)).transpose()
}

/// Each number of two ascending lists, once and in order.
pub(crate) fn union_of_host_lists(a: &[u32], b: &[u32]) -> Result<Vec<u32>> {
    let mut union = memory::with_capacity(a.len() + b.len())?;
    let mut in_a = 0;
    let mut in_b = 0;
    while let (Some(&x), Some(&y)) = (a.get(in_a), b.get(in_b)) {
        union.push(x.min(y));
        in_a += usize::from(x <= y);
        in_b += usize::from(y <= x);
    }
    union.extend(a[in_a..].iter().chain(&b[in_b..]));
    Ok(union)
}

/// An operand's offsets for the slots of the union, which has these rows or else all.
fn offsets_by_slot<'a>(
    operand: Compressed<'a>,
    row_ids: Option<&[u32]>,
    slots: usize,
) -> Result<Cow<'a, [usize]>> {
    let Some(own_ids) = operand.row_ids else { return Ok(operand.offsets.into()) };
    let mut offsets = memory::with_capacity(slots + 1)?;
    let mut own = 0;
    for slot in 0..slots {
        let row = row_ids.map_or(slot as u32, |ids| ids[slot]);
        offsets.push(operand.offsets[own]);
        own += usize::from(own_ids.get(own) == Some(&row));
    }
    offsets.push(operand.indices.len());
    Ok(offsets.into())
}

/// The operands' rows, by the slots of the union.
#[derive(Clone, Copy)]
struct Rows<'a> {
    offsets: [&'a [usize]; 2],
    indices: [&'a [u32]; 2],
}

impl Rows<'_> {
    /// The positions of each slot's row in A and in B.
    #[inline(always)]
    fn ranges(self, slots: Range<usize>) -> impl Iterator<Item = [Range<usize>; 2]> {
        let [a, b] = self.offsets.map(|offsets| offsets[slots.start..=slots.end].windows(2));
        a.zip(b).map(|(a, b)| [a[0]..a[1], b[0]..b[1]])
    }

    /// The entries of the union in some slots.
    fn count(self, slots: Range<usize>) -> usize {
        let [a, b] = self.indices;
        let all: usize = self.offsets.iter().map(|it| it[slots.end] - it[slots.start]).sum();
        Lists::with(
            #[inline(always)]
            |lists| {
                let mut count = all;
                for [in_a, in_b] in self.ranges(slots) {
                    memory::prefetch(a, in_a.end + COLUMNS_AHEAD);
                    memory::prefetch(b, in_b.end + COLUMNS_AHEAD);
                    count -= lists.shared(&a[in_a], &b[in_b]);
                }
                count
            },
        )
    }
}

/// One task's part of the union.
struct Part<'a> {
    slots: Range<usize>,
    /// The position of its first entry.
    start: usize,
    /// The position after each of its slots.
    ends: &'a mut [usize],
    indices: &'a mut [u32],
}

/// An operand's values, which have `N` bytes.
#[derive(Clone, Copy)]
struct Source<'a, const N: usize> {
    /// An iso matrix has one.
    values: &'a [[u8; N]],
    first: [u8; N],
}

impl<'a, const N: usize> Source<'a, N> {
    fn new(matrix: &'a HostMatrix) -> Self {
        let values = if N == 0 { &[] } else { matrix.values.bytes().as_chunks().0 };
        Self { values, first: values.first().copied().unwrap_or([0; N]) }
    }

    #[inline(always)]
    fn at(self, position: usize) -> [u8; N] {
        self.values.get(position).copied().unwrap_or(self.first)
    }
}

/// The entries that both operands have, whose function is yet to be computed.
#[repr(C)]
struct Pairs<const N: usize> {
    /// As it comes first, the values are aligned as it is.
    places: [usize; BATCH],
    arguments: [[[u8; N]; BATCH]; 2],
    results: [[u8; N]; BATCH],
}

impl<const N: usize> Pairs<N> {
    fn new() -> Self {
        Self { places: [0; _], arguments: [[[0; N]; _]; 2], results: [[0; N]; _] }
    }

    #[inline(never)]
    fn apply(&mut self, function: &RawFunction, count: usize, to: &mut [[u8; N]]) {
        let [a, b] = self.arguments.each_ref().map(|it| it[..count].as_flattened());
        function.apply_each(a, b, self.results[..count].as_flattened_mut());
        self.places[..count].iter().zip(&self.results).for_each(|(&at, &result)| to[at] = result);
    }
}

/// Fills a part. If `N` is 0, it makes only the pattern.
fn merge<const N: usize>(
    rows: Rows,
    operands: &[HostMatrix; 2],
    function: &RawFunction,
    Part { slots, start, ends, indices }: Part,
    values: &mut [u8],
) {
    let [of_a, of_b] = operands.each_ref().map(Source::<N>::new);
    let values = if N == 0 { &mut [] } else { &mut values.as_chunks_mut().0[..indices.len()] };
    let mut pairs = Pairs::<N>::new();
    let mut pending = 0;
    let mut at = 0;
    for ([in_a, in_b], end) in rows.ranges(slots).zip(ends) {
        let a = &rows.indices[0][..in_a.end];
        let b = &rows.indices[1][..in_b.end];
        let mut in_a = in_a.start;
        let mut in_b = in_b.start;
        let mut put = |values: &mut [[u8; N]], at: &mut usize, column: u32, value: [u8; N]| {
            indices[*at] = column;
            if N > 0 {
                values[*at] = value;
            }
            *at += 1;
        };
        while let (Some(&x), Some(&y)) = (a.get(in_a), b.get(in_b)) {
            if x < y {
                put(values, &mut at, x, of_a.at(in_a));
                in_a += 1;
            } else if y < x {
                put(values, &mut at, y, of_b.at(in_b));
                in_b += 1;
            } else {
                if N > 0 {
                    if pending >= BATCH {
                        pairs.apply(function, pending, values);
                        pending = 0;
                    }
                    pairs.places[pending] = at;
                    pairs.arguments[0][pending] = of_a.at(in_a);
                    pairs.arguments[1][pending] = of_b.at(in_b);
                    pending += 1;
                }
                put(values, &mut at, x, [0; N]);
                in_a += 1;
                in_b += 1;
            }
        }
        let (rest, from, source) = if in_a < a.len() { (a, in_a, of_a) } else { (b, in_b, of_b) };
        for (position, &column) in (from..).zip(&rest[from..]) {
            put(values, &mut at, column, source.at(position));
        }
        *end = start + at;
    }
    if pending > 0 {
        pairs.apply(function, pending, values);
    }
}
