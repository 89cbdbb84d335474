//! Peels on the CPU, in the same rounds as a device. A small round stays on one thread.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Peel;
use crate::ops::prelude::*;
use crate::primitives::transpose;

/// The stamp of an edge that is not going. The others' stamps count up in the order that they go.
const STAYS: usize = usize::MAX;

/// An edge's two ends, the smaller first, and its position before any had gone.
type Edge = (u32, u32, usize);

/// Some neighbours of a vertex, and the positions of the edges to them.
type Neighbours<'a> = (&'a [u32], &'a [u64]);

fn neighbours(matrix: &HostMatrix, vertex: u32) -> Neighbours<'_> {
    let rows = matrix.pattern.compressed().expect("a graph is compressed");
    let range = rows.row_range(vertex as usize);
    (&rows.indices[range.clone()], &matrix.typed()[range])
}

/// Calls `found` with the two edges to each neighbour that both lists have.
#[inline]
fn for_each_shared(a: Neighbours, b: Neighbours, mut found: impl FnMut([usize; 2])) {
    let ((few, of_few), (many, of_many)) = if a.0.len() <= b.0.len() { (a, b) } else { (b, a) };
    let mut here = 0;
    let mut there = 0;
    let is_lopsided = many.len() > 8 * few.len();
    while here < few.len() {
        if is_lopsided {
            there += many[there..].partition_point(|&other| other < few[here]);
        }
        let (own, Some(&other)) = (few[here], many.get(there)) else { break };
        if own == other {
            found([of_few[here] as usize, of_many[there] as usize]);
        }
        here += usize::from(own <= other);
        there += usize::from(other <= own);
    }
}

struct Peeler<'a> {
    /// The pattern before any edge had gone.
    whole: &'a Pattern,
    /// The position of each edge, above the diagonal and below it. They may lack those that are gone.
    halves: [HostMatrix; 2],
    support: &'a [AtomicU32],
    stamps: Vec<usize>,
    /// How many edges have a stamp.
    stamped: usize,
    needed: u32,
}

impl Peeler<'_> {
    /// Raises the threshold, up to `most`, until some edge is below it, and gives those that are.
    fn raise(&mut self, most: u32) -> Result<Vec<Edge>> {
        let upper = &self.halves[0].pattern;
        let edges = self.halves[0].typed::<u64>();
        let support = |at: usize| {
            let edge = edges[at] as usize;
            if self.stamps[edge] == STAYS { self.support[edge].load(Relaxed) } else { u32::MAX }
        };
        let least = parallel::map(upper.tasks(), |task| task.map(support).min());
        let needed =
            least.into_iter().flatten().min().map_or(most, |least| least.saturating_add(1));
        let needed = needed.max(self.needed + 1).min(most);
        let weak = parallel::map(upper.tasks(), |task| {
            let weak = upper.walk(task).filter(|&(_, _, at)| support(at) < needed);
            weak.map(|(u, v, at)| (u as u32, v as u32, edges[at] as usize)).collect()
        });
        self.needed = needed;
        joined(weak)
    }

    /// Breaks the triangles of some edges that are going, and gives the edges that this leaves too weak.
    /// Of a triangle's edges, the one with the first stamp breaks it.
    fn break_triangles(&self, going: &[Edge]) -> Vec<Edge> {
        let [upper, lower] = &self.halves;
        let mut weak = Vec::new();
        for &(u, v, edge) in going.iter().filter(|edge| self.support[edge.2].load(Relaxed) > 0) {
            for (of_u, of_v) in [(lower, lower), (upper, lower), (upper, upper)] {
                for_each_shared(neighbours(of_u, u), neighbours(of_v, v), |others| {
                    let stamps = others.map(|other| self.stamps[other]);
                    for (other, stamp) in others.into_iter().zip(stamps) {
                        if stamps[0].min(stamps[1]) > self.stamps[edge]
                            && stamp == STAYS
                            && self.support[other].fetch_sub(1, Relaxed) == self.needed
                        {
                            let (u, v, _) =
                                self.whole.walk(other..other + 1).next().expect("it is an entry");
                            weak.push((u as u32, v as u32, other));
                        }
                    }
                });
            }
        }
        weak
    }

    /// Drops the gone edges from the rows, once they are a quarter of them.
    fn shed(&mut self) -> Result<()> {
        if 4 * (self.stamps.len() - self.stamped) <= 3 * self.halves[0].pattern.entries {
            for half in &mut self.halves {
                let edges = half.typed::<u64>();
                let format = half.pattern.format().compressed();
                *half = half.select(format, |_, _, at| self.stamps[edges[at] as usize] == STAYS)?;
            }
        }
        Ok(())
    }
}

fn joined(lists: Vec<Vec<Edge>>) -> Result<Vec<Edge>> {
    let mut all = memory::with_capacity(lists.iter().map(Vec::len).sum())?;
    lists.into_iter().for_each(|list| all.extend(list));
    Ok(all)
}

pub(super) fn peel(support: &HostMatrix, goal: Peel) -> Result<HostMatrix> {
    let edges = support.pattern.entries;
    let [needed, most_needed] = goal.thresholds();
    let positions = Values::from_vec(memory::tabulated(edges, |at| at as u64)?);
    let upper = HostMatrix::with_values(support.pattern.clone(), positions);
    let lower = transpose::on_cpu(&upper)?;
    let mut counts = memory::copied(support.typed::<u32>())?;
    let mut peeler = Peeler {
        whole: &support.pattern,
        halves: [upper, lower],
        support: memory::atomic(&mut counts),
        stamps: memory::tabulated(edges, |_| STAYS)?,
        stamped: 0,
        needed,
    };
    while peeler.stamped < edges && peeler.needed < most_needed {
        let mut going = peeler.raise(most_needed)?;
        while !going.is_empty() && !goal.pauses(edges, edges - peeler.stamped, going.len()) {
            interrupt::check()?;
            for &(.., edge) in &going {
                peeler.stamps[edge] = peeler.stamped;
                peeler.stamped += 1;
            }
            // An edge's ends have about as many neighbours as it needs triangles, or more.
            let tasks = going.chunks((1024 / peeler.needed as usize).max(8));
            let weak = match peeler.stamped < edges {
                true => parallel::map(tasks, |going| peeler.break_triangles(going)),
                false => Vec::new(),
            };
            if goal == Peel::All {
                going
                    .iter()
                    .for_each(|edge| peeler.support[edge.2].store(peeler.needed + 1, Relaxed));
            }
            going = joined(weak)?;
            peeler.shed()?;
        }
    }
    let stamps = peeler.stamps;
    let all = HostMatrix::with_values(support.pattern.clone(), Values::from_vec(counts));
    match goal {
        Peel::All => Ok(all),
        _ => all.select(all.pattern.format().compressed(), |_, _, at| stamps[at] == STAYS),
    }
}
