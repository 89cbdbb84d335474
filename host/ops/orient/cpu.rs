//! Orients a graph on the CPU.
//!
//! At its peak this holds 16 bytes for each edge, besides the list.

use crate::ops::degrees::sum_at_ends;
use crate::ops::prelude::*;
use crate::ops::relabel::names::{invert, order_by};
use crate::primitives::move_entries::{pattern_of_places, sort_places};

fn ascending([u, v]: [u32; 2]) -> [u32; 2] {
    [u.min(v), u.max(v)]
}

/// The edges are between `0..vertices`.
pub(super) fn orient(edges: &[[u32; 2]], vertices: usize) -> Result<[HostMatrix; 3]> {
    let mut sorted = memory::tabulated(edges.len(), |at| ascending(edges[at]))?;
    sort_places(&mut sorted, [vertices; 2])?;
    let mut simple = memory::filtered(sorted.len(), |at| {
        Some(sorted[at]).filter(|&[u, v]| u != v && (at == 0 || sorted[at - 1] != [u, v]))
    })?;
    drop(sorted);

    let degrees = sum_at_ends(vertices, simple.len(), |task| {
        simple[task].iter().map(|&[u, v]| (u as usize, v as usize, 1))
    })?;
    let order = order_by(vertices, |vertex| degrees[vertex] as u32)?;
    let rows = invert(&order)?;
    parallel::map(simple.chunks_mut(GRAIN), |edges| {
        edges.iter_mut().for_each(|edge| *edge = ascending(edge.map(|end| rows[end as usize])));
    });
    sort_places(&mut simple, [vertices; 2])?;
    let upper = HostMatrix::structure_of(pattern_of_places(&simple, [vertices; 2])?);
    Ok([upper, HostMatrix::column(order), HostMatrix::column(degrees)])
}
