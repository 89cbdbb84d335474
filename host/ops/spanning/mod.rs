//! Spanning forests.
//!
//! Edges are in a strict order, by cost and then by position, so there is one best forest. It is found in two
//! *bands*: a few of the best edges for each vertex join most trees, which spares nearly all of the others.

mod cpu;
mod device;
mod tuning;

use warpblas_kernels::ops::spanning::{Rank, cost};
use warpblas_kernels::view::MAX_POSITIONS;

pub(crate) use self::tuning::Tuning;
use super::frontier::{self, Scale, Watcher};
use crate::ops::prelude::*;

/// Takes a symmetric, compressed matrix of finite `f64` weights. Gives the entries above the diagonal that
/// are in the forest.
pub(crate) struct Span<'a> {
    pub(crate) prefers_heavy: bool,
    pub(crate) watcher: Watcher<'a>,
}

impl Span<'_> {
    fn rank(&self, weight: f64, position: usize) -> Rank {
        Rank { cost: cost(weight, self.prefers_heavy), position: position as u64 }
    }

    /// The last place of each band. The first has about `per_vertex` edges for each vertex, unless that would be
    /// over half of all. `weights_at` fetches a sample.
    fn ceilings(
        &self,
        edges: Outline,
        per_vertex: u32,
        weights_at: impl FnOnce(&[usize]) -> Result<Vec<f64>>,
    ) -> Result<Vec<Rank>> {
        let share = 2.0 * f64::from(per_vertex) / (edges.entries as f64 / edges.rows as f64);
        if share > 0.5 {
            return Ok(vec![Rank::LAST]);
        }
        let positions: Vec<usize> = Scale::sampled(edges.entries).collect();
        let drawn = weights_at(&positions)?.into_iter().zip(positions);
        let mut sample: Vec<Rank> = drawn.map(|(weight, at)| self.rank(weight, at)).collect();
        let place = (share * sample.len() as f64) as usize;
        Ok(vec![*sample.select_nth_unstable(place).1, Rank::LAST])
    }
}

impl Op<1> for Span<'_> {
    type Out = Array;
    const NAME: &'static str = "spanning forest";

    fn check(&self, &[edges]: &[Outline; 1]) -> Result<Cost> {
        edges.element.check(Self::NAME, Element::of::<f64>())?;
        frontier::check(Self::NAME, edges, None, STEPS_TO_SORT)
    }

    fn without_work(&self, [edges]: &[Outline; 1]) -> Option<Result<Array>> {
        let empty = || HostMatrix::empty(edges.shape(), Format::Hypersparse, edges.element);
        (edges.entries == 0).then(|| empty().map(Array::from))
    }

    fn scratch(&self, _: &Context, &[edges]: &[Outline; 1]) -> Option<u64> {
        (edges.entries <= MAX_POSITIONS).then(|| (16 * edges.rows + edges.entries / 2) as u64)
    }

    fn on_device(&self, cx: &Context, [edges]: [DeviceMatrix; 1]) -> Result<Array> {
        device::forest(self, cx, edges).map(Array::from)
    }

    fn on_cpu(&self, [edges]: [HostMatrix; 1]) -> Result<Array> {
        cpu::forest(self, &edges).map(Array::from)
    }
}
