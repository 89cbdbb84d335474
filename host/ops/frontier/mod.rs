//! The algorithms that work outwards from a frontier. Each takes a square, compressed matrix of arcs,
//! and gives a dense row with a value for each vertex.

mod cores;
mod cpu;
mod device;
mod distances;
mod exact;
mod near_far;
mod nearby;
mod negative;
mod scale;
mod search;
mod tuning;

use warpblas_kernels::view::MAX_POSITIONS;

pub(super) use self::nearby::levels_nearby;
pub(crate) use self::tuning::Tuning;
pub(crate) use self::{cores::Cores, distances::Distances, scale::Scale, search::Search};
use crate::ops::prelude::*;

/// Is told how many rounds have been done.
pub(crate) type Watcher<'a> = &'a (dyn Fn(u64) + Sync);

/// The cost is of `steps` for each arc and vertex.
pub(super) fn check(name: &str, arcs: Outline, source: Option<u32>, steps: f64) -> Result<Cost> {
    if arcs.rows != arcs.columns
        || arcs.is_dense()
        || source.is_some_and(|it| it as usize >= arcs.rows)
    {
        return Err(Error::invalid(format!(
            "{name} takes a square, compressed matrix, and starts from one of its rows"
        )));
    }
    Ok(Cost::in_loop(steps, arcs.entries + arcs.rows))
}

/// That of two queues, and of `per_vertex` bytes.
pub(super) fn scratch(arcs: Outline, per_vertex: usize) -> Option<u64> {
    (arcs.entries.max(arcs.rows) <= MAX_POSITIONS)
        .then(|| (16 * device::pieces(arcs) + per_vertex * arcs.rows) as u64)
}
