//! A small card whose kernels run on the CPU, with every access checked.

use std::time::{Duration, Instant};

use warpblas_simt::emulator::{Fault, Launch, Memory, on_second_stream};

use super::driver::{Call, Driver, Mark, MemoryKind, Request, Stopwatch, Stream, Upload};
use super::{DeviceInfo, Properties};
use crate::{Error, Result};

const PROPERTIES: Properties = Properties {
    sm_count: 2,
    threads_per_sm: 1024,
    shared_per_block: 48 << 10,
    shared_per_sm: 64 << 10,
    l2_bytes: 256 << 10,
    memory_bytes: 4 << 30,
};

// Small and odd, so that tests of small uploads are split as large ones are on a GPU.
const CHUNK_BYTES: usize = 1000;

const SEED_VARIABLE: &str = "WARPBLAS_EMULATOR_SEED";

pub(super) struct Emulator {
    info: DeviceInfo,
    memory: Memory,
    /// The variable's text if it is no number, for launches to report.
    seed: Result<u64, String>,
}

impl Emulator {
    pub(super) fn new(seed: Option<u64>) -> Self {
        let seed = match (seed, std::env::var(SEED_VARIABLE)) {
            (Some(seed), _) => Ok(seed),
            (None, Ok(text)) if !text.is_empty() => text.parse().map_err(|_| text),
            (None, _) => Ok(1),
        };
        let info = DeviceInfo {
            index: 0,
            name: "emulator".into(),
            memory_bytes: PROPERTIES.memory_bytes,
            sm_count: PROPERTIES.sm_count as usize,
            compute_capability: (7, 5),
            memory_bandwidth: 0,
            allows_compute: true,
        };
        Self { info, memory: Memory::new(), seed }
    }
}

fn reported(fault: Fault) -> Error {
    Error::EmulatorFault { fault }
}

fn on<R>(stream: Stream, work: impl FnOnce() -> R) -> R {
    if stream == Stream::Upload { on_second_stream(work) } else { work() }
}

impl Driver for Emulator {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn properties(&self) -> &Properties {
        &PROPERTIES
    }

    fn is_emulator(&self) -> bool {
        true
    }

    fn idle_bytes(&self) -> Result<u64> {
        Ok(0)
    }

    /// Nothing else uses this card, and the device subtracts its own buffers.
    fn free_bytes(&self) -> Result<u64> {
        Ok(PROPERTIES.memory_bytes)
    }

    fn release_idle_memory(&self) -> Result<()> {
        Ok(())
    }

    fn allocate(&self, stream: Stream, _: MemoryKind, bytes: usize) -> Result<Option<u64>> {
        let claim = |address| on(stream, || self.memory.touch(address)).map(|()| address);
        self.memory.allocate(bytes).map(claim).transpose().map_err(reported)
    }

    unsafe fn free(&self, _: MemoryKind, address: u64, _: usize) -> Result<()> {
        // A drop cannot report an error, and only a fault of ours can cause this one.
        let order = self.memory.touch(address);
        debug_assert!(order.is_ok() || std::thread::panicking(), "{order:?}");
        self.memory.free(address);
        order.map_err(reported)
    }

    unsafe fn advise_read_mostly_and_prefetch(&self, _: u64) -> Result<()> {
        Ok(())
    }

    unsafe fn write(&self, stream: Stream, address: u64, upload: &Upload) -> Result<()> {
        upload.chunks(CHUNK_BYTES).try_for_each(|range| {
            let to = address + range.start as u64;
            upload.with_bytes(range, |chunk| {
                on(stream, || self.memory.write(to, chunk)).map_err(reported)
            })
        })
    }

    unsafe fn fill(&self, stream: Stream, address: u64, bytes: usize, byte: u8) -> Result<()> {
        on(stream, || self.memory.fill(address, bytes, byte)).map_err(reported)
    }

    unsafe fn read(&self, _: MemoryKind, address: u64, into: &mut [u8]) -> Result<()> {
        self.memory.read(address, into).map(|()| self.memory.wait()).map_err(reported)
    }

    unsafe fn copy(&self, to: u64, from: u64, bytes: usize) -> Result<()> {
        self.memory.copy(to, from, bytes).map_err(reported)
    }

    fn preload(&self, _: &Request) -> Result<()> {
        Ok(())
    }

    unsafe fn launch(&self, &Request { spec, shape, .. }: &Request, call: &dyn Call) -> Result<()> {
        let seed = *self.seed.as_ref().map_err(|text| {
            Error::invalid(format!("{SEED_VARIABLE} must be a whole number, not `{text}`"))
        })?;
        let mut launch = Launch::new(shape.grid, shape.block);
        launch.shared_bytes = shape.shared_bytes;
        launch.spec = *spec;
        launch.seed = seed;
        call.emulate(&self.memory, &launch).map_err(reported)
    }

    fn synchronize(&self, stream: Stream) -> Result<()> {
        on(stream, || self.memory.wait());
        Ok(())
    }

    fn synchronize_all(&self) -> Result<()> {
        self.synchronize(Stream::Compute)
    }

    fn mark_all(&self) -> Result<Option<Box<dyn Mark>>> {
        Ok(Some(Box::new(Passed)))
    }

    unsafe fn follow(&self, _: usize) -> Result<()> {
        Ok(())
    }

    fn stream_handle(&self) -> usize {
        0
    }

    fn start_stopwatch(&self) -> Result<Box<dyn Stopwatch>> {
        Ok(Box::new(WallClock { start: Instant::now(), elapsed: Duration::ZERO }))
    }
}

/// A launch has ended by the time that it returns.
struct Passed;

impl Mark for Passed {
    fn has_passed(&self) -> Result<bool> {
        Ok(true)
    }
}

struct WallClock {
    start: Instant,
    elapsed: Duration,
}

impl Stopwatch for WallClock {
    fn stop(&mut self) -> Result<()> {
        self.elapsed = self.start.elapsed();
        Ok(())
    }

    fn elapsed(&self) -> Result<Duration> {
        Ok(self.elapsed)
    }
}
