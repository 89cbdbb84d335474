//! Dijkstra's method, and Brandes's on top of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use warpblas_kernels::ops::many_sources::numbers::{UNREACHED, further, is_tight, rescaling};

use super::numbers::{Count, Total};
use super::workers::Pulse;
use super::{AHEAD, arcs_of};
use crate::ops::prelude::*;
use crate::storage::Compressed;

#[derive(Clone, Copy)]
struct Lengths<'a> {
    arcs: Compressed<'a>,
    values: &'a [f64],
    is_iso: bool,
}

impl<'a> Lengths<'a> {
    #[inline]
    fn prefetch(self, vertex: u32) {
        let row = self.arcs.row_range(vertex as usize);
        memory::prefetch(self.arcs.indices, row.start);
        row.step_by(8).take(4).for_each(|at| memory::prefetch(self.values, at));
    }

    /// The end and the length of each arc out of a vertex.
    #[inline]
    fn row(self, vertex: u32) -> impl ExactSizeIterator<Item = (usize, f64)> + 'a {
        let arc = move |at| {
            (self.arcs.indices[at] as usize, self.values[if self.is_iso { 0 } else { at }])
        };
        self.arcs.row_range(vertex as usize).map(arc)
    }
}

/// A distance above a vertex, so that one comparison orders them. The nearest is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(Reverse<u128>);

impl Key {
    fn new(distance: u64, vertex: usize) -> Self {
        Self(Reverse(u128::from(distance) << u64::BITS | vertex as u128))
    }

    fn distance(self) -> u64 {
        (self.0.0 >> u64::BITS) as u64
    }

    fn vertex(self) -> u32 {
        self.0.0 as u32
    }

    /// Whether a shorter way has been found since.
    fn is_stale(self, distances: &[u64]) -> bool {
        self.distance() > distances[self.vertex() as usize]
    }
}

pub(super) struct Dijkstra<'a> {
    lengths: Lengths<'a>,
    distances: Vec<u64>,
    /// The vertices that the last search reached, the nearest first.
    reached: Vec<u32>,
    heap: BinaryHeap<Key>,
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
        let Self { lengths, distances, reached, heap } = self;
        reached.drain(..).for_each(|vertex| distances[vertex as usize] = UNREACHED);
        distances[source as usize] = 0;
        heap.push(Key::new(0, source as usize));
        let mut found = 1;
        while let Some(key) = heap.pop() {
            if let Some(next) = heap.peek() {
                lengths.prefetch(next.vertex());
            }
            if key.is_stale(distances) {
                continue;
            }
            reached.push(key.vertex());
            let row = lengths.row(key.vertex());
            pulse.add(row.len() + 1)?;
            heap.try_reserve(row.len()).map_err(|_| {
                Error::too_large("host memory cannot hold the vertices that wait in a search")
            })?;
            for (end, length) in row {
                let further = further(key.distance(), length);
                if further < distances[end] {
                    found += usize::from(distances[end] == UNREACHED);
                    distances[end] = further;
                    heap.push(Key::new(further, end));
                }
            }
            // One pass drops stale keys sooner than a pop for each would.
            if heap.len() > 2 * (found - reached.len()) {
                heap.retain(|key| !key.is_stale(distances));
            }
        }
        Ok(())
    }

    /// Those of the last search.
    pub(super) fn distances(&self) -> impl Iterator<Item = f64> {
        self.reached.iter().map(|&vertex| f64::from_bits(self.distances[vertex as usize]))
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
        let Dijkstra { lengths, distances, reached, .. } = dijkstra;
        for (at, &vertex) in reached.iter().enumerate() {
            if let Some(&later) = reached.get(at + AHEAD) {
                lengths.prefetch(later);
            }
            let count = counts[vertex as usize].reduced();
            counts[vertex as usize] = count;
            let distance = distances[vertex as usize];
            let row = lengths.row(vertex);
            let before = ends.len();
            pulse.add(row.len() + 1)?;
            memory::reserve(ends, row.len())?;
            for (end, length) in row {
                if is_tight(distance, length, distances[end]) {
                    counts[end] = counts[end].plus(count);
                    ends.push(end as u32);
                }
            }
            ways_out.push((ends.len() - before) as u32);
        }
        for (&vertex, ways) in reached.iter().zip(ways_out.drain(..)).rev() {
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
        reached.iter().for_each(|&vertex| counts[vertex as usize] = Count::default());
        Ok(())
    }
}
