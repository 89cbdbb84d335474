//! Shortest paths with negative weights on the CPU, by Bellman and Ford's queue.
//!
//! Each vertex points to the one that last improved it. Those pointers form a loop only along a negative
//! cycle, and soon do if there is one, so looking for a loop now and then ends the run early.

use std::collections::VecDeque;

use warpblas_kernels::ops::frontier::distances::{UNREACHED, distance, ordered};

use super::Watcher;
use super::cpu::arcs_of;
use crate::ops::prelude::*;

const NONE: u32 = u32::MAX;

/// The [`ordered`] distances, or `None` if a negative cycle is reached.
pub(super) fn distances(
    arcs: &HostMatrix,
    source: u32,
    watcher: Watcher,
) -> Result<Option<Vec<u64>>> {
    let (out, weights, vertices) = (arcs_of(arcs), arcs.typed::<f64>(), arcs.pattern.rows);
    let (mut values, mut parents) =
        (memory::tabulated(vertices, |_| UNREACHED)?, memory::tabulated(vertices, |_| NONE)?);
    let (mut queue, mut is_queued) = (VecDeque::from([source]), memory::zeroed::<bool>(vertices)?);
    let (mut work, mut looks) = (0, 0);
    values[source as usize] = ordered(0.0);
    while let Some(vertex) = queue.pop_front() {
        is_queued[vertex as usize] = false;
        for at in out.row_range(vertex as usize) {
            let new =
                ordered(distance(values[vertex as usize]) + weights[if arcs.iso { 0 } else { at }]);
            let target = out.indices[at] as usize;
            if new < values[target] {
                (values[target], parents[target]) = (new, vertex);
                queue.extend(
                    (!std::mem::replace(&mut is_queued[target], true)).then_some(target as u32),
                );
            }
            work += 1;
        }
        // Rounding can stop the distances from falling for ever, so the end has a look too.
        if work >= 4 * vertices || queue.is_empty() {
            if has_loop(&parents)? {
                return Ok(None);
            }
            (work, looks) = (0, looks + 1);
            interrupt::check()?;
            watcher(looks);
        }
    }
    Ok(Some(values))
}

fn has_loop(parents: &[u32]) -> Result<bool> {
    let mut walks = memory::tabulated(parents.len(), |_| NONE)?;
    Ok((0..parents.len() as u32).any(|start| {
        let mut vertex = start;
        while vertex != NONE && walks[vertex as usize] == NONE {
            walks[vertex as usize] = start;
            vertex = parents[vertex as usize];
        }
        vertex != NONE && walks[vertex as usize] == start
    }))
}
