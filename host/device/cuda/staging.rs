//! Moves transfers through pinned memory. The bus reads that many times faster than pageable memory,
//! and a copy from it need not be waited for.
//!
//! A transfer is cut into chunks. Each thread takes the next chunk, and fills or drains one half of its
//! lane while the other travels. Threads never wait for each other: meeting after every few megabytes
//! held an upload to 19 GB/s on a bus that does 52.

use std::ops::Range;
use std::sync::Arc;

use cust::event::{Event, EventFlags};
use cust::memory::LockedBuffer;
use cust::stream::Stream;
use cust::sys::{cuMemcpyDtoHAsync_v2, cuMemcpyHtoDAsync_v2};
use parking_lot::Mutex;

use super::context::{Gpu, OnGpu};
use super::error::if_possible;
use crate::Result;
use crate::cpu::{Threads, parallel};
use crate::device::driver::Upload;

/// A chunk is long enough to hide a call to the driver, and short enough to stay in a core's cache.
/// The calls take turns, at some 15 µs each.
const HALF_BYTES: usize = 1 << 20;

/// How many threads can stage at once. Any more use pageable memory, and wait for each copy.
const LANES: usize = 16;

/// Pinning is slow, and is paid for by a lane's first use, so a transfer opens a lane only for this
/// many chunks. One that is pinned already is worth taking for one.
const CHUNKS_PER_LANE: usize = 2;

struct Half {
    memory: OnGpu<LockedBuffer<u8>>,
    /// Recorded after the last copy that uses the memory.
    idle: OnGpu<Event>,
}

impl Half {
    fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let zeroed = || LockedBuffer::new(&0, HALF_BYTES);
        Ok(Self {
            memory: gpu.make(zeroed)?,
            idle: gpu.make(|| Event::new(EventFlags::DISABLE_TIMING))?,
        })
    }

    fn wait(&self) -> Result<()> {
        self.idle.gpu.call(|| self.idle.synchronize())
    }

    /// Notes that a copy of this memory has just been queued.
    fn mark_busy(&self, stream: &OnGpu<Stream>) -> Result<()> {
        stream.gpu.call(|| self.idle.record(stream)).inspect_err(|_| drop(stream.wait()))
    }
}

struct Lane {
    /// The first is the one being filled.
    halves: [Half; 2],
    /// The bytes of it that copies use, and the address of their stream. One event covers only one.
    used: (usize, usize),
}

impl Lane {
    /// Room for a copy on `stream`. Small ones share a half, so that they seldom wait for each other.
    fn room(&mut self, stream: &Stream, len: usize) -> Result<&mut [u8]> {
        let mut start = self.used.0.next_multiple_of(16);
        let stream = stream.as_inner().addr();
        if start + len > HALF_BYTES || self.used.1 != stream {
            self.halves[1].wait()?;
            self.halves.reverse();
            start = 0;
        }
        self.used = (start + len, stream);
        Ok(&mut self.halves[0].memory[start..start + len])
    }
}

#[derive(Default)]
pub(super) struct Staging([Mutex<Option<Lane>>; LANES]);

impl Staging {
    /// Has several threads call `work` for a transfer, each with a lane if one is to be had.
    fn on_lanes(
        &self,
        gpu: &Arc<Gpu>,
        bytes: usize,
        work: impl Fn(Option<&mut Lane>) -> Result<()> + Sync,
    ) -> Result<()> {
        let on_lane = || {
            let _entered = gpu.enter()?;
            let mut lane = self.0.iter().find_map(Mutex::try_lock);
            if let Some(unused @ None) = lane.as_deref_mut() {
                let halves = Half::new(gpu).and_then(|first| Ok([first, Half::new(gpu)?]));
                *unused = if_possible(halves)?.map(|halves| Lane { halves, used: (0, 0) });
            }
            work(lane.as_deref_mut().and_then(Option::as_mut))
        };
        let chunks = bytes.div_ceil(HALF_BYTES);
        let pinned = self.0.iter().filter(|it| it.try_lock().is_some_and(|it| it.is_some()));
        let lanes = chunks.div_ceil(CHUNKS_PER_LANE).min(LANES).max(pinned.take(chunks).count());
        if lanes <= 1 {
            return on_lane();
        }
        // The caller takes a lane too: waking another thread takes as long as filling a chunk.
        let mut others: Vec<_> = (1..lanes.min(parallel::threads())).map(|_| Ok(())).collect();
        Threads::current(|| {
            rayon::in_place_scope(|scope| {
                others.iter_mut().for_each(|outcome| scope.spawn(|_| *outcome = on_lane()));
                on_lane()
            })
        })?;
        others.into_iter().collect()
    }

    /// # Safety
    /// The device's range lies in a live allocation.
    pub(super) unsafe fn write(
        &self,
        stream: &OnGpu<Stream>,
        address: u64,
        upload: &Upload,
    ) -> Result<()> {
        let send = |start: usize, chunk: &[u8]| {
            let to = address + start as u64;
            let from = chunk.as_ptr().cast();
            // SAFETY: the caller's promise. A pageable chunk is waited for, and a pinned one is left
            // alone until its event.
            stream
                .gpu
                .call(|| unsafe { cuMemcpyHtoDAsync_v2(to, from, chunk.len(), stream.as_inner()) })
        };
        let chunks = Mutex::new(upload.chunks(HALF_BYTES));
        let next = || chunks.lock().next();
        self.on_lanes(&stream.gpu, upload.bytes, |mut lane| {
            while let Some(range @ Range { start, .. }) = next() {
                let Some(lane) = lane.as_deref_mut().filter(|_| range.len() <= HALF_BYTES) else {
                    upload.with_bytes(range, |chunk| {
                        send(start, chunk).and_then(|()| stream.wait())
                    })?;
                    continue;
                };
                let chunk = lane.room(stream, range.len())?;
                upload.fill_chunk(start, chunk);
                send(start, chunk)?;
                lane.halves[0].mark_busy(stream)?;
            }
            Ok(())
        })
    }

    /// # Safety
    /// The device's range lies in a live allocation.
    pub(super) unsafe fn read(
        &self,
        stream: &OnGpu<Stream>,
        address: u64,
        into: &mut [u8],
    ) -> Result<()> {
        let fetch = |number: usize, chunk: &mut [u8]| {
            let to = chunk.as_mut_ptr().cast();
            let from = address + (number * HALF_BYTES) as u64;
            // SAFETY: the caller's promise, and each chunk is left alone until the copy has ended.
            stream
                .gpu
                .call(|| unsafe { cuMemcpyDtoHAsync_v2(to, from, chunk.len(), stream.as_inner()) })
        };
        let bytes = into.len();
        let chunks = Mutex::new(into.chunks_mut(HALF_BYTES).enumerate());
        let next = || chunks.lock().next();
        let on_lane = |lane: Option<&mut Lane>| {
            let Some(Lane { halves, used }) = lane else {
                return std::iter::from_fn(next).try_for_each(|(number, chunk)| {
                    fetch(number, chunk).and_then(|()| stream.wait())
                });
            };
            used.0 = HALF_BYTES;
            let request = |half: &mut Half| {
                let Some((number, chunk)) = next() else { return Ok(None) };
                half.wait()?;
                fetch(number, &mut half.memory[..chunk.len()])?;
                half.mark_busy(stream).map(|()| Some(chunk))
            };
            let mut awaited = request(&mut halves[0])?;
            while let Some(chunk) = awaited {
                awaited = request(&mut halves[1])?;
                halves[0].wait()?;
                chunk.copy_from_slice(&halves[0].memory[..chunk.len()]);
                halves.reverse();
            }
            Ok(())
        };
        // A small read is waited for anyway, so the driver may as well stage it.
        if bytes < HALF_BYTES { on_lane(None) } else { self.on_lanes(&stream.gpu, bytes, on_lane) }
    }
}
