//! The ranks of the vertices that have no index. They have no arcs, so all their rank comes from restarts.

use super::real::Real;
use super::restarts::Restart;
use crate::Result;
use crate::cpu::memory;
use crate::graph::numbering::Numbering;
use crate::graph::results::{LeftOut, PerVertex};

#[derive(Clone, Debug)]
pub(super) struct Isolated {
    numbering: Numbering,
    /// Those that are listed to restart at, ascending.
    listed: Vec<Restart>,
    /// For each of those.
    ranks: Vec<f64>,
    /// What each of the others has.
    other_share: f64,
    other_rank: f64,
}

impl Isolated {
    /// They start with the same rank as all vertices.
    pub(super) fn new(numbering: &Numbering, restarts: &[Restart]) -> Self {
        let is_isolated = |restart: &Restart| numbering.index_of(restart.vertex).is_none();
        let listed: Vec<Restart> = restarts.iter().copied().filter(is_isolated).collect();
        let rank = 1.0 / numbering.vertices as f64;
        Self {
            numbering: numbering.clone(),
            ranks: vec![rank; listed.len()],
            listed,
            other_share: if restarts.is_empty() { 1.0 } else { 0.0 },
            other_rank: rank,
        }
    }

    /// Takes the rank that a share of 1 brings in this round. Gives the sum of the changes.
    pub(super) fn restart(&mut self, per_share: f64) -> f64 {
        let set = |rank: &mut f64, share: f64| {
            let before = std::mem::replace(rank, share * per_share);
            (before - *rank).abs()
        };
        let listed = self.ranks.iter_mut().zip(&self.listed);
        let of_listed: f64 = listed.map(|(rank, restart)| set(rank, restart.share)).sum();
        let others = self.numbering.vertices - self.numbering.indices() - self.listed.len();
        of_listed + others as f64 * set(&mut self.other_rank, self.other_share)
    }

    /// The ranks of all vertices, given that at each index.
    pub(super) fn beside<T: Real>(
        &self,
        rank_at: impl Fn(usize) -> T + Sync,
    ) -> Result<PerVertex<T>> {
        let listed: Vec<u32> = self.listed.iter().map(|restart| restart.vertex as u32).collect();
        let wider = self.numbering.with(&listed)?;
        let values = memory::tabulated(wider.indices(), |index| {
            let vertex = wider.vertex_at(index);
            match self.numbering.index_of(vertex) {
                Some(index) => rank_at(index),
                None => {
                    T::nearest(self.ranks[self.listed.partition_point(|it| it.vertex < vertex)])
                }
            }
        })?;
        let left_out = LeftOut::Same(T::nearest(self.other_rank));
        Ok(PerVertex { numbering: wider, values, left_out })
    }
}
