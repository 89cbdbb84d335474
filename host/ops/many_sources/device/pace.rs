//! How many levels to queue before the host looks, and on how many threads.

use super::Plan;
use crate::ops::many_sources::Tuning;
use crate::ops::prelude::*;

/// Enough for a search of most small worlds.
const FIRST_LEVELS: usize = 10;

/// The levels after which a search counts as deep.
const DEEP: u64 = 1024;

pub(super) struct Pace {
    pub(super) levels: usize,
    pub(super) threads: usize,
    tuning: Tuning,
    threads_per_piece: usize,
    most_threads: usize,
    may_give_up: bool,
    levels_done: u64,
    pieces_done: u64,
}

impl Pace {
    pub(super) fn new(cx: &Context, plan: Plan, may_give_up: bool) -> Self {
        let tuning = Tuning::of(cx);
        let threads_per_piece = plan.threads_per_piece();
        let most_threads = (threads_per_piece * plan.pieces()).min(tuning.source_threads as usize);
        Self {
            levels: FIRST_LEVELS.min(tuning.source_levels as usize),
            threads: most_threads,
            tuning,
            threads_per_piece,
            most_threads,
            may_give_up,
            levels_done: 0,
            pieces_done: 0,
        }
    }

    pub(super) fn threads_for(&self, pieces: u32) -> usize {
        (self.threads_per_piece * pieces as usize).min(self.most_threads)
    }

    /// Takes the pieces in each level since the last look. Says whether the search is still worth a device.
    pub(super) fn go_on(&mut self, pieces: impl Iterator<Item = u32>) -> Result<bool> {
        interrupt::check()?;
        let mut last = 0;
        for pieces in pieces {
            self.levels_done += 1;
            self.pieces_done += u64::from(pieces);
            last = pieces;
        }
        // A smaller grid starts sooner, which is much of a light level's time.
        let least = self.most_threads.min(self.tuning.source_threads.div_ceil(16) as usize);
        self.threads = self.threads_for(last.saturating_mul(4)).max(least);
        self.levels = (self.levels_done as usize / 2).max(FIRST_LEVELS);
        self.levels = self.levels.min(self.tuning.source_levels as usize);
        let is_thin = self.pieces_done / self.levels_done.max(1) < self.tuning.source_thin.into();
        Ok(!(self.may_give_up && self.levels_done >= DEEP && is_thin))
    }
}
