//! Peels a graph: removes edges that lie in too few triangles, and looks only at the triangles that
//! each removal breaks.

mod cpu;
mod device;
mod tuning;

pub(crate) use self::tuning::Tuning;
use crate::ops::prelude::*;

/// Counting the support again beats peeling if at least one edge in this many is to go.
pub(crate) const RECOUNT_FROM: usize = 8;

/// Takes a strictly upper triangular matrix with the `u32` triangles on each edge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Peel {
    /// Removes edges that lie in fewer triangles than this, which is not 0. Gives those that are left,
    /// with their support among each other. It may pause while some of them have too little.
    Below(u32),
    /// Removes all, the weakest first, and gives each its `u32` truss number.
    All,
}

impl Peel {
    /// The support needed before the threshold is first raised, and the most that it is raised to.
    fn thresholds(self) -> [u32; 2] {
        match self {
            Self::Below(needed) => [needed - 1, needed],
            Self::All => [0, u32::MAX],
        }
    }

    /// Whether to pause with some of `edges` `left`, and some of those `going` next. The caller can then
    /// report progress, or count again. Either way a fixed share goes before it starts anew.
    fn pauses(self, edges: usize, left: usize, going: usize) -> bool {
        self != Self::All && left < edges && (4 * left <= edges || going * RECOUNT_FROM >= left)
    }
}

impl Op<1> for Peel {
    type Out = Array;
    const NAME: &str = "peeling";

    fn check(&self, [support]: &[Outline; 1]) -> Result<Cost> {
        support.check_edges(Self::NAME)?;
        let degree = 2.0 * support.entries as f64 / support.slots.max(1) as f64;
        Ok(Cost::of(STEPS_TO_SORT + degree, support.entries))
    }

    fn on_device(&self, cx: &Context, [support]: [DeviceMatrix; 1]) -> Result<Array> {
        device::peel(cx, &support, *self).map(Array::from)
    }

    fn on_cpu(&self, [support]: [HostMatrix; 1]) -> Result<Array> {
        cpu::peel(&support, *self).map(Array::from)
    }
}
