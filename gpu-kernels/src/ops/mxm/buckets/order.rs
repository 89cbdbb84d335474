//! Gives each task a key by where the rows that it streams lie.
//!
//! An owner's items are roughly in the mask's order, so each of its tasks streams one stretch of the other
//! operand. Tasks that run together in the order of these keys find each other's rows in the cache.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use crate::ops::mxm::Item;
use crate::ops::mxm::resident::Task;

/// The arguments of [`TaskKeys`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct TaskKeyArgs {
    /// The tasks.
    pub tasks: Global<Task>,
    /// The items that they stream.
    pub items: Global<Item>,
    /// Gets a key for each task.
    pub keys: Global<u64>,
    /// The number of tasks.
    pub count: u32,
    /// The positions that share a key.
    pub stretch: u32,
}

crate::kernel! {
    /// One thread for each task.
    TaskKeys = "bucket_task_keys", |args: &TaskKeyArgs| {
        if index_1d() < args.count as usize {
            let [first, end] = args.tasks.read(index_1d()).items;
            let Item(start, _) = args.items.read((first + (end - first) / 2) as usize);
            args.keys.store(index_1d(), (start / args.stretch.max(1)).into());
        }
    }
}
