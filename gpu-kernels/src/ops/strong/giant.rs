//! Finds the giant component, or a part of it: what a search each way from one pivot has reached.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, warp_reduce, warp_vote_ballot};

use crate::collective::lane_id;
use crate::constants::constant;
use crate::ops::links::Marking;
use crate::primitives::key;
use crate::view::{Matrix, View};

/// A bit for each of 32 vertices. One in neither word has no way in or none out, so it is on no cycle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Kinds {
    /// Those in the giant.
    giant: u32,
    /// The others that have arcs both in and out.
    open: u32,
}

impl Kinds {
    /// With a vertex's own bits, as 0 or 1.
    #[inline(always)]
    fn of(all: Global<Self>, vertex: u32) -> Self {
        let Self { giant, open } = all.read(vertex as usize / 32);
        Self { giant: giant >> (vertex % 32) & 1, open: open >> (vertex % 32) & 1 }
    }
}

/// The arguments of the kernels that have a thread for each vertex.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct GiantArgs {
    /// Of `FormA`: the arcs out of each vertex.
    pub out: View,
    /// Of `FormB`: the arcs into each vertex.
    pub into: View,
    /// One word, from 0: the [`key`] of the pivot's lesser degree, and the pivot.
    pub pivot: Global<u64>,
    /// The level of each vertex in the search each way, which is 0 for the pivot and where none was found.
    pub levels: [Global<u32>; 2],
    /// Gets two bits for each vertex.
    pub kinds: Global<Kinds>,
    /// One word, from `u32::MAX`: the least vertex in the giant.
    pub least: Global<u32>,
    /// Gets the root of each vertex.
    pub forest: Global<u32>,
}

impl GiantArgs {
    /// This thread's vertex, if it has one.
    #[inline(always)]
    fn own(&self) -> Option<u32> {
        (index_1d() < self.out.columns as usize).then_some(index_1d() as u32)
    }

    #[inline(always)]
    fn lesser_degree(&self, vertex: u32) -> u32 {
        let out = Matrix::new(self.out, constant!(FormA)).row(vertex, true);
        let into = Matrix::new(self.into, constant!(FormB)).row(vertex, true);
        out.len().min(into.len())
    }

    #[inline(always)]
    fn is_in_giant(&self, vertex: u32) -> bool {
        let at = vertex as usize;
        vertex == self.pivot.read(0) as u32
            || (self.levels[0].read(at) != 0 && self.levels[1].read(at) != 0)
    }
}

crate::kernel! {
    /// Finds the vertex that has the most arcs both in and out.
    FindPivot = "strong_pivot", |args: &GiantArgs| {
        let merit = args.own().map_or(0, #[inline(always)] |vertex| key(args.lesser_degree(vertex), vertex));
        let best = warp_reduce(merit, u64::max);
        if lane_id() == 0 && best > args.pivot.recent(0) {
            args.pivot.atomic_max(0, best);
        }
    }
}

crate::kernel! {
    /// Finds the kind of each vertex, and the least in the giant.
    Classify = "strong_classify", |args: &GiantArgs| {
        let is_in_giant = args.own().is_some_and(#[inline(always)] |vertex| args.is_in_giant(vertex));
        let is_open = !is_in_giant && args.own().is_some_and(#[inline(always)] |vertex| args.lesser_degree(vertex) > 0);
        let giant = warp_vote_ballot(FULL_MASK, is_in_giant);
        let open = warp_vote_ballot(FULL_MASK, is_open);
        if let (0, Some(first)) = (lane_id(), args.own()) {
            args.kinds.store(first as usize / 32, Kinds { giant, open });
            if giant != 0 && first < args.least.recent(0) {
                args.least.atomic_min(0, first + giant.trailing_zeros());
            }
        }
    }
}

crate::kernel! {
    /// Makes one tree of the giant, and one of each other vertex.
    PlantGiant = "strong_plant", |args: &GiantArgs| {
        if let Some(vertex) = args.own() {
            let is_in_giant = Kinds::of(args.kinds, vertex).giant != 0;
            args.forest.store(vertex as usize, if is_in_giant { args.least.read(0) } else { vertex });
        }
    }
}

/// The arguments of [`MarkOpen`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct OpenArgs {
    /// Of the arcs.
    pub marking: Marking,
    /// As [`Classify`] left them.
    pub kinds: Global<Kinds>,
}

crate::kernel! {
    /// Marks the arcs between two open vertices, or between one and the giant.
    MarkOpen = "strong_mark", |args: &OpenArgs| {
        args.marking.mark(#[inline(always)] |arc| {
            let from = Kinds::of(args.kinds, arc.from);
            let to = Kinds::of(args.kinds, arc.to);
            (from.open & (to.open | to.giant)) | (from.giant & to.open) != 0
        });
    }
}
