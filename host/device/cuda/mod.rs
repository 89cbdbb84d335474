//! The driver for NVIDIA GPUs, on cust's types, and on `cust::sys` for what they lack.

mod card;
mod context;
mod error;
mod forward;
mod kernel;
mod mailboxes;
mod mark;
mod memory;
mod pool;
mod staging;
mod start;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) use card::list;
use context::{Gpu, OnGpu};
use cust::event::{Event, EventFlags};
use cust::{stream, sys};
pub(super) use start::{has_started, is_inherited, library_loads};

use super::driver::{Call, Driver, Mark, MemoryKind, Request, Stopwatch, Stream, Upload};
use super::jit::{DiskCache, Jit};
use super::{DeviceInfo, Properties, Ptx};
use crate::Result;

static BUILTIN_PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));

pub(super) struct Cuda {
    info: DeviceInfo,
    properties: Properties,
    compute: Arc<OnGpu<stream::Stream>>,
    upload: OnGpu<stream::Stream>,
    /// Without concurrent access a card cannot page or take advice, so "managed" buffers are plain.
    can_manage: bool,
    memory: memory::Memory,
    mailboxes: mailboxes::Mailboxes,
    staging: staging::Staging,
    jit: Jit<kernel::Compiler>,
}

impl Cuda {
    /// Makes streams and a pool of its own in the card's primary context.
    pub(super) fn start(info: DeviceInfo) -> Result<Self> {
        let started = Instant::now();
        let card = card::Card::at(info.index)?;
        let gpu = Gpu::new(card)?;
        let compute = Arc::new(gpu.stream()?);
        let memory = memory::Memory::new(&compute, info.memory_bytes)?;
        let target = format!("{:?} {}", info.compute_capability, start::driver_version()?);
        let can_manage = card.has_concurrent_managed_access();
        let cuda = Self {
            properties: card.properties(&info)?,
            upload: gpu.stream()?,
            mailboxes: mailboxes::Mailboxes::new(&gpu, can_manage),
            can_manage,
            staging: staging::Staging::default(),
            jit: Jit::new(kernel::Compiler(gpu), DiskCache::from_environment(target)),
            info,
            compute,
            memory,
        };
        let DeviceInfo { index, name, .. } = &cuda.info;
        tracing::debug!(index, name, time = ?started.elapsed(), "started a GPU");
        Ok(cuda)
    }

    fn stream(&self, stream: Stream) -> &OnGpu<stream::Stream> {
        match stream {
            Stream::Compute => &self.compute,
            Stream::Upload => &self.upload,
        }
    }

    fn kernel(&self, request: &Request) -> Result<Arc<kernel::Kernel>> {
        let (module, operator) = match request.ptx {
            Ptx::Builtin => (BUILTIN_PTX, None),
            Ptx::User(module, operator) => (module, operator),
        };
        self.jit.kernel(module, (request.name, operator), request.spec, request.shape)
    }
}

impl Drop for Cuda {
    fn drop(&mut self) {
        // Queued work may still use the modules, mailboxes and pinned memory that go next.
        drop((self.upload.wait(), self.compute.wait()));
    }
}

impl Driver for Cuda {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn is_emulator(&self) -> bool {
        false
    }

    fn idle_bytes(&self) -> Result<u64> {
        self.memory.idle_bytes()
    }

    fn free_bytes(&self) -> Result<u64> {
        self.memory.free_bytes()
    }

    fn release_idle_memory(&self) -> Result<()> {
        self.memory.trim()
    }

    fn allocate(&self, stream: Stream, kind: MemoryKind, bytes: usize) -> Result<Option<u64>> {
        match kind {
            MemoryKind::Mailbox => self.mailboxes.take().map(Some),
            MemoryKind::Managed if self.can_manage => self.memory.allocate_managed(bytes),
            _ => self.memory.allocate(self.stream(stream), bytes),
        }
    }

    unsafe fn free(&self, kind: MemoryKind, address: u64, bytes: usize) -> Result<()> {
        match kind {
            MemoryKind::Mailbox => self.mailboxes.give_back(address),
            MemoryKind::Managed if self.can_manage => self.memory.free_managed(address)?,
            // SAFETY: the caller's promise, and the upload stream is idle between calls.
            _ => unsafe { self.memory.free(address, bytes) }?,
        }
        Ok(())
    }

    unsafe fn advise_read_mostly_and_prefetch(&self, address: u64) -> Result<()> {
        self.memory.advise_read_mostly_and_prefetch(address)
    }

    unsafe fn write(&self, stream: Stream, address: u64, upload: &Upload) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.staging.write(self.stream(stream), address, upload) }
    }

    unsafe fn fill(&self, stream: Stream, address: u64, bytes: usize, byte: u8) -> Result<()> {
        let stream = self.stream(stream);
        // SAFETY: the caller's promise.
        stream.gpu.call(|| unsafe { sys::cuMemsetD8Async(address, byte, bytes, stream.as_inner()) })
    }

    unsafe fn read(&self, kind: MemoryKind, address: u64, into: &mut [u8]) -> Result<()> {
        if kind != MemoryKind::Mailbox {
            // SAFETY: the caller's promise.
            return unsafe { self.staging.read(&self.compute, address, into) };
        }
        self.compute.wait()?;
        // SAFETY: a mailbox is host memory, and the kernels that store to this one have ended.
        unsafe { into.as_mut_ptr().copy_from_nonoverlapping(address as *const u8, into.len()) };
        Ok(())
    }

    unsafe fn copy(&self, to: u64, from: u64, bytes: usize) -> Result<()> {
        let stream = &self.compute;
        // SAFETY: the caller's promise.
        stream.gpu.call(|| unsafe { sys::cuMemcpyDtoDAsync_v2(to, from, bytes, stream.as_inner()) })
    }

    fn preload(&self, request: &Request) -> Result<()> {
        self.kernel(request).map(drop)
    }

    unsafe fn launch(&self, request: &Request, call: &dyn Call) -> Result<()> {
        let kernel = self.kernel(request)?;
        kernel.allow_shared_memory(request.shape.shared_bytes, self.properties.shared_per_block)?;
        // SAFETY: the caller's promise.
        unsafe {
            match request.foreign_stream {
                Some(stream) => kernel.launch_as_guest(stream, request.shape, call.argument()),
                None => kernel.launch(&self.compute, request.shape, call.argument()),
            }
        }
    }

    fn synchronize(&self, stream: Stream) -> Result<()> {
        self.stream(stream).wait()
    }

    fn synchronize_all(&self) -> Result<()> {
        self.compute.gpu.call(cust::context::CurrentContext::synchronize)
    }

    fn mark_all(&self) -> Result<Option<Box<dyn Mark>>> {
        mark::mark_all(&self.compute.gpu)
    }

    unsafe fn follow(&self, stream: usize) -> Result<()> {
        let gpu = &self.compute.gpu;
        let _entered = gpu.enter()?;
        let theirs = stream as sys::CUstream;
        // SAFETY: the caller's promise. An idle stream is the usual case, and needs no event.
        if unsafe { sys::cuStreamQuery(theirs) } == sys::CUresult::CUDA_SUCCESS {
            return Ok(());
        }
        let mut event = std::ptr::null_mut();
        // SAFETY: the caller's promise. A wait that is queued outlasts its event.
        unsafe {
            gpu.call(|| sys::cuEventCreate(&mut event, EventFlags::DISABLE_TIMING.bits()))?;
            let queued = gpu.call(|| sys::cuEventRecord(event, theirs)).and_then(|()| {
                gpu.call(|| sys::cuStreamWaitEvent(self.compute.as_inner(), event, 0))
            });
            queued.and(gpu.call(|| sys::cuEventDestroy_v2(event)))
        }
    }

    fn stream_handle(&self) -> usize {
        self.compute.as_inner().addr()
    }

    fn start_stopwatch(&self) -> Result<Box<dyn Stopwatch>> {
        let stream = Arc::clone(&self.compute);
        let gpu = &self.compute.gpu;
        let event = || gpu.make(|| Event::new(EventFlags::DEFAULT));
        let (start, end) = (event()?, event()?);
        gpu.call(|| start.record(&stream))?;
        Ok(Box::new(EventPair { stream, start, end }))
    }
}

struct EventPair {
    stream: Arc<OnGpu<stream::Stream>>,
    start: OnGpu<Event>,
    end: OnGpu<Event>,
}

impl Stopwatch for EventPair {
    fn stop(&mut self) -> Result<()> {
        self.stream.gpu.call(|| self.end.record(&self.stream))
    }

    fn elapsed(&self) -> Result<Duration> {
        self.stream.gpu.call(|| self.end.synchronize().and_then(|()| self.end.elapsed(&self.start)))
    }
}
