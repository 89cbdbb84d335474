//! All shortest paths from each of many sources. Each operation takes a square, compressed matrix of arcs.

mod cpu;
mod device;
mod tuning;

pub(crate) use warpblas_kernels::ops::many_sources::reach::Reach;

use self::device::{Batch, Plan};
pub(crate) use self::tuning::Tuning;
use super::frontier::{self, Watcher};
use crate::ops::prelude::*;

/// What the length of a path is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Metric {
    Edges,
    /// The sum of its `f64` weights, which are not negative and have a finite total.
    Lengths,
}

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Distances,
    /// The paths are counted too. By lengths, no weight may be zero.
    Dependencies,
}

/// A search from each source.
#[derive(Clone, Copy)]
pub(crate) struct Searches<'a> {
    /// They ascend.
    pub(crate) sources: &'a [u32],
    pub(crate) metric: Metric,
    /// Is told how many sources are done.
    pub(crate) watcher: Watcher<'a>,
    /// Is told the operation's name if the CPU takes over from a device.
    pub(crate) hands_over: &'a (dyn Fn(&'static str) + Sync),
}

/// The cost of so many searches.
pub(crate) fn cost(arcs: Outline, sources: usize, metric: Metric, goal: Goal) -> Cost {
    let steps = match (metric, goal) {
        (Metric::Edges, Goal::Distances) => 0.05,
        (Metric::Edges, Goal::Dependencies) => 0.4,
        (Metric::Lengths, Goal::Distances) => 1.2,
        (Metric::Lengths, Goal::Dependencies) => 2.0,
    };
    Cost::in_loop(steps * sources as f64, arcs.entries + 4 * arcs.rows)
}

impl Searches<'_> {
    fn check(&self, name: &str, arcs: Outline, goal: Goal) -> Result<Cost> {
        assert!(self.sources.is_sorted_by(|earlier, later| earlier < later));
        frontier::check(name, arcs, self.sources.last().copied(), 0.0)?;
        if self.is_by_lengths() {
            arcs.element.check(name, Element::of::<f64>())?;
        }
        Ok(cost(arcs, self.sources.len(), self.metric, goal))
    }

    fn is_by_lengths(&self) -> bool {
        self.metric == Metric::Lengths
    }

    fn hand_over(&self, name: &'static str) {
        tracing::info!("the CPU takes over, as the search is deep and thin");
        (self.hands_over)(name);
    }
}

/// Takes the arcs and their transpose. Gives a full row with the `f64` sum, for each vertex, of the sources'
/// dependencies on it: the shares of their shortest paths that pass through it.
pub(crate) struct Dependencies<'a> {
    pub(crate) searches: Searches<'a>,
    /// Whether the transpose differs.
    pub(crate) is_directed: bool,
    /// What the sums are multiplied by.
    pub(crate) factor: f64,
}

impl Dependencies<'_> {
    fn least_plan(&self, cx: &Context, arcs: Outline) -> Plan {
        Plan::least(cx, arcs, self.searches.metric, Goal::Dependencies, self.is_directed)
    }
}

impl Op<2> for Dependencies<'_> {
    type Out = Array;
    const NAME: &'static str = "betweenness";

    fn check(&self, &[out, into]: &[Outline; 2]) -> Result<Cost> {
        assert!(into.shape() == out.shape() && into.entries == out.entries && !into.is_dense());
        assert!(into.element == out.element);
        self.searches.check(Self::NAME, out, Goal::Dependencies)
    }

    fn reads_values(&self) -> [bool; 2] {
        [self.searches.is_by_lengths(); 2]
    }

    fn scratch(&self, cx: &Context, &[out, _]: &[Outline; 2]) -> Option<u64> {
        Some(self.least_plan(cx, out).bytes()? + 8 * out.rows as u64)
    }

    fn on_device(&self, cx: &Context, [out, into]: [DeviceMatrix; 2]) -> Result<Array> {
        let vertices = out.pattern.rows;
        let totals = cx.device.zeroed::<f64>(vertices)?;
        let plan = self.least_plan(cx, out.outline());
        let batch = Batch::new(cx, plan, [&out, &into], self.searches)?;
        if !batch.add_dependencies(&totals, self.factor)? {
            self.searches.hand_over(Self::NAME);
            return self.on_cpu([out.download()?, into.download()?]);
        }
        Ok(DeviceMatrix::row(totals).into())
    }

    fn on_cpu(&self, [out, into]: [HostMatrix; 2]) -> Result<Array> {
        let totals = cpu::dependencies(self, &out, &into)?;
        Ok(HostMatrix::row(totals).into())
    }
}

/// Takes the arcs. Gives what each source reaches.
pub(crate) struct Reaches<'a>(pub(crate) Searches<'a>);

impl Reaches<'_> {
    fn least_plan(&self, cx: &Context, arcs: Outline) -> Plan {
        Plan::least(cx, arcs, self.0.metric, Goal::Distances, false)
    }
}

impl Op<1> for Reaches<'_> {
    type Out = Vec<Reach>;
    const NAME: &'static str = "distances from many sources";

    fn check(&self, &[arcs]: &[Outline; 1]) -> Result<Cost> {
        self.0.check(Self::NAME, arcs, Goal::Distances)
    }

    fn reads_values(&self) -> [bool; 1] {
        [self.0.is_by_lengths()]
    }

    fn scratch(&self, cx: &Context, &[arcs]: &[Outline; 1]) -> Option<u64> {
        Some(
            self.least_plan(cx, arcs).bytes()? + (size_of::<Reach>() * self.0.sources.len()) as u64,
        )
    }

    fn on_device(&self, cx: &Context, [arcs]: [DeviceMatrix; 1]) -> Result<Vec<Reach>> {
        let reaches = cx.device.zeroed(self.0.sources.len())?;
        let batch = Batch::new(cx, self.least_plan(cx, arcs.outline()), [&arcs; 2], self.0)?;
        if !batch.add_reaches(&reaches)? {
            self.0.hand_over(Self::NAME);
            return self.on_cpu([arcs.download()?]);
        }
        reaches.download()
    }

    fn on_cpu(&self, [arcs]: [HostMatrix; 1]) -> Result<Vec<Reach>> {
        cpu::reaches(self.0, &arcs)
    }
}
