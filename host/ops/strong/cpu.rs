//! Tarjan's method: one depth-first search, with a stack of its own.

use std::ops::Range;

use crate::ops::frontier::Watcher;
use crate::ops::prelude::*;
use crate::storage::Compressed;

/// The steps between two reports of progress, or looks for an interrupt.
const REPORT_EVERY: usize = 16 * GRAIN;

/// The height of a vertex that the search has not come to.
const UNSEEN: u32 = 0;
/// The height of a vertex whose component is known. It lowers no other.
const DECIDED: u32 = u32::MAX;

/// A vertex on the way from where the search began.
struct Visit {
    /// Its place among the undecided, from 1.
    height: u32,
    /// The least height that it is known to reach.
    lowest: u32,
    /// The positions of its arcs that are yet to be followed.
    rest: Range<usize>,
}

struct Search<'a> {
    arcs: Compressed<'a>,
    heights: Vec<u32>,
    /// The vertices that have been seen, and have no component yet.
    undecided: Vec<u32>,
    way: Vec<Visit>,
    roots: Vec<u32>,
    steps: usize,
}

/// The least vertex in the strong component of each.
pub(super) fn roots(arcs: Compressed, vertices: usize, watcher: Watcher) -> Result<Vec<u32>> {
    let mut search = Search {
        arcs,
        heights: memory::zeroed_on_huge_pages(vertices)?,
        undecided: memory::with_capacity(vertices)?,
        way: Vec::new(),
        roots: memory::zeroed_on_huge_pages(vertices)?,
        steps: 0,
    };
    let mut reports = 0;
    for first in 0..vertices {
        if search.heights[first] == UNSEEN {
            search.enter(first as u32)?;
        }
        while !search.way.is_empty() {
            search.advance()?;
            if search.steps / REPORT_EVERY > reports {
                reports = search.steps / REPORT_EVERY;
                interrupt::check()?;
                watcher(reports as u64);
            }
        }
    }
    tracing::debug!(steps = search.steps, "the work of strong components");
    Ok(search.roots)
}

impl Search<'_> {
    #[inline]
    fn enter(&mut self, vertex: u32) -> Result<()> {
        self.undecided.push(vertex);
        let height = self.undecided.len() as u32;
        self.heights[vertex as usize] = height;
        let rest = self.arcs.row_range(vertex as usize);
        self.steps += rest.len() + 1;
        memory::push(&mut self.way, Visit { height, lowest: height, rest })
    }

    /// Goes on to the next vertex that is unseen, or else back.
    #[inline]
    fn advance(&mut self) -> Result<()> {
        let visit = self.way.last_mut().expect("the search is under way");
        for at in &mut visit.rest {
            let target = self.arcs.indices[at];
            match self.heights[target as usize] {
                UNSEEN => return self.enter(target),
                height => visit.lowest = visit.lowest.min(height),
            }
        }
        let Visit { height, lowest, .. } = *visit;
        self.way.pop();
        match self.way.last_mut() {
            Some(earlier) if lowest < height => earlier.lowest = earlier.lowest.min(lowest),
            _ => self.decide_from(height),
        }
        Ok(())
    }

    /// Makes a component of the undecided vertices from this height on.
    fn decide_from(&mut self, height: u32) {
        let members = self.undecided.drain(height as usize - 1..);
        let least = *members.as_slice().iter().min().expect("one has that height");
        for member in members {
            self.heights[member as usize] = DECIDED;
            self.roots[member as usize] = least;
        }
    }
}
