//! Takes some rows, between two columns. Each is a run of entries, so this is a scan and a copy.

use std::ops::Range;
use std::sync::Arc;

use warpblas_kernels::ops::extract::rows::{
    FindSpan, MeasureRows, MeasureRowsArgs, RowStart, SpanArgs,
};
use warpblas_kernels::primitives::keys::Subtract;

use super::received;
use crate::ops::prelude::*;
use crate::primitives::copy_runs::{DeviceRuns, HostRuns, Skeleton, check_count};
use crate::primitives::indices::{DeviceIndices, HostIndices, Indices};
use crate::primitives::keys::map;
use crate::primitives::scan::{Weight, scan};
use crate::storage::{Compressed, prefers_hypersparse};

/// The result is sparse, or hypersparse if it is a thinly filled range of a hypersparse matrix.
pub(crate) struct TakeRows<'a> {
    pub(crate) rows: &'a Indices,
    pub(crate) columns: Range<usize>,
}

/// Where a range of rows lies in a matrix.
struct Span {
    slots: Range<usize>,
    positions: Range<usize>,
}

impl Op<1> for TakeRows<'_> {
    type Out = Array;
    const NAME: &'static str = "extract rows";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        assert!(!matrix.is_dense());
        assert!(self.rows.bound() <= matrix.rows && self.columns.end <= matrix.columns);
        let rows = match self.rows {
            Indices::Range(range) => range.len().min(matrix.slots),
            Indices::List(list) => list.len(),
        };
        let cost = Cost::in_loop(STEPS_TO_VISIT * (1.0 + matrix.mean_length()), rows);
        Ok(Cost { to_host: self.rows.bytes_to_host(), ..cost })
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        let Indices::Range(range) = self.rows else {
            return self.runs_on_device(cx, &matrix, &self.rows.on_device(cx)?, None);
        };
        let span = span_on_device(cx, &matrix, range)?;
        let old_ids = matrix.pattern.row_ids();
        let row_ids = match &old_ids {
            Some(ids) if prefers_hypersparse(range.len(), span.positions.len()) => {
                Some(Arc::new(lowered(cx, ids, span.slots.clone(), range.start)?))
            }
            _ => None,
        };
        let keeps_slots = old_ids.is_some() == row_ids.is_some();
        if keeps_slots && self.columns.len() == matrix.pattern.columns {
            return self.copy_on_device(cx, &matrix, span, row_ids);
        }
        let len = row_ids.as_ref().map_or(range.len(), |ids| ids.len());
        let rows = DeviceIndices { list: row_ids.clone(), first: range.start, len };
        self.runs_on_device(cx, &matrix, &rows, row_ids)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        let from = matrix.pattern.compressed().expect("it has been checked");
        let Indices::Range(range) = self.rows else {
            return self.runs_on_cpu(&matrix, self.rows.on_host()?, self.rows.len(), None);
        };
        let slots = from.slot_from(range.start)..from.slot_from(range.end);
        let span = Span { positions: from.offsets[slots.start]..from.offsets[slots.end], slots };
        let kept_ids = from.row_ids.map(|ids| &ids[span.slots.clone()]);
        let kept_ids = kept_ids.filter(|_| prefers_hypersparse(range.len(), span.positions.len()));
        let lower = |ids: &[u32]| memory::tabulated(ids.len(), |at| ids[at] - range.start as u32);
        let row_ids = kept_ids.map(lower).transpose()?;
        let keeps_slots = from.row_ids.is_some() == row_ids.is_some();
        match kept_ids {
            _ if keeps_slots && self.columns.len() == matrix.pattern.columns => {
                self.copy_on_cpu(&matrix, from, span, row_ids)
            }
            Some(ids) => self.runs_on_cpu(&matrix, HostIndices::List(ids), ids.len(), row_ids),
            None => self.runs_on_cpu(&matrix, HostIndices::From(range.start), range.len(), None),
        }
    }
}

impl TakeRows<'_> {
    fn shape(&self) -> [usize; 2] {
        [self.rows.len(), self.columns.len()]
    }

    /// Whole slots that follow each other.
    fn copy_on_device(
        &self,
        cx: &Context,
        matrix: &DeviceMatrix,
        Span { slots, positions }: Span,
        row_ids: Option<Arc<Buffer<u32>>>,
    ) -> Result<Array> {
        let (offsets, columns) = matrix.pattern.arrays();
        let offsets = lowered(cx, offsets, slots.start..slots.end + 1, positions.start)?;
        let skeleton = Skeleton { shape: self.shape(), row_ids, offsets, entries: positions.len() };
        let part = skeleton.allocate(cx, matrix)?;
        let size = matrix.value_size();
        let bytes = positions.start * size..positions.end * size;
        cx.device.copy(part.pattern.arrays().1, 0, columns, positions)?;
        cx.device.copy(&part.values, 0, &matrix.values, bytes)?;
        Ok(part.into())
    }

    /// A slot of the result for each of `rows`.
    fn runs_on_device(
        &self,
        cx: &Context,
        matrix: &DeviceMatrix,
        rows: &DeviceIndices,
        row_ids: Option<Arc<Buffer<u32>>>,
    ) -> Result<Array> {
        let starts = cx.device.allocate(check_count(rows.len as u64)?)?;
        let offsets = cx.device.allocate(rows.len + 1)?;
        let total = cx.device.zeroed(1)?;
        let args = MeasureRowsArgs {
            matrix: matrix.view(),
            rows: rows.chosen(),
            starts: starts.pointer(),
            lengths: offsets.pointer(),
            total: total.pointer(),
            first_column: self.columns.start as u32,
            end_column: self.columns.end as u32,
        };
        let constants = Constants::default()
            .with(Constant::FormA, matrix.pattern_form())
            .with(Constant::Windowed, (self.columns.len() < matrix.pattern.columns).into());
        // SAFETY: `check` has seen that the rows are the matrix's, and each has a start and a length.
        unsafe { cx.launch::<MeasureRows>(constants, cx.thread_each(rows.len), &args)? };
        let entries = received(&total)?;
        scan(cx, &offsets, &offsets, Weight::Itself)?;

        let runs = DeviceRuns {
            sources: [matrix; 2],
            starts: &starts,
            bounds: offsets.pointer(),
            first_column: self.columns.start,
        };
        let skeleton = Skeleton { shape: self.shape(), row_ids, offsets, entries };
        let part = skeleton.allocate(cx, matrix)?;
        // SAFETY: the runs have just been measured, and `part` keeps their bounds alive.
        unsafe { runs.copy(cx, &part)? };
        Ok(part.into())
    }

    fn copy_on_cpu(
        &self,
        matrix: &HostMatrix,
        from: Compressed,
        Span { slots, positions }: Span,
        row_ids: Option<Vec<u32>>,
    ) -> Result<Array> {
        let offset = |slot: usize| from.offsets[slots.start + slot] - positions.start;
        let offsets = memory::tabulated(slots.len() + 1, offset)?;
        let (columns, values) = self.copied(matrix, &[positions.start], &[0, positions.len()])?;
        let pattern = Pattern::from_compressed(self.shape(), row_ids, offsets, columns);
        Ok(HostMatrix::new(pattern, values, matrix.iso).into())
    }

    fn runs_on_cpu(
        &self,
        matrix: &HostMatrix,
        rows: HostIndices,
        count: usize,
        row_ids: Option<Vec<u32>>,
    ) -> Result<Array> {
        let from = matrix.pattern.compressed().expect("it has been checked");
        let is_windowed = self.columns.len() < matrix.pattern.columns;
        let mut starts = memory::zeroed_on_huge_pages(count)?;
        let mut offsets = memory::zeroed_on_huge_pages(count + 1)?;
        let tasks = starts.chunks_mut(GRAIN).zip(offsets.chunks_mut(GRAIN)).enumerate();
        parallel::map(tasks, |(task, (starts, lengths))| {
            for (number, (start, length)) in (task * GRAIN..).zip(starts.iter_mut().zip(lengths)) {
                let mut run = from.row_range(rows.at(number));
                if is_windowed {
                    let row = &from.indices[run.clone()];
                    let before = |bound: usize| row.partition_point(|&it| (it as usize) < bound);
                    run = run.start + before(self.columns.start)
                        ..run.start + before(self.columns.end);
                }
                *start = run.start;
                *length = run.len();
            }
        });
        memory::lengths_to_offsets(&mut offsets);
        let (columns, values) = self.copied(matrix, &starts, &offsets)?;
        let pattern = Pattern::from_compressed(self.shape(), row_ids, offsets, columns);
        Ok(HostMatrix::new(pattern, values, matrix.iso).into())
    }

    /// The columns and the values of some runs.
    fn copied(
        &self,
        matrix: &HostMatrix,
        starts: &[usize],
        bounds: &[usize],
    ) -> Result<(Vec<u32>, Values)> {
        let runs =
            HostRuns { sources: [matrix; 2], starts, bounds, first_column: self.columns.start };
        Ok((runs.columns()?, if matrix.iso { matrix.values.clone() } else { runs.values()? }))
    }
}

fn span_on_device(cx: &Context, matrix: &DeviceMatrix, rows: &Range<usize>) -> Result<Span> {
    let span = cx.device.mailbox::<[RowStart; 2]>()?;
    let args = SpanArgs {
        matrix: matrix.view(),
        span: span.pointer().cast(),
        first: rows.start as u32,
        end: rows.end as u32,
    };
    let constants = Constants::default().with(Constant::FormA, matrix.pattern_form());
    // SAFETY: `check` has seen that the rows are the matrix's, and the mailbox has room for both ends.
    unsafe { cx.launch::<FindSpan>(constants, cx.thread_each(2), &args)? };
    let [first, end] = span.receive()?;
    Ok(Span {
        slots: first.slot as usize..end.slot as usize,
        positions: first.position as usize..end.position as usize,
    })
}

/// Some words of an array, each less `least`.
fn lowered(
    cx: &Context,
    from: &Buffer<u32>,
    range: Range<usize>,
    least: usize,
) -> Result<Buffer<u32>> {
    assert!(range.end <= from.len());
    let to = cx.device.allocate::<u32>(range.len())?;
    let arrays = [from.pointer().offset(range.start).cast(), to.pointer().cast()];
    // SAFETY: both arrays have so many words.
    unsafe { map::<Subtract>(cx, arrays, range.len(), least as u64)? };
    Ok(to)
}
