//! Counts, at each entry of the mask, of A and of B, the terms of the product that it takes part in.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::memory::Outcome;
use super::{Mxm, cpu, device};
use crate::ops::prelude::*;

/// Gives a matrix of `u32` on the pattern of each of the first `K` inputs, which are all compressed.
///
/// `K` is 3, or it is 1 and the inputs are one matrix, which gets all three counts. For the upper
/// triangle of a graph those are the triangles on each edge, with each triangle found only once.
pub(crate) struct Tally<const K: usize>;

impl<const K: usize> Tally<K> {
    /// Has `count` add to a counter for each entry of the mask, of A and of B.
    fn on_host(
        inputs: &[HostMatrix; 3],
        count: impl FnOnce([&[AtomicU32]; 3]) -> Result<()>,
    ) -> Result<Vec<Array>> {
        let zeros = inputs[..K].iter().map(|input| memory::zeroed(input.pattern.entries));
        let mut counts: Vec<Vec<u32>> = zeros.collect::<Result<_>>()?;
        let shared: Vec<_> = counts.iter_mut().map(|counts| memory::atomic(counts)).collect();
        count([0, 1, 2].map(|at| shared[at % K]))?;
        let on = |(input, counts): (&HostMatrix, _)| {
            HostMatrix::with_values(Arc::clone(&input.pattern), Values::from_vec(counts))
        };
        Ok(inputs.iter().zip(counts).map(on).map(Array::from).collect())
    }
}

impl<const K: usize> Op<3> for Tally<K> {
    type Out = Vec<Array>;
    const NAME: &str = "support";

    fn check(&self, inputs: &[Outline; 3]) -> Result<Cost> {
        if (0..3).any(|at| inputs[at].is_dense() || inputs[at].entries != inputs[at % K].entries) {
            return Err(Error::invalid(
                "terms are tallied only on compressed matrices, one count to an entry",
            ));
        }
        Mxm::COUNTING.check(inputs)
    }

    fn reads_values(&self) -> [bool; 3] {
        [false; 3]
    }

    fn scratch(&self, cx: &Context, inputs: &[Outline; 3]) -> Option<u64> {
        let shared: usize = inputs[K..].iter().map(|input| size_of::<u32>() * input.entries).sum();
        Some(Outcome::Tallies.whole_bytes(cx, *inputs)? - shared as u64)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<Vec<Array>> {
        let zeros = inputs[..K].iter().map(|input| cx.device.zeroed(input.pattern.entries));
        let counts: Vec<Buffer<u32>> = zeros.collect::<Result<_>>()?;
        device::tally(cx, inputs.each_ref(), [0, 1, 2].map(|at| &counts[at % K]))?;
        let on = |(input, counts): (DeviceMatrix, Buffer<u32>)| {
            DeviceMatrix::new(input.pattern, Element::of::<u32>(), counts.into_cast())
        };
        Ok(inputs.into_iter().zip(counts).map(on).map(Array::from).collect())
    }

    fn on_cpu(&self, inputs: [HostMatrix; 3]) -> Result<Vec<Array>> {
        Self::on_host(&inputs, |counts| cpu::tally(inputs.each_ref(), counts))
    }

    fn splits(&self, _: &[Outline; 3]) -> bool {
        true
    }

    fn in_tiles(&self, tiler: &Tiler, inputs: [HostMatrix; 3]) -> Result<Option<Vec<Array>>> {
        tiler.by_blocks(inputs.each_ref(), &Outcome::Tallies, |tiles| {
            Self::on_host(&inputs, |totals| {
                tiles.deal(|turn, kept| tally_tile(turn, kept, totals)).map(drop)
            })
        })
    }
}

/// B's tally is `kept` on the device for as long as B is.
fn tally_tile(
    turn: Turn<3>,
    kept: &mut Option<Buffer<u32>>,
    totals: [&[AtomicU32]; 3],
) -> Result<()> {
    let device = &turn.cx.device;
    let [mask, a, b] = &turn.tile.blocks;
    let of_b = kept.take().map_or_else(|| device.zeroed(b.positions), Ok)?;
    let of_mask = device.zeroed(mask.positions)?;
    let of_a = device.zeroed(a.positions)?;
    device::tally(turn.cx, turn.matrices, [&of_mask, &of_a, &of_b])?;
    add(totals[0], mask, &of_mask.download()?);
    add(totals[1], a, &of_a.download()?);
    match turn.next.is_some_and(|next| next.blocks[2].same_as(b)) {
        true => *kept = Some(of_b),
        false => add(totals[2], b, &of_b.download()?),
    }
    Ok(())
}

fn add(totals: &[AtomicU32], block: &Block, counts: &[u32]) {
    let runs = block.runs();
    parallel::map(counts.chunks(GRAIN).enumerate(), |(task, counts)| {
        for (&count, position) in counts.iter().zip(runs.from(task * GRAIN, 1).flatten()) {
            if count > 0 {
                totals[position].fetch_add(count, Relaxed);
            }
        }
    });
}
