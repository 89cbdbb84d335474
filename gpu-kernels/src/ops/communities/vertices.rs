//! The steps with a thread for each vertex, task or label.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::warp_reduce;

use super::rules::{Step, Sweep, Wish, squared_share};
use super::tasks::Batch;
use super::{Level, Partition, Weights};
use crate::collective::lane_id;
use crate::constants::constant;
use crate::primitives::is_given;

/// This thread's vertex, if it has one.
#[inline(always)]
fn own_vertex(level: &Level) -> Option<u32> {
    (index_1d() < level.vertices() as usize).then_some(index_1d() as u32)
}

/// The whole warp calls this.
#[inline(always)]
fn add_up(value: u64, total: Global<u64>) {
    let sum = warp_reduce(value, u64::wrapping_add);
    if lane_id() == 0 && sum > 0 {
        total.atomic_add(0, sum);
    }
}

/// The arguments of [`Seat`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SeatArgs {
    /// The graph.
    pub level: Level,
    /// A label for each vertex. If it is null, each has its own number.
    pub given: Global<u32>,
    /// Its volumes start as 0.
    pub partition: Partition,
}

crate::kernel! {
    /// Makes a partition.
    Seat = "community_seat", |args: &SeatArgs| {
        let Some(vertex) = own_vertex(&args.level) else { return };
        let label = if is_given(args.given) { args.given.read(vertex as usize) } else { vertex };
        args.partition.labels.store(vertex as usize, label);
        args.partition.volumes.add(label, args.level.degrees.read(vertex));
    }
}

/// The arguments of [`Grant`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct GrantArgs {
    /// The graph.
    pub level: Level,
    /// One class, with a lane for each task.
    pub batch: Batch,
    /// What changes.
    pub partition: Partition,
    /// That of each vertex.
    pub wishes: Global<u64>,
    /// One sum.
    pub progress: Global<u64>,
    /// The rules.
    pub sweep: Sweep,
}

impl GrantArgs {
    /// Gives the progress that it makes.
    #[inline(always)]
    fn grant(&self, vertex: u32) -> u64 {
        let wish_of = |vertex: u32| Wish(self.wishes.read(vertex as usize));
        let wish = wish_of(vertex);
        let label = self.sweep.wanted(vertex, wish);
        let is_refining = constant!(Mode) == Step::Refine as u32;
        if wish == Wish::STAY
            || (is_refining && !self.sweep.may_join(vertex, label, wish_of(label)))
        {
            return 0;
        }
        let Partition { labels, volumes } = self.partition;
        let degree = self.level.degrees.read(vertex);
        volumes.add(labels.load(vertex as usize), degree.wrapping_neg());
        volumes.add(label, degree);
        labels.store(vertex as usize, label);
        self.sweep.progress_of(wish)
    }
}

crate::kernel! {
    /// Moves the vertices of a class. `Mode` is the [`Step`].
    Grant = "community_grant", |args: &GrantArgs| {
        let share = args.batch.share();
        let is_first = share.is_live && share.task.piece == 0;
        add_up(if is_first { args.grant(share.task.vertex) } else { 0 }, args.progress);
    }
}

/// The arguments of [`MarkRoots`] and [`NumberParts`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct PartsArgs {
    /// The graph.
    pub level: Level,
    /// Each part has the label of one of its vertices, its root.
    pub parts: Partition,
    /// For each vertex, whether it is a root, and then how many roots come before it.
    pub ranks: Global<u32>,
    /// The community of each vertex.
    pub communities: Global<u32>,
    /// Where each row goes within its part's.
    pub places: Global<u32>,
    /// The arcs of each part, which start as 0.
    pub lengths: Global<u32>,
    /// The degree of each part.
    pub next_degrees: Weights,
    /// The community of each part.
    pub next_communities: Global<u32>,
}

crate::kernel! {
    /// Writes the ranks, before their scan.
    MarkRoots = "community_mark_roots", |args: &PartsArgs| {
        let Some(vertex) = own_vertex(&args.level) else { return };
        let is_root = args.parts.labels.read(vertex as usize) == vertex;
        args.ranks.store(vertex as usize, is_root.into());
    }
}

crate::kernel! {
    /// Relabels each part by its rank, and writes the rest.
    NumberParts = "community_number_parts", |args: &PartsArgs| {
        let Some(vertex) = own_vertex(&args.level) else { return };
        let at = vertex as usize;
        let root = args.parts.labels.load(at);
        let part = args.ranks.read(root as usize);
        args.parts.labels.store(at, part);
        args.places.store(at, args.lengths.atomic_add(part as usize, args.level.row(vertex).len()));
        if root == vertex {
            args.next_degrees.store(part, args.parts.volumes.read(root));
            args.next_communities.store(part as usize, args.communities.read(at));
        }
    }
}

/// The arguments of [`SumSquares`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SquaresArgs {
    /// That of each label.
    pub volumes: Weights,
    /// The number of labels.
    pub count: u64,
    /// The sum of the volumes.
    pub total: f64,
    /// One sum.
    pub sum: Global<u64>,
}

crate::kernel! {
    /// Adds up each label's [`squared_share`].
    SumSquares = "community_sum_squares", |args: &SquaresArgs| {
        let volume = if index_1d() < args.count as usize { args.volumes.read(index_1d() as u32) } else { 0 };
        add_up(squared_share(volume, args.total), args.sum);
    }
}
