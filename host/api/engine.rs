//! The life of an engine.

use std::fmt;

use super::EngineBuilder;
use crate::{Backend, Engine, Result, Variant};

impl Engine {
    /// An engine that picks the CPU or the best GPU for each call. It starts the driver only at the
    /// first upload or large call.
    ///
    /// ```
    /// let engine = warpblas::Engine::auto()?;
    /// assert!(engine.usage().devices.is_empty());
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn auto() -> Result<Self> {
        Self::builder().build()
    }

    /// An engine with this back end, and otherwise the defaults.
    ///
    /// ```
    /// use warpblas::{Backend, Engine};
    /// let engine = Engine::new(Backend::Gpu).or_else(|_| Engine::new(Backend::Cpu))?;
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the back end is the GPU and none can be used. The error says why.
    pub fn new(backend: Backend) -> Result<Self> {
        Self::builder().backend(backend).build()
    }

    /// Chooses devices, threads and a memory limit too.
    ///
    /// ```
    /// let engine = warpblas::Engine::builder().threads(2).memory_limit(8 << 30).build()?;
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// The same engine, using only this variant for products on a device. The planner is nearly
    /// always at least as fast, so this is for tests and measurements.
    ///
    /// ```
    /// use warpblas::{Backend, Engine, Matrix, Variant, algebra::PlusTimes};
    ///
    /// let engine = Engine::new(Backend::Emulator)?.with_variant(Variant::Search);
    /// let a = Matrix::from_triplets(2, 2, [(0, 0, 3), (0, 1, 4)])?;
    /// assert_eq!(engine.mxm_reduce(a.structure(), &a, a.transposed(), PlusTimes)?, 25);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    #[must_use]
    pub fn with_variant(&self, variant: Variant) -> Self {
        self.with_setting(crate::ops::mxm::Tuning::variant, variant.code())
    }

    /// The same engine with one tuning number changed. The names are not a stable
    /// interface. A bad name or value fails the next call on a device.
    #[doc(hidden)]
    #[must_use]
    pub fn with_tuning(&self, name: &str, value: u32) -> Self {
        let mut engine = self.clone();
        engine.overrides.push((name.to_owned(), value));
        engine
    }

    /// Starts the engine's devices now. A GPU takes about half a second to start, which another
    /// thread can spend while this one loads the input.
    ///
    /// ```
    /// let engine = warpblas::Engine::auto()?;
    /// let starting = std::thread::spawn({
    ///     let engine = engine.clone();
    ///     move || engine.start()
    /// });
    /// let edges = warpblas::graph::Generator::Kron(8).edges(1)?;
    /// starting.join().unwrap()?;
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a chosen GPU does not exist. With no usable GPU, the auto back end uses the CPU.
    pub fn start(&self) -> Result<()> {
        self.contexts().map(drop)
    }

    /// Gives the card back the memory that the engine keeps only for speed: what its finished calls
    /// used, and the transposes of its [`Resident`](crate::Resident) matrices. Call it before another
    /// library, such as PyTorch, needs the room. Other engines in the process take it by themselves.
    ///
    /// ```
    /// use warpblas::{Backend, Engine, Matrix, algebra::PlusTimes};
    ///
    /// let engine = Engine::new(Backend::Emulator)?;
    /// let a = engine.upload(&Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?)?;
    /// let held = engine.usage().device_bytes;
    /// engine.mxm_reduce(a.structure(), &a, &a, PlusTimes)?;
    /// assert!(engine.usage().device_bytes > held);
    /// engine.release_memory()?;
    /// assert_eq!(engine.usage().device_bytes, held);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a device fails.
    pub fn release_memory(&self) -> Result<()> {
        self.started().iter().try_for_each(|device| device.release_memory())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Engine").field(&self.shared.settings).finish()
    }
}
