//! Brandes's method on a breadth-first search.
//!
//! A vertex has one number, whose sign tells its part. So an arc costs one load and no test of levels:
//!
//! | The number | Is |
//! |---|---|
//! | Zero | Of a vertex that has been found, until its whole level is counted |
//! | Positive | Its count of paths. Only the level before has these among the arcs into a level |
//! | Negative | Its share, once the way back has passed its level. To the next search that means unseen |

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::many_sources::numbers::rescaling;

use super::numbers::{Count, Total};
use super::workers::Pulse;
use super::{AHEAD, arcs_of};
use crate::ops::prelude::*;
use crate::storage::Compressed;

const SIGN: u64 = 1 << 63;

/// A vertex in a level. The value is its count on the way out, and the dependency on it on the way back.
#[derive(Clone, Copy)]
struct Visit {
    vertex: u32,
    scale: u32,
    value: f64,
}

/// What the threads that share a level read.
struct Graph<'a> {
    out: Compressed<'a>,
    /// `None` if they are the same.
    into: Option<Compressed<'a>>,
    /// The bits of each vertex's number.
    numbers: Vec<AtomicU64>,
    /// Zeros between searches.
    scales: Vec<u32>,
    has_scales: bool,
    /// The vertices that have about a quarter of a [`GRAIN`] of arcs.
    task: usize,
}

pub(super) struct ByEdges<'a> {
    graph: Graph<'a>,
    /// Level after level.
    visits: Vec<Visit>,
    /// Where each level starts among the visits.
    starts: Vec<u32>,
    found: Vec<u32>,
}

impl<'a> ByEdges<'a> {
    /// For each vertex, with its total.
    pub(super) const BYTES: usize = 52;

    pub(super) fn new(out: &'a HostMatrix, into: Option<&'a HostMatrix>) -> Result<Self> {
        let vertices = out.pattern.rows;
        let graph = Graph {
            out: arcs_of(out),
            into: into.map(arcs_of),
            numbers: memory::tabulated(vertices, |_| AtomicU64::new(SIGN))?,
            scales: memory::zeroed(vertices)?,
            has_scales: false,
            task: (GRAIN / 4).div_ceil(out.pattern.entries / vertices.max(1) + 1),
        };
        Ok(Self {
            graph,
            visits: memory::with_capacity(vertices)?,
            starts: memory::with_capacity(vertices)?,
            found: memory::with_capacity(vertices)?,
        })
    }

    /// It `has_help` if other threads are idle.
    pub(super) fn add_dependencies(
        &mut self,
        source: u32,
        totals: &mut [Total],
        has_help: bool,
        pulse: &mut Pulse,
    ) -> Result<()> {
        self.go_out(source, has_help, pulse)?;
        let graph = &mut self.graph;
        let mut end = self.visits.len();
        for start in self.starts.drain(1..).rev().map(|start| start as usize) {
            let level = &mut self.visits[start..end];
            graph.in_parts(level, &mut self.found, has_help, pulse, |part, _, _| {
                graph.depend(part)
            })?;
            for &Visit { vertex, value: dependency, .. } in &*level {
                totals[vertex as usize].add(dependency);
                graph.set(vertex, -(1.0 + dependency) / f64::from_bits(graph.bits(vertex)));
            }
            end = start;
        }
        graph.set(source, -1.0);
        if std::mem::take(&mut graph.has_scales) {
            self.visits.iter().for_each(|visit| graph.scales[visit.vertex as usize] = 0);
        }
        self.visits.clear();
        self.starts.clear();
        Ok(())
    }

    fn go_out(&mut self, source: u32, has_help: bool, pulse: &mut Pulse) -> Result<()> {
        let graph = &mut self.graph;
        graph.set(source, 0.0);
        self.found.push(source);
        while !self.found.is_empty() {
            let start = self.visits.len();
            self.starts.push(start as u32);
            self.visits.extend(self.found.drain(..).map(|vertex| Visit {
                vertex,
                scale: 0,
                value: 0.0,
            }));
            let level = &mut self.visits[start..];
            graph.in_parts(level, &mut self.found, has_help, pulse, |part, found, writers| {
                graph.count(part, found, writers)
            })?;
            if start == 0 {
                level[0].value = 1.0;
            }
            for visit in level {
                let count = Count { value: visit.value, scale: visit.scale }.reduced();
                graph.set(visit.vertex, count.value);
                if count.scale > 0 {
                    graph.scales[visit.vertex as usize] = count.scale;
                    graph.has_scales = true;
                }
            }
        }
        Ok(())
    }
}

/// Who may find a vertex at the same time.
#[derive(Clone, Copy, PartialEq)]
enum Finders {
    One,
    Many,
}

/// The number with these bits if it is positive, and else 0.
#[inline]
fn positive(bits: u64) -> f64 {
    f64::from_bits(bits & !((bits as i64 >> 63) as u64))
}

impl Graph<'_> {
    #[inline]
    fn bits(&self, vertex: u32) -> u64 {
        self.numbers[vertex as usize].load(Relaxed)
    }

    #[inline]
    fn set(&self, vertex: u32, number: f64) {
        self.numbers[vertex as usize].store(number.to_bits(), Relaxed);
    }

    /// Has `work` do each part of a level. It adds to the vertices that are found, and gives its steps.
    fn in_parts(
        &self,
        level: &mut [Visit],
        found: &mut Vec<u32>,
        has_help: bool,
        pulse: &mut Pulse,
        work: impl Fn(&mut [Visit], &mut Vec<u32>, Finders) -> usize + Sync,
    ) -> Result<()> {
        for stretch in level.chunks_mut(self.task * if has_help { 1024 } else { 64 }) {
            if !has_help || stretch.len() < 4 * self.task {
                pulse.add(work(stretch, found, Finders::One))?;
                continue;
            }
            let with_own_list = |part| {
                let mut found = Vec::new();
                (work(part, &mut found, Finders::Many), found)
            };
            for (steps, part) in parallel::map(stretch.chunks_mut(self.task), with_own_list) {
                found.extend(part);
                pulse.add(steps)?;
            }
        }
        Ok(())
    }

    /// The arcs out of a visit's vertex. It asks for those of later ones.
    #[inline]
    fn row(&self, part: &[Visit], at: usize) -> &[u32] {
        if let Some(far) = part.get(at + 2 * AHEAD) {
            memory::prefetch(self.out.offsets, far.vertex as usize);
            memory::prefetch(
                self.out.indices,
                self.out.row_range(part[at + AHEAD].vertex as usize).start,
            );
        }
        &self.out.indices[self.out.row_range(part[at].vertex as usize)]
    }

    /// Counts the paths to each vertex, and finds the next level.
    fn count(&self, part: &mut [Visit], found: &mut Vec<u32>, finders: Finders) -> usize {
        let numbers = &self.numbers[..];
        let mut steps = part.len();
        for at in 0..part.len() {
            let vertex = part[at].vertex;
            let row = self.row(part, at);
            let mut count = Count::default();
            for &end in row {
                let number = &numbers[end as usize];
                let bits = number.load(Relaxed);
                if bits & SIGN == 0 {
                    count.value += f64::from_bits(bits);
                } else if finders == Finders::One {
                    number.store(0, Relaxed);
                    found.push(end);
                } else if number.swap(0, Relaxed) != 0 {
                    found.push(end);
                }
            }
            let before =
                self.into.map_or(row, |into| &into.indices[into.row_range(vertex as usize)]);
            let value = |end: u32| positive(numbers[end as usize].load(Relaxed));
            if self.has_scales {
                let count_at =
                    |&end: &u32| Count { value: value(end), scale: self.scales[end as usize] };
                count = before.iter().map(count_at).fold(Count::default(), Count::plus);
            } else if self.into.is_some() {
                count.value = before.iter().map(|&end| value(end)).sum();
            }
            part[at] = Visit { vertex, scale: count.scale, value: count.value };
            steps += row.len() + before.len();
        }
        steps
    }

    /// Finds the dependency on each vertex.
    fn depend(&self, part: &mut [Visit]) -> usize {
        let numbers = &self.numbers[..];
        let share = |end: u32| positive(numbers[end as usize].load(Relaxed) ^ SIGN);
        let mut steps = part.len();
        for at in 0..part.len() {
            let vertex = part[at].vertex;
            let row = self.row(part, at);
            let shares: f64 = if self.has_scales {
                let scale = self.scales[vertex as usize];
                let steps_down = |end: u32| self.scales[end as usize].saturating_sub(scale);
                row.iter().map(|&end| share(end) * rescaling(steps_down(end))).sum()
            } else {
                row.iter().map(|&end| share(end)).sum()
            };
            part[at].value = f64::from_bits(self.bits(vertex)) * shares;
            steps += row.len();
        }
        steps
    }
}
