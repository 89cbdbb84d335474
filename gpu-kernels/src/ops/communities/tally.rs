//! Sums each row's weights by label, and makes a wish or a merged row of the sums. `Mode` is the [`Step`].
//!
//! The lanes of a task fill a table in shared memory, and then each looks at its share of the slots. The pieces
//! of a giant add their tables into one in global memory, which a second launch looks at.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::shared::dynamic_shared_mem;
use warpblas_simt::thread::{block_dim_x, sync_threads, thread_idx_x};
use warpblas_simt::{Global, Quad};

use super::rules::{Judge, NONE, Step, Sweep, Wish};
use super::table::{InBlock, OnDevice, Table, Words, slot_words};
use super::tasks::{Batch, PER_LANE, Share, pages_of};
use super::{Level, Partition};
use crate::constants::constant;
use crate::unroll;

/// The slots for each lane, which keep a table at most two thirds full.
pub const SLOTS_PER_LANE: u32 = 12;

#[inline(always)]
fn is(step: Step) -> bool {
    constant!(Mode) == step as u32
}

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct TallyArgs {
    /// The graph. To merge, its rows are rewritten in place, and it has weights.
    pub level: Level,
    /// The rows.
    pub batch: Batch,
    /// The sets that vertices move between. A merge has none: its labels are the targets.
    pub partition: Partition,
    /// To refine: each vertex's community.
    pub within: Global<u32>,
    /// Each vertex's wish, which starts as 0.
    pub wishes: Global<u64>,
    /// To merge: where each row's new arcs end, which is at first where the row starts.
    pub ends: Global<u32>,
    /// The giants' tables, which start as 0.
    pub pages: Global<u32>,
    /// Where each giant's table starts.
    pub first_pages: Global<u32>,
    /// The rules.
    pub sweep: Sweep,
}

impl TallyArgs {
    #[inline(always)]
    fn label_of(&self, vertex: u32) -> u32 {
        if is(Step::Merge) { vertex } else { self.partition.labels.read(vertex as usize) }
    }

    /// A share with no arcs if the vertex may not move, since another has joined it.
    #[inline(always)]
    fn share(&self) -> Share {
        let mut share = self.batch.share();
        let vertex = share.task.vertex;
        if is(Step::Refine)
            && self.partition.volumes.read(vertex) != self.level.degrees.read(vertex)
        {
            share.task.end = share.task.start;
            share.is_live = false;
        }
        share
    }

    /// The label and the weight of each of a lane's arcs. Those that do not count weigh 0.
    #[inline(always)]
    fn terms(&self, share: Share) -> [(u32, u64); PER_LANE as usize] {
        let vertex = share.task.vertex;
        let mut terms = [(vertex, 0); PER_LANE as usize];
        if is(Step::Merge) {
            unroll!(k in 8 => if let Some(at) = share.position(k) {
                terms[k] = (self.level.arcs.indices.load(at as usize), self.level.weights.load(at));
            });
            return terms;
        }
        let targets = share.targets(&self.level);
        let community =
            |vertex: u32| if is(Step::Refine) { self.within.read(vertex as usize) } else { 0 };
        let own_community = community(vertex);
        unroll!(k in 8 => {
            let weight = share.position(k).map_or(0, |at| self.level.weight(at));
            let counts = (targets[k] != vertex) & (community(targets[k]) == own_community);
            terms[k] = (self.label_of(targets[k]), if counts { weight } else { 0 });
        });
        terms
    }

    /// The whole block calls this.
    #[inline(always)]
    fn fill_table(&self, share: Share) -> Table<InBlock> {
        let terms = self.terms(share);
        let shared = dynamic_shared_mem::<u32>();
        for quad in 0..SLOTS_PER_LANE / 4 * slot_words() {
            shared.cast().store(quad * block_dim_x() + thread_idx_x(), Quad::zeroed());
        }
        sync_threads();
        let slots = SLOTS_PER_LANE * share.lanes;
        let stride = SLOTS_PER_LANE * block_dim_x();
        let table =
            Table { words: InBlock { first: shared.offset(share.group * slots), stride }, slots };
        // Most arcs soon stay within their own set, and would queue at its slot.
        let own = self.label_of(share.task.vertex);
        let mut own_sum = 0;
        unroll!(k in 8 => match terms[k] {
            (label, weight) if label == own => own_sum += weight,
            (_, 0) => {}
            (label, weight) => table.add(label, weight),
        });
        if !is(Step::Merge)
            && let Some(own_sum) = share.fold(own_sum, |a, b| a + b)
        {
            table.add(own, own_sum);
        }
        sync_threads();
        table
    }

    #[inline(always)]
    fn giant_table(&self, vertex: u32) -> Table<OnDevice> {
        let page = SLOTS_PER_LANE * block_dim_x();
        let before = self.first_pages.read(vertex as usize) as usize * page as usize;
        let words = OnDevice(self.pages.offset(before * slot_words() as usize));
        Table { words, slots: page * pages_of(&self.level, self.level.row(vertex)) }
    }

    /// The task's lanes look at their slots from `first` on. The whole warp calls this.
    #[inline(always)]
    fn conclude(&self, share: Share, table: Table<impl Words>, first: u32) {
        let slots = Slots { table, first: first + share.lane, step: share.lanes };
        if is(Step::Merge) {
            return self.write_row(share.task.vertex, slots);
        }
        let best =
            if share.is_live { self.best_wish(share.task.vertex, slots) } else { Wish::STAY };
        if let Some(best) = share.fold(best.0, u64::max) {
            self.wishes.atomic_max(share.task.vertex as usize, best);
        }
    }

    #[inline(always)]
    fn best_wish(&self, vertex: u32, slots: Slots<impl Words>) -> Wish {
        let own = self.label_of(vertex);
        let degree = self.level.degrees.read(vertex);
        let volume_of =
            |label| if is(Step::Vote) { degree } else { self.partition.volumes.read(label) };
        let judge =
            Judge::new(self.sweep, vertex, degree, own, slots.table.sum_of(own), volume_of(own));
        let mut best = Wish::STAY;
        let spare = self.sweep.first_spare + vertex;
        if is(Step::Move) && spare != own && judge.could_gain(0) {
            best = judge.wish(spare, 0, volume_of(spare));
        }
        // With no branch, four volumes are on their way at once.
        for quad in 0..SLOTS_PER_LANE / 4 {
            unroll!(k in 4 => {
                let (label, sum) = slots.get(4 * quad + k as u32);
                let label = if (label != NONE) & judge.could_gain(sum) { label } else { own };
                let wish = judge.wish(label, sum, volume_of(label));
                best = Wish(best.0.max(if label == own { 0 } else { wish.0 }));
            });
        }
        best
    }

    #[inline(always)]
    fn write_row(&self, vertex: u32, slots: Slots<impl Words>) {
        let mut count = 0;
        for k in 0..SLOTS_PER_LANE {
            count += u32::from(slots.get(k).0 != NONE);
        }
        if count == 0 {
            return;
        }
        let mut at = self.ends.atomic_add(vertex as usize, count);
        for k in 0..SLOTS_PER_LANE {
            let (label, sum) = slots.get(k);
            if label != NONE {
                self.level.arcs.indices.store(at as usize, label);
                self.level.weights.store(at, sum);
                at += 1;
            }
        }
    }
}

/// The slots that one lane looks at.
#[derive(Clone, Copy)]
struct Slots<W> {
    table: Table<W>,
    first: u32,
    step: u32,
}

impl<W: Words> Slots<W> {
    #[inline(always)]
    fn get(self, k: u32) -> (u32, u64) {
        self.table.at(self.first + k * self.step)
    }
}

crate::kernel! {
    /// Needs shared memory for [`SLOTS_PER_LANE`] slots a thread.
    Tally = "community_tally", |args: &TallyArgs| {
        let share = args.share();
        let table = args.fill_table(share);
        if !share.is_giant {
            return args.conclude(share, table, 0);
        }
        let whole = args.giant_table(share.task.vertex);
        for k in 0..SLOTS_PER_LANE {
            let (label, sum) = table.at(k * share.lanes + share.lane);
            if label != NONE {
                whole.add(label, sum);
            }
        }
    }
}

crate::kernel! {
    /// Takes a batch of only giants, after [`Tally`]. Each piece looks at a page.
    ConcludeGiants = "community_conclude_giants", |args: &TallyArgs| {
        let share = args.share();
        let table = args.giant_table(share.task.vertex);
        let page = SLOTS_PER_LANE * block_dim_x();
        if share.is_live && share.task.piece < table.slots / page {
            args.conclude(share, table, share.task.piece * page);
        }
    }
}
