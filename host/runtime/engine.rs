//! The state that an engine's clones share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;

use super::{Backend, Settings};
use crate::cpu::Threads;
use crate::device::Device;
use crate::primitives::tuning::Overrides;

/// Runs operations on a GPU, on the CPU or on the emulator.
///
/// Any number of threads may share one. Clones share its devices, memory and compiled kernels.
///
/// ```
/// use warpblas::algebra::{Plus, PlusTimes};
/// use warpblas::{Engine, Matrix};
///
/// let engine = Engine::auto()?;
/// let a = Matrix::from_dense(2, 2, vec![1.0, 2.0, 3.0, 4.0])?;
/// let diagonal = Matrix::iso_from_positions(2, 2, [(0, 0), (1, 1)], true)?;
/// let c = engine.mxm(diagonal.structure(), &a, a.transposed(), PlusTimes)?;
/// assert_eq!(c.get(1, 1), Some(25.0));
/// assert_eq!(engine.reduce(&c, Plus)?, 30.0);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
pub struct Engine {
    pub(crate) shared: Arc<Shared>,
    pub(crate) overrides: Overrides,
}

#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) settings: Settings,
    /// `None` uses rayon's pool.
    pub(crate) threads: Option<Threads>,
    pub(crate) devices: Mutex<Devices>,
    /// The kind of device that a call last ran on.
    pub(crate) used: Mutex<Option<Backend>>,
    /// The tiles of all finished calls.
    pub(crate) tiles: AtomicU64,
}

#[derive(Default)]
pub(crate) enum Devices {
    #[default]
    NotStarted,
    /// The auto back end found the card full or taken, has said so, and will try again.
    Busy,
    /// There are none on the CPU back end, or if auto finds that the machine has no usable GPU.
    Started(Vec<Device>),
}

impl Engine {
    /// Runs `work` on this engine's threads.
    pub(crate) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.shared.threads {
            Some(threads) => threads.install(work),
            None => Threads::current(work),
        }
    }
}
