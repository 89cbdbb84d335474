//! Cuts the rows of an adjacency into tasks, once for all passes.
//!
//! The parts of long rows come first, so that they do not trail. Then there is a task for every row. Those are
//! sorted by length within windows: a warp's tasks end together, and neighbours still share the cache.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use crate::primitives::key;
use crate::primitives::keys::MapArgs;

/// The rows that are sorted together.
const WINDOW: u32 = 4096;

/// A row, or a part of a long one.
#[derive(Clone, Copy)]
pub struct Task {
    pub(super) row: u32,
    pub(super) start: u32,
    pub(super) end: u32,
    /// How many parts a long row has, in its first part and in its own task, which is idle. Otherwise 0.
    pub(super) parts: u32,
}

impl Task {
    pub(super) const NONE: Self = Self::of([0; 4]);

    #[inline(always)]
    pub(super) const fn of([row, start, end, parts]: [u32; 4]) -> Self {
        Self { row, start, end, parts }
    }

    /// As it is stored.
    #[inline(always)]
    pub fn words(self) -> [u32; 4] {
        [self.row, self.start, self.end, self.parts]
    }
}

/// A row that is being cut.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Cut {
    pub row: u32,
    pub start: u32,
    pub end: u32,
    /// The most edges in a row that stays whole. It is from 1 to 1024.
    pub longest: u32,
}

impl Cut {
    /// A giant's parts grow with the root of its length, so that joining them takes no longer than one does.
    #[inline(always)]
    fn part_length(self) -> u32 {
        self.longest.max(1 << ((self.end - self.start).max(1).ilog2() / 2))
    }

    /// 0 if it stays whole.
    #[inline(always)]
    pub fn parts(self) -> u32 {
        let length = self.end - self.start;
        if length > self.longest { length.div_ceil(self.part_length()) } else { 0 }
    }

    /// The task of one of its parts.
    #[inline(always)]
    pub fn part(self, number: u32) -> Task {
        let start = self.start + number * self.part_length();
        let end = self.end.min(start + self.part_length());
        Task { row: self.row, start, end, parts: if number == 0 { self.parts() } else { 0 } }
    }

    /// The row's own task.
    #[inline(always)]
    pub fn task(self) -> Task {
        let parts = self.parts();
        Task {
            row: self.row,
            start: self.start,
            end: if parts == 0 { self.end } else { self.start },
            parts,
        }
    }

    /// What the rows' own tasks are sorted by. It is below [`rank_bound`].
    #[inline(always)]
    pub fn rank(self) -> u32 {
        let Task { start, end, .. } = self.task();
        self.row / WINDOW * (self.longest + 1) + self.longest - (end - start)
    }
}

/// Above every [`Cut::rank`].
pub fn rank_bound(rows: usize, longest: u32) -> usize {
    rows.div_ceil(WINDOW as usize) * (longest as usize + 1)
}

/// The arguments of [`CountParts`] and [`PlaceTasks`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct CutArgs {
    /// Where each row starts, and the end of the last.
    pub offsets: Global<u32>,
    /// The parts of each row, which a scan turns into its first part, with the total last.
    pub parts: Global<u32>,
    /// A key of each row's rank and its number, which are then sorted.
    pub order: Global<u64>,
    /// Gets the tasks.
    pub tasks: Global<u32>,
    /// The number of rows.
    pub rows: u32,
    /// As in a [`Cut`].
    pub longest: u32,
}

impl CutArgs {
    #[inline(always)]
    fn cut(&self, row: u32) -> Cut {
        let offsets = self.offsets.offset(row as usize);
        Cut { row, start: offsets.read(0), end: offsets.read(1), longest: self.longest }
    }
}

crate::kernel! {
    /// Makes a key of each `u32` and the one at the same place in the array at address `parameter`.
    PairKeys = "layer_pair_keys", |args: &MapArgs| {
        let at = index_1d();
        if at < args.count as usize {
            let end = Global::<u32>::from_address(args.parameter).read_once(at);
            args.to.cast().store(at, key(args.from.cast().read_once(at), end));
        }
    }
}

crate::kernel! {
    /// A thread for each row counts its parts, and makes its key.
    CountParts = "layer_count_parts", |args: &CutArgs| {
        let row = index_1d();
        if row < args.rows as usize {
            let cut = args.cut(row as u32);
            args.parts.store(row, cut.parts());
            args.order.store(row, key(cut.rank(), cut.row));
        }
    }
}

crate::kernel! {
    /// A thread for each row, in sorted order, writes its tasks.
    PlaceTasks = "layer_place_tasks", |args: &CutArgs| {
        let place = index_1d();
        if place < args.rows as usize {
            let cut = args.cut(args.order.read(place) as u32);
            let all_parts = args.parts.read(args.rows as usize) as usize;
            args.tasks.store_quad(all_parts + place, cut.task().words());
            let first = args.parts.read(cut.row as usize);
            for number in 0..cut.parts() {
                args.tasks.store_quad((first + number) as usize, cut.part(number).words());
            }
        }
    }
}
