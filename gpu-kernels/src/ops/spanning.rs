//! A spanning forest by Borůvka's method: in each round, every tree takes the best edge that leaves it.
//!
//! Edges are in a strict order, by [`cost`] and then by position, so those that a round takes close no cycle.
//! That is 96 bits, so one atomic minimum finds a tree's least cost, and another the first edge that has it.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use super::components::Forest;
use super::frontier::distances::ordered;
use super::links::{Link, List, Marking};
use crate::constants::constant;
use crate::view::{Form, View};

/// An integer that is less for the better of two finite weights, and under `u64::MAX`. The two zeros tie.
#[inline(always)]
pub fn cost(weight: f64, prefers_heavy: bool) -> u64 {
    ordered(if prefers_heavy { -weight } else { weight } + 0.0)
}

/// A place in the order of the edges.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct Rank {
    /// The [`cost`] of an edge.
    pub cost: u64,
    /// Its position.
    pub position: u64,
}

impl Rank {
    /// After all edges.
    pub const LAST: Self = Self { cost: u64::MAX, position: u64::MAX };
}

/// The [`cost`] at a position of a matrix of `FormA`. `Mode` is 1 if heavy edges are preferred.
#[inline(always)]
fn cost_at(edges: View, position: u32) -> u64 {
    let at = if constant!(FormA) & Form::ISO != 0 { 0 } else { position as usize };
    cost(edges.values.cast::<f64>().read(at), constant!(Mode) != 0)
}

/// The arguments of [`MarkBand`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct BandArgs {
    /// Of the symmetric matrix of `f64` weights.
    pub marking: Marking,
    /// The root of each vertex.
    pub roots: Global<u32>,
    /// The last place that is in the band.
    pub ceiling: Rank,
}

impl BandArgs {
    /// The last band holds every edge, so it reads no weight.
    #[inline(always)]
    fn is_in_band(&self, position: u32) -> bool {
        if self.ceiling == Rank::LAST {
            return true;
        }
        let cost = cost_at(self.marking.matrix, position);
        Rank { cost, position: position.into() } <= self.ceiling
    }
}

crate::kernel! {
    /// Marks the edges above the diagonal that join two trees, up to the ceiling.
    MarkBand = "spanning_mark", |args: &BandArgs| {
        args.marking.mark(#[inline(always)] |Link { from, to, position }| {
            from < to
                && args.is_in_band(position)
                && args.roots.read(from as usize) != args.roots.read(to as usize)
        });
    }
}

/// The arguments of the other kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SpanningArgs {
    /// The symmetric matrix of `f64` weights.
    pub edges: View,
    /// The edges that may join two trees.
    pub list: List,
    /// Where each vertex points.
    pub forest: Global<u32>,
    /// For each root, the least cost of a link. Between rounds, all bits are set.
    pub least: Global<u64>,
    /// For each root, the position of its best link. Between rounds, all bits are set.
    pub best: Global<u32>,
    /// A bit for each position, which is set once its edge is in the forest.
    pub taken: Global<u32>,
}

// Each looks before it lowers a minimum, since all of a large tree's links meet at its root.
impl SpanningArgs {
    #[inline(always)]
    fn offer(&self, root: u32, cost: u64) {
        if cost < self.least.recent(root as usize) {
            self.least.atomic_min(root as usize, cost);
        }
    }

    #[inline(always)]
    fn contend(&self, root: u32, cost: u64, position: u32) {
        if cost == self.least.read(root as usize) && position < self.best.recent(root as usize) {
            self.best.atomic_min(root as usize, position);
        }
    }

    /// Whether this is a root's best link, which then clears both minima.
    #[inline(always)]
    fn wins(&self, root: u32, position: u32) -> bool {
        let is_best = self.best.recent(root as usize) == position;
        if is_best {
            self.best.atomic_max(root as usize, u32::MAX);
            self.least.store(root as usize, u64::MAX);
        }
        is_best
    }
}

crate::kernel! {
    /// Makes each vertex a tree of its own, with a thread for each.
    Sow = "spanning_sow", |args: &SpanningArgs| {
        let vertex = index_1d();
        if vertex < args.edges.columns as usize {
            args.forest.store(vertex, vertex as u32);
            args.least.store(vertex, u64::MAX);
            args.best.store(vertex, u32::MAX);
        }
    }
}

crate::kernel! {
    /// Passes on the links that join two trees, and offers their costs to both.
    Offer = "spanning_offer", |args: &SpanningArgs| {
        let link = args.list.own().and_then(#[inline(always)] |link| link.between_roots(args.forest));
        if let Some(link) = link {
            let cost = cost_at(args.edges, link.position);
            args.offer(link.from, cost);
            args.offer(link.to, cost);
        }
        args.list.pass_on(link);
    }
}

crate::kernel! {
    /// Finds the first of each tree's cheapest links.
    BreakTies = "spanning_break_ties", |args: &SpanningArgs| {
        if let Some(link) = args.list.own() {
            let cost = cost_at(args.edges, link.position);
            args.contend(link.from, cost, link.position);
            args.contend(link.to, cost, link.position);
        }
    }
}

crate::kernel! {
    /// Takes each link that is the best of one of its trees.
    Take = "spanning_take", |args: &SpanningArgs| {
        let Some(Link { from, to, position }) = args.list.own() else { return };
        if args.wins(from, position) | args.wins(to, position) {
            args.taken.atomic_or(position as usize / 32, 1 << (position % 32));
            args.forest.join(from, to);
        }
    }
}
