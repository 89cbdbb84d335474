//! Classifies the owners: each is resident and cut into tasks, or has its entries searched.

use warpblas_simt::warp::WARP_SIZE;

use super::{Bucket, BucketArgs, Cursor, scatters};
use crate::collective::{lane_id, warp_share};
use crate::ops::mxm::overlap::Extent;
use crate::ops::mxm::resident::{Task, exact_table_bytes};

/// Set in the cursor of a resident owner.
pub(super) const RESIDENT: u64 = 1 << 32;

/// Where in `owners` the counter of owner `index` lies. Hubs are often neighbours, and atomics on one
/// cache line take turns, so each whole run of 1024 before the end is transposed as 32 × 32. That is
/// its own inverse, so it also gives the owner of the counter at `index`.
#[inline(always)]
pub(super) fn shuffled(args: &BucketArgs, index: u32) -> usize {
    let odd = (args.operands.a.slots + args.operands.b.slots) % 1024;
    let transposed = |at: u32| at & !1023 | (at % 32) << 5 | ((at >> 5) % 32);
    index.checked_sub(odd).map_or(index, |at| odd + transposed(at)) as usize
}

/// What an entry adds to its owner's word: 1 in the low half, and its work in the high half. If the
/// work wraps, the plan is worse but still right.
#[inline(always)]
pub(super) fn claim(streamed: u32) -> u64 {
    u64::from(streamed / 32 + 1) << 32 | 1
}

/// How many tasks an owner's entries become, which is none if they are searched.
struct Split {
    tasks: u32,
    large: bool,
    extent: Extent,
}

#[inline(always)]
fn split(args: &BucketArgs, owner: u32, entries: u32, work: u32) -> Split {
    let a = args.operands.a();
    let b = args.operands.b();
    let limits = args.thresholds;
    let searched =
        Split { tasks: 0, large: false, extent: Extent { row: a.run(0, 0), first: 0, last: 0 } };
    if entries < limits.resident_entries.max(1) || work < limits.resident_work {
        return searched;
    }
    let row = if owner < a.view.slots { a.slot(owner) } else { b.slot(owner - a.view.slots) };
    // Each task loads the row anew, and must stream enough to repay that.
    let loading = row.len() / 32;
    if work < loading && limits.resident_entries != 0 {
        return searched;
    }
    let extent = Extent::of(row);
    let exact = exact_table_bytes(extent.last - extent.first, args.needs_positions != 0);
    let large = exact > limits.small_table_bytes && work >= limits.large_from;
    let per_task = if large { limits.large_task_work } else { limits.small_task_work };
    let most = (entries / limits.resident_entries.max(1)).max(1);
    Split { tasks: work.div_ceil(per_task.max(8 * loading).max(1)).max(1).min(most), large, extent }
}

crate::kernel! {
    /// The start of phase 2 when it counts. When it scatters, it writes the tasks, and turns each
    /// owner's word into the cursor of its items.
    ClassifyOwners = "bucket_owners", |args: &BucketArgs| {
        let mut resident = Cursor::new(args, Bucket::Resident);
        let mut searched = Cursor::new(args, Bucket::Search);
        let mut small_tasks = Cursor::new(args, Bucket::SmallTasks);
        let mut large_tasks = Cursor::new(args, Bucket::LargeTasks);
        let mut share = warp_share(args.count, args.per_warp);
        while !share.is_empty() {
            let at = share.start + lane_id();
            let owner = shuffled(args, at) as u32;
            share.start += WARP_SIZE;
            let word = if at < share.end { args.owners.load(at as usize) } else { 0 };
            let entries = word as u32;
            let Split { tasks, large, extent } = split(args, owner, entries, (word >> 32) as u32);

            let in_resident = resident.take(if tasks != 0 { entries } else { 0 });
            let in_searched = searched.take(if tasks == 0 { entries } else { 0 });
            let in_small = small_tasks.take(if large { 0 } else { tasks });
            let in_large = large_tasks.take(if large { tasks } else { 0 });
            if scatters() && entries != 0 {
                let cursor =
                    if tasks != 0 { RESIDENT | u64::from(in_resident) } else { in_searched.into() };
                args.owners.store(at as usize, cursor);
                let each = entries / tasks.max(1);
                let extra = entries % tasks.max(1);
                let start_of = |task: u32| in_resident + task * each + task.min(extra);
                let first_task = if large { in_large } else { in_small };
                for task in 0..tasks {
                    args.tasks.store((first_task + task) as usize, Task {
                        row: [extent.row.start, extent.row.end],
                        columns: [extent.first, extent.last],
                        items: [start_of(task), start_of(task + 1)],
                        is_b: (owner >= args.operands.a.slots).into(),
                    });
                }
            }
        }
        resident.finish();
        searched.finish();
        small_tasks.finish();
        large_tasks.finish();
    }
}
