//! Replaces some rows of a compressed matrix, in one pass over it. The result is a series of runs: the old
//! entries up to a replaced row, the new row, and so on in turn.

use std::sync::Arc;

use warpblas_kernels::ops::splice::{MeasureRuns, SpliceArgs, SpliceOffsets};

use crate::ops::prelude::*;
use crate::primitives::copy_runs::{DeviceRuns, HostRuns, Skeleton, check_count};
use crate::primitives::indices::{HostIndices, Indices};
use crate::primitives::interleave::{union_of_host_lists, union_of_lists};
use crate::primitives::scan::{Weight, scan};
use crate::storage::{Compressed, prefers_hypersparse};

/// Takes the matrix, and one with a row for each that is replaced. The result is sparse, or hypersparse if
/// the matrix is and stays thinly filled.
pub(crate) struct Splice<'a>(&'a Indices);

impl<'a> Splice<'a> {
    /// # Safety
    /// The rows must ascend, with no repeats.
    pub(crate) unsafe fn new(rows: &'a Indices) -> Self {
        Self(rows)
    }
}

/// Whether the old matrix's one value, if it has one, is that of the new entries too.
fn stays_iso([old, new]: [Option<&Values>; 2], new_entries: usize) -> bool {
    old.is_some_and(|old| new_entries == 0 || new.is_some_and(|new| new.bytes() == old.bytes()))
}

impl Op<2> for Splice<'_> {
    type Out = Array;
    const NAME: &'static str = "splice";

    fn check(&self, [old, new]: &[Outline; 2]) -> Result<Cost> {
        assert!(!old.is_dense() && !new.is_dense());
        assert!(self.0.bound() <= old.rows && new.shape() == [self.0.len(), old.columns]);
        new.element.check("the result", old.element)?;
        let cost = Cost::in_loop(STEPS_TO_VISIT, old.entries + new.entries);
        Ok(Cost { to_host: self.0.bytes_to_host(), ..cost })
    }

    fn on_device(&self, cx: &Context, [old, new]: [DeviceMatrix; 2]) -> Result<Array> {
        check_count((old.pattern.entries + new.pattern.entries) as u64)?;
        let rows = self.0.on_device(cx)?;
        let starts = cx.device.allocate(check_count(2 * rows.len as u64 + 1)?)?;
        let bounds = cx.device.allocate(starts.len() + 1)?;
        let args = SpliceArgs {
            old: old.view(),
            new: new.view(),
            to: Zeroable::zeroed(),
            rows: rows.chosen(),
            starts: starts.pointer(),
            bounds: bounds.pointer(),
        };
        let constants = Constants::default()
            .with(Constant::FormA, old.pattern_form())
            .with(Constant::FormB, new.pattern_form());
        // SAFETY: `check` has seen that the rows suit both matrices, and each run has a start and a length.
        unsafe { cx.launch::<MeasureRuns>(constants, cx.thread_each(rows.len + 1), &args)? };
        let entries = scan(cx, &bounds, &bounds, Weight::Itself)?.receive()? as usize;

        let shape = old.pattern.shape();
        let row_ids = match old.pattern.row_ids() {
            Some(ids) if prefers_hypersparse(shape[0], entries) => {
                let range = |at: usize, to: &mut [u32]| {
                    to.iter_mut().zip(rows.first + at..).for_each(|(to, row)| *to = row as u32);
                };
                let listed = match &rows.list {
                    Some(list) => Arc::clone(list),
                    None => Arc::new(cx.device.upload_with(rows.len, range)?),
                };
                Some(Arc::new(union_of_lists(cx, [&ids, &listed])?))
            }
            _ => None,
        };
        let slots = row_ids.as_ref().map_or(shape[0], |ids| ids.len());
        let skeleton =
            Skeleton { shape, row_ids, offsets: cx.device.allocate(slots + 1)?, entries };
        let is_iso = stays_iso([old.iso.as_ref(), new.iso.as_ref()], new.pattern.entries);
        let like = DeviceMatrix { iso: old.iso.clone().filter(|_| is_iso), ..old.clone() };
        let spliced = skeleton.allocate(cx, &like)?;
        let args = SpliceArgs { to: spliced.view(), ..args };
        let constants = constants.with(Constant::FormMask, spliced.pattern_form());
        let sources = [&old, &new];
        let runs = DeviceRuns { sources, starts: &starts, bounds: args.bounds, first_column: 0 };
        // SAFETY: the rows ascend, as `new`'s caller promised, so the runs lie within their sources.
        unsafe {
            cx.launch::<SpliceOffsets>(constants, cx.thread_each(slots + 1), &args)?;
            runs.copy(cx, &spliced)?;
        }
        Ok(spliced.into())
    }

    fn on_cpu(&self, [old, new]: [HostMatrix; 2]) -> Result<Array> {
        let rows = self.0.on_host()?;
        let count = self.0.len();
        let layout = HostLayout::of([&old, &new], rows, count)?;
        let entries = layout.bounds[2 * count + 1];
        let shape = old.pattern.shape();
        let row_ids = match layout.old.row_ids {
            Some(ids) if prefers_hypersparse(shape[0], entries) => {
                let listed = memory::tabulated(count, |number| rows.at(number) as u32)?;
                Some(union_of_host_lists(ids, &listed)?)
            }
            _ => None,
        };
        let offsets = match &row_ids {
            Some(ids) => layout.offsets(HostIndices::List(ids), ids.len())?,
            None => layout.offsets(HostIndices::From(0), shape[0])?,
        };
        let HostLayout { starts, bounds, .. } = &layout;
        let runs = HostRuns { sources: [&old, &new], starts, bounds, first_column: 0 };
        let isos = [&old, &new].map(|it| it.iso.then_some(&it.values));
        let is_iso = stays_iso(isos, new.pattern.entries);
        let pattern = Pattern::from_compressed(shape, row_ids, offsets, runs.columns()?);
        let values = if is_iso { old.values.clone() } else { runs.values()? };
        Ok(HostMatrix::new(pattern, values, is_iso).into())
    }
}

/// The runs on the host.
struct HostLayout<'a> {
    old: Compressed<'a>,
    replaced: HostIndices<'a>,
    starts: Vec<usize>,
    bounds: Vec<usize>,
}

impl<'a> HostLayout<'a> {
    fn of(matrices: [&'a HostMatrix; 2], replaced: HostIndices<'a>, count: usize) -> Result<Self> {
        let [old, new] = matrices.map(|it| it.pattern.compressed().expect("it has been checked"));
        let old_before = |row: usize| old.offsets[old.slot_from(row)];
        let positions = |run: usize| {
            let number = run / 2;
            if run % 2 == 1 {
                return new.row_range(number);
            }
            let start = if number == 0 { 0 } else { old_before(replaced.at(number - 1) + 1) };
            start..if number == count { old.indices.len() } else { old_before(replaced.at(number)) }
        };
        let runs = 2 * count + 1;
        let starts = memory::tabulated(runs, |run| positions(run).start)?;
        let length = |run| if run < runs { positions(run).len() } else { 0 };
        let mut bounds = memory::tabulated(runs + 1, length)?;
        memory::lengths_to_offsets(&mut bounds);
        Ok(Self { old, replaced, starts, bounds })
    }

    /// The offsets of the result, whose slots hold these rows. A row starts within a run of old entries,
    /// or at the end of one.
    fn offsets(&self, rows: HostIndices, slots: usize) -> Result<Vec<usize>> {
        let count = self.starts.len() / 2;
        let mut offsets = memory::zeroed_on_huge_pages(slots + 1)?;
        offsets[slots] = self.bounds[self.starts.len()];
        parallel::map(offsets[..slots].chunks_mut(GRAIN).enumerate(), |(task, offsets)| {
            let mut earlier = self.replaced.below(rows.at(task * GRAIN), count);
            for (slot, offset) in (task * GRAIN..).zip(offsets) {
                let row = rows.at(slot);
                while earlier < count && self.replaced.at(earlier) < row {
                    earlier += 1;
                }
                let run = 2 * earlier;
                let within = self.old.offsets[self.old.slot_from(row)] - self.starts[run];
                *offset = self.bounds[run] + within;
            }
        });
        Ok(offsets)
    }
}
