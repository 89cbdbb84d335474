//! A frontier on the CPU, whose light rounds stay on one thread.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Watcher;
use crate::ops::prelude::*;
use crate::storage::{Compressed, Layout};

/// The arcs in one task. Each is a miss of the cache, so it is less than a [`GRAIN`].
const TASK_ARCS: usize = GRAIN / 8;

/// How many vertices ahead a row is prefetched.
const AHEAD: usize = 8;

/// The steps between two reports of progress, or looks for an interrupt.
pub(super) const REPORT_EVERY: usize = 16 * GRAIN;

pub(super) struct Frontier<'a> {
    out: Compressed<'a>,
    pub(super) vertices: Vec<u32>,
    /// Those out of the vertices.
    pub(super) arcs: usize,
    rounds: u64,
    /// The work since the watcher was last told.
    unreported: usize,
    watcher: Watcher<'a>,
}

pub(super) fn arcs_of(matrix: &HostMatrix) -> Compressed<'_> {
    matrix.pattern.compressed().expect("it has been checked")
}

impl<'a> Frontier<'a> {
    pub(super) fn new(
        out: &'a HostMatrix,
        vertices: Vec<u32>,
        watcher: Watcher<'a>,
    ) -> Result<Self> {
        let mut frontier = Self {
            out: arcs_of(out),
            vertices: Vec::new(),
            arcs: 0,
            rounds: 0,
            unreported: 0,
            watcher,
        };
        frontier.replace(vertices).map(|()| frontier)
    }

    /// Ends a round.
    pub(super) fn replace(&mut self, vertices: Vec<u32>) -> Result<()> {
        let length = |&vertex: &u32| self.out.row_range(vertex as usize).len();
        let arcs = |part: &[u32]| part.iter().map(length).sum::<usize>();
        self.arcs = match vertices.len() {
            ..GRAIN => arcs(&vertices),
            _ => parallel::map(vertices.chunks(GRAIN), arcs).iter().sum(),
        };
        self.vertices = vertices;
        self.rounds += 1;
        self.unreported += self.arcs + 1;
        if self.unreported >= REPORT_EVERY {
            (self.watcher)(self.rounds);
            self.unreported = 0;
            interrupt::check()?;
        }
        Ok(())
    }

    /// Whether this round stays on the calling thread.
    pub(super) fn is_light(&self) -> bool {
        self.arcs < GRAIN
    }

    /// Calls `visit` with each vertex, the position of each arc out of it, and that arc's target. Gives
    /// what it has put in its list.
    pub(super) fn follow<T: Send>(
        &self,
        visit: impl Fn(u32, usize, u32, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let work = |vertices: &[u32]| {
            let mut found = Vec::with_capacity(2 * vertices.len());
            for (place, &vertex) in vertices.iter().enumerate() {
                if let Some(&later) = vertices.get(place + AHEAD) {
                    memory::prefetch(self.out.indices, self.out.row_range(later as usize).start);
                }
                self.out
                    .row_range(vertex as usize)
                    .for_each(|at| visit(vertex, at, self.out.indices[at], &mut found));
            }
            found
        };
        if self.is_light() {
            return work(&self.vertices);
        }
        let step =
            self.vertices.len().div_ceil((self.arcs / TASK_ARCS).min(64 * parallel::threads()));
        parallel::map(self.vertices.chunks(step), work).into_iter().flatten().collect()
    }
}

/// Who may write a set of bits at the same time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writers {
    /// A thread that is alone spares the locked instruction.
    One,
    Many,
}

/// Sets a vertex's bit, and says whether this call was the one to do so.
#[inline]
pub(super) fn claim(words: &[AtomicU32], vertex: u32, writers: Writers) -> bool {
    let word = &words[vertex as usize / 32];
    let bit = 1 << (vertex % 32);
    let before = word.load(Relaxed);
    if before & bit != 0 {
        return false;
    }
    if writers == Writers::One {
        word.store(before | bit, Relaxed);
        return true;
    }
    word.fetch_or(bit, Relaxed) & bit == 0
}

/// A row with the values whose bits are set. The others are zero.
pub(super) fn bitmap_row(values: Values, words: Vec<u32>) -> Array {
    let entries = words.iter().map(|word| word.count_ones() as usize).sum();
    let pattern = Pattern {
        rows: 1,
        columns: values.len(),
        entries,
        layout: Layout::Dense { present: Some(words) },
    };
    HostMatrix::with_values(pattern, values).into()
}
