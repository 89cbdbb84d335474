//! Shortest paths with negative weights on the CPU, by Bellman and Ford's queue with Tarjan's tree.
//!
//! Paths are compared by the exact sums of their [`Dyadic::raised`] weights. A vertex improves one of its
//! own ancestors only along a cycle that is negative by those sums, and some vertex does if there is one.

use std::collections::VecDeque;

use warpblas_kernels::ops::frontier::distances::{UNREACHED, distance, ordered};

use super::Watcher;
use super::cpu::{REPORT_EVERY, arcs_of};
use super::exact::{Dyadic, Sum};
use crate::ops::prelude::*;

/// A sum needs this many bits more than its terms: 32 for the arcs of a path, and one for the sign.
const HEADROOM: i32 = 33;

/// The [`ordered`] distances, or `None` if a negative cycle is reached.
pub(super) fn distances(
    arcs: &HostMatrix,
    source: u32,
    watcher: Watcher,
) -> Result<Option<Vec<u64>>> {
    let terms = arcs.typed::<f64>().iter().filter_map(|&weight| Dyadic::raised(weight));
    let unit = terms.clone().map(|term| term.exponent).min().unwrap_or(0);
    let ceiling = terms.map(Dyadic::ceiling).max().unwrap_or(0);
    match ceiling - unit + HEADROOM {
        ..=128 => in_words::<2>(arcs, source, unit, watcher),
        129..=512 => in_words::<8>(arcs, source, unit, watcher),
        // Enough for all from 2⁻¹⁰⁷⁵ to 2¹⁰²⁴.
        _ => in_words::<34>(arcs, source, unit, watcher),
    }
}

fn in_words<const WORDS: usize>(
    arcs: &HostMatrix,
    source: u32,
    unit: i32,
    watcher: Watcher,
) -> Result<Option<Vec<u64>>> {
    let out = arcs_of(arcs);
    let weights = arcs.typed::<f64>();
    let vertices = arcs.pattern.rows;
    let mut sums = memory::tabulated(vertices, |_| Sum::<WORDS>::GREATEST)?;
    let mut values = memory::tabulated(vertices, |_| UNREACHED)?;
    sums[source as usize] = Sum::ZERO;
    values[source as usize] = ordered(0.0);

    let mut tree = Tree::new(vertices, source as usize)?;
    let mut queue = VecDeque::from([source]);
    let mut is_queued = memory::zeroed::<bool>(vertices)?;
    let mut steps = 0;
    let mut reports = 0;
    while let Some(vertex) = queue.pop_front() {
        let vertex = vertex as usize;
        is_queued[vertex] = false;
        if !tree.holds(vertex) {
            continue;
        }
        for at in out.row_range(vertex) {
            let target = out.indices[at] as usize;
            let weight = weights[if arcs.iso { 0 } else { at }];
            let sum =
                Dyadic::raised(weight).map_or(sums[vertex], |term| sums[vertex].plus(term, unit));
            if !sum.is_below(&sums[target]) {
                continue;
            }
            tree.cut(target);
            if !tree.holds(vertex) {
                return Ok(None);
            }
            tree.attach(target, vertex);
            sums[target] = sum;
            values[target] = ordered(distance(values[vertex]) + weight);
            if !is_queued[target] {
                is_queued[target] = true;
                queue.push_back(target as u32);
            }
        }
        steps += out.row_range(vertex).len() + 1;
        if steps / REPORT_EVERY > reports {
            reports = steps / REPORT_EVERY;
            interrupt::check()?;
            watcher(reports as u64);
        }
    }
    tracing::debug!(steps, "the work of shortest paths");
    Ok(Some(values))
}

/// The best paths so far, as a ring of their vertices in preorder.
///
/// When a vertex improves, those below it are sure to. They leave the tree until they do, so that they
/// do not pass stale distances on.
struct Tree {
    next: Vec<u32>,
    previous: Vec<u32>,
    /// The root's is 1, and that of a vertex outside the tree is 0.
    depths: Vec<u32>,
}

impl Tree {
    fn new(vertices: usize, root: usize) -> Result<Self> {
        let mut tree = Self {
            next: memory::zeroed(vertices)?,
            previous: memory::zeroed(vertices)?,
            depths: memory::zeroed(vertices)?,
        };
        tree.link(root, root);
        tree.depths[root] = 1;
        Ok(tree)
    }

    fn holds(&self, vertex: usize) -> bool {
        self.depths[vertex] > 0
    }

    /// Takes out a vertex and all below it.
    fn cut(&mut self, vertex: usize) {
        if !self.holds(vertex) {
            return;
        }
        let depth = std::mem::take(&mut self.depths[vertex]);
        let mut after = self.next[vertex] as usize;
        while self.depths[after] > depth {
            self.depths[after] = 0;
            after = self.next[after] as usize;
        }
        self.link(self.previous[vertex] as usize, after);
    }

    /// Adds a leaf.
    fn attach(&mut self, vertex: usize, parent: usize) {
        self.link(vertex, self.next[parent] as usize);
        self.link(parent, vertex);
        self.depths[vertex] = self.depths[parent] + 1;
    }

    fn link(&mut self, first: usize, second: usize) {
        self.next[first] = second as u32;
        self.previous[second] = first as u32;
    }
}
