//! The rows of U that a rank holds. Of P ranks, rank r has rows r, r + P, r + 2P and so on, which
//! evens out both memory and work, as the rows are in order of degree.

use rayon::prelude::*;

use super::Cluster;
use super::messages::parts;
use crate::Result;
use crate::cpu::{GRAIN, memory, parallel};
use crate::storage::{HostMatrix, Pattern};

const ROWS_PER_TASK: usize = 1024;

impl Cluster {
    /// How many of `vertices` rows a rank has.
    pub(super) fn rows_of(&self, rank: usize, vertices: usize) -> usize {
        vertices.saturating_sub(rank).div_ceil(self.ranks())
    }

    /// This rank's rows, from every rank's edges, without loops and repeats.
    pub(super) fn spread(&self, mut edges: Vec<[u32; 2]>, vertices: usize) -> Result<HostMatrix> {
        let ranks = self.ranks() as u32;
        edges.retain(|[u, v]| u != v);
        edges.par_iter_mut().with_min_len(GRAIN).for_each(|edge| edge.sort_unstable());
        edges.par_sort_unstable_by_key(|&[row, _]| row % ranks);
        let starts: Vec<usize> =
            (0..=ranks).map(|rank| edges.partition_point(|[row, _]| row % ranks < rank)).collect();
        let lengths: Vec<usize> = starts.windows(2).map(|ends| ends[1] - ends[0]).collect();
        let mut own = self.exchange(&parts(&edges, &lengths))?.items;
        drop(edges);

        own.par_sort_unstable_by_key(|&[row, column]| u64::from(row) << 32 | u64::from(column));
        own.dedup();
        let build = || {
            let indices = memory::tabulated(own.len(), |at| own[at][1])?;
            let shape = [self.rows_of(self.rank(), vertices), vertices];
            Pattern::from_sorted(shape, crate::Format::Sparse, |at| own[at][0] / ranks, indices)
        };
        self.agree(build()).map(HostMatrix::structure_of)
    }

    /// The rank `step` places on, and the rank as many places back.
    pub(super) fn partners(&self, step: usize) -> [usize; 2] {
        [step, self.ranks() - step].map(|step| (self.rank() + step) % self.ranks())
    }

    /// Lends this rank's rows to the rank `step` places on, and gives those of the one as far back.
    pub(super) fn pass_on(&self, rows: &HostMatrix, step: usize) -> Result<HostMatrix> {
        if step == 0 {
            return Ok(rows.clone());
        }
        let own = rows.pattern.compressed().expect("U is sparse");
        let [to, _] = self.partners(step);
        let offsets = self.send(to, own.offsets)?;
        let indices = self.send(to, own.indices)?;
        let shape = [offsets.len() - 1, rows.pattern.columns];
        Ok(HostMatrix::structure_of(Pattern::from_compressed(shape, None, offsets, indices)))
    }
}

/// The entries of `rows` whose columns are rows of `holder`, numbered as its `held` rows are.
pub(super) fn mask(rows: &Pattern, holder: usize, ranks: usize, held: usize) -> Result<HostMatrix> {
    let own = rows.compressed().expect("U is sparse");
    let ranks = ranks as u32;
    let kept = |row: usize| {
        let columns = own.indices[own.range(row)].iter();
        columns.filter(|&column| column % ranks == holder as u32).map(|column| column / ranks)
    };
    let length = |row| if row < rows.rows { kept(row).count() } else { 0 };
    let mut offsets = memory::tabulated(rows.rows + 1, length)?;
    memory::lengths_to_offsets(&mut offsets);
    let mut indices = memory::zeroed(offsets[rows.rows])?;
    let tasks = || parallel::cut(0..rows.rows, ROWS_PER_TASK);
    let places =
        memory::pieces(&mut indices, tasks().map(|it| offsets[it.end] - offsets[it.start]));
    parallel::map(tasks().zip(places), |(task, places)| {
        places.iter_mut().zip(task.flat_map(kept)).for_each(|(to, column)| *to = column);
    });
    let shape = [rows.rows, held];
    Ok(HostMatrix::structure_of(Pattern::from_compressed(shape, None, offsets, indices)))
}
