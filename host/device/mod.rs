//! What operations launch on: a GPU or the emulator.
//!
//! [`Device`] checks arguments, counts memory and remembers a lost context, once for both. Below
//! it, a [`Driver`] moves bytes and runs kernels. All threads share one compute stream, so memory
//! may be freed as soon as the last launch that uses it has been queued.

#[cfg(feature = "cuda")]
mod argument;
mod buffer;
#[cfg(feature = "cuda")]
mod cuda;
mod discovery;
mod driver;
mod emulator;
#[cfg(test)]
mod faults;
#[cfg(any(feature = "cuda", test))]
mod jit;
mod launch;
mod ledger;
mod mailbox;
mod returns;
#[cfg(any(feature = "cuda", test))]
mod shelf;
mod spare;
#[cfg(test)]
mod tests;
mod timing;
mod transfer;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use buffer::Buffer;
pub use buffer::Owner;
pub use discovery::{DeviceInfo, best, driver_is_present, list};
pub(crate) use discovery::{Properties, driver_has_started, driver_is_inherited};
use driver::{Driver, MemoryKind, Stream};
pub(crate) use launch::{Ptx, Shape};
pub(crate) use mailbox::Mailbox;
pub(crate) use spare::Spare;

use crate::{Error, Result};

/// What a user may choose about a device.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// The most bytes that the device's buffers may hold at once.
    pub memory_limit: Option<u64>,
    /// Orders the emulator's threads. By default `WARPBLAS_EMULATOR_SEED`, or else 1.
    pub emulator_seed: Option<u64>,
}

/// The kinds of driver call that can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Allocation,
    /// Any transfer or fill, and receiving a mailbox.
    Copy,
    Launch,
    Other,
}

/// A handle to a GPU or an emulated one. Clones share its streams, pool and accounts.
#[derive(Clone)]
pub(crate) struct Device {
    shared: Arc<Shared>,
    stream: Stream,
    /// Where this handle launches, if not on the compute stream.
    foreign_stream: Option<usize>,
    /// What this handle allocates.
    memory: MemoryKind,
}

struct Shared {
    driver: Box<dyn Driver>,
    ledger: ledger::Ledger,
    spares: spare::Spares,
    returns: returns::Returns,
    profiles: timing::Profiles,
    /// The driver's code and words for the error that ended the context.
    lost: OnceLock<(i32, String)>,
    #[cfg(test)]
    faults: faults::Faults,
}

impl Device {
    /// Starts the GPU with this index, or the best one.
    #[cfg(feature = "cuda")]
    pub(crate) fn cuda(index: Option<usize>, settings: &Settings) -> Result<Self> {
        let info = discovery::choose(cuda::list()?, index)?;
        Ok(Self::over(cuda::Cuda::start(info)?, settings))
    }

    /// Fails, as this build cannot reach a GPU.
    #[cfg(not(feature = "cuda"))]
    pub(crate) fn cuda(_index: Option<usize>, _settings: &Settings) -> Result<Self> {
        Err(Error::BuiltWithoutCuda)
    }

    /// A small emulated card.
    pub(crate) fn emulator(settings: &Settings) -> Self {
        Self::over(emulator::Emulator::new(settings.emulator_seed), settings)
    }

    fn over(driver: impl Driver + 'static, settings: &Settings) -> Self {
        let card = driver.properties().memory_bytes;
        let shared = Shared {
            driver: Box::new(driver),
            ledger: ledger::Ledger::new(settings.memory_limit.unwrap_or(card).min(card)),
            spares: spare::Spares::default(),
            returns: returns::Returns::default(),
            profiles: timing::Profiles::default(),
            lost: OnceLock::new(),
            #[cfg(test)]
            faults: faults::Faults::default(),
        };
        Self {
            shared: Arc::new(shared),
            stream: Stream::Compute,
            foreign_stream: None,
            memory: MemoryKind::Device,
        }
    }

    /// The same device, allocating and writing on a second stream while kernels run on the first.
    ///
    /// Each such call is complete on return, so its buffers may then be used and dropped like any
    /// other. It does not wait for kernels, so rewrite no buffer through it that one may be using.
    pub(crate) fn uploader(&self) -> Self {
        Self { stream: Stream::Upload, ..self.clone() }
    }

    /// The same device, launching on another library's stream. It must be used for nothing else.
    ///
    /// # Safety
    /// It must be the driver's handle of a stream on this card, which lives as long as the result is used.
    pub(crate) unsafe fn as_guest(&self, stream: usize) -> Self {
        Self { foreign_stream: Some(stream), ..self.clone() }
    }

    /// The same device, allocating managed memory, which is advised read-mostly and prefetched after
    /// each write. It is refused beyond what the card has free, since paging is far slower than tiling.
    pub(crate) fn managed(&self) -> Self {
        Self { memory: MemoryKind::Managed, ..self.clone() }
    }

    /// Drops the spares, and gives the memory that no buffer uses back to the card.
    pub(crate) fn release_memory(&self) -> Result<()> {
        self.shared.spares.drop_all();
        self.wait_for_returns()?;
        self.call(Step::Other, |driver| driver.release_idle_memory())
    }

    /// Waits for the work queued so far.
    pub(crate) fn wait(&self) -> Result<()> {
        self.call(Step::Other, |driver| driver.synchronize(Stream::Compute))
    }

    /// Frees what is held only for speed, or only until other libraries' work ends. Says whether there was any.
    fn make_room(&self) -> bool {
        self.shared.spares.drop_all() | self.wait_for_returns().unwrap_or(false)
    }

    /// Has all later work wait for what is queued on another library's stream.
    ///
    /// # Safety
    /// It must be the driver's handle of a live stream on this card.
    pub(crate) unsafe fn follow(&self, stream: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.call(Step::Other, |driver| unsafe { driver.follow(stream) })
    }

    /// The driver's handle of the compute stream.
    pub(crate) fn stream_handle(&self) -> usize {
        self.shared.driver.stream_handle()
    }

    pub(crate) fn info(&self) -> &DeviceInfo {
        self.shared.driver.info()
    }

    pub(crate) fn properties(&self) -> &Properties {
        self.shared.driver.properties()
    }

    pub(crate) fn is_emulator(&self) -> bool {
        self.shared.driver.is_emulator()
    }

    /// Whether both can use each other's buffers. Two starts of one card cannot.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// Calls the driver, unless its context is lost, and notes if this call loses it.
    fn call<R>(&self, step: Step, call: impl FnOnce(&dyn Driver) -> Result<R>) -> Result<R> {
        if let Some((code, reason)) = self.shared.lost.get() {
            return Err(Error::ContextLost { code: *code, reason: reason.clone() });
        }
        #[cfg(test)]
        let call = |driver| self.shared.faults.check(step).and_then(|()| call(driver));
        call(&*self.shared.driver).inspect_err(|error| self.note_failure(step, error))
    }

    /// As [`Self::call`], and on the upload stream waits for what the call queued, even if it failed.
    fn call_on<R>(
        &self,
        stream: Stream,
        step: Step,
        call: impl FnOnce(&dyn Driver) -> Result<R>,
    ) -> Result<R> {
        let outcome = self.call(step, call);
        if stream == Stream::Upload {
            self.call(Step::Other, |driver| driver.synchronize(stream))?;
        }
        outcome
    }

    #[cold]
    fn note_failure(&self, step: Step, error: &Error) {
        tracing::debug!(?step, %error, "a device call failed");
        if let Error::ContextLost { code, reason } = error {
            self.shared.lost.get_or_init(|| (*code, reason.clone()));
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Device").field(self.info()).finish()
    }
}
