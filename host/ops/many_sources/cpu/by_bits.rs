//! Breadth-first search from 64 sources at once, with a bit for each.

use super::workers::Pulse;
use super::{AHEAD, arcs_of};
use crate::ops::many_sources::Reach;
use crate::ops::prelude::*;
use crate::storage::Compressed;

/// The most in one search.
pub(super) const SOURCES: usize = u64::BITS as usize;

/// The sources that have come to a vertex.
#[derive(Clone, Copy, Zeroable)]
struct Visits {
    ever: u64,
    in_next_level: u64,
}

pub(super) struct ByBits<'a> {
    arcs: Compressed<'a>,
    /// Zeros between searches.
    visits: Vec<Visits>,
    /// Each vertex, with the sources that come to it in this level.
    level: Vec<(u32, u64)>,
    next: Vec<u32>,
    reached: Vec<u32>,
}

impl<'a> ByBits<'a> {
    /// For each vertex.
    pub(super) const BYTES: usize = 40;

    pub(super) fn new(arcs: &'a HostMatrix) -> Result<Self> {
        let vertices = arcs.pattern.rows;
        Ok(Self {
            arcs: arcs_of(arcs),
            visits: memory::zeroed_on_huge_pages(vertices)?,
            level: memory::with_capacity(vertices)?,
            next: memory::with_capacity(vertices)?,
            reached: memory::with_capacity(vertices)?,
        })
    }

    pub(super) fn add_reaches(
        &mut self,
        sources: &[u32],
        reaches: &mut [Reach],
        pulse: &mut Pulse,
    ) -> Result<()> {
        for (bit, &source) in sources.iter().enumerate() {
            self.visits[source as usize].in_next_level = 1 << bit;
        }
        self.next.extend(sources);
        let mut counts = [0; SOURCES];
        let mut distance = 0.0;
        while !self.next.is_empty() {
            for bit in ones(self.enter_level(&mut counts)) {
                reaches[bit].add(std::mem::take(&mut counts[bit]).into(), distance);
            }
            self.follow_level(pulse)?;
            distance += 1.0;
        }
        self.reached.drain(..).for_each(|vertex| self.visits[vertex as usize].ever = 0);
        Ok(())
    }

    /// Counts each source's vertices in the next level, and gives the sources that have any.
    fn enter_level(&mut self, counts: &mut [u32; SOURCES]) -> u64 {
        let mut active = 0;
        self.level.clear();
        for vertex in self.next.drain(..) {
            let visits = &mut self.visits[vertex as usize];
            let sources = std::mem::take(&mut visits.in_next_level);
            if visits.ever == 0 {
                self.reached.push(vertex);
            }
            visits.ever |= sources;
            active |= sources;
            ones(sources).for_each(|bit| counts[bit] += 1);
            self.level.push((vertex, sources));
        }
        active
    }

    fn follow_level(&mut self, pulse: &mut Pulse) -> Result<()> {
        for (at, &(vertex, sources)) in self.level.iter().enumerate() {
            if let Some(&(later, _)) = self.level.get(at + AHEAD) {
                memory::prefetch(self.arcs.indices, self.arcs.row_range(later as usize).start);
            }
            let row = &self.arcs.indices[self.arcs.row_range(vertex as usize)];
            for &end in row {
                let visits = &mut self.visits[end as usize];
                let before = visits.in_next_level;
                visits.in_next_level |= sources & !visits.ever;
                if (before == 0) & (visits.in_next_level != 0) {
                    self.next.push(end);
                }
            }
            pulse.add(row.len() + 1)?;
        }
        Ok(())
    }
}

/// The places of the bits that are set.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
