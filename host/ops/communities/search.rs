//! Leiden and label propagation.

use warpblas_kernels::ops::communities::rules::{Step, Sweep, TOTAL_BITS, Ties, scramble};

use super::steps::{Contracted, Partition, Steps, Units, Visit};
use super::{Divide, Division, Source};
use crate::ops::prelude::*;

/// The units of progress in a rise of 1 in modularity.
const PROGRESS: f64 = (1_u64 << 30) as f64;
/// The classes in a sweep. With 64, twelve real graphs gained no more than a change of seed brings.
const CLASSES: u32 = 4;
/// How often a pass sweeps again although no parts formed. Two neighbours of one class may have swapped labels.
const MOST_RETRIES: u32 = 12;
/// On real graphs, the second pass raises modularity by up to 0.016.
const FEWEST_PASSES: usize = 2;
/// A small graph gets as many passes as read this many arcs, since its results vary most by chance.
const ARCS_IN_PASSES: usize = 1 << 21;
/// After a pass that raises modularity by no more than this, the next starts afresh.
const SMALL_RISE: f64 = 1e-4;

/// Sweeps of one kind.
#[derive(Clone, Copy)]
struct Phase {
    step: Step,
    ties: Ties,
    most_sweeps: u32,
    /// A sweep that makes no more progress than this is the last.
    small_progress: u64,
}

/// Stopping at a tenth of this progress gave no better results.
const MOVE: Phase = Phase {
    step: Step::Move,
    ties: Ties::InOneOrder,
    most_sweeps: 12,
    small_progress: (PROGRESS * 1e-3) as u64,
};
const REFINE: Phase = Phase { step: Step::Refine, most_sweeps: 1, ..MOVE };
/// Without this, ties would freeze the labels of a road network in sets of about three.
const DRIFT: Phase =
    Phase { step: Step::Vote, ties: Ties::Drifting, most_sweeps: 20, small_progress: 0 };
const VOTE: Phase = Phase { ties: Ties::InOwnOrder, most_sweeps: 180, ..DRIFT };

/// One run of [`Divide`].
pub(super) struct Search<'a, S> {
    divide: &'a Divide<'a>,
    steps: &'a S,
    input: Outline,
    units: Units,
    sweeps: u64,
}

impl<'a, S: Steps> Search<'a, S> {
    pub(super) fn new(divide: &'a Divide, steps: &'a S, input: Outline, units: Units) -> Self {
        Self { divide, steps, input, units, sweeps: 0 }
    }

    pub(super) fn run(mut self) -> Result<Division<S::Labels>> {
        match self.divide.source {
            Source::Leiden => self.leiden(),
            Source::Propagation => self.propagate(),
            Source::Given(labels) => self.judge(self.seat(Some(&self.steps.import(labels)?))?),
        }
    }

    /// Each pass starts from the result of the last, or afresh if that gained little. The best one wins.
    fn leiden(&mut self) -> Result<Division<S::Labels>> {
        let most_passes = self.divide.tuning.community_most_passes as usize;
        let passes =
            (ARCS_IN_PASSES / self.input.entries.max(1)).max(FEWEST_PASSES).min(most_passes);
        let mut communities = self.seat(None)?;
        let mut before = f64::NEG_INFINITY;
        let mut best: Option<Division<S::Labels>> = None;
        for _ in 0..passes {
            let labels = self.pass(communities)?;
            communities = self.seat(Some(&labels))?;
            let modularity = self.modularity(&communities)?;
            tracing::debug!(modularity, self.sweeps, "a pass of Leiden");
            if modularity - before > SMALL_RISE {
                before = modularity;
            } else {
                communities = self.seat(None)?;
                before = f64::NEG_INFINITY;
            }
            if best.as_ref().is_none_or(|best| modularity > best.modularity) {
                best = Some(Division { labels, modularity, unsettled_after: None });
            }
        }
        Ok(best.expect("there is a pass"))
    }

    /// Moves, refines and contracts, until no part has two vertices. The vertices of that last level are the
    /// result. Each was made by joining neighbours, so it is connected.
    fn pass(&mut self, mut communities: Partition<S>) -> Result<S::Labels> {
        let steps = self.steps;
        let mut coarse = None;
        let mut retries = 0;
        let mut vertex_of: Option<S::Labels> = None;
        loop {
            let level = coarse.as_ref().unwrap_or(steps.first());
            let unrest = self.settle(level, &mut communities, MOVE)?;

            let mut parts = steps.seat(level, None, S::vertices(level))?;
            let within = Some(&communities.labels);
            let visit = Visit { within, ..self.next_visit(REFINE, None)? };
            let (_, progress) = steps.sweep(level, &mut parts, &visit)?;
            if progress == 0 && unrest > 0 && retries < MOST_RETRIES {
                retries += 1;
                continue;
            }
            if progress == 0 {
                return Ok(vertex_of.unwrap_or(parts.labels));
            }

            let Contracted { level, parts, communities: labels } =
                steps.contract(level, parts, &communities.labels)?;
            tracing::debug!(vertices = S::vertices(&level), self.sweeps, "a level of Leiden");
            coarse = Some(level);
            communities.labels = labels;
            vertex_of = Some(match vertex_of {
                Some(earlier) => steps.compose(&earlier, &parts)?,
                None => parts,
            });
        }
    }

    fn propagate(&mut self) -> Result<Division<S::Labels>> {
        let mut communities = self.seat(None)?;
        let first = self.steps.first();
        self.settle(first, &mut communities, DRIFT)?;
        let unrest = self.settle(first, &mut communities, VOTE)?;
        let unsettled_after = (unrest > 0).then_some(self.sweeps);
        Ok(Division { unsettled_after, ..self.judge(communities)? })
    }

    /// Sweeps until one makes little progress, and gives that of the last.
    fn settle(
        &mut self,
        level: &S::Level,
        communities: &mut Partition<S>,
        phase: Phase,
    ) -> Result<u64> {
        let mut due = None;
        let mut last_progress = 0;
        for _ in 0..phase.most_sweeps {
            let visit = self.next_visit(phase, due.as_ref())?;
            let (moves, progress) = self.steps.sweep(level, communities, &visit)?;
            last_progress = progress;
            if progress <= phase.small_progress {
                break;
            }
            due = Some(self.steps.wake(level, &communities.labels, &visit, moves)?);
        }
        Ok(last_progress)
    }

    fn next_visit<'v>(&mut self, phase: Phase, due: Option<&'v S::Due>) -> Result<Visit<'v, S>> {
        interrupt::check()?;
        (self.divide.watcher)(self.sweeps);
        self.sweeps += 1;
        let step = phase.step;
        let seed = self.divide.seed;
        let words = [seed as u32, (seed >> 32) as u32, self.sweeps as u32];
        let resolution = if step == Step::Vote { 0.0 } else { self.divide.resolution };
        let sweep = Sweep {
            salt: words.into_iter().fold(0, |salt, word| scramble(salt ^ word)),
            classes: CLASSES,
            crowding: ((resolution / self.units.total) as f32).min(f32::MAX),
            progress: (2.0 * PROGRESS / self.units.total) as f32,
            first_spare: self.input.rows as u32,
            ties: phase.ties as u32,
        };
        Ok(Visit { step, sweep, due, within: None })
    }

    /// A partition of the input, with a spare label for each vertex.
    fn seat(&self, labels: Option<&S::Labels>) -> Result<Partition<S>> {
        self.steps.seat(self.steps.first(), labels, 2 * self.input.rows)
    }

    fn judge(&self, communities: Partition<S>) -> Result<Division<S::Labels>> {
        let modularity = self.modularity(&communities)?;
        Ok(Division { labels: communities.labels, modularity, unsettled_after: None })
    }

    /// The share of the weight that is within communities, less what chance would put there.
    fn modularity(&self, communities: &Partition<S>) -> Result<f64> {
        let sums = self.steps.sums(communities)?;
        let by_chance = sums.squares as f64 / (1_u64 << TOTAL_BITS) as f64;
        Ok(sums.inside as f64 / self.units.total - self.divide.resolution * by_chance)
    }
}
