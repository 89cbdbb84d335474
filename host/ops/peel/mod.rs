//! Finishes a truss by removing weak edges one at a time.
//!
//! Rounds look at every edge, and a mesh loses only its rim in each. This looks only at the
//! triangles of the edges that go, but on one thread.

use std::sync::Arc;

use crate::ops::prelude::*;
use crate::primitives::transpose;

/// The column and position of each entry in a row.
fn entries_in(pattern: &Pattern, row: usize) -> impl Iterator<Item = (usize, usize)> {
    let indices = pattern.compressed().expect("a graph is compressed").indices;
    pattern.row_range(row).map(|at| (indices[at] as usize, at))
}

/// `support` is compressed and strictly upper triangular, with the `u32` triangles on each edge. The
/// result is its largest part in which every edge has `needed`, with the supports in that part.
pub(crate) fn peel(support: &HostMatrix, needed: u32) -> Result<HostMatrix> {
    let upper = &support.pattern;
    let numbered = Values::from_vec(memory::tabulated(upper.entries, |at| at as u64)?);
    let mirrored = transpose::on_cpu(&HostMatrix::new(Arc::clone(upper), numbered, false))?;
    let (lower, sources) = (&mirrored.pattern, mirrored.typed::<u64>());
    let degree = |vertex| lower.row_range(vertex).len() + upper.row_range(vertex).len();
    let neighbours = |vertex| {
        let below = entries_in(lower, vertex).map(|(other, at)| (other, sources[at] as usize));
        below.chain(entries_in(upper, vertex))
    };

    let mut counts = memory::copied(support.typed::<u32>())?;
    let (mut gone, mut weak) = (memory::zeroed::<bool>(upper.entries)?, Vec::new());
    for edge in upper.walk(0..upper.entries).filter(|&(_, _, at)| counts[at] < needed) {
        memory::push(&mut weak, edge)?;
    }
    while let Some((u, v, at)) = weak.pop() {
        gone[at] = true;
        let (u, v) = if degree(u) <= degree(v) { (u, v) } else { (v, u) };
        for (w, from_u) in neighbours(u).filter(|&(_, at)| !gone[at]) {
            let Some(from_v) = upper.position(v.min(w), v.max(w)).filter(|&at| !gone[at]) else {
                continue;
            };
            for (end, at) in [(u, from_u), (v, from_v)] {
                if counts[at] == needed {
                    memory::push(&mut weak, (end, w, at))?;
                }
                counts[at] -= 1;
            }
        }
    }
    let counted = HostMatrix::new(Arc::clone(upper), Values::from_vec(counts), false);
    counted.select(upper.format() == Format::Hypersparse, |_, _, at| !gone[at])
}
