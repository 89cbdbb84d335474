//! Strong components.

mod cpu;
mod device;
mod tuning;

pub(crate) use self::tuning::Tuning;
use super::frontier::{self, Watcher};
use crate::ops::prelude::*;
use crate::runtime::Input;

/// Takes compressed arcs, of which there is at least one, and their transpose. Gives a full row with the `u32`
/// least vertex of each one's strong component.
pub(crate) struct StrongRoots<'a> {
    pub(crate) watcher: Watcher<'a>,
    /// Is told the operation's name if the CPU takes over from a device.
    pub(crate) hands_over: &'a (dyn Fn(&'static str) + Sync),
}

impl StrongRoots<'_> {
    fn by_one_search(&self, out: &HostMatrix) -> Result<Array> {
        let arcs = out.pattern.compressed().expect("it has been checked");
        cpu::roots(arcs, out.pattern.rows, self.watcher).map(row_of)
    }
}

fn row_of(roots: Vec<u32>) -> Array {
    HostMatrix::row(roots).into()
}

impl Op<2> for StrongRoots<'_> {
    type Out = Array;
    const NAME: &'static str = "strong components";

    fn check(&self, &[out, into]: &[Outline; 2]) -> Result<Cost> {
        assert!(into.shape() == out.shape() && !into.is_dense() && out.entries > 0);
        frontier::check(Self::NAME, out, None, STEPS_TO_SORT)
    }

    fn reads_values(&self) -> [bool; 2] {
        [false; 2]
    }

    fn scratch(&self, _: &Context, &[out, _]: &[Outline; 2]) -> Option<u64> {
        frontier::scratch(out, 13)
    }

    fn on_device(&self, cx: &Context, [out, into]: [DeviceMatrix; 2]) -> Result<Array> {
        device::roots(self, cx, &out, &into)
    }

    fn on_cpu(&self, [out, _]: [HostMatrix; 2]) -> Result<Array> {
        self.by_one_search(&out)
    }

    fn on_cpu_as_stored(&self, [out, _]: &[Input; 2]) -> Option<Result<Array>> {
        Some(out.on_host().and_then(|out| self.by_one_search(&out)))
    }
}
