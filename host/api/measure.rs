//! Measures what an engine does.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::device::DeviceInfo;
use crate::{Backend, Engine, Result};

/// What an engine has used since it was built, or since [`Engine::reset_usage`].
///
/// ```
/// use warpblas::{Backend, Engine, Matrix, algebra::Plus};
///
/// let engine = Engine::auto()?;
/// engine.reduce(&Matrix::from_dense(1, 2, vec![1, 2])?, Plus)?;
/// assert_eq!(engine.usage().backend, Backend::Cpu);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Usage {
    /// The back end that was demanded. For auto, the GPU if any call ran on one, else the CPU.
    pub backend: Backend,
    /// The devices that have been started.
    pub devices: Vec<DeviceInfo>,
    /// The bytes that the fullest device holds now.
    pub device_bytes: u64,
    /// The most bytes that any one device has held at once.
    pub peak_device_bytes: u64,
    /// The tiles that work was split into; 0 if none was split.
    pub tiles: u64,
    /// The names of the steps that ran on the CPU. They are for people to read, and may change.
    pub cpu_steps: Vec<&'static str>,
}

/// The time that some calls took.
///
/// ```
/// use warpblas::{Backend, Engine, Matrix, algebra::Plus};
///
/// let engine = Engine::new(Backend::Emulator)?;
/// let matrix = Matrix::from_dense(1, 2, vec![1, 2])?;
/// let (sum, measured) = engine.profile(|| engine.reduce(&matrix, Plus))?;
/// assert_eq!((sum, measured.kernels[0].0), (3, "reduce"));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// From before the first call until the device has finished the last.
    pub time: Duration,
    /// After [`Engine::profile`], the name and the time of each launch on the first device. The
    /// names may change in any release.
    pub kernels: Vec<(&'static str, Duration)>,
}

impl Engine {
    /// What the engine and its clones have used. [`Usage`] has an example.
    pub fn usage(&self) -> Usage {
        let devices = self.started();
        // A device that fails here says so at the next call.
        devices.iter().for_each(|device| drop(device.wait_for_returns()));
        Usage {
            backend: match self.shared.settings.backend {
                Backend::Auto => self.shared.used.lock().unwrap_or(Backend::Cpu),
                demanded => demanded,
            },
            devices: devices.iter().map(|device| device.info().clone()).collect(),
            device_bytes: devices.iter().map(|device| device.used_bytes()).max().unwrap_or(0),
            peak_device_bytes: devices.iter().map(|device| device.peak_bytes()).max().unwrap_or(0),
            tiles: self.shared.tiles.load(Relaxed),
            cpu_steps: self.shared.cpu_steps.lock().clone(),
        }
    }

    /// Starts the counts of [`Self::usage`] afresh.
    ///
    /// ```
    /// use warpblas::{Backend, Engine, Matrix};
    ///
    /// let engine = Engine::new(Backend::Emulator)?;
    /// drop(engine.upload(&Matrix::from_dense(1, 2, vec![1, 2])?)?);
    /// engine.reset_usage();
    /// assert_eq!(engine.usage().peak_device_bytes, 0);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn reset_usage(&self) {
        *self.shared.used.lock() = None;
        self.shared.tiles.store(0, Relaxed);
        self.shared.cpu_steps.lock().clear();
        self.started().iter().for_each(|device| device.reset_peak());
    }

    /// Times `calls`: with CUDA events once a GPU has been started, and otherwise by the wall clock.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, algebra::Plus};
    ///
    /// let engine = Engine::auto()?;
    /// let matrix = Matrix::from_dense(1, 2, vec![1, 2])?;
    /// let (sum, measured) = engine.time(|| engine.reduce(&matrix, Plus))?;
    /// println!("{sum} in {:?}", measured.time);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `calls`, or if the device fails.
    pub fn time<R>(&self, calls: impl FnOnce() -> Result<R>) -> Result<(R, Measurement)> {
        let (result, time) = match self.started().first() {
            Some(device) => device.time(calls)?,
            None => {
                let start = Instant::now();
                (calls(), start.elapsed())
            }
        };
        Ok((result?, Measurement { time, kernels: Vec::new() }))
    }

    /// As [`Self::time`], and times each kernel too, which slows the whole a little.
    /// [`Measurement`] has an example.
    ///
    /// # Errors
    /// Those of `calls`, or if the device fails.
    pub fn profile<R>(&self, calls: impl FnOnce() -> Result<R>) -> Result<(R, Measurement)> {
        let Some(device) = self.started().into_iter().next() else { return self.time(calls) };
        let (timed, kernels) = device.profile(|| self.time(calls))?;
        timed.map(|(result, measured)| (result, Measurement { kernels, ..measured }))
    }
}
