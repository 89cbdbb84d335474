//! Configures an engine.

use crate::cpu::Threads;
use crate::runtime::{Settings, Shared};
use crate::{Backend, Engine, Result, ops};

/// Configures an [`Engine`].
///
/// ```
/// use warpblas::{Backend, Engine};
/// let engine = Engine::builder().backend(Backend::Emulator).memory_limit(1 << 20).build()?;
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct EngineBuilder(pub(crate) Settings);

impl EngineBuilder {
    /// [`Backend::Auto`] by default.
    pub fn backend(self, backend: Backend) -> Self {
        Self(Settings { backend, ..self.0 })
    }

    /// The GPUs to use, by index; the best one by default. Several share the tiles of each large
    /// operation. The emulator makes a device for each index.
    pub fn devices(self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self(Settings { devices: indices.into_iter().collect(), ..self.0 })
    }

    /// Gives the engine this many host threads of its own. By default, or at 0, it uses rayon's pool.
    /// It starts at most 16 for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings { threads, ..self.0 })
    }

    /// The most bytes to hold on each device. Larger work is tiled.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self(Settings { memory_limit: Some(bytes), ..self.0 })
    }

    /// Readies the kernels for counting triangles when a GPU starts, and not at their first use.
    pub fn preload(self, preload: bool) -> Self {
        Self(Settings { preload: preload.then_some(ops::mxm::preload), ..self.0 })
    }

    /// Makes the engine. With [`Backend::Gpu`], this starts the driver.
    ///
    /// # Errors
    /// If a GPU is demanded and none can be used, or the threads cannot be started.
    pub fn build(self) -> Result<Engine> {
        let settings = Settings { tables: ops::TUNING, ..self.0 };
        let threads =
            (settings.threads > 0).then(|| Threads::start(settings.threads)).transpose()?;
        let engine = Engine::with_state(Shared { settings, threads, ..Shared::default() });
        if matches!(engine.shared.settings.backend, Backend::Gpu | Backend::Emulator) {
            engine.contexts()?;
        }
        Ok(engine)
    }
}
