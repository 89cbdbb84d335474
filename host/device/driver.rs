//! What a [`Device`](super::Device) needs from a GPU or the emulator.

use std::ops::Range;
use std::time::Duration;

use warpblas_simt::{emulator, spec};

use super::{DeviceInfo, Properties, Ptx, Shape};
use crate::Result;
use crate::cpu::parallel;

/// A queue of work that runs in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stream {
    Compute,
    Upload,
}

/// Where an allocation lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MemoryKind {
    Device,
    Managed,
    /// At most [`MAILBOX_BYTES`] on the host, which kernels can store to.
    Mailbox,
}

pub(super) const MAILBOX_BYTES: usize = 1024;

/// Everything that decides a kernel's machine code, and where it runs.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cuda"), allow(unused, reason = "the emulator compiles nothing"))]
pub(super) struct Request<'a> {
    pub name: &'static str,
    pub ptx: Ptx,
    pub spec: &'a spec::Table,
    pub shape: Shape,
    /// The driver's handle of another library's stream, to launch on in place of the compute stream.
    pub foreign_stream: Option<usize>,
}

/// A kernel's argument struct, with its type erased.
pub(super) trait Call {
    #[cfg(feature = "cuda")]
    fn argument(&self) -> &dyn super::argument::Argument;

    fn emulate(
        &self,
        memory: &emulator::Memory,
        launch: &emulator::Launch,
    ) -> Result<(), emulator::Fault>;
}

/// The bytes of an upload, made on demand so that they can go straight into pinned memory.
pub(super) struct Upload<'a> {
    pub bytes: usize,
    pub element_bytes: usize,
    /// Fills whole, aligned elements, given the index of the first.
    pub fill: &'a (dyn Fn(usize, &mut [u8]) + Sync),
}

impl Upload<'_> {
    /// Cuts the bytes into ranges of whole elements: at most `bytes` each, but at least one element.
    pub(super) fn chunks(&self, bytes: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        parallel::cut(0..self.bytes, (bytes / self.element_bytes).max(1) * self.element_bytes)
    }

    /// Makes the bytes from `start` on in `chunk`, which is 16-byte aligned.
    pub(super) fn fill_chunk(&self, start: usize, chunk: &mut [u8]) {
        (self.fill)(start / self.element_bytes, chunk);
    }

    /// Makes one of the [`Self::chunks`] in ordinary memory, and lends it to `send`.
    pub(super) fn with_bytes<R>(&self, range: Range<usize>, send: impl FnOnce(&[u8]) -> R) -> R {
        let mut aligned = vec![0_u128; range.len().div_ceil(16)];
        let chunk = &mut bytemuck::cast_slice_mut(&mut aligned)[..range.len()];
        self.fill_chunk(range.start, chunk);
        send(chunk)
    }
}

/// Times a stretch of the compute stream.
pub(super) trait Stopwatch: Send + Sync {
    /// Ends the stretch after the work queued so far.
    fn stop(&mut self) -> Result<()>;

    /// Waits for the end of the stretch, and gives its length.
    fn elapsed(&self) -> Result<Duration>;
}

/// A point after all the work that was on a card.
pub(super) trait Mark: Send + Sync {
    /// Whether that work has finished. It does not wait.
    fn has_passed(&self) -> Result<bool>;
}

/// Moves bytes and runs kernels, on the compute stream unless it is given another.
///
/// No size is zero. The `unsafe` methods need each address range to lie in one allocation of this
/// driver that has not been freed.
pub(super) trait Driver: Send + Sync {
    fn info(&self) -> &DeviceInfo;

    fn properties(&self) -> &Properties;

    fn is_emulator(&self) -> bool;

    /// Bytes that the pool holds and no buffer uses. Quick.
    fn idle_bytes(&self) -> Result<u64>;

    /// Bytes of the card that nothing holds, or only another engine's pool. It may take a system call.
    fn free_bytes(&self) -> Result<u64>;

    /// Gives the [`Self::idle_bytes`] back to the card.
    fn release_idle_memory(&self) -> Result<()>;

    /// A 16-byte aligned address, or `None` if there is no room.
    fn allocate(&self, stream: Stream, kind: MemoryKind, bytes: usize) -> Result<Option<u64>>;

    /// Frees a whole allocation of this size once the work queued so far has run.
    unsafe fn free(&self, kind: MemoryKind, address: u64, bytes: usize) -> Result<()>;

    /// Keeps a copy of a whole allocation of managed memory on the card.
    unsafe fn advise_read_mostly_and_prefetch(&self, address: u64) -> Result<()>;

    unsafe fn write(&self, stream: Stream, address: u64, upload: &Upload) -> Result<()>;

    unsafe fn fill(&self, stream: Stream, address: u64, bytes: usize, byte: u8) -> Result<()>;

    /// Waits for the work queued so far, and reads what it left.
    unsafe fn read(&self, kind: MemoryKind, address: u64, into: &mut [u8]) -> Result<()>;

    /// The two ranges must not overlap.
    unsafe fn copy(&self, to: u64, from: u64, bytes: usize) -> Result<()>;

    /// Makes the kernel ready, so that its launch does not compile it.
    fn preload(&self, request: &Request) -> Result<()>;

    /// See [`Device::launch`](super::Device::launch) for the contract.
    unsafe fn launch(&self, request: &Request, call: &dyn Call) -> Result<()>;

    fn synchronize(&self, stream: Stream) -> Result<()>;

    /// Waits for every stream on the card, other libraries' too.
    fn synchronize_all(&self) -> Result<()>;

    /// Marks the work on every stream, if the driver can.
    fn mark_all(&self) -> Result<Option<Box<dyn Mark>>>;

    /// See [`Device::follow`](super::Device::follow) for the contract.
    unsafe fn follow(&self, stream: usize) -> Result<()>;

    fn stream_handle(&self) -> usize;

    fn start_stopwatch(&self) -> Result<Box<dyn Stopwatch>>;
}
