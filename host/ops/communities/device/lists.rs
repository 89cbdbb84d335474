//! A device's lists of rows, by bin and class, and the launches that take them.

use std::ops::Range;

use warpblas_kernels::ops::communities::rules::Sweep;
use warpblas_kernels::ops::communities::tasks::{
    BINS, Batch, CountTasks, GIANTS, ListArgs, PER_LANE, PER_LISTER, PlaceTasks, Span, Task,
};

use super::{Level, OnDevice};
use crate::ops::communities::steps::Steps;
use crate::ops::prelude::*;
use crate::primitives::scan::scan_rows;

/// The rows of one sweep.
pub(super) struct Lists {
    tasks: Buffer<Task>,
    /// Where each class of each bin starts, and where the last ends.
    starts: Vec<u32>,
    classes: usize,
    block: u32,
    /// Those of all giants' tables.
    pub(super) pages: usize,
    pub(super) first_pages: Buffer<u32>,
}

/// Who takes which tasks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Deal {
    /// Each task has the lanes that suit it.
    Groups,
    /// The same, for the giants alone.
    Giants,
    /// Each task has one thread.
    Threads,
}

impl Lists {
    /// Lists the rows that are `due`, or all.
    pub(super) fn new(
        steps: &OnDevice,
        level: &Level,
        sweep: Sweep,
        due: Option<&Buffer<u32>>,
    ) -> Result<Self> {
        let &OnDevice { cx, block, .. } = steps;
        let vertices = OnDevice::vertices(level);
        let classes = sweep.classes as usize;
        let count = 1 + BINS * classes;
        let counters = cx.device.zeroed::<u32>(count.next_multiple_of(4))?;
        let total = cx.device.allocate(1)?;
        let tasks = cx.device.allocate(vertices + level.arcs / (PER_LANE * block) as usize)?;
        let first_pages = cx.device.allocate(vertices)?;
        let args = ListArgs {
            level: level.view,
            due: Buffer::pointer_or_null(due),
            counters: counters.pointer(),
            tasks: tasks.pointer(),
            first_pages: first_pages.pointer(),
            sweep,
        };
        let grid = vertices.div_ceil((PER_LISTER * block) as usize);
        let shape = Shape { block, shared_bytes: 4 * count as u32, ..cx.blocks(grid) };
        let constants = steps.constants_of(level);
        // SAFETY: a level keeps its buffers, and `wake` gives a bit to each vertex. A row has a task, and at
        // most one more for each whole piece.
        unsafe {
            cx.launch::<CountTasks>(constants, shape, &args)?;
            scan_rows(cx, &counters, 1, total.pointer())?;
            cx.launch::<PlaceTasks>(constants, shape, &args)?;
        }
        let mut starts = counters.download()?;
        let pages = std::mem::take(&mut starts[0]) as usize;
        Ok(Self { tasks, starts, classes, block, pages, first_pages })
    }

    /// All tasks, each with the lanes that suit it.
    pub(super) fn whole(&self) -> (Batch, Shape) {
        self.batch(0..self.classes, Deal::Groups)
    }

    /// The tasks of some classes, and a launch for them that has no shared memory.
    pub(super) fn batch(&self, classes: Range<usize>, deal: Deal) -> (Batch, Shape) {
        let mut spans = [Span::zeroed(); BINS];
        let mut grid = 0;
        for (bin, span) in spans.iter_mut().enumerate().rev() {
            let starts = &self.starts[bin * self.classes..];
            let start = starts[classes.start];
            let end =
                if deal == Deal::Giants && bin != GIANTS { start } else { starts[classes.end] };
            let lane_bits =
                if deal == Deal::Threads { 0 } else { self.block.ilog2().min(bin as u32) };
            *span = Span { start, end, first_block: grid, lane_bits };
            grid += (end - start).div_ceil(self.block >> lane_bits);
        }
        let shape = Shape { grid, block: self.block, shared_bytes: 0, blocks_per_sm: 0 };
        (Batch { tasks: self.tasks.pointer(), spans }, shape)
    }
}
