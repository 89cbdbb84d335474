//! Communities and their modularity.
//!
//! `search` has the algorithms, on the few [`Steps`] that `cpu` and `device` each provide. Both go by the same
//! rules, on weights that are whole numbers, so neither the threads nor the order of their work changes a result.

mod cpu;
mod device;
mod search;
mod steps;
mod tuning;

use warpblas_kernels::view::MAX_POSITIONS;

pub(crate) use self::tuning::Tuning;
use self::{cpu::OnCpu, device::OnDevice, search::Search, steps::Units};
use super::frontier::{self, Watcher};
use crate::ops::prelude::*;

/// Leiden needs two labels for each vertex, and a table half as many slots again.
const MOST_VERTICES: usize = 1 << 30;

/// A device makes hundreds of launches for any graph. The CPU could do this many arcs meanwhile.
const LAUNCHES_IN_ARCS: f64 = 65_536.0;

/// Where the communities come from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Leiden,
    Propagation,
    /// A label for each vertex, below their number.
    Given(&'a [u32]),
}

/// Takes a symmetric, compressed matrix of `f64` weights, none of them negative, with any loops.
pub(crate) struct Divide<'a> {
    pub(crate) source: Source<'a>,
    /// The sum of all degrees, in which a loop counts twice. It is above 0.
    pub(crate) total: f64,
    pub(crate) resolution: f64,
    pub(crate) seed: u64,
    pub(crate) tuning: Tuning,
    /// Is told of each sweep.
    pub(crate) watcher: Watcher<'a>,
}

/// What [`Divide`] gives.
pub(crate) struct Division<Labels = Array> {
    /// A full row of `u32`, each below the number of vertices.
    pub(crate) labels: Labels,
    pub(crate) modularity: f64,
    /// The sweeps after which labels that still changed were given up on, if they were.
    pub(crate) unsettled_after: Option<u64>,
}

impl<Labels> Division<Labels> {
    fn into_array(self, convert: impl FnOnce(Labels) -> Array) -> Division {
        let Self { labels, modularity, unsettled_after } = self;
        Division { labels: convert(labels), modularity, unsettled_after }
    }
}

impl Op<1> for Divide<'_> {
    type Out = Division;
    const NAME: &'static str = "communities";

    fn check(&self, &[arcs]: &[Outline; 1]) -> Result<Cost> {
        arcs.element.check(Self::NAME, Element::of::<f64>())?;
        if arcs.rows > MOST_VERTICES {
            return Err(Error::too_large(format!(
                "communities are found among at most {MOST_VERTICES} vertices, and there are {}",
                arcs.rows
            )));
        }
        let steps = match self.source {
            Source::Leiden => 24.0,
            Source::Propagation => 4.0,
            Source::Given(labels) => {
                if labels.len() != arcs.rows || labels.iter().any(|&it| it as usize >= arcs.rows) {
                    return Err(Error::invalid("each vertex needs a label below their number"));
                }
                STEPS_TO_VISIT
            }
        };
        let cost = frontier::check(Self::NAME, arcs, Some(0), steps)?;
        Ok(Cost { work: (cost.work - steps * LAUNCHES_IN_ARCS).max(0.0), ..cost })
    }

    fn scratch(&self, _: &Context, &[arcs]: &[Outline; 1]) -> Option<u64> {
        let width = Units::width(arcs);
        let levels = usize::from(matches!(self.source, Source::Leiden));
        let per_arc = if arcs.is_iso { 0 } else { width } + levels * (4 + width);
        (arcs.entries <= MAX_POSITIONS).then(|| (per_arc * arcs.entries + 64 * arcs.rows) as u64)
    }

    fn on_device(&self, cx: &Context, [arcs]: [DeviceMatrix; 1]) -> Result<Division> {
        let outline = arcs.outline();
        let iso = arcs.iso.as_ref().and_then(Values::as_slice).map(|it: &[f64]| it[0]);
        let units = Units::new(self.total, iso);
        let steps = OnDevice::new(cx, &self.tuning, &arcs, units)?;
        let found = Search::new(self, &steps, outline, units).run()?;
        Ok(found.into_array(|labels| DeviceMatrix::row(labels).into()))
    }

    fn on_cpu(&self, [arcs]: [HostMatrix; 1]) -> Result<Division> {
        let units = Units::new(self.total, arcs.iso.then(|| arcs.typed::<f64>()[0]));
        let steps = OnCpu::new(&arcs, units)?;
        let found = Search::new(self, &steps, arcs.outline(), units).run()?;
        Ok(found.into_array(|labels| HostMatrix::row(labels).into()))
    }
}
