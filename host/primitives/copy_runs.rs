//! Makes a compressed matrix out of *runs* of other matrices' consecutive entries.

use std::sync::Arc;

use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::copy_runs::{CopyRuns, CopyRunsArgs};
use warpblas_kernels::view::{Form, MAX_POSITIONS};
use warpblas_simt::Global;
use warpblas_simt::warp::WARP_SIZE;

use super::Context;
use crate::cpu::{GRAIN, memory, parallel};
use crate::device::Buffer;
use crate::storage::{DeviceLayout, DeviceMatrix, DevicePattern, HostMatrix, Indices, Values};
use crate::{Error, Result};

/// Fails, in the way that leaves an operation to the CPU, unless kernels can number so many things.
pub(crate) fn check_count(count: u64) -> Result<usize> {
    let available = MAX_POSITIONS as u64;
    match count <= available {
        true => Ok(count as usize),
        false => Err(Error::OutOfDeviceMemory { needed: count, available }),
    }
}

/// A compressed matrix on a device, but for its columns and values.
pub(crate) struct Skeleton {
    pub(crate) shape: [usize; 2],
    pub(crate) row_ids: Option<Arc<Buffer<u32>>>,
    pub(crate) offsets: Buffer<u32>,
    pub(crate) entries: usize,
}

impl Skeleton {
    /// The matrix, whose entries are yet to be written. It has the type of `like`, and its value if that
    /// is iso.
    pub(crate) fn allocate(self, cx: &Context, like: &DeviceMatrix) -> Result<DeviceMatrix> {
        let Self { shape: [rows, columns], row_ids, offsets, entries } = self;
        let indices = Indices::allocate(&cx.device, entries)?;
        let layout = DeviceLayout::Compressed { row_ids, offsets, indices };
        let values = match like.iso {
            Some(_) => Arc::clone(&like.values),
            None => Arc::new(cx.device.allocate(entries * like.element.size)?),
        };
        let pattern = Arc::new(DevicePattern { rows, columns, entries, layout });
        Ok(DeviceMatrix { pattern, values, ..like.clone() })
    }
}

/// Runs on a device, which come from two matrices in turn.
pub(crate) struct DeviceRuns<'a> {
    pub(crate) sources: [&'a DeviceMatrix; 2],
    /// Where each starts in its source.
    pub(crate) starts: &'a Buffer<u32>,
    /// Where each starts in the result, and the end of the last.
    pub(crate) bounds: Global<u32>,
    /// Is taken from each column.
    pub(crate) first_column: usize,
}

impl DeviceRuns<'_> {
    /// # Safety
    /// Each run must lie within its source, and together they must have the entries of `to`. All three
    /// matrices must be compressed, and of one type.
    pub(crate) unsafe fn copy(&self, cx: &Context, to: &DeviceMatrix) -> Result<()> {
        let [even, odd] = self.sources;
        let spread = cx.spread(to.pattern.entries, WARP_SIZE);
        let args = CopyRunsArgs {
            even: even.view(),
            odd: odd.view(),
            to: to.view(),
            starts: self.starts.pointer(),
            bounds: self.bounds,
            runs: self.starts.len() as u32,
            first_column: self.first_column as u32,
            count: to.pattern.entries as u32,
            per_warp: spread.per_warp,
        };
        let constants = Constants::default()
            .with(Constant::FormA, even.form() & Form::ISO)
            .with(Constant::FormB, odd.form() & Form::ISO)
            .with(Constant::ValueSize, to.value_size() as u32);
        // SAFETY: the caller's promise.
        unsafe { cx.launch::<CopyRuns>(constants, spread.shape, &args) }
    }
}

/// The entries in one parallel task. Copying is lighter than most loops.
const TASK: usize = 4 * GRAIN;
/// A run is asked of memory this many runs before its turn.
const AHEAD: usize = 16;

/// As [`DeviceRuns`], on the host.
pub(crate) struct HostRuns<'a> {
    pub(crate) sources: [&'a HostMatrix; 2],
    pub(crate) starts: &'a [usize],
    pub(crate) bounds: &'a [usize],
    pub(crate) first_column: usize,
}

impl HostRuns<'_> {
    /// The columns of all runs.
    pub(crate) fn columns(&self) -> Result<Vec<u32>> {
        let sources =
            self.sources.map(|it| it.pattern.compressed().expect("it is checked").indices);
        let mut columns = memory::zeroed_on_huge_pages(self.bounds[self.starts.len()])?;
        parallel::map(columns.chunks_mut(TASK).enumerate(), |(task, to)| {
            self.for_each_piece(task * TASK, to.len(), |run, start, at, len| {
                self.prefetch(sources, run, 1);
                to[at..at + len].copy_from_slice(&sources[run % 2][start..start + len]);
            });
            if self.first_column > 0 {
                to.iter_mut().for_each(|column| *column -= self.first_column as u32);
            }
        });
        Ok(columns)
    }

    /// A value for each entry of all runs, even if a source is iso.
    pub(crate) fn values(&self) -> Result<Values> {
        let element = self.sources[0].element();
        let size = element.size;
        let sources = self.sources.map(|it| it.values.bytes());
        Values::filled_by(element, self.bounds[self.starts.len()], |values| {
            memory::prefer_huge_pages(values);
            parallel::map(values.chunks_mut(TASK * size).enumerate(), |(task, to)| {
                self.for_each_piece(task * TASK, to.len() / size, |run, start, at, len| {
                    self.prefetch(sources, run, size);
                    let from = sources[run % 2];
                    let to = &mut to[at * size..][..len * size];
                    match self.sources[run % 2].iso {
                        true => element.gather(from, std::iter::repeat(0), to),
                        false => to.copy_from_slice(&from[start * size..][..len * size]),
                    }
                });
            });
            Ok(())
        })
    }

    /// Cuts `count` entries of the result, from `first` on, into pieces that each lie in one run. `visit`
    /// gets the run, the piece's start in its source and among those entries, and its length.
    #[inline]
    fn for_each_piece(
        &self,
        first: usize,
        count: usize,
        mut visit: impl FnMut(usize, usize, usize, usize),
    ) {
        let mut run = self.bounds.partition_point(|&bound| bound <= first) - 1;
        let mut at = 0;
        while at < count {
            let end = count.min(self.bounds[run + 1] - first);
            visit(run, self.starts[run] + (first + at - self.bounds[run]), at, end - at);
            at = end;
            run += 1;
        }
    }

    /// An entry takes `size` items of the sources.
    #[inline]
    fn prefetch<T>(&self, sources: [&[T]; 2], run: usize, size: usize) {
        if let Some(start) = self.starts.get(run + AHEAD) {
            memory::prefetch(sources[(run + AHEAD) % 2], start * size);
        }
    }
}
