//! Phases 1 and 2 of a sparse × sparse product: sort the mask's entries by the variant that suits.
//!
//! Zombies are dropped, and short pairs are only marked for the sieve, since to scatter an entry
//! costs more than to sieve it. Merge-path pairs are listed in the mask's order. Every other
//! entry goes to an *owner*, the longer of its two rows. An owner with enough work becomes
//! tasks for the resident row, and the entries of the rest are searched.
//!
//! Both the entries and the owners are dealt to warps in ranges. Each kernel runs twice: first it
//! counts what its range puts in each [`Bucket`], and once the counts are scanned it scatters.

pub mod entries;
pub mod extents;
pub mod order;
pub mod owners;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any};
use warpblas_simt::{Global, Quad};

use crate::collective::{group_sum, lane_id, warp_index, warp_scan};
use crate::constants::constant;
use crate::ops::mxm::resident::Task;
use crate::ops::mxm::{Item, Operands};

/// The lists that phase 2 lays out: three of items, in this order, then two of tasks.
#[derive(Clone, Copy, Debug)]
pub enum Bucket {
    /// Items that the tasks stream. They come first, so that they alone need `positions`.
    Resident,
    /// Items for the search variant.
    Search,
    /// Items for the merge-path variant.
    MergePath,
    /// Tasks for blocks with a small table.
    SmallTasks,
    /// Tasks for blocks with a large table.
    LargeTasks,
}

impl Bucket {
    /// How many there are.
    pub const COUNT: usize = 5;
}

/// The thresholds that sort entries and owners. Work is in units of 32 streamed columns.
#[derive(Clone, Copy, Debug, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Thresholds {
    /// A pair is short if the sieve can hold its row of A, and B's has at most this many columns.
    pub short: u32,
    /// The same, if B's row could be resident with 16-bit columns.
    pub short_if_narrow: u32,
    /// Rows of like length go on a merge path from this length.
    pub merge_from: u32,
    /// The least work for which an owner is resident.
    pub resident_work: u32,
    /// The fewest entries for which an owner is resident. At 0, every owner is.
    pub resident_entries: u32,
    /// The work in a task with a small table.
    pub small_task_work: u32,
    /// The work in a task with a large table.
    pub large_task_work: u32,
    /// A row that the small table cannot hold exactly gets the large one from this much work.
    pub large_from: u32,
    /// The bytes in the small table.
    pub small_table_bytes: u32,
}

/// The arguments of every bucket kernel.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct BucketArgs {
    /// A and B are sparse.
    pub operands: Operands,
    /// For each slot of B: its start, end, first column and last column.
    pub extents: Global<Quad>,
    /// A word for each slot of A and then of B, zeroed. It gathers the owner's entries and work, and
    /// then becomes its cursor.
    pub owners: Global<u64>,
    /// `ranges` counts for each [`Bucket`], zeroed.
    pub counts: Global<u32>,
    /// Gets a bit for each position of the mask, set if its pair is short.
    pub short: Global<u32>,
    /// The same, set if it is neither short nor a zombie.
    pub listed: Global<u32>,
    /// The items of all buckets.
    pub items: Global<Item>,
    /// The mask position of each resident item, or null if nothing needs it.
    pub positions: Global<u32>,
    /// The small tasks, then the large.
    pub tasks: Global<Task>,
    /// Where each [`Bucket`] starts in `items` or `tasks`.
    pub starts: [u32; Bucket::COUNT],
    /// What goes where.
    pub thresholds: Thresholds,
    /// At least the number of warps in any of the launches.
    pub ranges: u32,
    /// The mask's positions, or the owners.
    pub count: u32,
    /// How many of them a warp takes.
    pub per_warp: u32,
    /// 1 if the resident table must tell positions.
    pub needs_positions: u32,
}

/// Whether this launch scatters (`Mode` is 1) or counts (0).
#[inline(always)]
fn scatters() -> bool {
    constant!(Mode) != 0
}

/// A warp's place in one bucket. The whole warp calls each method.
struct Cursor {
    /// The warp's next place when it scatters; this lane's count so far when it counts.
    next: u32,
    count: Global<u32>,
}

impl Cursor {
    #[inline(always)]
    fn new(args: &BucketArgs, bucket: Bucket) -> Self {
        let count = args.counts.offset(bucket as usize * args.ranges as usize + warp_index());
        Self {
            next: if scatters() { args.starts[bucket as usize] + count.read(0) } else { 0 },
            count,
        }
    }

    /// Reserves `amount` places for this lane. When it scatters, gives the first.
    #[inline(always)]
    fn take(&mut self, amount: u32) -> u32 {
        if !scatters() {
            self.next += amount;
            return 0;
        }
        if !warp_vote_any(FULL_MASK, amount != 0) {
            return 0;
        }
        let (before, total) = warp_scan(amount);
        self.next += total;
        self.next - total + before
    }

    #[inline(always)]
    fn finish(self) {
        if !scatters() {
            let total = group_sum(self.next, WARP_SIZE);
            if lane_id() == 0 {
                self.count.store(0, total);
            }
        }
    }
}
