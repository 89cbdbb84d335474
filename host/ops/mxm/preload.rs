//! Readies the kernels that counting triangles uses, by counting those of a tiny graph.

use super::{Mxm, Tuning, Variant, device::dot_total};
use crate::Result;
use crate::primitives::Context;
use crate::storage::{Format, HostMatrix, Pattern, Uploads};

/// With the thresholds below, a clique of this size has both short pairs and resident rows.
const VERTICES: u32 = 40;

pub(crate) fn preload(cx: &Context) -> Result<()> {
    let edges: Vec<_> =
        (0..VERTICES).flat_map(|i| (i + 1..VERTICES).map(move |j| [i, j])).collect();
    let columns = edges.iter().map(|edge| edge[1]).collect();
    let u =
        Pattern::from_sorted([VERTICES as usize; 2], Format::Sparse, |at| edges[at][0], columns)?;
    let u = &Uploads::default().upload(&cx.device, &HostMatrix::structure_of(u))?;
    let eager = cx.tuned(&[
        Tuning::survey_from.set_to(0),
        Tuning::buckets_from_length.set_to(0),
        Tuning::buckets_from_work.set_to(0),
        Tuning::resident_work.set_to(0),
        Tuning::sieve_up_to.set_to(0),
        Tuning::short.set_to(8),
        Tuning::search_fewest.set_to(32),
        Tuning::wedges_from.set_to(0),
        Tuning::wedges_up_to.set_to(u32::MAX),
    ]);
    for last in [
        Tuning::narrow_from.set_to(u32::MAX),
        Tuning::hubs_from.set_to(0),
        Tuning::sieve_up_to.set_to(u32::MAX),
        Tuning::variant.set_to(Variant::Sieve.code()),
        Tuning::variant.set_to(Variant::Thread.code()),
    ] {
        dot_total(&eager.tuned(&[last]), &Mxm::COUNTING.on([u; 3]))?;
    }
    Ok(())
}
