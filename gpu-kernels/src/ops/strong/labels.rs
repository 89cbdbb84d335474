//! Decides a list of arcs between trees, by spreading labels along them and against them.
//!
//! A tree's two labels name the first that is known to reach it, and the first that it is known to reach, in a
//! shuffled order. If both name one tree, the two lie on a cycle. Once the labels have settled, they are the same
//! all round each cycle, so an arc whose ends differ in one is on none.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, warp_vote_any};

use crate::collective::lane_id;
use crate::constants::constant;
use crate::ops::components::Forest;
use crate::ops::links::{Link, List};
use crate::primitives::{SPREAD, UNSPREAD};
use crate::view::{Matrix, View};

/// Which of a tree's labels.
#[derive(Clone, Copy)]
enum Way {
    /// It spreads along the arcs.
    Forward,
    Backward,
}

/// The arguments of the kernels here, which have a thread for each link.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct LabelArgs {
    /// Of `FormA`: the arcs out of each vertex.
    pub out: View,
    /// The arcs that may lie on a cycle.
    pub list: List,
    /// Where each vertex points.
    pub forest: Global<u32>,
    /// Two for each vertex, which start with all bits set.
    pub labels: Global<u32>,
    /// A word for each pass, which it raises from 0 if it lowers a label.
    pub changes: Global<u32>,
    /// The number of this pass.
    pub pass: u64,
    /// Chooses the order.
    pub salt: u32,
    /// 1 if the labels have settled.
    pub are_settled: u32,
}

impl LabelArgs {
    /// A vertex's place in the order. By their own numbers, a path could need a pass for each.
    #[inline(always)]
    fn shuffled(&self, vertex: u32) -> u32 {
        let mixed = vertex.wrapping_add(self.salt).wrapping_mul(SPREAD);
        (mixed ^ mixed >> 16).wrapping_mul(SPREAD)
    }

    /// The inverse of [`Self::shuffled`].
    #[inline(always)]
    fn named_by(&self, label: u32) -> u32 {
        let mixed = label.wrapping_mul(UNSPREAD);
        (mixed ^ mixed >> 16).wrapping_mul(UNSPREAD).wrapping_sub(self.salt)
    }

    #[inline(always)]
    fn label(&self, vertex: u32, way: Way) -> u32 {
        self.labels.recent(2 * vertex as usize + way as usize).min(self.shuffled(vertex))
    }

    /// Hands a label on, and says whether that lowered one. What reaches the tree that a label names reaches
    /// this one too, so it hands on that tree's label, which crosses a path in few passes.
    #[inline(always)]
    fn spread(&self, from: u32, to: u32, way: Way) -> bool {
        let label = self.label(self.named_by(self.label(from, way)), way);
        let is_lower = label < self.label(to, way);
        if is_lower {
            self.labels.atomic_min(2 * to as usize + way as usize, label);
        }
        is_lower
    }

    #[inline(always)]
    fn may_be_on_cycle(&self, Link { from, to, .. }: Link) -> bool {
        self.are_settled == 0
            || (self.label(from, Way::Forward) == self.label(to, Way::Forward)
                && self.label(from, Way::Backward) == self.label(to, Way::Backward))
    }
}

crate::kernel! {
    /// Joins the ends of each arc that has an opposite, as most streets do. The links must be between their own
    /// rows and columns.
    JoinOpposites = "strong_join_opposites", |args: &LabelArgs| {
        let Some(Link { from, to, .. }) = args.list.own() else { return };
        if from < to && Matrix::new(args.out, constant!(FormA)).row(to, true).find(from).is_some() {
            args.forest.join(from, to);
        }
    }
}

crate::kernel! {
    /// One pass, which does nothing if the last one lowered no label.
    Spread = "strong_spread", |args: &LabelArgs| {
        let pass = args.pass as usize;
        if pass > 0 && args.changes.read(pass - 1) == 0 {
            return;
        }
        let has_lowered = args.list.own().is_some_and(#[inline(always)] |Link { from, to, .. }| {
            args.spread(from, to, Way::Forward) | args.spread(to, from, Way::Backward)
        });
        if warp_vote_any(FULL_MASK, has_lowered) && lane_id() == 0 && args.changes.recent(pass) == 0 {
            args.changes.atomic_or(pass, 1);
        }
    }
}

crate::kernel! {
    /// Joins each tree to the one that both of its labels name, if they agree.
    JoinCycles = "strong_join_cycles", |args: &LabelArgs| {
        let Some(Link { from, .. }) = args.list.own() else { return };
        let label = args.label(from, Way::Forward);
        if label == args.label(from, Way::Backward) {
            args.forest.join(from, args.named_by(label));
        }
    }
}

crate::kernel! {
    /// Passes on the links between two trees that may lie on a cycle.
    Sift = "strong_sift", |args: &LabelArgs| {
        let link = args.list.own().filter(#[inline(always)] |&link| args.may_be_on_cycle(link));
        args.list.pass_on(link.and_then(#[inline(always)] |link| link.between_roots(args.forest)));
    }
}
