//! Shortest paths from one vertex.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::frontier::FrontierArgs;
use warpblas_kernels::ops::frontier::distances::{
    DistanceRound, FinishDistances, UNREACHED, bar_past, distance, ordered,
};

use super::cpu::{Frontier, bitmap_row, claim};
use super::{Tuning, Watcher, device, negative};
use crate::ops::prelude::*;
use crate::storage::DevicePattern;

/// Takes `f64` weights, whose sums stay finite. Gives a bitmap with the distance of each vertex reached,
/// or `None` if a negative cycle is.
pub(crate) struct Distances<'a> {
    pub(crate) source: u32,
    /// The mean weight, or `None` if one is negative.
    pub(crate) mean_weight: Option<f64>,
    pub(crate) watcher: Watcher<'a>,
    /// Is told the operation's name if the CPU takes over from a device.
    pub(crate) hands_over: &'a (dyn Fn(&'static str) + Sync),
}

impl Distances<'_> {
    /// Within it, a vertex has about one arc.
    fn first_step(&self, arcs: Outline) -> f64 {
        self.mean_weight.map_or(f64::INFINITY, |mean| {
            (mean / arcs.mean_length().max(1.0)).max(f64::MIN_POSITIVE)
        })
    }

    /// As on a device, but the far vertices are kept in a list.
    fn near_and_far(&self, arcs: &HostMatrix) -> Result<Vec<u64>> {
        let (weights, vertices) = (arcs.typed::<f64>(), arcs.pattern.rows);
        let values = memory::tabulated(vertices, |_| AtomicU64::new(UNREACHED))?;
        let value = |vertex: u32| values[vertex as usize].load(Relaxed);
        values[self.source as usize].store(ordered(0.0), Relaxed);
        let (mut is_near, mut far) =
            (memory::zeroed::<u32>(vertices.div_ceil(32))?, Vec::<u32>::new());
        let mut step = self.first_step(arcs.outline());
        let (mut near, mut bar) =
            (Frontier::new(arcs, vec![self.source], self.watcher)?, bar_past(ordered(0.0), step));
        loop {
            let mut followed = 0;
            while !near.vertices.is_empty() {
                near.vertices.iter().for_each(|&vertex| is_near[vertex as usize / 32] = 0);
                let is_near = memory::atomic(&mut is_near);
                let mut found = near.follow(|vertex, at, target, found| {
                    let new =
                        ordered(distance(value(vertex)) + weights[if arcs.iso { 0 } else { at }]);
                    if new < value(target) {
                        let old = values[target as usize].fetch_min(new, Relaxed);
                        if new < old
                            && if new < bar {
                                claim(is_near, target, false)
                            } else {
                                old == UNREACHED
                            }
                        {
                            found.push((target, new < bar));
                        }
                    }
                });
                far.extend(found.extract_if(.., |it| !it.1).map(|it| it.0));
                followed += near.arcs;
                near.replace(found.into_iter().map(|it| it.0).collect())?;
            }
            far.retain(|&vertex| value(vertex) >= bar);
            let Some(least) = far.iter().map(|&vertex| value(vertex)).min() else { break };
            // Going through the far vertices must not cost more than the arcs do.
            step = if followed < 2 * far.len() {
                2.0 * step
            } else {
                (step / 2.0).max(self.first_step(arcs.outline()))
            };
            bar = bar_past(least, step);
            near.replace(far.extract_if(.., |&mut vertex| value(vertex) < bar).collect())?;
        }
        Ok(values.into_iter().map(AtomicU64::into_inner).collect())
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

    fn on_device(&self, cx: &Context, [arcs]: [DeviceMatrix; 1]) -> Result<Option<Array>> {
        let (vertices, tuning) =
            (arcs.pattern.rows, Tuning::new(cx.device.properties(), &cx.overrides));
        let values = cx.device.allocate(8 * vertices)?;
        let (stamps, words) =
            (cx.device.allocate(vertices)?, cx.device.allocate(vertices.div_ceil(32))?);
        let args = FrontierArgs {
            out: arcs.view(),
            values: values.pointer(),
            marks: [stamps.pointer(), words.pointer()],
            step: self.first_step(arcs.outline()),
            source: self.source,
            threshold: tuning.distance_arcs,
            ..Zeroable::zeroed()
        };
        // Without a negative cycle, no path has as many arcs as there are vertices.
        let most_rounds =
            self.mean_weight.map_or(tuning.negative_rounds.min(vertices as u32 + 2), |_| u32::MAX);
        // SAFETY: there is a distance, a stamp and a bit for each vertex.
        unsafe {
            if device::run::<DistanceRound>(cx, [&arcs; 2], args, most_rounds, self.watcher)?
                .is_none()
            {
                tracing::info!("the CPU takes over, to look for a negative cycle");
                (self.hands_over)(Self::NAME);
                return self.on_cpu([arcs.download()?]);
            }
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
        let found = match self.mean_weight {
            Some(_) => Some(self.near_and_far(&arcs)?),
            None => negative::distances(&arcs, self.source, self.watcher)?,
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
