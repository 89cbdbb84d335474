//! The steps that walk the rows of a batch, and need no table.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::warp_reduce;

use super::rules::{Sweep, in_units};
use super::tasks::{Batch, piece_length};
use super::{Level, Weights, is_due};
use crate::collective::lane_id;
use crate::primitives::is_given;
use crate::unroll;

/// The arguments of [`Weigh`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct WeighArgs {
    /// The input, with `f64` values if it has room for weights. Its degrees start as 0.
    pub level: Level,
    /// All rows.
    pub batch: Batch,
    /// As [`in_units`] takes it.
    pub whole: f64,
}

crate::kernel! {
    /// Writes the weights and the degrees of the first level.
    Weigh = "community_weigh", |args: &WeighArgs| {
        let level = &args.level;
        let share = args.batch.share();
        let vertex = share.task.vertex;
        let targets = share.targets(level);
        let mut degree = 0;
        unroll!(k in 8 => if let Some(at) = share.position(k) {
            let mut weight = 1;
            if is_given(level.weights.0) {
                weight = in_units(level.arcs.values.cast().read(at as usize), args.whole);
                level.weights.store(at, weight);
            }
            degree += weight << u32::from(targets[k] == vertex);
        });
        if let Some(degree) = share.fold(degree, |a, b| a + b) {
            level.degrees.add(vertex, degree);
        }
    }
}

/// The arguments of [`SumInside`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct InsideArgs {
    /// The graph.
    pub level: Level,
    /// All rows.
    pub batch: Batch,
    /// That of each vertex.
    pub labels: Global<u32>,
    /// One sum.
    pub sum: Global<u64>,
}

crate::kernel! {
    /// Adds up the weights of the arcs whose ends have one label. A loop counts twice.
    SumInside = "community_sum_inside", |args: &InsideArgs| {
        let share = args.batch.share();
        let vertex = share.task.vertex;
        let own = args.labels.read(vertex as usize);
        let targets = share.targets(&args.level);
        let mut sum = 0;
        unroll!(k in 8 => {
            let weight = share.position(k).map_or(0, |at| args.level.weight(at));
            let is_inside = args.labels.read(targets[k] as usize) == own;
            sum += if is_inside { weight << u32::from(targets[k] == vertex) } else { 0 };
        });
        let sum = warp_reduce(sum, |a, b| a + b);
        if lane_id() == 0 && sum > 0 {
            args.sum.atomic_add(0, sum);
        }
    }
}

/// The arguments of [`Wake`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct WakeArgs {
    /// The graph.
    pub level: Level,
    /// The rows of a whole sweep.
    pub batch: Batch,
    /// That of each vertex, after the sweep.
    pub labels: Global<u32>,
    /// Not 0 for the vertices that moved.
    pub wishes: Global<u64>,
    /// The vertices of that sweep.
    pub visited: Global<u32>,
    /// Those of the next, which start as none.
    pub due: Global<u32>,
    /// Its rules.
    pub sweep: Sweep,
}

impl WakeArgs {
    #[inline(always)]
    fn wake(&self, vertex: u32) {
        let word = vertex as usize / 32;
        let bit = 1 << (vertex % 32);
        if self.due.recent(word) & bit == 0 {
            self.due.atomic_or(word, bit);
        }
    }
}

crate::kernel! {
    /// Makes due each vertex that moved, and its neighbours in other sets that have not seen that.
    Wake = "community_wake", |args: &WakeArgs| {
        let share = args.batch.share();
        let mover = share.task.vertex;
        if !share.is_live || args.wishes.read(mover as usize) == 0 {
            return;
        }
        if share.lane == 0 {
            args.wake(mover);
        }
        let own = args.labels.read(mover as usize);
        let mut targets = share.targets(&args.level);
        unroll!(k in 8 => {
            let is_behind = args.sweep.has_missed(targets[k], mover) || !is_due(args.visited, targets[k]);
            targets[k] = if is_behind { targets[k] } else { mover };
        });
        let mut labels = targets;
        unroll!(k in 8 => labels[k] = args.labels.read(targets[k] as usize));
        unroll!(k in 8 => if labels[k] != own {
            args.wake(targets[k]);
        });
    }
}

/// The arguments of [`Concatenate`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ConcatenateArgs {
    /// The graph.
    pub level: Level,
    /// All rows.
    pub batch: Batch,
    /// The vertex of the next level that each becomes.
    pub parts: Global<u32>,
    /// Where each row goes within its part's.
    pub places: Global<u32>,
    /// Where each part's row starts.
    pub offsets: Global<u32>,
    /// The next level's targets.
    pub targets: Global<u32>,
    /// The next level's weights.
    pub weights: Weights,
}

crate::kernel! {
    /// Copies each row into its part's, with the parts of its targets.
    Concatenate = "community_concatenate", |args: &ConcatenateArgs| {
        let share = args.batch.share();
        let task = share.task;
        let part = args.parts.read(task.vertex as usize);
        let row = args.offsets.read(part as usize) + args.places.read(task.vertex as usize);
        let first = row + task.piece * piece_length();
        let mut targets = share.targets(&args.level);
        unroll!(k in 8 => targets[k] = args.parts.read(targets[k] as usize));
        unroll!(k in 8 => if let Some(at) = share.position(k) {
            let to = first + (at - task.start);
            args.targets.store(to as usize, targets[k]);
            args.weights.store(to, args.level.weight(at));
        });
    }
}
