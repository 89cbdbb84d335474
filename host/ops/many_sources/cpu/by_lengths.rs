//! Dijkstra's method, and Brandes's on top of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use warpblas_kernels::ops::many_sources::numbers::{UNREACHED, further, is_tight, rescaling};

use super::arcs_of;
use super::numbers::{Count, Total};
use super::workers::Pulse;
use crate::ops::prelude::*;
use crate::storage::Compressed;

#[derive(Clone, Copy)]
struct Lengths<'a> {
    arcs: Compressed<'a>,
    values: &'a [f64],
    is_iso: bool,
}

impl<'a> Lengths<'a> {
    /// The end and the length of each arc out of a vertex.
    #[inline]
    fn row(self, vertex: u32) -> impl ExactSizeIterator<Item = (usize, f64)> + 'a {
        let arc = move |at| {
            (self.arcs.indices[at] as usize, self.values[if self.is_iso { 0 } else { at }])
        };
        self.arcs.row_range(vertex as usize).map(arc)
    }
}

pub(super) struct Dijkstra<'a> {
    lengths: Lengths<'a>,
    distances: Vec<u64>,
    /// The vertices that the last search reached, the nearest first.
    reached: Vec<u32>,
    /// A distance above a vertex, so that one comparison orders them.
    heap: BinaryHeap<Reverse<u128>>,
}

impl<'a> Dijkstra<'a> {
    /// For each vertex, with about one place in the heap.
    pub(super) const BYTES: usize = 28;

    pub(super) fn new(matrix: &'a HostMatrix) -> Result<Self> {
        let vertices = matrix.pattern.rows;
        Ok(Self {
            lengths: Lengths { arcs: arcs_of(matrix), values: matrix.typed(), is_iso: matrix.iso },
            distances: memory::tabulated(vertices, |_| UNREACHED)?,
            reached: memory::with_capacity(vertices)?,
            heap: BinaryHeap::new(),
        })
    }

    pub(super) fn search(&mut self, source: u32, pulse: &mut Pulse) -> Result<()> {
        self.reached.drain(..).for_each(|vertex| self.distances[vertex as usize] = UNREACHED);
        self.distances[source as usize] = 0;
        self.heap.push(Reverse(source.into()));
        while let Some(Reverse(key)) = self.heap.pop() {
            let distance = (key >> u64::BITS) as u64;
            let vertex = key as u32;
            if distance > self.distances[vertex as usize] {
                continue;
            }
            self.reached.push(vertex);
            let row = self.lengths.row(vertex);
            pulse.add(row.len() + 1)?;
            self.heap.try_reserve(row.len()).map_err(|_| {
                Error::too_large("host memory cannot hold the vertices that wait in a search")
            })?;
            for (end, length) in row {
                let further = further(distance, length);
                if further < self.distances[end] {
                    self.distances[end] = further;
                    self.heap.push(Reverse(u128::from(further) << u64::BITS | end as u128));
                }
            }
        }
        Ok(())
    }

    /// Those of the last search.
    pub(super) fn distances(&self) -> impl Iterator<Item = f64> {
        self.reached.iter().map(|&vertex| f64::from_bits(self.distances[vertex as usize]))
    }

    /// The vertices to which shortest paths go on from this one.
    fn after(&self, vertex: u32) -> impl Iterator<Item = usize> {
        let distance = self.distances[vertex as usize];
        let row = self.lengths.row(vertex);
        row.filter(move |&(end, length)| is_tight(distance, length, self.distances[end]))
            .map(|arc| arc.0)
    }
}

pub(super) struct ByLengths<'a> {
    dijkstra: Dijkstra<'a>,
    /// Zeros between searches. On the way back, a vertex's share takes the place of the value.
    counts: Vec<Count>,
    /// The ends of the arcs on shortest paths, in the order of the vertices that they leave.
    ends: Vec<u32>,
    /// How many of those leave each vertex that was reached.
    ways_out: Vec<u32>,
}

impl<'a> ByLengths<'a> {
    /// For each vertex, with its total.
    pub(super) const BYTES: usize = Dijkstra::BYTES + 44;

    pub(super) fn new(matrix: &'a HostMatrix) -> Result<Self> {
        let vertices = matrix.pattern.rows;
        Ok(Self {
            dijkstra: Dijkstra::new(matrix)?,
            counts: memory::zeroed_on_huge_pages(vertices)?,
            ends: Vec::new(),
            ways_out: memory::with_capacity(vertices)?,
        })
    }

    pub(super) fn add_dependencies(
        &mut self,
        source: u32,
        totals: &mut [Total],
        pulse: &mut Pulse,
    ) -> Result<()> {
        let Self { dijkstra, counts, ends, ways_out } = self;
        dijkstra.search(source, pulse)?;
        counts[source as usize] = Count::ONE;
        for &vertex in &dijkstra.reached {
            let count = counts[vertex as usize].reduced();
            counts[vertex as usize] = count;
            let arcs = dijkstra.lengths.row(vertex).len();
            let before = ends.len();
            memory::reserve(ends, arcs)?;
            for end in dijkstra.after(vertex) {
                counts[end] = counts[end].plus(count);
                ends.push(end as u32);
            }
            ways_out.push((ends.len() - before) as u32);
            pulse.add(arcs + 1)?;
        }
        for (&vertex, ways) in dijkstra.reached.iter().zip(ways_out.drain(..)).rev() {
            let count = counts[vertex as usize];
            let share_of = |end: u32| {
                let share = counts[end as usize];
                share.value * rescaling(share.scale - count.scale)
            };
            let shares: f64 = ends.drain(ends.len() - ways as usize..).map(share_of).sum();
            if vertex != source {
                totals[vertex as usize].add(count.value * shares);
            }
            counts[vertex as usize].value = 1.0 / count.value + shares;
            pulse.add(ways as usize + 1)?;
        }
        dijkstra.reached.iter().for_each(|&vertex| counts[vertex as usize] = Count::default());
        Ok(())
    }
}
