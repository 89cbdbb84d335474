//! The launches for one batch of sources after another. The kernels' module explains the words.

mod pace;
mod plan;

use warpblas_kernels::ops::many_sources::lengths::{CountWaysIn, ListReached, Relax};
use warpblas_kernels::ops::many_sources::levels::{
    Advance, ChooseScales, ListNext, Retreat, Start,
};
use warpblas_kernels::ops::many_sources::reach::{SPAN, SumDistances};
use warpblas_kernels::ops::many_sources::{BatchArgs, Level, Mode, SHARED_BYTES};
use warpblas_simt::Kernel;

use self::pace::Pace;
use self::plan::Arrays;
pub(super) use self::plan::Plan;
use super::{Goal, Metric, Reach, Searches};
use crate::ops::prelude::*;

pub(super) struct Batch<'a> {
    cx: &'a Context,
    plan: Plan,
    searches: Searches<'a>,
    sources: Buffer<u32>,
    arrays: Arrays,
    constants: Constants,
    args: BatchArgs,
    /// The sources in earlier batches.
    done: usize,
}

/// What the way out has found.
#[derive(Default)]
struct Levels {
    /// In each.
    pieces: Vec<u32>,
    /// The first that has scales.
    scaled_from: Option<usize>,
}

impl<'a> Batch<'a> {
    /// The matrices and the sources must have passed the operation's check, and `least` must be their plan.
    pub(super) fn new(
        cx: &'a Context,
        least: Plan,
        [out, into]: [&'a DeviceMatrix; 2],
        searches: Searches<'a>,
    ) -> Result<Self> {
        let sources = cx.device.upload(searches.sources)?;
        let plan = least.widened(cx, searches.sources.len());
        let arrays = plan.allocate(cx)?;
        let form =
            if searches.is_by_lengths() { DeviceMatrix::form } else { DeviceMatrix::pattern_form };
        let constants = Constants::default()
            .with(Constant::FormA, form(out))
            .with(Constant::FormB, form(into))
            .with(Constant::Group, plan.lanes as u32);
        let args = BatchArgs { out: out.view(), into: into.view(), ..plan.args(cx, &arrays) };
        Ok(Self { cx, plan, searches, sources, arrays, constants, args, done: 0 })
    }

    /// Takes a total for each vertex. Gives `false` if the CPU should do it all.
    pub(super) fn add_dependencies(mut self, totals: &Buffer<f64>, factor: f64) -> Result<bool> {
        assert!(self.plan.goal == Goal::Dependencies && totals.len() == self.plan.vertices);
        self.args.totals = totals.pointer();
        self.args.factor = factor;
        while self.take_sources()? {
            if self.plan.metric == Metric::Lengths {
                if !self.find_distances()? {
                    return Ok(false);
                }
                self.count_ways_in()?;
            }
            let Some(levels) = self.go_out()? else { return Ok(false) };
            self.go_back(&levels)?;
        }
        Ok(true)
    }

    /// Takes a reach for each source. Gives `false` if the CPU should do it all.
    pub(super) fn add_reaches(mut self, reaches: &Buffer<Reach>) -> Result<bool> {
        assert!(self.plan.goal == Goal::Distances && reaches.len() == self.sources.len());
        while self.take_sources()? {
            let has_ended = match self.plan.metric {
                Metric::Edges => self.go_out()?.is_some(),
                Metric::Lengths => self.find_distances()?,
            };
            if !has_ended {
                return Ok(false);
            }
            self.args.reaches = reaches.pointer().offset(self.done);
            let spans = self.plan.copies * self.plan.vertices.div_ceil(SPAN as usize);
            self.launch::<SumDistances>(0, 0, spans * WARP_SIZE as usize)?;
        }
        Ok(true)
    }

    /// Moves on to the next batch, if there is one.
    fn take_sources(&mut self) -> Result<bool> {
        self.done += self.args.batch as usize;
        (self.searches.watcher)(self.done as u64);
        let batch = (self.sources.len() - self.done).min(self.plan.copies * self.plan.lanes);
        if batch == 0 {
            return Ok(false);
        }
        self.args.sources = self.sources.pointer().offset(self.done);
        self.args.batch = batch as u32;
        self.arrays.clear(self.cx).map(|()| true)
    }

    /// Gives `false` if the search is too thin.
    fn find_distances(&self) -> Result<bool> {
        self.start()?;
        let mut pace = self.pace();
        let mut round = 0;
        loop {
            for _ in 0..pace.levels {
                self.launch::<Relax>(0, round, pace.threads)?;
                round += 1;
            }
            let mut next = [Level::zeroed()];
            self.arrays.levels.read(round % 3, &mut next)?;
            if next[0].pieces == 0 {
                tracing::debug!(rounds = round, "the work of finding distances");
                return Ok(true);
            }
            if !pace.go_on(std::iter::repeat_n(next[0].pieces, pace.levels))? {
                return Ok(false);
            }
        }
    }

    fn count_ways_in(&self) -> Result<()> {
        let threads = self.pace().threads;
        self.cx.device.fill(&self.arrays.levels, 0..1, 0)?;
        self.launch::<ListReached>(0, 0, threads)?;
        self.clear(&self.arrays.marks)?;
        self.launch::<CountWaysIn>(0, 0, threads)
    }

    /// Gives `None` if the search is too thin.
    fn go_out(&self) -> Result<Option<Levels>> {
        self.start()?;
        let mut pace = self.pace();
        let mut found = Levels::default();
        loop {
            // A path has fewer arcs than there are vertices, so the last of all levels is empty.
            let first = found.pieces.len();
            let end = (first + pace.levels).min(self.plan.vertices);
            self.cx.device.fill(&self.arrays.levels, first + 1..end + 1, 0)?;
            for level in first..end {
                if found.scaled_from.is_some() {
                    self.launch::<ChooseScales>(Mode::SCALED, level, pace.threads)?;
                    self.launch::<Advance>(Mode::SCALED, level, pace.threads)?;
                } else {
                    self.launch::<Advance>(0, level, pace.threads)?;
                }
                if self.plan.metric == Metric::Edges {
                    self.launch::<ListNext>(0, level, pace.threads)?;
                }
            }
            let mut levels = vec![Level::zeroed(); end + 1 - first];
            self.arrays.levels.read(first, &mut levels)?;
            let is_done = |level: &&Level| {
                level.pieces > 0 && (level.needs_scales == 0 || found.scaled_from.is_some())
            };
            let count = levels[..end - first].iter().take_while(is_done).count();
            memory::reserve(&mut found.pieces, count)?;
            found.pieces.extend(levels[..count].iter().map(|level| level.pieces));
            if levels[count].pieces == 0 {
                let steps: u64 = found.pieces.iter().copied().map(u64::from).sum();
                tracing::debug!(steps, rounds = end, "the work of the way out");
                return Ok(Some(found));
            }
            if levels[count].needs_scales != 0 && found.scaled_from.is_none() {
                found.scaled_from = Some(first + count);
                self.clear(&self.arrays.scales)?;
            }
            if !pace.go_on(found.pieces[first..].iter().copied())? {
                return Ok(None);
            }
        }
    }

    fn go_back(&self, levels: &Levels) -> Result<()> {
        if self.plan.is_directed {
            self.clear(&self.arrays.marks)?;
        }
        let pace = self.pace();
        // A source does not lie between itself and another vertex, so level 0 is left out.
        for (level, &pieces) in levels.pieces.iter().enumerate().skip(1).rev() {
            // By lengths, an arc of a shortest path may lead many levels on.
            let may_skip = self.plan.metric == Metric::Lengths;
            let meets_scales =
                levels.scaled_from.is_some_and(|first| may_skip || level + 1 >= first);
            let flags = if meets_scales { Mode::SCALED } else { 0 };
            self.launch::<Retreat>(flags, level, pace.threads_for(pieces))?;
            interrupt::check()?;
        }
        interrupt::check()
    }

    fn start(&self) -> Result<()> {
        self.cx.device.fill(&self.arrays.levels, 0..3, 0)?;
        self.launch::<Start>(0, 0, self.pace().threads_for(self.args.batch))
    }

    /// Only the first batch may be handed over, so that no finished work is lost.
    fn pace(&self) -> Pace {
        Pace::new(self.cx, self.plan, self.done == 0)
    }

    fn clear(&self, array: &Buffer<u32>) -> Result<()> {
        self.cx.device.fill(array, 0..array.len(), 0)
    }

    fn launch<K: Kernel<Args = BatchArgs>>(
        &self,
        flags: u32,
        level: usize,
        threads: usize,
    ) -> Result<()> {
        let cx = self.cx;
        let shape =
            Shape { shared_bytes: cx.common.block * SHARED_BYTES, ..cx.thread_each(threads) };
        let constants = self.constants.with(Constant::Mode, self.plan.mode() | flags);
        let args = BatchArgs { level: level as u32, ..self.args };
        // SAFETY: the plan has sized each array that its mode uses, and the sources are distinct vertices. A node is
        // queued at most once in a round, and in the levels once for each lane, which the lists have room for.
        unsafe { cx.launch::<K>(constants, shape, &args) }
    }
}
