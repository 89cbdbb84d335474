//! Connected components, by a forest in which each vertex points to a smaller one of its component.
//!
//! Two arcs of each vertex nearly always bring the giant component together. Its vertices are then
//! passed over, since the matrix is symmetric: an edge that leaves it is seen from the other end.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_match_any, warp_reduce, warp_vote_ballot};

use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, lane_id};
use crate::constants::constant;
use crate::primitives::key;
use crate::view::{Matrix, View};

/// The arcs of each vertex that are taken before the giant is looked for.
pub const SAMPLED: u32 = 2;

/// A pointer for each vertex, which several threads may lower at once.
pub trait Forest: Copy {
    /// Where a vertex points, or has pointed.
    fn parent(self, vertex: u32) -> u32;

    /// Points a vertex to `parent` if that is smaller, and gives where it pointed.
    fn lower(self, vertex: u32, parent: u32) -> u32;

    /// The end of a vertex's pointers. It halves the way there.
    #[inline(always)]
    fn root(self, mut vertex: u32) -> u32 {
        loop {
            let parent = self.parent(vertex);
            let above = if parent == vertex { parent } else { self.parent(parent) };
            if above == parent {
                return parent;
            }
            self.lower(vertex, above);
            vertex = above;
        }
    }

    /// Joins two trees.
    #[inline(always)]
    fn join(self, mut a: u32, mut b: u32) {
        while a != b {
            let roots = (self.root(a), self.root(b));
            let (low, high) = (roots.0.min(roots.1), roots.0.max(roots.1));
            let earlier = if low == high { high } else { self.lower(high, low) };
            // If another thread has been here first, its tree is joined too.
            (a, b) = (low, if earlier == high { low } else { earlier });
        }
    }
}

impl Forest for Global<u32> {
    #[inline(always)]
    fn parent(self, vertex: u32) -> u32 {
        self.recent(vertex as usize)
    }

    #[inline(always)]
    fn lower(self, vertex: u32, parent: u32) -> u32 {
        self.atomic_min(vertex as usize, parent)
    }
}

/// The arguments of the kernels here, which but for [`FindGiant`] have a thread for each vertex.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ForestArgs {
    /// Of `FormA`, and symmetric.
    pub arcs: View,
    /// Where each vertex points.
    pub forest: Global<u32>,
    /// One word: a vertex of the giant.
    pub giant: Global<u32>,
    /// The number of arcs.
    pub count: u64,
}

impl ForestArgs {
    /// This thread's vertex if it has one, and that vertex's neighbours.
    #[inline(always)]
    fn own(&self) -> (Option<u32>, Sorted) {
        let vertex = (index_1d() < self.arcs.columns as usize).then_some(index_1d() as u32);
        (vertex, Matrix::new(self.arcs, constant!(FormA)).row(index_1d() as u32, vertex.is_some()))
    }
}

crate::kernel! {
    /// Points each vertex to its first neighbour, if that is smaller. Otherwise the neighbour's own
    /// first one may be another, so [`JoinSampled`] takes the arc.
    Plant = "forest_plant", |args: &ForestArgs| {
        if let (Some(vertex), row) = args.own() {
            args.forest.store(vertex as usize, if row.is_empty() { vertex } else { row.at(row.start).min(vertex) });
        }
    }
}

crate::kernel! {
    /// Takes the sampled arcs that [`Plant`] has not.
    JoinSampled = "forest_join_sampled", |args: &ForestArgs| {
        let (Some(vertex), row) = args.own() else { return };
        for arc in 0..row.len().min(SAMPLED) {
            let neighbour = row.at(row.start + arc);
            if arc > 0 || neighbour > vertex {
                args.forest.join(vertex, neighbour);
            }
        }
    }
}

crate::kernel! {
    /// Points each vertex to its root.
    Flatten = "forest_flatten", |args: &ForestArgs| {
        if let (Some(vertex), _) = args.own() {
            let parent = args.forest.parent(vertex);
            let root = if parent == vertex { vertex } else { args.forest.root(parent) };
            if root != parent {
                args.forest.lower(vertex, root);
            }
        }
    }
}

crate::kernel! {
    /// One warp finds the commonest root among the targets of some arcs, of which there is at least one.
    FindGiant = "forest_find_giant", |args: &ForestArgs| {
        let target = args.arcs.indices.read((args.count * u64::from(lane_id()) / u64::from(WARP_SIZE)) as usize);
        let root = args.forest.root(target);
        let commonest = warp_reduce(key(warp_match_any(FULL_MASK, root).count_ones(), root), u64::max);
        if lane_id() == 0 {
            args.giant.store(0, commonest as u32);
        }
    }
}

crate::kernel! {
    /// Takes the other arcs of the vertices outside the giant. A warp shares the long rows.
    JoinRest = "forest_join_rest", |args: &ForestArgs| {
        let (vertex, mut rest) = args.own();
        let vertex = vertex.unwrap_or(0);
        let is_due = rest.len() > SAMPLED && args.forest.root(args.forest.parent(vertex)) != args.forest.root(args.giant.read(0));
        rest.start = if is_due { rest.start + SAMPLED } else { rest.end };
        let mut long = warp_vote_ballot(FULL_MASK, rest.len() >= WARP_SIZE);
        if rest.len() < WARP_SIZE {
            for at in rest.start..rest.end {
                args.forest.join(vertex, rest.at(at));
            }
        }
        while long != 0 {
            let owner = long.trailing_zeros();
            let theirs = from_lane(vertex, owner);
            let mut at = from_lane(rest.start, owner) + lane_id();
            let end = from_lane(rest.end, owner);
            while at < end {
                args.forest.join(theirs, rest.at(at));
                at += WARP_SIZE;
            }
            long &= long - 1;
        }
    }
}
