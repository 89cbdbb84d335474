//! Borůvka's rounds on each band, over a list of the edges that still join two trees.

use warpblas_kernels::ops::spanning::{
    BandArgs, BreakTies, MarkBand, Offer, Sow, SpanningArgs, Take,
};

use super::{Span, Tuning};
use crate::ops::links::{Links, flatten};
use crate::ops::prelude::*;
use crate::primitives::compact::compact;
use crate::primitives::keys::gather;

/// The matrix has passed the operation's check.
pub(super) fn forest(op: &Span, cx: &Context, edges: DeviceMatrix) -> Result<DeviceMatrix> {
    let taken = best_edges(op, cx, &edges)?;
    compact(cx, edges, &taken)
}

/// A bit for each position.
fn best_edges(op: &Span, cx: &Context, edges: &DeviceMatrix) -> Result<Buffer<u32>> {
    let vertices = edges.pattern.rows;
    let forest = cx.device.allocate(vertices)?;
    let least = cx.device.allocate(vertices)?;
    let best = cx.device.allocate(vertices)?;
    let taken = cx.device.zeroed(edges.pattern.entries.div_ceil(32))?;
    let args = |list| SpanningArgs {
        edges: edges.view(),
        list,
        forest: forest.pointer(),
        least: least.pointer(),
        best: best.pointer(),
        taken: taken.pointer(),
    };
    let plain = Constants::default();
    let weighing =
        plain.with(Constant::FormA, edges.form()).with(Constant::Mode, op.prefers_heavy.into());
    // SAFETY: the three arrays have a place for each vertex.
    unsafe { cx.launch::<Sow>(plain, cx.thread_each(vertices), &args(Zeroable::zeroed()))? };

    let sample = |positions: &[usize]| weights_at(cx, edges, positions);
    let mut rounds = 0;
    let mut steps = 0;
    for ceiling in op.ceilings(edges.outline(), Tuning::of(cx).spanning_band, sample)? {
        let band = |marking| BandArgs { marking, roots: forest.pointer(), ceiling };
        // SAFETY: the weights are `f64`. Each link is between vertices, and has a position in the matrix.
        unsafe {
            if rounds > 0 {
                flatten(cx, edges, &forest)?;
            }
            let mut links = Links::marked_by::<MarkBand>(cx, edges, weighing, band)?;
            while links.len() > 0 {
                steps += links.len();
                links = links.sifted_by::<Offer>(cx, weighing, args)?;
                let shape = cx.thread_each(links.len());
                cx.launch::<BreakTies>(weighing, shape, &args(links.list()))?;
                cx.launch::<Take>(plain, shape, &args(links.list()))?;
                rounds += 1;
                interrupt::check()?;
                (op.watcher)(rounds);
            }
        }
    }
    tracing::debug!(steps, rounds, "the work of a spanning forest");
    Ok(taken)
}

fn weights_at(cx: &Context, edges: &DeviceMatrix, positions: &[usize]) -> Result<Vec<f64>> {
    assert!(positions.iter().all(|&at| at < edges.pattern.entries));
    let stored = |&at: &usize| if edges.iso.is_some() { 0 } else { at as u32 };
    let sources = cx.device.upload(&Vec::from_iter(positions.iter().map(stored)))?;
    // SAFETY: the matrix has an `f64` at each of these.
    let weights = unsafe { gather(cx, &edges.values, size_of::<f64>(), &sources, sources.len())? };
    weights.into_cast().download()
}
