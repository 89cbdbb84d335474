//! The union on the CPU. Each task has some whole rows: one pass counts its entries, and one merges
//! the rows with their values. Where both have an entry, the function is applied a batch at a time.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use crate::Result;
use crate::algebra::RawFunction;
use crate::cpu::lists::Lists;
use crate::cpu::{GRAIN, memory, parallel};
use crate::primitives::combine::{self, Action, Rule};
use crate::primitives::terms::BATCH;
use crate::storage::{Compressed, HostMatrix, Pattern, Values};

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
    let rows = Rows { arrays, row_ids: row_ids.as_deref() };
    let slots = rows.row_ids.map_or(shape[0], <[u32]>::len);
    let tasks = parallel::balanced(slots, 2 * GRAIN, |slot| slot + rows.entries_before(slot));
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
    let size = if carries_values { element.size } else { 0 };
    let merge = match size {
        0 => merge::<0>,
        1 => merge::<1>,
        2 => merge::<2>,
        4 => merge::<4>,
        _ => merge::<8>,
    };

    let mut offsets = memory::zeroed_on_huge_pages::<usize>(slots + 1)?;
    let mut indices = memory::zeroed_on_huge_pages::<u32>(entries)?;
    let merged = Values::filled_by(element, if carries_values { entries } else { 0 }, |values| {
        memory::prefer_huge_pages(values);
        let ends = memory::pieces(&mut offsets[1..], tasks.iter().map(Range::len));
        let indices = memory::pieces(&mut indices, lengths.iter().copied());
        let values = memory::pieces(values, lengths.iter().map(|length| length * size));
        let mut next = 0;
        let parts = tasks.into_iter().zip(ends).zip(indices).zip(values);
        let parts = parts.map(|(((slots, ends), indices), values)| {
            let start = next;
            next += indices.len();
            Part { slots, start, ends, indices, values }
        });
        parallel::map(parts, |part| merge(rows, operands, &function, part));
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
    let (Some(a), Some(b)) = (a.row_ids, b.row_ids) else { return Ok(None) };
    let mut ids = memory::with_capacity(a.len() + b.len())?;
    super::merge(a, b, |row| ids.push(row));
    Ok(Some(ids))
}

/// The operands' rows, by the slots of the union.
#[derive(Clone, Copy)]
struct Rows<'a> {
    arrays: [Compressed<'a>; 2],
    row_ids: Option<&'a [u32]>,
}

impl Rows<'_> {
    #[inline(always)]
    fn row(&self, slot: usize) -> usize {
        self.row_ids.map_or(slot, |ids| ids[slot] as usize)
    }

    /// The positions of a slot's row in each operand.
    #[inline(always)]
    fn ranges(&self, slot: usize) -> [Range<usize>; 2] {
        let row = self.row(slot);
        [self.arrays[0].row_range(row), self.arrays[1].row_range(row)]
    }

    /// Of both operands together.
    fn entries_before(&self, slot: usize) -> usize {
        self.arrays.iter().map(|it| it.offsets[it.slot_from(self.row(slot))]).sum()
    }

    /// The entries of the union in some slots.
    fn count(self, slots: Range<usize>) -> usize {
        let [a, b] = self.arrays;
        Lists::with(
            #[inline(always)]
            |lists| {
                let mut count = 0;
                for slot in slots {
                    let [in_a, in_b] = self.ranges(slot);
                    count += in_a.len() + in_b.len();
                    count -= lists.shared(&a.indices[in_a], &b.indices[in_b]);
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
    values: &'a mut [u8],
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
struct Pairs<const N: usize> {
    places: Vec<usize>,
    arguments: [Vec<[u8; N]>; 2],
    results: Vec<[u8; N]>,
}

impl<const N: usize> Pairs<N> {
    fn with_room(room: usize) -> Self {
        let values = || vec![[0; N]; room];
        Self { places: vec![0; room], arguments: [values(), values()], results: values() }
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
    Part { slots, start, ends, indices, values }: Part,
) {
    let [of_a, of_b] = operands.each_ref().map(Source::<N>::new);
    let values = if N == 0 { &mut [] } else { &mut values.as_chunks_mut().0[..indices.len()] };
    let mut pairs = Pairs::<N>::with_room(BATCH.min(indices.len()));
    let mut pending = 0;
    let mut at = 0;
    for (slot, end) in slots.zip(ends) {
        let [in_a, in_b] = rows.ranges(slot);
        let a = &rows.arrays[0].indices[..in_a.end];
        let b = &rows.arrays[1].indices[..in_b.end];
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
            match x.cmp(&y) {
                Ordering::Less => {
                    put(values, &mut at, x, of_a.at(in_a));
                    in_a += 1;
                }
                Ordering::Greater => {
                    put(values, &mut at, y, of_b.at(in_b));
                    in_b += 1;
                }
                Ordering::Equal => {
                    if N > 0 {
                        if pending == BATCH {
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
