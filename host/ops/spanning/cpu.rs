//! Kruskal's method: it sorts each band, and takes the edges that join two trees.

use bytemuck::Pod;
use rayon::slice::ParallelSliceMut;
use warpblas_kernels::ops::spanning::Rank;

use super::Span;
use super::tuning::BAND;
use crate::cpu::Threads;
use crate::ops::prelude::*;

/// The most edges that are sorted between two looks for an interrupt.
const PIECE: usize = 64 * GRAIN;

/// How many edges ahead their ends' pointers are prefetched.
const AHEAD: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    rank: Rank,
    ends: [u32; 2],
}

struct Growth<'a> {
    op: &'a Span<'a>,
    /// Each vertex points to itself, or to a smaller one of its tree.
    parents: Vec<u32>,
    /// A bit for each position.
    taken: Vec<u32>,
    pieces: u64,
}

pub(super) fn forest(op: &Span, edges: &HostMatrix) -> Result<HostMatrix> {
    let weights = edges.typed::<f64>();
    let weight = |at: usize| weights[if edges.iso { 0 } else { at }];
    let mut growth = Growth {
        op,
        parents: memory::tabulated(edges.pattern.rows, |vertex| vertex as u32)?,
        taken: memory::zeroed(edges.pattern.entries.div_ceil(32))?,
        pieces: 0,
    };
    let sample = |positions: &[usize]| Ok(positions.iter().copied().map(weight).collect());
    for ceiling in op.ceilings(edges.outline(), BAND, sample)? {
        let roots = growth.flattened();
        let mut band = listed(&edges.pattern, |row, column, at| {
            let rank = op.rank(weight(at), at);
            (rank <= ceiling && roots[row] != roots[column]).then_some(rank)
        })?;
        growth.take_from(&mut band)?;
    }
    edges.marked(edges.pattern.format(), &growth.taken)
}

/// The entries above the diagonal that get a rank, from their row, column and position.
fn listed(
    pattern: &Pattern,
    rank: impl Fn(usize, usize, usize) -> Option<Rank> + Sync,
) -> Result<Vec<Edge>> {
    let of_task = |task| -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        let mut upper = pattern.walk(task).filter(|&(row, column, _)| row < column);
        upper.try_for_each(|(row, column, at)| match rank(row, column, at) {
            Some(rank) => {
                memory::push(&mut edges, Edge { rank, ends: [row as u32, column as u32] })
            }
            None => Ok(()),
        })?;
        Ok(edges)
    };
    let mut all = Vec::new();
    for tasks in pattern.tasks().chunks(64 * parallel::threads()) {
        interrupt::check()?;
        for edges in parallel::map(tasks.iter().cloned(), of_task) {
            let edges = edges?;
            memory::reserve(&mut all, edges.len())?;
            all.extend(edges);
        }
    }
    Ok(all)
}

impl Growth<'_> {
    /// The root of each vertex.
    fn flattened(&mut self) -> &[u32] {
        for vertex in 0..self.parents.len() {
            self.parents[vertex] = self.parents[self.parents[vertex] as usize];
        }
        &self.parents
    }

    /// It halves the way there.
    #[inline]
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let above = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = above;
            vertex = above;
        }
        vertex
    }

    fn take_from(&mut self, edges: &mut [Edge]) -> Result<()> {
        interrupt::check()?;
        if edges.len() > PIECE {
            let half = edges.len() / 2;
            edges.select_nth_unstable_by_key(half, |edge| edge.rank);
            let (better, worse) = edges.split_at_mut(half);
            self.take_from(better)?;
            return self.take_from(worse);
        }
        Threads::current(|| edges.par_sort_unstable_by_key(|edge| edge.rank));
        for (place, edge) in edges.iter().enumerate() {
            for end in edges.get(place + AHEAD).iter().flat_map(|later| later.ends) {
                memory::prefetch(&self.parents, end as usize);
            }
            let [a, b] = edge.ends.map(|end| self.root(end));
            if a != b {
                self.parents[a.max(b) as usize] = a.min(b);
                let position = edge.rank.position as usize;
                self.taken[position / 32] |= 1 << (position % 32);
            }
        }
        tracing::debug!(steps = edges.len(), "the work of a spanning forest");
        self.pieces += 1;
        (self.op.watcher)(self.pieces);
        Ok(())
    }
}
