//! Numbers the vertices of all shares by ascending degree, with no table of them all on any rank.
//!
//! The ids, in ascending order, are cut into a range for each rank, which becomes their *home*. A
//! home merges the ids that it is sent, adds up their degrees, and tells the senders their numbers.

use std::fmt::Write;
use std::ops::Range;

use super::Cluster;
use super::messages::{Received, parts};
use crate::cpu::memory;
use crate::io::{IdOrder, Labels};
use crate::{Error, Result};

/// The ids that each rank offers, from which the ranges are chosen.
const SAMPLES: usize = 64;

/// Degrees are told apart by this many bits after their first. Any order gives the same triangles,
/// and one this close to that of the degrees gives the same work.
const CLASS_BITS: u32 = 4;
const CLASSES: usize = 64 << CLASS_BITS;

/// A share's ids, in one column of a bipartite graph or in all of another.
pub(super) struct Side {
    pub(super) labels: Labels,
    pub(super) order: IdOrder,
}

/// The vertices whose home is this rank, in one column of a bipartite graph or in all of another.
pub(super) struct Home {
    pub(super) labels: Labels,
    /// The row of U of each.
    pub(super) numbers: Vec<u32>,
}

pub(super) struct Numbered {
    pub(super) homes: Vec<Home>,
    /// The row of U of each vertex of this rank's share.
    pub(super) numbers: Vec<u32>,
    /// The vertices in any rank's edges.
    pub(super) vertices: usize,
}

/// The ids that a home was sent.
struct Visitors {
    labels: Labels,
    /// The place among `labels` of each id, by sender.
    places: Received<u32>,
    degrees: Vec<u64>,
}

/// One id to a line.
pub(super) fn lines(labels: &Labels, vertices: impl Iterator<Item = usize>) -> String {
    vertices.filter_map(|vertex| labels.get(vertex)).fold(String::new(), |mut lines, label| {
        writeln!(lines, "{label}").expect("a string takes any text");
        lines
    })
}

impl Cluster {
    /// `sides` are a share's ids, and `degrees` are theirs in that share.
    pub(super) fn number(&self, sides: &[Side], degrees: &[u64]) -> Result<Numbered> {
        let lengths: Vec<usize> = sides.iter().map(|side| side.labels.vertices()).collect();
        let visitors = (sides.iter().zip(parts(degrees, &lengths)))
            .map(|(side, degrees)| self.send_home(&side.labels, &side.order, degrees))
            .collect::<Result<Vec<_>>>()?;

        let mut counts = [0_u64; CLASSES];
        visitors.iter().flat_map(|it| &it.degrees).for_each(|&degree| counts[class(degree)] += 1);
        // A counting sort across the ranks: by class, and within one by home.
        let of_ranks = self.of_each(counts);
        let mut next = counts;
        let mut vertices = 0;
        for (class, next) in next.iter_mut().enumerate() {
            let among = |ranks: &[[u64; CLASSES]]| ranks.iter().map(|it| it[class]).sum::<u64>();
            *next = vertices + among(&of_ranks[..self.rank()]);
            vertices += among(&of_ranks);
        }
        if vertices > u32::MAX.into() {
            let reason =
                format!("a graph of {vertices} vertices is past the limit of {}", u32::MAX);
            return Err(Error::too_large(reason));
        }

        let mut homes = Vec::new();
        let mut of_share = Vec::new();
        for Visitors { labels, mut places, degrees } in visitors {
            let take = |&degree: &u64| {
                next[class(degree)] += 1;
                (next[class(degree)] - 1) as u32
            };
            let numbers: Vec<u32> = degrees.iter().map(take).collect();
            places.items.iter_mut().for_each(|place| *place = numbers[*place as usize]);
            of_share.extend(self.exchange(&parts(&places.items, &places.lengths))?.items);
            homes.push(Home { labels, numbers });
        }
        Ok(Numbered { homes, numbers: of_share, vertices: vertices as usize })
    }

    fn send_home(&self, labels: &Labels, order: &IdOrder, degrees: &[u64]) -> Result<Visitors> {
        let ranges = self.ranges(labels, order)?;
        let texts: Vec<String> = ranges.iter().map(|range| lines(labels, range.clone())).collect();
        let ids = self.exchange(&texts.iter().map(String::as_bytes).collect::<Vec<_>>())?.items;
        drop(texts);
        let shares: Vec<_> = ranges.into_iter().map(|range| &degrees[range]).collect();
        let Received { items: of_visitors, lengths } = self.exchange(&shares)?;
        let merge = || -> Result<_> {
            let (labels, places) = order.merge(&String::from_utf8_lossy(&ids))?;
            let mut degrees = memory::zeroed::<u64>(labels.vertices())?;
            places.iter().zip(of_visitors).for_each(|(&at, degree)| degrees[at as usize] += degree);
            Ok(Visitors { labels, places: Received { items: places, lengths }, degrees })
        };
        self.agree(merge())
    }

    /// The vertices of this share that have each rank as their home.
    fn ranges(&self, labels: &Labels, order: &IdOrder) -> Result<Vec<Range<usize>>> {
        let count = labels.vertices();
        let offered = (0..count).step_by(count.div_ceil(SAMPLES).max(1));
        let samples = self.lines_of_all(&lines(labels, offered))?;
        let mut samples: Vec<&str> = samples.split_terminator('\n').collect();
        samples.sort_by(|a, b| order.compare(a, b));
        let start = |rank: usize| {
            let Some(first) = samples.get(rank * samples.len() / self.ranks()) else {
                return count;
            };
            let mut low = 0;
            let mut high = count;
            while low < high {
                let middle = low.midpoint(high);
                let id = labels.get(middle).map(|label| label.to_string()).unwrap_or_default();
                if order.compare(&id, first).is_lt() { low = middle + 1 } else { high = middle }
            }
            low
        };
        Ok((0..self.ranks()).map(|rank| start(rank)..start(rank + 1)).collect())
    }
}

/// Never falls as the degree grows.
fn class(degree: u64) -> usize {
    let dropped = (degree | 1).ilog2().saturating_sub(CLASS_BITS);
    ((u64::from(dropped) << CLASS_BITS) + (degree >> dropped)) as usize
}
