//! What can be chosen about an engine.

use std::str::FromStr;

use crate::primitives::Context;
use crate::primitives::tuning::Table;
use crate::{Error, Result};

/// Where operations run.
///
/// ```
/// assert_eq!("gpu".parse::<warpblas::Backend>()?, warpblas::Backend::Gpu);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Backend {
    /// The GPU or the CPU, whichever should finish each call sooner, and the CPU if the GPU cannot.
    #[default]
    Auto,
    /// The GPU, or an error. Only work that cannot be tiled into its memory runs on the CPU.
    Gpu,
    /// Threads on the host.
    Cpu,
    /// The GPU's kernels, run and checked on the host. It is slow, and meant for testing them.
    Emulator,
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::error::parse_choice(
            "back end",
            name,
            &[Self::Auto, Self::Gpu, Self::Cpu, Self::Emulator],
        )
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) backend: Backend,
    pub(crate) devices: Vec<usize>,
    /// 0 uses rayon's pool.
    pub(crate) threads: usize,
    pub(crate) memory_limit: Option<u64>,
    /// Runs on each device as it starts.
    pub(crate) preload: Option<fn(&Context) -> Result<()>>,
    /// The tuning numbers that there are.
    pub(crate) tables: &'static [Table],
    #[cfg(test)]
    pub(crate) card: Option<StandIn>,
}

/// Stands in for the GPU.
#[cfg(test)]
#[derive(Clone, Copy, Debug)]
pub(crate) struct StandIn {
    pub(crate) start: fn(&crate::device::Settings) -> Result<crate::device::Device>,
    /// Whether the auto back end takes it for every call, whatever the cost.
    pub(crate) is_preferred: bool,
}
