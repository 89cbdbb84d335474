//! The three phases of a skewed sparse × sparse product: count, scan and scatter, then one launch
//! for each bucket. The host waits once, for the sizes of the buckets.

use warpblas_kernels::ops::mxm::buckets::entries::ClassifyEntries;
use warpblas_kernels::ops::mxm::buckets::extents::Extents;
use warpblas_kernels::ops::mxm::buckets::owners::ClassifyOwners;
use warpblas_kernels::ops::mxm::buckets::{Bucket, BucketArgs, Thresholds};
use warpblas_kernels::ops::mxm::resident::exact_table_bytes;
use warpblas_simt::Kernel;

use super::Product;
use super::launcher::Launcher;
use super::order::order_of;
use super::variants::{Entries, Tasks};
use crate::ops::mxm::Variant;
use crate::ops::prelude::*;
use crate::primitives::Spread;
use crate::primitives::scan::scan_rows;

/// The bytes that the bucket passes keep for the rows of A and B.
fn row_bytes(product: &Product) -> usize {
    8 * product.a.pattern.slots() + 24 * product.b.pattern.slots()
}

/// Whether the mask has enough entries to justify a pass over all rows of both operands.
pub(super) fn is_worth_its_memory(product: &Product) -> bool {
    let owners = product.a.pattern.slots() + product.b.pattern.slots();
    row_bytes(product) <= 24 * product.mask.pattern.positions() && owners < 1 << 31
}

/// The bytes of a resident row's table: at `most` so many, and no more than the widest row needs.
fn table_bytes(launcher: &Launcher, most: u32) -> u32 {
    let span = launcher.product.a.pattern.columns as u32 - 1;
    let widest = exact_table_bytes(span, launcher.needs_row_positions());
    (most / 16 * 16).min(widest.next_multiple_of(16))
}

fn thresholds(launcher: &Launcher) -> Thresholds {
    let tuning = &launcher.tuning;
    let Product { mask, a, b, .. } = launcher.product;
    // Even if all rows were long enough to merge, few entries would share each.
    let long_rows = a.pattern.entries.max(b.pattern.entries) / tuning.merge_from.max(1) as usize;
    let is_thin = mask.pattern.entries <= 4 * long_rows;
    let short = if launcher.rows_are_near(1.0) { tuning.short } else { 0 };
    let planned = Thresholds {
        short,
        short_if_narrow: if launcher.has_codes() {
            tuning.short_if_narrow.min(short)
        } else {
            short
        },
        merge_from: if is_thin { tuning.merge_from } else { u32::MAX },
        resident_work: tuning.resident_work,
        resident_entries: tuning.resident_entries,
        small_task_work: tuning.small_task_work,
        large_task_work: tuning.large_task_work,
        large_from: tuning.large_from,
        small_table_bytes: table_bytes(launcher, tuning.small_table_bytes),
    };
    match launcher.tuning.forced() {
        Some(Variant::Resident) => Thresholds {
            short: 0,
            short_if_narrow: 0,
            merge_from: u32::MAX,
            resident_work: 0,
            resident_entries: 0,
            ..planned
        },
        _ => planned,
    }
}

/// What a [`Pass`] does, as its `Mode`.
#[derive(Clone, Copy)]
enum Stage {
    Count,
    Scatter,
}

/// One of the two kernels that count and then scatter, with the things that it is spread over.
struct Pass {
    count: usize,
    spread: Spread,
}

impl Pass {
    /// # Safety
    /// `args` must hold what `K` needs at this stage.
    unsafe fn launch<K: Kernel<Args = BucketArgs>>(
        &self,
        launcher: &Launcher,
        args: BucketArgs,
        stage: Stage,
    ) -> Result<()> {
        let args = BucketArgs { count: self.count as u32, per_warp: self.spread.per_warp, ..args };
        let constants = launcher.patterns.with(Constant::Mode, stage as u32);
        // SAFETY: the caller's promise.
        unsafe { launcher.cx.launch::<K>(constants, self.spread.shape, &args) }
    }
}

/// `length` is the mean length of a pair's shorter row.
pub(super) fn run(launcher: &Launcher, length: f64) -> Result<()> {
    let cx = launcher.cx;
    let Product { mask, a, b, .. } = launcher.product;
    let device = &cx.device;
    let [entries, owners] = [mask.pattern.positions(), a.pattern.slots() + b.pattern.slots()]
        .map(|count| Pass { count, spread: cx.spread(count, WARP_SIZE) });
    if owners.count >= 1 << 31 {
        return Err(Error::too_large(
            "the resident variant needs under 2³¹ stored rows in A and B",
        ));
    }

    let ranges = entries.spread.warps().max(owners.spread.warps()).next_multiple_of(4);
    let extents = device.allocate(b.pattern.slots())?;
    let words = device.allocate(owners.count)?;
    let counts = device.zeroed(Bucket::COUNT * ranges)?;
    let short = device.allocate(entries.count.div_ceil(32))?;
    let marks = device.allocate(short.len())?;
    let sizes = device.mailbox::<[u32; Bucket::COUNT]>()?;
    let mut args = BucketArgs {
        operands: launcher.args.operands,
        extents: extents.pointer(),
        owners: words.pointer(),
        counts: counts.pointer(),
        short: short.pointer(),
        listed: marks.pointer(),
        thresholds: thresholds(launcher),
        ranges: ranges as u32,
        needs_positions: launcher.needs_row_positions().into(),
        ..Zeroable::zeroed()
    };
    // SAFETY: counting touches an extent and a word for each slot, a count for each warp, and
    // two bits for each position.
    unsafe {
        cx.launch::<Extents>(launcher.patterns, cx.thread_each(owners.count), &args)?;
        entries.launch::<ClassifyEntries>(launcher, args, Stage::Count)?;
        owners.launch::<ClassifyOwners>(launcher, args, Stage::Count)?;
        scan_rows(cx, &counts, Bucket::COUNT, sizes.pointer().cast())?;
    }

    if args.thresholds.short > 0 {
        // SAFETY: counting has written a bit for each position.
        unsafe { launcher.sieve_marked(short.pointer())? };
    }

    let sizes @ [resident, search, merge_path, small, large] =
        sizes.receive()?.map(|size| size as usize);
    let listed = resident + search + merge_path;
    let unlisted = entries.count - listed;
    tracing::debug!(unlisted, merge_path, search, resident, small, large, "buckets and tasks");
    if listed == 0 {
        return Ok(());
    }

    let items = device.allocate(listed)?;
    let positions = device.allocate(if launcher.needs_mask_positions() { resident } else { 0 })?;
    let tasks = device.allocate(small + large)?;
    args.items = items.pointer();
    args.positions = positions.pointer();
    args.tasks = tasks.pointer();
    args.starts = [0, resident, resident + search, 0, small].map(|start| start as u32);
    // SAFETY: scattering classifies as counting did, so it fills exactly the places counted.
    unsafe {
        owners.launch::<ClassifyOwners>(launcher, args, Stage::Scatter)?;
        entries.launch::<ClassifyEntries>(launcher, args, Stage::Scatter)?;
        compute(launcher, &args, sizes, length)
    }
}

/// Runs each bucket's variant on it.
///
/// # Safety
/// The lists in `args` must have been scattered, and have these `sizes`.
unsafe fn compute(
    launcher: &Launcher,
    args: &BucketArgs,
    sizes: [usize; Bucket::COUNT],
    length: f64,
) -> Result<()> {
    let tuning = &launcher.tuning;
    let start = |bucket: Bucket| args.starts[bucket as usize] as usize;
    // SAFETY: the caller's promise, and the order is of these tasks.
    let resident = |bucket: Bucket, shape: Shape| unsafe {
        let tasks = args.tasks.offset(start(bucket));
        let BucketArgs { items, positions, .. } = *args;
        let order = order_of(launcher, tasks, shape.grid, items)?;
        let order = Buffer::pointer_or_null(order.as_ref());
        launcher.resident(Tasks { tasks, order, items, positions, shape })
    };
    // SAFETY: the caller's promise.
    let entries = |bucket: Bucket| unsafe {
        Entries::listed(args.items.offset(start(bucket)), sizes[bucket as usize])
    };
    let large = Shape {
        grid: sizes[Bucket::LargeTasks as usize] as u32,
        block: tuning.large_block,
        shared_bytes: table_bytes(launcher, tuning.large_table_bytes),
        blocks_per_sm: 0,
    };
    let small = Shape {
        grid: sizes[Bucket::SmallTasks as usize] as u32,
        block: tuning.small_block,
        shared_bytes: table_bytes(launcher, tuning.small_table_bytes),
        blocks_per_sm: launcher.blocks_per_sm(tuning.resident_registers, tuning.small_block),
    };
    resident(Bucket::LargeTasks, large)?;
    resident(Bucket::SmallTasks, small)?;
    launcher.merge_path(entries(Bucket::MergePath), length.max(tuning.merge_from.into()))?;
    launcher.search(entries(Bucket::Search), length.min(32.0))
}
