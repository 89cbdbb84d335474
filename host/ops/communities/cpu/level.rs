//! A level's graph in host memory.

use std::borrow::Cow;
use std::ops::Range;

use crate::cpu::{memory, parallel};

/// How many vertices ahead a row is asked for.
const AHEAD: usize = 4;

/// A symmetric graph: the input, or one whose vertices are the parts of the level before.
pub(in crate::ops::communities) struct Level<'a> {
    pub(super) offsets: Cow<'a, [usize]>,
    /// In no order within a row.
    pub(super) targets: Cow<'a, [u32]>,
    /// If there are none, each arc weighs 1.
    pub(super) weights: Option<Vec<u64>>,
    pub(super) degrees: Vec<u64>,
}

impl Level<'_> {
    pub(super) fn vertices(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(super) fn row(&self, vertex: u32) -> Range<usize> {
        self.offsets[vertex as usize]..self.offsets[vertex as usize + 1]
    }

    /// Each target and weight of a vertex.
    #[inline]
    pub(super) fn arcs(&self, vertex: u32) -> impl Iterator<Item = (u32, u64)> {
        let row = self.row(vertex);
        let weights = self.weights.as_ref().map_or(&[][..], |it| &it[row.clone()]);
        let weight = |at: usize| weights.get(at).copied().unwrap_or(1);
        self.targets[row].iter().enumerate().map(move |(at, &target)| (target, weight(at)))
    }

    /// The weight of a vertex's arcs to the targets that `counts`. A loop counts twice.
    pub(super) fn weight_to(&self, vertex: u32, counts: impl Fn(u32) -> bool) -> u64 {
        let arcs = self.arcs(vertex).filter(|&(target, _)| counts(target));
        arcs.map(|(target, weight)| weight << u32::from(target == vertex)).sum()
    }

    /// Asks for the rows of some vertices that come soon in a list.
    #[inline]
    pub(super) fn prefetch_ahead(&self, list: &[u32]) {
        if let Some(&later) = list.get(2 * AHEAD) {
            memory::prefetch(&self.offsets, later as usize);
            let start = self.offsets[list[AHEAD] as usize];
            memory::prefetch(&self.targets, start);
            memory::prefetch(&self.targets, start + 16);
            if let Some(weights) = &self.weights {
                memory::prefetch(weights, start);
            }
        }
    }

    /// Asks for the values at the first targets of the second vertex in a list.
    #[inline]
    pub(super) fn prefetch_next_targets(&self, list: &[u32], values: &[u32]) {
        if let Some(&next) = list.get(1) {
            for &target in self.targets[self.row(next)].iter().take(32) {
                memory::prefetch(values, target as usize);
            }
        }
    }

    /// Runs of vertices that are each about this much work.
    pub(super) fn runs(&self, work: usize) -> Vec<Range<usize>> {
        parallel::balanced(self.vertices(), work, |vertex| 8 * vertex + self.offsets[vertex])
    }
}
