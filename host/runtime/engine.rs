//! The state that an engine's clones share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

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
    /// Whether a step for which the memory limit is too small runs on the CPU, and does not fail.
    pub(crate) has_cpu_fallback: bool,
    /// Whether auto uses the GPU however little the work.
    pub(crate) keeps_to_device: bool,
    pub(crate) progress: Option<Arc<dyn Fn(crate::Progress) + Send + Sync>>,
}

#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) settings: Settings,
    /// `None` uses rayon's pool.
    pub(crate) threads: Option<Threads>,
    pub(crate) devices: Mutex<Devices>,
    /// The kind of device that a call last ran on.
    pub(crate) used: Mutex<Option<Backend>>,
    /// The operations that have run on the CPU, in order of their first call.
    pub(crate) cpu_steps: Mutex<Vec<&'static str>>,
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

impl Drop for Devices {
    /// Memory that has come back from another library keeps its device alive until it is freed.
    fn drop(&mut self) {
        if let Self::Started(devices) = self {
            devices.iter().for_each(|device| drop(device.wait_for_returns()));
        }
    }
}

impl Engine {
    /// One for work on the host that no caller's engine is there for. It starts nothing.
    pub(crate) fn on_cpu() -> Self {
        let settings = Settings { backend: Backend::Cpu, ..Settings::default() };
        Self::with_state(Shared { settings, ..Shared::default() })
    }

    /// Whether work may stay on the host, since no device has been asked for.
    pub(crate) fn may_use_cpu(&self) -> bool {
        matches!(self.shared.settings.backend, Backend::Cpu | Backend::Auto)
    }

    pub(crate) fn with_state(shared: Shared) -> Self {
        Self {
            shared: Arc::new(shared),
            overrides: Overrides::default(),
            has_cpu_fallback: false,
            keeps_to_device: false,
            progress: None,
        }
    }

    /// Whether `other` is this engine or a clone, and so has the same devices.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// For an algorithm of many steps, where no one of them could name a limit that does for all.
    pub(crate) fn with_cpu_fallback(&self) -> Self {
        Self { has_cpu_fallback: true, ..self.clone() }
    }

    pub(crate) fn note_cpu_step(&self, name: &'static str) {
        // After a fork, the lock may be held by a thread that is gone.
        if let Some(mut steps) = self.shared.cpu_steps.try_lock_for(Duration::from_millis(100))
            && !steps.contains(&name)
        {
            steps.push(name);
        }
    }

    /// Runs `work` on this engine's threads.
    pub(crate) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.shared.threads {
            Some(threads) => threads.install(work),
            None => Threads::current(work),
        }
    }
}
