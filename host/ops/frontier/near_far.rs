//! Shortest paths without negative weights on the CPU.
//!
//! Rounds relax the vertices that are nearer than a threshold, as on a device, and the far ones wait in
//! a list. No step suits all weights: a long one follows arcs again and again, and a short one goes
//! through the list too often. So the rounds have a budget, and Dijkstra's method finishes what they leave.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::frontier::distances::{UNREACHED, distance, ordered, threshold_past};

use super::Watcher;
use super::cpu::{Frontier, REPORT_EVERY, Writers, arcs_of, claim};
use crate::ops::prelude::*;

/// The steps that the rounds may take for each arc and vertex. With even weights they take 1.05 to 1.25.
const BUDGET: usize = 3;

/// The [`ordered`] distances.
pub(super) fn distances(
    arcs: &HostMatrix,
    source: u32,
    first_step: f64,
    watcher: Watcher,
) -> Result<Vec<u64>> {
    let values = memory::tabulated(arcs.pattern.rows, |_| AtomicU64::new(UNREACHED))?;
    values[source as usize].store(ordered(0.0), Relaxed);
    let mut paths = Paths { arcs, values, steps: 0 };
    let waiting = paths.by_rounds(source, first_step, watcher)?;
    paths.by_heap(&waiting)?;
    tracing::debug!(steps = paths.steps, "the work of shortest paths");
    Ok(paths.values.into_iter().map(AtomicU64::into_inner).collect())
}

struct Paths<'a> {
    arcs: &'a HostMatrix,
    values: Vec<AtomicU64>,
    /// The arcs that have been followed, and the vertices that have been looked at while they waited.
    steps: usize,
}

/// Which list a vertex joins.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Near,
    Far,
}

impl Paths<'_> {
    fn value(&self, vertex: u32) -> u64 {
        self.values[vertex as usize].load(Relaxed)
    }

    /// Gives the vertices whose arcs are yet to be followed when the budget is spent.
    fn by_rounds(&mut self, source: u32, first_step: f64, watcher: Watcher) -> Result<Vec<u32>> {
        let pattern = &self.arcs.pattern;
        let budget = BUDGET * (pattern.entries + pattern.rows);
        let mut is_near = memory::zeroed::<u32>(pattern.rows.div_ceil(32))?;
        let mut near = Frontier::new(self.arcs, vec![source], watcher)?;
        let mut far = Vec::new();
        let mut step = first_step;
        let mut threshold = threshold_past(ordered(0.0), step);
        loop {
            let before = self.steps;
            while !near.vertices.is_empty() && self.steps <= budget {
                near.vertices.iter().for_each(|&vertex| is_near[vertex as usize / 32] = 0);
                let mut found = self.relax(&near, threshold, &mut is_near);
                far.extend(found.extract_if(.., |it| it.1 == Side::Far).map(|it| it.0));
                self.steps += near.arcs;
                near.replace(found.into_iter().map(|it| it.0).collect())?;
            }
            far.retain(|&vertex| self.value(vertex) >= threshold);
            let least = far.iter().map(|&vertex| self.value(vertex)).min();
            let Some(least) = least.filter(|_| self.steps <= budget) else {
                far.append(&mut near.vertices);
                return Ok(far);
            };
            // Going through the far vertices must not cost more than the arcs do.
            let followed = self.steps - before;
            step = if followed < 2 * far.len() { 2.0 * step } else { (step / 2.0).max(first_step) };
            threshold = threshold_past(least, step);
            self.steps += far.len();
            near.replace(
                far.extract_if(.., |&mut vertex| self.value(vertex) < threshold).collect(),
            )?;
        }
    }

    /// One round. Gives each near vertex that has improved, and each far one that is new.
    fn relax(&self, near: &Frontier, threshold: u64, is_near: &mut [u32]) -> Vec<(u32, Side)> {
        let weights = self.arcs.typed::<f64>();
        let is_iso = self.arcs.iso;
        let values = &self.values[..];
        let is_near = memory::atomic(is_near);
        near.follow(|vertex, at, target, found| {
            let so_far = distance(values[vertex as usize].load(Relaxed));
            let new = ordered(so_far + weights[if is_iso { 0 } else { at }]);
            if new >= values[target as usize].load(Relaxed) {
                return;
            }
            let old = values[target as usize].fetch_min(new, Relaxed);
            if new < old.min(threshold) && claim(is_near, target, Writers::Many) {
                found.push((target, Side::Near));
            } else if new >= threshold && old == UNREACHED {
                found.push((target, Side::Far));
            }
        })
    }

    /// Always takes the nearest vertex that waits, so it follows no arc twice.
    fn by_heap(&mut self, waiting: &[u32]) -> Result<()> {
        let out = arcs_of(self.arcs);
        let weights = self.arcs.typed::<f64>();
        let mut heap: BinaryHeap<_> =
            waiting.iter().map(|&vertex| Reverse((self.value(vertex), vertex))).collect();
        let mut checked = self.steps;
        while let Some(Reverse((value, vertex))) = heap.pop() {
            self.steps += 1;
            if value > self.value(vertex) {
                continue;
            }
            for at in out.row_range(vertex as usize) {
                let target = out.indices[at];
                let new = ordered(distance(value) + weights[if self.arcs.iso { 0 } else { at }]);
                if new < self.value(target) {
                    self.values[target as usize].store(new, Relaxed);
                    heap.push(Reverse((new, target)));
                }
                self.steps += 1;
            }
            if self.steps - checked >= REPORT_EVERY {
                checked = self.steps;
                interrupt::check()?;
            }
        }
        Ok(())
    }
}
