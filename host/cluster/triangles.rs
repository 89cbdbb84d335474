//! Counts triangles, in one tile for each pair of ranks.
//!
//! A triangle i < j < k is found by the rank that holds row i, while it has borrowed row j.

use super::SpreadGraph;
use super::rows::mask;
use crate::Matrix;
use crate::algebra::PlusPair;
use crate::cpu::memory;
use crate::ops::mxm::Tally;
use crate::storage::{Array, HostMatrix};
use crate::{Engine, Result};

impl SpreadGraph<'_> {
    /// The number of triangles, on every rank. Each rank computes on its own engine. Collective.
    ///
    /// # Errors
    /// If any rank's memory is too small, or its device fails.
    pub fn count_triangles(&self, engine: &Engine) -> Result<u64> {
        let mut triangles = 0;
        self.each_tile(engine, |_, tile| {
            let [mask, a, b] = tile.map(Matrix::<bool>::from_raw);
            let count = PlusPair.of::<u64>();
            triangles += engine.mxm_reduce(mask.structure(), &a, b.transposed(), count)?;
            Ok(())
        })?;
        Ok(self.cluster.sum(triangles))
    }

    /// The triangles at the vertex of each of this rank's rows.
    pub(super) fn triangles_by_row(&self, engine: &Engine) -> Result<Vec<u64>> {
        let cluster = self.cluster;
        let pattern = &self.rows.pattern;
        let own = pattern.compressed().expect("U is sparse");
        let ranks = cluster.ranks() as u32;
        let held_by = |holder: usize| {
            let entries = own.indices.iter().enumerate();
            entries.filter(move |(_, column)| *column % ranks == holder as u32)
        };
        // At (i, j) and (i, k), the triangles on that edge whose first vertex is i.
        let mut on_edges = cluster.agree(memory::zeroed::<u32>(pattern.entries))?;
        self.each_tile(engine, |holder, tile| {
            let tallies = engine.run(&Tally::<3>, tile.map(Array::from))?;
            let [of_mask, of_a] = [0, 1].map(|at| tallies[at].values()?.into_vec::<u32>());
            let of_mask = of_mask?;
            let of_a = of_a?;
            held_by(holder).zip(of_mask).for_each(|((at, _), count)| on_edges[at] += count);
            on_edges.iter_mut().zip(of_a).for_each(|(total, count)| *total += count);
            Ok(())
        })?;

        let twice = |row| on_edges[own.range(row)].iter().copied().map(u64::from).sum::<u64>();
        let mut triangles: Vec<u64> = (0..pattern.rows).map(|row| twice(row) / 2).collect();
        for step in 0..cluster.ranks() {
            let [holder, _] = cluster.partners(step);
            let mut theirs = vec![0; cluster.rows_of(holder, pattern.columns)];
            for (at, column) in held_by(holder) {
                theirs[(column / ranks) as usize] += u64::from(on_edges[at]);
            }
            let ours = cluster.send(holder, &theirs)?;
            triangles.iter_mut().zip(ours).for_each(|(total, count)| *total += count);
        }
        Ok(triangles)
    }

    /// Calls `compute` with each rank in turn, and the mask, A and B of the tile with its rows.
    fn each_tile(
        &self,
        engine: &Engine,
        mut compute: impl FnMut(usize, [HostMatrix; 3]) -> Result<()>,
    ) -> Result<()> {
        let cluster = self.cluster;
        let own = &self.rows;
        (0..cluster.ranks()).try_for_each(|step| {
            let borrowed = cluster.pass_on(own, step)?;
            let [_, holder] = cluster.partners(step);
            let ranks = cluster.ranks();
            let mask = engine.install(|| mask(&own.pattern, holder, ranks, borrowed.pattern.rows));
            cluster.agree(mask.and_then(|mask| compute(holder, [mask, own.clone(), borrowed])))
        })
    }
}
