//! Readies the kernels that counting triangles uses, by counting those of a tiny graph.

use super::{Mxm, Variant, device::dot_total};
use crate::Result;
use crate::primitives::Context;
use crate::storage::{Matrix, Uploads};

/// With the thresholds below, a clique of this size has both short pairs and resident rows.
const VERTICES: usize = 40;

pub(crate) fn preload(cx: &Context) -> Result<()> {
    let edges = (0..VERTICES).flat_map(|i| (i + 1..VERTICES).map(move |j| (i, j)));
    let u = Matrix::iso_from_positions(VERTICES, VERTICES, edges, true)?;
    let u = &Uploads::default().upload(&cx.device, u.raw())?;
    let eager =
        ["survey_from", "buckets_from_length", "buckets_from_work", "resident_work", "sieve_up_to"]
            .map(|name| (name, 0));
    let forced = |variant: Variant| ("variant", variant.code());
    for last in [
        ("narrow_from", u32::MAX),
        ("hubs_from", 0),
        forced(Variant::Sieve),
        forced(Variant::Thread),
    ] {
        let more = eager
            .into_iter()
            .chain([("short", 8), ("search_fewest", 32), last])
            .map(|(name, value)| (name.into(), value));
        let cx =
            Context::new(cx.device.clone(), cx.overrides.iter().cloned().chain(more).collect());
        dot_total(&cx, &Mxm::COUNTING.on([u; 3]))?;
    }
    Ok(())
}
