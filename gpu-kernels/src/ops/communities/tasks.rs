//! Lists the rows that are due by their length and class, and deals them to groups of lanes.
//!
//! Bin b has the rows that suit 2ᵇ lanes. A *giant* is too long for a block, and is cut into pieces. One launch
//! serves all bins, and each of its threads has about as much to do.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::shared::dynamic_shared_mem;
use warpblas_simt::thread::{block_dim_x, block_idx_x, sync_threads, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_shuffle_xor};

use super::rules::Sweep;
use super::{Level, is_due};
use crate::collective::sorted::Sorted;
use crate::unroll;

/// The most arcs that a lane takes.
pub const PER_LANE: u32 = 8;
/// The vertices that a thread lists.
pub const PER_LISTER: u32 = 8;
/// The bin of the giants' pieces, after that of the largest block.
pub const GIANTS: usize = 11;
/// The number of bins.
pub const BINS: usize = GIANTS + 1;

/// The arcs in a piece of a giant.
#[inline(always)]
pub(super) fn piece_length() -> u32 {
    PER_LANE * block_dim_x()
}

/// A row, or a piece of one.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Task {
    pub(super) vertex: u32,
    pub(super) start: u32,
    pub(super) end: u32,
    /// From 0.
    pub(super) piece: u32,
}

/// The pages of a giant's table. Each holds as many labels as a piece has arcs.
#[inline(always)]
pub(super) fn pages_of(level: &Level, row: Sorted) -> u32 {
    row.len().min(level.vertices()).div_ceil(piece_length())
}

/// The arguments of [`CountTasks`] and [`PlaceTasks`]. Their blocks are as large as those that take the tasks,
/// and have a word of shared memory for each counter.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ListArgs {
    /// Whose rows are listed, unless they are empty.
    pub level: Level,
    /// A bit for each vertex to list, or null for all.
    pub due: Global<u32>,
    /// First the pages, and then the tasks of each class of each bin.
    pub counters: Global<u32>,
    /// Room for all of them.
    pub tasks: Global<Task>,
    /// For each giant, where its table starts.
    pub first_pages: Global<u32>,
    /// Gives the classes.
    pub sweep: Sweep,
}

impl ListArgs {
    /// Gives `visit` each of this thread's vertices that has tasks, its row, and its counter.
    #[inline(always)]
    fn for_each_row(&self, visit: impl Fn(u32, Sorted, u32)) {
        for turn in 0..PER_LISTER {
            let vertex = (block_idx_x() * PER_LISTER + turn) * block_dim_x() + thread_idx_x();
            if vertex >= self.level.vertices() || !is_due(self.due, vertex) {
                continue;
            }
            let row = self.level.row(vertex);
            if !row.is_empty() {
                let bin = match row.len() > piece_length() {
                    true => GIANTS as u32,
                    false => u32::BITS - ((row.len() - 1) / PER_LANE).leading_zeros(),
                };
                visit(vertex, row, 1 + bin * self.sweep.classes + self.sweep.class_of(vertex));
            }
        }
    }

    /// Adds the block's tasks to the counters, and leaves in shared memory what those were before.
    #[inline(always)]
    fn reserve(&self) {
        let counts = dynamic_shared_mem::<u32>();
        let counters = (thread_idx_x()..1 + BINS as u32 * self.sweep.classes)
            .step_by(block_dim_x().max(1) as usize);
        for counter in counters.clone() {
            counts.store(counter, 0);
        }
        sync_threads();
        self.for_each_row(|_, row, counter| {
            counts.atomic_add(counter, row.len().div_ceil(piece_length()));
        });
        sync_threads();
        for counter in counters {
            let count = counts.load(counter);
            if count > 0 {
                counts.store(counter, self.counters.atomic_add(counter as usize, count));
            }
        }
        sync_threads();
    }
}

crate::kernel! {
    /// Counts the tasks, but not the pages.
    CountTasks = "community_count_tasks", |args: &ListArgs| {
        args.reserve();
    }
}

crate::kernel! {
    /// Takes the counters scanned, and leaves each at the end of its tasks or pages.
    PlaceTasks = "community_place_tasks", |args: &ListArgs| {
        args.reserve();
        args.for_each_row(|vertex, row, counter| {
            let pieces = row.len().div_ceil(piece_length());
            let first = dynamic_shared_mem::<u32>().atomic_add(counter, pieces);
            for piece in 0..pieces {
                let start = row.start + piece * piece_length();
                let end = row.end.min(start + piece_length());
                args.tasks.store((first + piece) as usize, Task { vertex, start, end, piece });
            }
            if pieces > 1 {
                let first_page = args.counters.atomic_add(0, pages_of(&args.level, row));
                args.first_pages.store(vertex as usize, first_page);
            }
        });
    }
}

/// Some tasks of one bin, and the blocks that take them.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// The first task.
    pub start: u32,
    /// The end of the tasks.
    pub end: u32,
    /// The first block. Those of later bins come earlier.
    pub first_block: u32,
    /// The logarithm of the lanes that share a task.
    pub lane_bits: u32,
}

/// The tasks of one launch.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Batch {
    /// The whole list.
    pub tasks: Global<Task>,
    /// One for each bin.
    pub spans: [Span; BINS],
}

impl Batch {
    /// This thread's part in it.
    #[inline(always)]
    pub(super) fn share(&self) -> Share {
        let mut span = self.spans[GIANTS];
        let mut is_giant = true;
        unroll!(@ bin, if block_idx_x() >= self.spans[bin].first_block {
            span = self.spans[bin];
            is_giant = false;
        }, 10 9 8 7 6 5 4 3 2 1 0);
        let group = thread_idx_x() >> span.lane_bits;
        let earlier = (block_idx_x() - span.first_block) * (block_dim_x() >> span.lane_bits);
        let at = span.start + earlier + group;
        let is_live = at < span.end;
        let task = if is_live { self.tasks.read(at as usize) } else { Task::zeroed() };
        let lanes = 1 << span.lane_bits;
        Share { task, is_live, is_giant, group, lanes, lane: thread_idx_x() & (lanes - 1) }
    }
}

/// One lane's part in a task.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) task: Task,
    /// If not, the task is vertex 0 with no arcs.
    pub(super) is_live: bool,
    /// The same for the whole block, as is `lanes`.
    pub(super) is_giant: bool,
    /// The task's number in the block.
    pub(super) group: u32,
    pub(super) lanes: u32,
    pub(super) lane: u32,
}

impl Share {
    /// The position of this lane's arc `k`, if it has that many.
    #[inline(always)]
    pub(super) fn position(self, k: usize) -> Option<u32> {
        let position = self.task.start + self.lane + k as u32 * self.lanes;
        (position < self.task.end).then_some(position)
    }

    /// Where this lane's arcs lead. Those that it lacks are loops.
    #[inline(always)]
    pub(super) fn targets(self, level: &Level) -> [u32; PER_LANE as usize] {
        let mut targets = [self.task.vertex; PER_LANE as usize];
        unroll!(k in 8 => if let Some(position) = self.position(k) {
            targets[k] = level.arcs.indices.read(position as usize);
        });
        targets
    }

    /// Folds a value over the task's lanes in each warp. It is `None` but in the first of those, and if it
    /// is 0. The whole warp calls this.
    #[inline(always)]
    pub(super) fn fold(self, mut value: u64, add: impl Fn(u64, u64) -> u64) -> Option<u64> {
        let mut flip = 1;
        while flip < self.lanes.min(WARP_SIZE) {
            value = add(value, warp_shuffle_xor(FULL_MASK, value, flip));
            flip *= 2;
        }
        (self.lane.is_multiple_of(WARP_SIZE) && value != 0).then_some(value)
    }
}
