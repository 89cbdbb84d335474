//! The emulated device's global memory.
//!
//! An address holds a slot's generation, the slot and an offset, from the high bits down. So an
//! access finds its allocation without a search, and no overrun reaches a neighbour.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::order::Order;
use super::region::Region;
use super::streams::{Streams, Uses};
use super::{Fault, fault::fault};

const OFFSET_BITS: u32 = 37;
const SLOT_BITS: u32 = 17;
const GENERATION: u64 = 1 << (OFFSET_BITS + SLOT_BITS);
const MAX_BYTES: u64 = 1 << (OFFSET_BITS - 1);

/// Global memory, which any number of host threads may share. A transfer of no bytes always succeeds.
///
/// ```
/// use warpblas_simt::emulator::Memory;
///
/// let memory = Memory::new();
/// let address = memory.allocate(2).unwrap();
/// memory.write(address, &[7, 8])?;
/// let mut second = [0];
/// memory.read(address + 1, &mut second)?;
/// assert_eq!(second, [8]);
/// memory.free(address);
/// # Ok::<(), warpblas_simt::emulator::Fault>(())
/// ```
#[derive(Default)]
pub struct Memory(Mutex<State>);

#[derive(Default)]
pub(super) struct State {
    pub heap: Heap,
    pub order: Order,
}

#[derive(Default)]
pub(super) struct Heap {
    slots: Vec<Slot>,
    /// Reused oldest first, so that a generation comes round again as late as it can.
    vacant: VecDeque<usize>,
    streams: Streams,
}

struct Slot {
    /// The address of the allocation that is here, or was here last.
    base: u64,
    region: Option<Region>,
    uses: Uses,
}

/// The slot and the offset. Slots count from 1 in an address, so null has none.
#[inline(always)]
fn split(address: u64) -> (usize, u64) {
    let slot = ((address % GENERATION) >> OFFSET_BITS) as usize;
    (slot.wrapping_sub(1), address % (1 << OFFSET_BITS))
}

impl Heap {
    /// The allocation that holds `len` bytes at `address`, and where they are in it.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        address: u64,
        len: usize,
    ) -> Result<(&mut Region, Range<usize>), Fault> {
        let (slot, offset) = split(address);
        let was_allocated = slot < self.slots.len() && offset < MAX_BYTES;
        match self.slots.get_mut(slot) {
            Some(Slot { base, region: Some(region), uses }) if *base == address - offset => {
                self.streams.touch(uses)?;
                let range = region.range(usize::try_from(offset).unwrap_or(usize::MAX), len)?;
                Ok((region, range))
            }
            _ => Err(dangling(address, was_allocated)),
        }
    }
}

#[cold]
fn dangling(address: u64, was_allocated: bool) -> Fault {
    if was_allocated {
        fault!(UseAfterFree, "use after free, at address {address:#x}")
    } else {
        fault!(OutOfBounds, "out of bounds: address {address:#x} is in no allocation")
    }
}

impl Memory {
    /// Memory with nothing allocated.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        state.heap.streams.enter();
        state
    }

    /// The 256-byte aligned address of `bytes` unwritten bytes, or `None` if there is no room.
    pub fn allocate(&self, bytes: usize) -> Option<u64> {
        if bytes as u64 >= MAX_BYTES {
            return None;
        }
        let region = Some(Region::new("global memory", bytes).ok()?);
        let heap = &mut self.lock().heap;
        if let Some(vacant) = heap.vacant.pop_front() {
            let slot = &mut heap.slots[vacant];
            *slot =
                Slot { base: slot.base.wrapping_add(GENERATION), region, uses: Uses::default() };
            return Some(slot.base);
        }
        let base = (heap.slots.len() as u64 + 1) << OFFSET_BITS;
        (base < GENERATION).then(|| {
            heap.slots.push(Slot { base, region, uses: Uses::default() });
            base
        })
    }

    /// Frees the allocation that starts at `address`, if there is one.
    pub fn free(&self, address: u64) {
        let heap = &mut self.lock().heap;
        let (index, _) = split(address);
        let slot = heap.slots.get_mut(index).filter(|slot| slot.base == address);
        if slot.and_then(|slot| slot.region.take()).is_some() {
            heap.vacant.push_back(index);
        }
    }

    /// Notes that this thread's stream uses an allocation, as making or freeing it does.
    #[doc(hidden)]
    pub fn touch(&self, address: u64) -> Result<(), Fault> {
        self.lock().heap.find(address, 0).map(drop)
    }

    /// Notes that the host has waited for this thread's stream.
    #[doc(hidden)]
    pub fn wait(&self) {
        self.lock().heap.streams.wait();
    }

    fn transfer(
        &self,
        address: u64,
        len: usize,
        action: impl FnOnce(&mut Region, Range<usize>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if len == 0 {
            return Ok(());
        }
        self.lock().heap.find(address, len).and_then(|(region, range)| action(region, range))
    }

    /// Copies `bytes` from the host to `address`.
    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        self.transfer(address, bytes.len(), |region, range| {
            region.set(range).copy_from_slice(bytes);
            Ok(())
        })
    }

    /// Fills `bytes` on the host from `address`. Reading an unwritten byte is a fault.
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Fault> {
        self.transfer(address, bytes.len(), |region, range| {
            region.get(range).map(|source| bytes.copy_from_slice(source))
        })
    }

    /// Sets `bytes` bytes at `address` to `value`.
    pub fn fill(&self, address: u64, bytes: usize, value: u8) -> Result<(), Fault> {
        self.transfer(address, bytes, |region, range| {
            region.set(range).fill(value);
            Ok(())
        })
    }

    /// Copies `bytes` bytes within the device. Reading an unwritten byte is a fault.
    pub fn copy(&self, to: u64, from: u64, bytes: usize) -> Result<(), Fault> {
        let mut staged = Vec::new();
        self.transfer(from, bytes, |region, range| {
            region.get(range).map(|source| staged.extend_from_slice(source))
        })?;
        self.write(to, &staged)
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}
