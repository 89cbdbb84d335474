//! Takes a list of columns. Each entry looks its column up in the sorted list, and is kept once for each
//! time that it is there. If the list was not in order, each row is then sorted.

use std::ops::Range;

use warpblas_kernels::ops::extract::columns::{
    ColumnsArgs, CountCopies, PlaceCopies, SortedColumns,
};

use super::{Tuning, received};
use crate::ops::prelude::*;
use crate::primitives::copy_runs::Skeleton;
use crate::primitives::indices::{DeviceIndices, SortedList};
use crate::primitives::keys::gather;
use crate::primitives::marks::{self, DeviceMarks, HostMarks};
use crate::primitives::scan::{Weight, scan};
use crate::primitives::sort_rows::sort_rows;
use crate::storage::Compressed;

/// The result has the slots of the matrix.
pub(crate) struct TakeColumns<'a>(pub(crate) &'a SortedList);

impl Op<1> for TakeColumns<'_> {
    type Out = Array;
    const NAME: &'static str = "extract columns";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        assert!(!matrix.is_dense() && self.0.distinct.bound() == matrix.columns);
        let cost = Cost::in_loop(STEPS_TO_VISIT, matrix.entries + self.0.len());
        Ok(Cost { to_host: self.0.distinct.bytes_to_host(), ..cost })
    }

    fn without_work(&self, [matrix]: &[Outline; 1]) -> Option<Result<Array>> {
        (matrix.entries == 0).then(|| Array::empty([matrix.rows, self.0.len()], matrix.element))
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        let SortedList { distinct: list, sources, repeats } = self.0;
        let from = &matrix.pattern;
        let distinct = DeviceIndices::listed(list.on_device(cx)?);
        let sources = sources.as_ref().map(|it| it.on_device(cx)).transpose()?;
        let starts = repeats.as_ref().map(|it| it.starts.on_device(cx)).transpose()?;
        let marks = match marks::are_worth_making(list, from.entries) {
            // SAFETY: a list's indices are below its bound.
            true => Some(unsafe { DeviceMarks::of(cx, &distinct, list.bound())? }.0),
            false => None,
        };
        let copies = cx.device.allocate(from.entries + 1)?;
        let total = cx.device.zeroed(1)?;
        let spread = cx.spread(from.entries, WARP_SIZE);
        let args = ColumnsArgs {
            from: matrix.view(),
            columns: SortedColumns {
                distinct: distinct.chosen(),
                marks: marks.as_ref().map_or(Zeroable::zeroed(), DeviceMarks::view),
                starts: Buffer::pointer_or_null(starts.as_deref()),
                sources: Buffer::pointer_or_null(sources.as_deref()),
            },
            copies: copies.pointer(),
            total: total.pointer(),
            entries: from.entries as u32,
            per_warp: spread.per_warp,
            ..Zeroable::zeroed()
        };
        // SAFETY: `check` has seen that any marks cover the columns, and each entry has a count.
        unsafe { cx.launch::<CountCopies>(Constants::default(), spread.shape, &args)? };
        let entries = received(&total)?;
        scan(cx, &copies, &copies, Weight::Itself)?;

        let (old_offsets, _) = from.arrays();
        // SAFETY: no offset is past the entries, for which `copies` has one more word.
        let offsets = unsafe { gather(cx, &copies, 4, old_offsets, old_offsets.len())? };
        let shape = [from.rows, self.0.len()];
        let skeleton = Skeleton { shape, row_ids: from.row_ids(), offsets, entries };
        let part = skeleton.allocate(cx, &matrix)?;
        let spread = cx.spread(entries, WARP_SIZE);
        let args = ColumnsArgs {
            to: part.view(),
            new_entries: entries as u32,
            per_warp: spread.per_warp,
            ..args
        };
        let constants = Constants::default().with(Constant::ValueSize, part.value_size() as u32);
        // SAFETY: `part` has room for the copies that were counted.
        unsafe { cx.launch::<PlaceCopies>(constants, spread.shape, &args)? };
        if sources.is_none() {
            return Ok(part.into());
        }
        drop((copies, matrix));
        // SAFETY: `part` has just been made, and each place of the list is at most once in a row.
        unsafe { sort_rows(cx, part, Tuning::new(&cx.overrides).merge_ways) }.map(Array::from)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        let from = matrix.pattern.compressed().expect("it has been checked");
        let list = HostColumns::of(self.0, from.indices.len())?;
        let tasks = parallel::balanced(from.slots(), GRAIN, |slot| from.offsets[slot]);
        let mut offsets = memory::zeroed_on_huge_pages(from.slots() + 1)?;
        let lengths = memory::pieces(&mut offsets, tasks.iter().map(Range::len));
        parallel::map(lengths.into_iter().zip(&tasks), |(lengths, slots)| {
            for (length, slot) in lengths.iter_mut().zip(slots.clone()) {
                *length = list.copies(&from.indices[from.range(slot)]);
            }
        });
        memory::lengths_to_offsets(&mut offsets);

        let element = matrix.element();
        let size = if matrix.iso { 0 } else { element.size };
        let entries = offsets[from.slots()];
        let counts = tasks.iter().map(|slots| offsets[slots.end] - offsets[slots.start]);
        let mut columns = memory::zeroed_on_huge_pages(entries)?;
        let mut fill = |values: &mut [u8]| {
            memory::prefer_huge_pages(values);
            let columns = memory::pieces(&mut columns, counts.clone());
            let values = memory::pieces(values, counts.clone().map(|count| count * size));
            let pieces = tasks.iter().zip(columns).zip(values);
            let outcomes = parallel::map(pieces, |((slots, columns), values)| {
                let mut kept = memory::with_capacity(columns.len())?;
                for slot in slots.clone().filter(|&slot| offsets[slot] < offsets[slot + 1]) {
                    list.take(from, slot, &mut kept);
                }
                columns.iter_mut().zip(&kept).for_each(|(to, copy)| *to = copy.column);
                element.gather(matrix.values.bytes(), kept.iter().map(|it| it.source), values);
                Ok(())
            });
            outcomes.into_iter().collect::<Result<()>>()
        };
        let values = match matrix.iso {
            true => fill(&mut []).map(|()| matrix.values.clone())?,
            false => Values::filled_by(element, entries, fill)?,
        };
        let row_ids = from.row_ids.map(memory::copied).transpose()?;
        let shape = [matrix.pattern.rows, self.0.len()];
        let pattern = Pattern::from_compressed(shape, row_ids, offsets, columns);
        Ok(HostMatrix::new(pattern, values, matrix.iso).into())
    }
}

/// An entry of the result, and the position that it comes from.
struct Kept {
    column: u32,
    source: usize,
}

/// The kernels' [`SortedColumns`], on the host.
struct HostColumns<'a> {
    distinct: &'a [u32],
    marks: Option<HostMarks>,
    starts: Option<&'a [u32]>,
    sources: Option<&'a [u32]>,
}

impl<'a> HostColumns<'a> {
    fn of(sorted: &'a SortedList, look_ups: usize) -> Result<Self> {
        let distinct = sorted.distinct.on_host()?;
        let has_marks = marks::are_worth_making(&sorted.distinct, look_ups);
        let marks = has_marks.then(|| HostMarks::of(distinct, sorted.distinct.bound()));
        Ok(Self {
            distinct,
            marks: marks.transpose()?,
            starts: sorted.repeats.as_ref().map(|it| it.starts.on_host()).transpose()?,
            sources: sorted.sources.as_ref().map(|it| it.on_host()).transpose()?,
        })
    }

    /// Where the sorted list has a column.
    #[inline]
    fn places_of(&self, column: u32) -> Range<usize> {
        let found = match &self.marks {
            Some(marks) => marks.holds(column).then(|| marks.rank(column)),
            None => self.distinct.binary_search(&column).ok(),
        };
        match (found, self.starts) {
            (None, _) => 0..0,
            (Some(at), Some(starts)) => starts[at] as usize..starts[at + 1] as usize,
            (Some(at), None) => at..at + 1,
        }
    }

    /// The entries that a row with these columns will have.
    #[inline]
    fn copies(&self, row: &[u32]) -> usize {
        match (&self.marks, self.starts) {
            (Some(marks), None) => row.iter().filter(|&&column| marks.holds(column)).count(),
            _ => row.iter().map(|&column| self.places_of(column).len()).sum(),
        }
    }

    /// Adds those entries, in order.
    #[inline]
    fn take(&self, from: Compressed, slot: usize, kept: &mut Vec<Kept>) {
        let first = kept.len();
        for source in from.range(slot) {
            for place in self.places_of(from.indices[source]) {
                let column = self.sources.map_or(place as u32, |sources| sources[place]);
                kept.push(Kept { column, source });
            }
        }
        if self.sources.is_some() {
            kept[first..].sort_unstable_by_key(|it| it.column);
        }
    }
}
