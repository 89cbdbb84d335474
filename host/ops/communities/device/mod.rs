//! The steps on a device.

mod contract;
mod lists;

use warpblas_kernels::ops::communities::arcs::{
    InsideArgs, SumInside, Wake, WakeArgs, Weigh, WeighArgs,
};
use warpblas_kernels::ops::communities::rules::{Step, Sweep};
use warpblas_kernels::ops::communities::tally::{ConcludeGiants, SLOTS_PER_LANE, Tally, TallyArgs};
use warpblas_kernels::ops::communities::vertices::{
    Grant, GrantArgs, Seat, SeatArgs, SquaresArgs, SumSquares,
};
use warpblas_kernels::ops::communities::{self as kernels, Weights};

use self::lists::{Deal, Lists};
use super::Tuning;
use super::steps::{Contracted, Partition, Steps, Sums, Units, Visit};
use crate::ops::prelude::*;
use crate::primitives::keys::gather;

/// What the kernels see of a level, and the buffers behind that.
pub(super) struct Level {
    view: kernels::Level,
    /// At least its arcs.
    arcs: usize,
    form: u32,
    buffers: Vec<Buffer<u8>>,
}

pub(super) struct Moves {
    lists: Lists,
    wishes: Buffer<u64>,
}

pub(super) struct OnDevice<'a> {
    cx: &'a Context,
    block: u32,
    /// The bytes in a weight.
    width: usize,
    units: Units,
    first: Level,
}

/// For the steps in which no vertex waits for another.
fn one_class() -> Sweep {
    Sweep { classes: 1, ..Sweep::zeroed() }
}

fn view_of(partition: &Partition<OnDevice>) -> kernels::Partition {
    let volumes = Weights(partition.volumes.pointer());
    kernels::Partition { labels: partition.labels.pointer(), volumes }
}

impl<'a> OnDevice<'a> {
    pub(super) fn new(
        cx: &'a Context,
        tuning: &Tuning,
        input: &'a DeviceMatrix,
        units: Units,
    ) -> Result<Self> {
        let width = Units::width(input.outline());
        let arcs = input.pattern.entries;
        let weights = units.whole.map(|_| cx.device.allocate(width * arcs)).transpose()?;
        let degrees = cx.device.zeroed(width * input.pattern.rows)?;
        let view = kernels::Level {
            arcs: input.view(),
            weights: Weights(Buffer::pointer_or_null(weights.as_ref())),
            degrees: Weights(degrees.pointer()),
        };
        let buffers = weights.into_iter().chain([degrees]).collect();
        let first = Level { view, arcs, form: input.pattern_form(), buffers };
        let steps = Self { cx, block: tuning.community_block, width, units, first };

        let lists = steps.list_all(&steps.first)?;
        let (batch, shape) = lists.whole();
        let args = WeighArgs { level: view, batch, whole: units.whole.unwrap_or(1.0) };
        // SAFETY: the matrix is square and holds `f64`, and is iso only if there are no weights to write.
        unsafe { cx.launch::<Weigh>(steps.constants(), shape, &args)? };
        Ok(steps)
    }

    fn constants(&self) -> Constants {
        Constants::default().with(Constant::ValueSize, self.width as u32)
    }

    /// For a kernel that looks rows up.
    fn constants_of(&self, level: &Level) -> Constants {
        self.constants().with(Constant::FormA, level.form)
    }

    fn list_all(&self, level: &Level) -> Result<Lists> {
        Lists::new(self, level, one_class(), None)
    }

    /// The bytes in the tables of one block, which are also those in a page.
    fn table_bytes(&self) -> usize {
        (SLOTS_PER_LANE * self.block) as usize * (4 + self.width)
    }

    /// Sums the rows of each class in turn, and calls `then` with its number.
    ///
    /// # Safety
    /// `args` must have what the step needs for this level, but for the lists and the tables.
    unsafe fn tally(
        &self,
        level: &Level,
        lists: &Lists,
        step: Step,
        args: TallyArgs,
        then: impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let pages = self.cx.device.zeroed(lists.pages * self.table_bytes() / 4)?;
        let first_pages = lists.first_pages.pointer();
        let args = TallyArgs { level: level.view, pages: pages.pointer(), first_pages, ..args };
        let constants = self.constants_of(level).with(Constant::Mode, step as u32);
        for class in 0..args.sweep.classes as usize {
            let (batch, shape) = lists.batch(class..class + 1, Deal::Groups);
            let shape = Shape { shared_bytes: self.table_bytes() as u32, ..shape };
            let (giants, of_giants) = lists.batch(class..class + 1, Deal::Giants);
            // SAFETY: the caller's promise. Each table has more slots than its row has labels, and a merged
            // row is no longer than it was.
            unsafe {
                self.cx.launch::<Tally>(constants, shape, &TallyArgs { batch, ..args })?;
                let args = TallyArgs { batch: giants, ..args };
                self.cx.launch::<ConcludeGiants>(constants, of_giants, &args)?;
            }
            then(class)?;
        }
        Ok(())
    }
}

impl Steps for OnDevice<'_> {
    type Level = Level;
    type Labels = Buffer<u32>;
    type Volumes = Buffer<u8>;
    type Due = Buffer<u32>;
    type Moves = Moves;

    fn first(&self) -> &Level {
        &self.first
    }

    fn vertices(level: &Level) -> usize {
        level.view.arcs.columns as usize
    }

    fn import(&self, labels: &[u32]) -> Result<Buffer<u32>> {
        self.cx.device.upload(labels)
    }

    fn seat(
        &self,
        level: &Level,
        given: Option<&Buffer<u32>>,
        labels: usize,
    ) -> Result<Partition<Self>> {
        let vertices = Self::vertices(level);
        let partition = Partition {
            labels: self.cx.device.allocate(vertices)?,
            volumes: self.cx.device.zeroed(self.width * labels)?,
        };
        let given = Buffer::pointer_or_null(given);
        let args = SeatArgs { level: level.view, given, partition: view_of(&partition) };
        // SAFETY: each vertex has a label, and each label a volume.
        unsafe { self.cx.launch::<Seat>(self.constants(), self.cx.thread_each(vertices), &args)? };
        Ok(partition)
    }

    fn sweep(
        &self,
        level: &Level,
        partition: &mut Partition<Self>,
        visit: &Visit<Self>,
    ) -> Result<(Moves, u64)> {
        let &Visit { step, sweep, due, within } = visit;
        let lists = Lists::new(self, level, sweep, due)?;
        let wishes = self.cx.device.zeroed(Self::vertices(level))?;
        let progress = self.cx.device.zeroed(1)?;
        let partition = view_of(partition);
        let grant = |class: usize| {
            let (batch, shape) = lists.batch(class..class + 1, Deal::Threads);
            let args = GrantArgs {
                level: level.view,
                batch,
                partition,
                wishes: wishes.pointer(),
                progress: progress.pointer(),
                sweep,
            };
            let constants = self.constants().with(Constant::Mode, step as u32);
            // SAFETY: a wish names a neighbour's label or a spare one, and when refining those are vertices.
            unsafe { self.cx.launch::<Grant>(constants, shape, &args) }
        };
        let args = TallyArgs {
            partition,
            within: Buffer::pointer_or_null(within),
            wishes: wishes.pointer(),
            sweep,
            ..TallyArgs::zeroed()
        };
        // SAFETY: each vertex has a wish and a label, and each label, spare ones too, a volume.
        unsafe { self.tally(level, &lists, step, args, grant)? };
        Ok((Moves { lists, wishes }, progress.download()?[0]))
    }

    fn wake(
        &self,
        level: &Level,
        labels: &Buffer<u32>,
        visit: &Visit<Self>,
        moves: Moves,
    ) -> Result<Buffer<u32>> {
        let due = self.cx.device.zeroed(Self::vertices(level).div_ceil(32))?;
        let (batch, shape) = moves.lists.whole();
        let args = WakeArgs {
            level: level.view,
            batch,
            labels: labels.pointer(),
            wishes: moves.wishes.pointer(),
            visited: Buffer::pointer_or_null(visit.due),
            due: due.pointer(),
            sweep: visit.sweep,
        };
        // SAFETY: each array has a place for each vertex.
        unsafe { self.cx.launch::<Wake>(Constants::default(), shape, &args)? };
        Ok(due)
    }

    fn contract(
        &self,
        level: &Level,
        parts: Partition<Self>,
        communities: &Buffer<u32>,
    ) -> Result<Contracted<Self>> {
        self.contracted(level, parts, communities)
    }

    fn compose(&self, first: &Buffer<u32>, then: &Buffer<u32>) -> Result<Buffer<u32>> {
        // SAFETY: `first` names vertices of the level that `then` is of.
        unsafe { gather(self.cx, then, size_of::<u32>(), first, first.len()) }
    }

    fn sums(&self, partition: &Partition<Self>) -> Result<Sums> {
        let sums = self.cx.device.zeroed::<u64>(2)?;
        let lists = self.list_all(&self.first)?;
        let (batch, shape) = lists.whole();
        let kernels::Partition { labels, volumes } = view_of(partition);
        let inside = InsideArgs { level: self.first.view, batch, labels, sum: sums.pointer() };
        let count = partition.volumes.len() / self.width;
        let total = self.units.total;
        let squares =
            SquaresArgs { volumes, count: count as u64, total, sum: inside.sum.offset(1) };
        // SAFETY: each vertex has a label, and each kernel a sum.
        unsafe {
            self.cx.launch::<SumInside>(self.constants(), shape, &inside)?;
            self.cx.launch::<SumSquares>(self.constants(), self.cx.thread_each(count), &squares)?;
        }
        let sums = sums.download()?;
        Ok(Sums { inside: sums[0], squares: sums[1] })
    }
}
