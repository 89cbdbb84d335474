//! Sorts the resident row's tasks by where the rows that they stream lie.

use warpblas_kernels::ops::mxm::buckets::order::{TaskKeyArgs, TaskKeys};
use warpblas_kernels::ops::mxm::resident::Task;
use warpblas_kernels::ops::mxm::{Item, Sink};

use super::launcher::Launcher;
use crate::ops::prelude::*;
use crate::primitives::sort::sort_with_sources;

/// As many keys as one pass of the sort tells apart.
const STRETCHES: usize = 256;

/// The order in which tasks share the cache best, if the operands overflow it and there are sums to
/// store. It only saves time, so a device that is short of memory does without.
///
/// # Safety
/// There must be `count` tasks, with their items.
pub(super) unsafe fn order_of(
    launcher: &Launcher,
    tasks: Global<Task>,
    count: u32,
    items: Global<Item>,
) -> Result<Option<Buffer<u32>>> {
    let cx = launcher.cx;
    let entries = launcher.product.a.pattern.entries.max(launcher.product.b.pattern.entries);
    if count == 0
        || launcher.sink == Sink::Total
        || entries < launcher.tuning.order_tasks_from as usize
        || !cx.device.has_room_for(64 * u64::from(count) + (1 << 20))
    {
        return Ok(None);
    }
    let keys = cx.device.allocate(count as usize)?;
    let stretch = entries.div_ceil(STRETCHES) as u32;
    let args = TaskKeyArgs { tasks, items, keys: keys.pointer(), count, stretch };
    // SAFETY: the caller's promise, and there is a key for each task.
    unsafe { cx.launch::<TaskKeys>(Constants::default(), cx.thread_each(keys.len()), &args)? };
    Ok(Some(sort_with_sources(cx, keys, [1, STRETCHES])?.sources))
}
