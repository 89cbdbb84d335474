//! Shortest paths from one vertex.

use warpblas_kernels::ops::frontier::distances::{
    DistanceRound, FinishDistances, UNREACHED, distance,
};
use warpblas_kernels::ops::frontier::{FrontierArgs, State};

use super::cpu::bitmap_row;
use super::{Scale, Tuning, Watcher, device, near_far, negative};
use crate::ops::prelude::*;
use crate::storage::DevicePattern;

/// Takes `f64` weights, whose sums stay finite. Gives a bitmap with the distance of each vertex reached,
/// or `None` if a negative cycle is.
pub(crate) struct Distances<'a> {
    pub(crate) source: u32,
    pub(crate) scale: Scale,
    pub(crate) watcher: Watcher<'a>,
    /// Is told the operation's name if the CPU takes over from a device.
    pub(crate) hands_over: &'a (dyn Fn(&'static str) + Sync),
}

impl Distances<'_> {
    /// Within it, a vertex has about one arc.
    fn first_step(&self, arcs: Outline) -> f64 {
        match self.scale {
            Scale::Unsigned { typical } => {
                (typical / arcs.mean_length().max(1.0)).max(f64::MIN_POSITIVE)
            }
            Scale::Signed { .. } => f64::INFINITY,
        }
    }

    fn hand_over(&self, arcs: &DeviceMatrix, why: &str) -> Result<Option<Array>> {
        tracing::info!("the CPU takes over, {why}");
        (self.hands_over)(Self::NAME);
        self.on_cpu([arcs.download()?])
    }
}

impl Op<1> for Distances<'_> {
    type Out = Option<Array>;
    const NAME: &'static str = "shortest paths";

    fn check(&self, &[arcs]: &[Outline; 1]) -> Result<Cost> {
        arcs.element.check(Self::NAME, Element::of::<f64>())?;
        super::check(Self::NAME, arcs, Some(self.source), 4.0 * STEPS_TO_VISIT)
    }

    fn scratch(&self, _: &Context, &[arcs]: &[Outline; 1]) -> Option<u64> {
        super::scratch(arcs, 13)
    }

    /// With negative weights, the result stands only if the rounds end with no sum rounded. That proves
    /// that no cycle is negative, and all else is for the CPU to judge.
    fn on_device(&self, cx: &Context, [arcs]: [DeviceMatrix; 1]) -> Result<Option<Array>> {
        let vertices = arcs.pattern.rows;
        let tuning = Tuning::of(cx);
        let most_rounds = match self.scale {
            Scale::Unsigned { .. } => u32::MAX,
            Scale::Signed { exact_rounds: 0 } => {
                return self.hand_over(&arcs, "to add the weights exactly");
            }
            // Without a negative cycle, no path has as many arcs as there are vertices. One more round
            // sets up, and two find that all is done.
            Scale::Signed { exact_rounds } => {
                exact_rounds.min(tuning.negative_rounds).min(vertices as u32 + 3)
            }
        };
        let values = cx.device.allocate(8 * vertices)?;
        let stamps = cx.device.allocate(vertices)?;
        let words = cx.device.allocate(vertices.div_ceil(32))?;
        let args = FrontierArgs {
            out: arcs.view(),
            values: values.pointer(),
            marks: [stamps.pointer(), words.pointer()],
            step: self.first_step(arcs.outline()),
            source: self.source,
            tuning: tuning.distance_arcs,
            ..Zeroable::zeroed()
        };
        // SAFETY: there is a distance and a stamp for each vertex.
        let last = unsafe {
            device::run::<DistanceRound>(cx, [&arcs; 2], args, most_rounds, self.watcher)?
        };
        let Some(State { number: rounds, followed: steps, .. }) = last else {
            return self.hand_over(&arcs, "to look for a negative cycle");
        };
        tracing::debug!(steps, rounds, "the work of shortest paths");
        // SAFETY: there is a distance and a bit for each vertex.
        unsafe {
            cx.launch::<FinishDistances>(Constants::default(), cx.thread_each(vertices), &args)?;
        }
        Ok(Some(
            DeviceMatrix::new(
                DevicePattern::dense([1, vertices], Some(words)),
                Element::of::<f64>(),
                values,
            )
            .into(),
        ))
    }

    fn on_cpu(&self, [arcs]: [HostMatrix; 1]) -> Result<Option<Array>> {
        let found = match self.scale {
            Scale::Unsigned { .. } => {
                let step = self.first_step(arcs.outline());
                Some(near_far::distances(&arcs, self.source, step, self.watcher)?)
            }
            Scale::Signed { .. } => negative::distances(&arcs, self.source, self.watcher)?,
        };
        let Some(values) = found else { return Ok(None) };
        let word = |at: usize| {
            values[32 * at..]
                .iter()
                .take(32)
                .rfold(0, |word, &it| word << 1 | u32::from(it != UNREACHED))
        };
        let distances = memory::tabulated(values.len(), |at| {
            if values[at] == UNREACHED { 0.0 } else { distance(values[at]) }
        })?;
        Ok(Some(bitmap_row(
            Values::from_vec(distances),
            memory::tabulated(values.len().div_ceil(32), word)?,
        )))
    }
}
