//! Launches each variant, over the whole mask or over one bucket.

use warpblas_kernels::ops::mxm::hubs::HubCount;
use warpblas_kernels::ops::mxm::parts::Parts;
use warpblas_kernels::ops::mxm::resident::Task;
use warpblas_kernels::ops::mxm::sieve::SIEVE_BYTES;
use warpblas_kernels::ops::mxm::wedges;
use warpblas_kernels::ops::mxm::wedges::triangle::Triangle;
use warpblas_kernels::ops::mxm::{DotArgs, Item, Operands, Sink, WedgeArgs};
use warpblas_simt::Entry;

use super::Product;
use super::launcher::Launcher;
use crate::ops::mxm::Tuning;
use crate::ops::prelude::*;
use crate::primitives::Spread;

/// A warp should have about this many columns to read, or its start-up shows.
const WARP_WORK: f64 = 1024.0;

/// The entries that a launch computes.
#[derive(Clone, Copy)]
pub(super) struct Entries {
    /// Null for the whole mask.
    items: Global<Item>,
    count: usize,
}

impl Entries {
    /// # Safety
    /// Until they are launched, `items` must hold `count` positions of the mask, with their slots.
    pub(super) unsafe fn listed(items: Global<Item>, count: usize) -> Self {
        Self { items, count }
    }
}

/// How the lanes of a warp share streamed rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sharing {
    group: u32,
    long: u32,
}

impl Sharing {
    /// A thread for every row, however long.
    pub(super) const THREAD: Self = Self { group: 1, long: u32::MAX };
    /// The warp for every row, however short.
    pub(super) const WARP: Self = Self { group: 1, long: 0 };
}

/// A variant that takes its entries in batches, and what it needs.
#[derive(Clone, Copy)]
struct Run {
    kernel: Entry<DotArgs>,
    registers: u32,
    shared_per_warp: u32,
    /// Whether some warps may take far longer than others, which shows when there are few.
    is_uneven: bool,
}

impl Run {
    fn new(kernel: Entry<DotArgs>, registers: u32) -> Self {
        Self { kernel, registers, shared_per_warp: 0, is_uneven: false }
    }
}

/// The resident-row tasks for one size of table.
pub(super) struct Tasks {
    pub(super) tasks: Global<Task>,
    /// The task of each block, or null if they are in order.
    pub(super) order: Global<u32>,
    pub(super) items: Global<Item>,
    pub(super) positions: Global<u32>,
    /// A block for each task, with the table as its shared memory.
    pub(super) shape: Shape,
}

impl Launcher<'_> {
    pub(super) fn whole_mask(&self) -> Entries {
        Entries { items: Global::NULL, count: self.args.count as usize }
    }

    /// A group that covers a row of this mean length in one or two steps.
    pub(super) fn sharing(&self, length: f64) -> Sharing {
        match self.tuning.search_group {
            0 => self.groups_of(((length / 16.0) as u32).clamp(1, 8).next_power_of_two()),
            group => self.groups_of(group),
        }
    }

    fn groups_of(&self, group: u32) -> Sharing {
        Sharing { group, long: 4 * group.max(2) * self.tuning.long_steps }
    }

    /// Runs a kernel that does little for each entry over the whole mask.
    fn lightly(&self, run: Run) -> Result<()> {
        let tuning = &self.tuning;
        let entries = self.whole_mask();
        let most = tuning.light_most_per_warp;
        let block = tuning.light_block;
        let spread = self.cx.spread_up_to(entries.count, WARP_SIZE, most, block);
        self.launch(run, self.compiled.constants, entries, spread, Sharing::THREAD)
    }

    pub(super) fn thread(&self) -> Result<()> {
        self.lightly(Run::new(self.compiled.kernels.dot_thread, self.tuning.thread_registers))
    }

    /// # Safety
    /// The mask, A and B must be one sparse pattern, whose rows and entries together fit in a position. `args`
    /// must hold its word, and either null or the rows' signatures.
    pub(super) unsafe fn wedges(mut self, triangle: Triangle, args: WedgeArgs) -> Result<()> {
        let tuning = self.tuning;
        let count = self.args.count as usize + self.product.a.pattern.rows;
        let most = tuning.wedges_per_warp;
        let spread = self.cx.spread_up_to(count, most / 2, most, tuning.light_block);
        let is_signed = args.signatures.address() != 0;
        self.args.wedges = args;
        let constants = (self.compiled.constants)
            .with(Constant::Triangle, triangle as u32)
            .with(Constant::Mode, is_signed.into());
        let run = Run::new(self.compiled.kernels.dot_wedges, tuning.wedge_registers);
        let run = Run { shared_per_warp: wedges::shared_bytes(is_signed), ..run };
        self.launch(run, constants, Entries { items: Global::NULL, count }, spread, Sharing::THREAD)
    }

    fn sieve_run(&self) -> Run {
        let run = Run::new(self.compiled.kernels.dot_sieve, self.tuning.sieve_registers);
        Run { shared_per_warp: SIEVE_BYTES, ..run }
    }

    /// `longer` is the mean length of a pair's longer row.
    pub(super) fn sieve(mut self, longer: f64) -> Result<()> {
        let Tuning { sieve_cached, sieve_evicts_from, .. } = self.tuning;
        let is_large = self.product.b.pattern.entries >= sieve_evicts_from as usize;
        if is_large && longer <= 3.0 * f64::from(sieve_cached) {
            self.compiled = self.compiled.with(Constant::Cached, sieve_cached);
        }
        let entries = self.whole_mask();
        let fewest = entries.count / self.tuning.sieve_warps as usize;
        let spread = self.cx.spread(entries.count, fewest.clamp(2, WARP_SIZE as usize) as u32);
        self.launch(self.sieve_run(), self.compiled.constants, entries, spread, Sharing::THREAD)
    }

    /// Sieves only the pairs whose bits are set.
    ///
    /// # Safety
    /// There must be a bit for each position of the mask, clear where it is not allowed and past its end.
    pub(super) unsafe fn sieve_marked(mut self, short: Global<u32>) -> Result<()> {
        self.args.short = short;
        self.compiled.constants = self.compiled.constants.with(Constant::Mode, 1);
        self.lightly(self.sieve_run())
    }

    pub(super) fn merge_path(&self, entries: Entries, length: f64) -> Result<()> {
        let run = Run::new(self.compiled.kernels.dot_merge_path, self.tuning.search_registers);
        self.whole_or_in_parts(run, entries, length, Sharing::WARP)
    }

    pub(super) fn search(&self, entries: Entries, length: f64) -> Result<()> {
        let run = Run::new(self.compiled.kernels.dot_search, self.tuning.search_registers);
        self.whole_or_in_parts(
            Run { is_uneven: true, ..run },
            entries,
            length,
            self.sharing(length),
        )
    }

    pub(super) fn sparse_dense(&self, length: f64, sharing: Sharing) -> Result<()> {
        let run = Run::new(self.compiled.kernels.dot_sparse_dense, self.tuning.search_registers);
        self.whole_or_in_parts(run, self.whole_mask(), length, sharing)
    }

    /// One column at a time.
    pub(super) fn dense(&self) -> Result<()> {
        let columns = self.product.a.pattern.columns;
        let entries = self.whole_mask();
        let run = Run::new(self.compiled.kernels.dot_dense, self.dense_registers());
        let group = (columns / 4).clamp(1, WARP_SIZE as usize).next_power_of_two() as u32;
        match self.parts(entries) {
            1 => self.by_batches(run, entries, columns as f64, self.groups_of(group)),
            _ => self.in_parts(run, entries, self.groups_of(WARP_SIZE)),
        }
    }

    /// # Safety
    /// Both operands must be full, with each row whole quads, or `padded` to so many.
    pub(super) unsafe fn dense_quads(mut self, padded: u32) -> Result<()> {
        let columns = self.product.a.pattern.columns;
        let tuning = self.tuning;
        let most = if columns > 1024 { WARP_SIZE } else { tuning.dense_group };
        let group = (columns as u32 / 8).max(padded / 2).clamp(4, most).next_power_of_two();
        self.compiled.constants = (self.compiled.constants)
            .with(Constant::Prefetch, tuning.dense_prefetch)
            .with(Constant::Mode, padded);
        let run = Run::new(self.compiled.kernels.dot_dense_quads, self.dense_registers());
        self.by_batches(run, self.whole_mask(), columns as f64, self.groups_of(group))
    }

    fn dense_registers(&self) -> u32 {
        let Product { a, b, .. } = *self.product;
        match a.pattern.columns * a.element.size.max(b.element.size) {
            ..=256 => self.tuning.dense_registers,
            _ => self.tuning.wide_dense_registers,
        }
    }

    /// Adds the bits that the rows' bitmaps share to the total, or to the stored counts.
    ///
    /// # Safety
    /// The arrays must hold a bitmap for each row of A and of B.
    pub(super) unsafe fn hubs(mut self, [of_a, of_b]: [Global<u32>; 2]) -> Result<()> {
        let Operands { a, b, .. } = &mut self.args.operands;
        (a.values, b.values) = (of_a.cast(), of_b.cast());
        self.lightly(Run::new(Entry::of::<HubCount>(), self.tuning.hub_registers))
    }

    pub(super) fn parts(&self, entries: Entries) -> usize {
        self.tuning.parts(self.cx, entries.count, self.longest_possible())
    }

    fn whole_or_in_parts(
        &self,
        run: Run,
        entries: Entries,
        length: f64,
        sharing: Sharing,
    ) -> Result<()> {
        match self.parts(entries) {
            1 => self.by_batches(run, entries, length, sharing),
            _ => self.in_parts(run, entries, Sharing::WARP),
        }
    }

    /// Gives each part of each pair a warp. The kernel must be one that keeps to its part.
    fn in_parts(mut self, run: Run, entries: Entries, sharing: Sharing) -> Result<()> {
        let parts = self.parts(entries);
        let is_joined = self.sink != Sink::Total;
        tracing::debug!(parts, "the pairs are few, so each is cut up");
        let sums = if is_joined { parts * entries.count } else { 0 };
        let terms = self.cx.device.allocate(sums)?;
        let values =
            self.cx.device.allocate(sums * self.product.semiring.monoid().element().size)?;
        self.args.parts = Parts {
            terms: terms.pointer(),
            values: values.pointer(),
            count: parts as u32,
            columns: self.tuning.part_columns,
        };
        let warp_each = |count: usize| Spread {
            per_warp: 1,
            shape: self.cx.thread_each(count * WARP_SIZE as usize),
        };
        let split = self.compiled.constants.with(Constant::Split, 1);
        self.launch(run, split, entries, warp_each(parts * entries.count), sharing)?;
        if is_joined {
            let join = Run::new(self.compiled.kernels.dot_join_parts, 0);
            self.launch(join, self.compiled.constants, entries, warp_each(entries.count), sharing)?;
        }
        Ok(())
    }

    /// `length` is the mean number of columns that an entry reads.
    fn by_batches(&self, run: Run, entries: Entries, length: f64, sharing: Sharing) -> Result<()> {
        let fewest = match length {
            256.0.. => (WARP_WORK / length) as u32,
            _ if run.is_uneven && sharing.group > 1 => self.tuning.search_fewest,
            _ => WARP_SIZE,
        };
        let spread = self.cx.spread(entries.count, fewest);
        let spacing = if run.is_uneven { (WARP_SIZE / spread.per_warp).max(1).ilog2() } else { 0 };
        let constants = self.compiled.constants.with(Constant::Spacing, spacing);
        self.launch(run, constants, entries, spread, sharing)
    }

    fn launch(
        &self,
        Run { kernel, registers, shared_per_warp, .. }: Run,
        constants: Constants,
        Entries { items, count }: Entries,
        Spread { per_warp, shape }: Spread,
        Sharing { group, long }: Sharing,
    ) -> Result<()> {
        let constants = constants
            .with(Constant::Listed, (items.address() != 0).into())
            .with(Constant::Group, group);
        let args = DotArgs { items, count: count as u32, per_warp, long, ..self.args };
        let shape = Shape {
            shared_bytes: shape.block / WARP_SIZE * shared_per_warp,
            blocks_per_sm: self.blocks_per_sm(registers, shape.block),
            ..shape
        };
        // SAFETY: the kernel follows the matrices' own offsets and columns, the shapes agree, and the
        // planner picks it by their formats. `new` and `listed` vouch for the outputs and the items,
        // and `in_parts` has made room for each part.
        unsafe { self.cx.device.launch(kernel, self.compiled.ptx, &constants.0, shape, &args) }
    }

    /// # Safety
    /// `tasks` must be what the bucket kernels laid out for this product.
    pub(super) unsafe fn resident(
        &self,
        Tasks { tasks, order, items, positions, shape }: Tasks,
    ) -> Result<()> {
        let is_wide = self.has_codes() && self.needs_row_positions();
        let Sharing { group, long } =
            self.groups_of(self.tuning.resident_group << u32::from(is_wide));
        let constants = self
            .compiled
            .constants
            .with(Constant::Group, group)
            .with(Constant::Mode, self.has_codes().into());
        let args = DotArgs {
            tasks,
            order,
            items,
            positions,
            long,
            table_bytes: shape.shared_bytes,
            ..self.args
        };
        let kernel = self.compiled.kernels.dot_resident;
        // SAFETY: the caller's promise, and the kernel fits each row to `table_bytes`.
        unsafe { self.cx.device.launch(kernel, self.compiled.ptx, &constants.0, shape, &args) }
    }
}
