//! Readies the kernels that counting triangles uses, by counting those of a tiny graph.

use super::{Mxm, Tuning, Variant, device::dot_total};
use crate::Result;
use crate::primitives::Context;
use crate::storage::{Matrix, Uploads};

/// With the thresholds below, a clique of this size has both short pairs and resident rows.
const VERTICES: usize = 40;

pub(crate) fn preload(cx: &Context) -> Result<()> {
    let edges = (0..VERTICES).flat_map(|i| (i + 1..VERTICES).map(move |j| (i, j)));
    let u = Matrix::iso_from_positions(VERTICES, VERTICES, edges, true)?;
    let u = &Uploads::default().upload(&cx.device, u.raw())?;
    let eager = [
        Tuning::survey_from.set_to(0),
        Tuning::buckets_from_length.set_to(0),
        Tuning::buckets_from_work.set_to(0),
        Tuning::resident_work.set_to(0),
        Tuning::sieve_up_to.set_to(0),
        Tuning::short.set_to(8),
        Tuning::search_fewest.set_to(32),
    ];
    for last in [
        Tuning::narrow_from.set_to(u32::MAX),
        Tuning::hubs_from.set_to(0),
        Tuning::variant.set_to(Variant::Sieve.code()),
        Tuning::variant.set_to(Variant::Thread.code()),
    ] {
        let overrides = [&cx.overrides[..], &eager, &[last]].concat();
        let cx = Context::new(cx.device.clone(), overrides);
        dot_total(&cx, &Mxm::COUNTING.on([u; 3]))?;
    }
    Ok(())
}
