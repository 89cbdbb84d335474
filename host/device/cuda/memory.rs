//! Allocates the memory of one engine on a card.

use std::sync::Arc;

use cust::memory::{self, DevicePointer, MemoryAdvise, UnifiedBuffer};
use cust::stream::Stream;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::context::OnGpu;
use super::error::{if_possible, unless_full};
use super::pool::Pool;
use crate::device::shelf::Shelf;
use crate::{Result, cpu};

/// The pool starts with this share of the card, 40 MB of an H100's, so small calls never grow it.
/// Its shelf holds as much.
const WARM_SHARE: u64 = 2048;

/// Managed memory leaves this much of the card free, for page tables and rounding.
const MANAGED_MARGIN: u64 = 64 << 20;

pub(super) struct Memory {
    compute: Arc<OnGpu<Stream>>,
    /// Without one, allocation is plain and each free waits for the compute stream.
    pool: Option<Arc<Pool>>,
    /// By address. The lock is held from the look at free memory until a new one occupies its share.
    managed: Mutex<FxHashMap<u64, OnGpu<UnifiedBuffer<u8>>>>,
}

impl Memory {
    pub(super) fn new(compute: &Arc<OnGpu<Stream>>, card_bytes: u64) -> Result<Self> {
        let warm_bytes = (card_bytes / WARM_SHARE) as usize;
        // A sanitizer can check only the bounds and the lives that the driver knows of.
        let is_exact = std::env::var_os("WARPBLAS_EXACT_BUFFERS").is_some_and(|it| it == "1");
        let shelf = Shelf::new(if is_exact { 0 } else { warm_bytes });
        let has_pools = compute.gpu.card.has_pools();
        let pool = if has_pools { if_possible(Pool::new(compute, shelf))? } else { None };
        let memory = Self { compute: Arc::clone(compute), pool, managed: Mutex::default() };
        if memory.pool.is_some()
            && let Some(address) = memory.allocate(compute, warm_bytes)?
        {
            // SAFETY: it was just allocated.
            unsafe { memory.free(address, warm_bytes) }?;
        }
        Ok(memory)
    }

    pub(super) fn idle_bytes(&self) -> Result<u64> {
        self.pool.as_ref().map_or(Ok(0), |pool| pool.idle_bytes())
    }

    /// What nothing holds, and what other engines' pools would give back.
    pub(super) fn free_bytes(&self) -> Result<u64> {
        let is_other =
            |pool: &Arc<Pool>| self.pool.as_ref().is_none_or(|own| !Arc::ptr_eq(own, pool));
        let idle =
            Pool::all_on(self.compute.gpu.card).filter(is_other).map(|pool| pool.idle_bytes());
        Ok(self.unheld_bytes()? + idle.sum::<Result<u64>>()?)
    }

    fn unheld_bytes(&self) -> Result<u64> {
        let gpu = &self.compute.gpu;
        let free = gpu.call(memory::mem_get_info)?.0 as u64;
        // There the driver leaves out the page cache, which the system gives up on demand.
        Ok(if gpu.card.is_integrated() {
            free.max(cpu::memory::available_bytes(cpu::memory::Swap::Ignored).unwrap_or(0))
        } else {
            free
        })
    }

    pub(super) fn trim(&self) -> Result<()> {
        self.pool.as_ref().map_or(Ok(()), |pool| pool.trim())
    }

    /// If `attempt` finds no room, tries again once every pool has given its idle memory back.
    fn insisting<T>(&self, mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
        if let Some(made) = attempt()? {
            return Ok(Some(made));
        }
        Pool::all_on(self.compute.gpu.card).try_for_each(|pool| pool.trim())?;
        attempt()
    }

    pub(super) fn allocate(&self, stream: &OnGpu<Stream>, bytes: usize) -> Result<Option<u64>> {
        // SAFETY: the memory is only ever used through its address.
        let plain = || unsafe { memory::cuda_malloc::<u8>(bytes) }.map(|pointer| pointer.as_raw());
        self.insisting(|| {
            unless_full(match &self.pool {
                Some(pool) => pool.allocate(stream, bytes),
                None => stream.gpu.call(plain),
            })
        })
    }

    /// # Safety
    /// `allocate` gave the address for this size, and only work already on the compute stream uses it.
    pub(super) unsafe fn free(&self, address: u64, bytes: usize) -> Result<()> {
        let compute = &self.compute;
        let pointer = DevicePointer::<u8>::from_raw(address);
        // SAFETY: the caller's promise. A plain free is not documented to wait for kernels.
        unsafe {
            match &self.pool {
                Some(pool) => pool.free(address, bytes),
                None => {
                    compute.wait().and_then(|()| compute.gpu.call(|| memory::cuda_free(pointer)))
                }
            }
        }
    }

    /// The driver would promise more than the card holds, so this checks first.
    pub(super) fn allocate_managed(&self, bytes: usize) -> Result<Option<u64>> {
        let gpu = &self.compute.gpu;
        let mut managed = self.managed.lock();
        let occupy = || {
            // SAFETY: the host never reads it through a reference.
            let buffer = gpu.make(|| unsafe { UnifiedBuffer::uninitialized(bytes) })?;
            // Pages count against free memory only once they are on the card.
            gpu.call(|| buffer.prefetch_to_device(&self.compute, &gpu.card.0))?;
            self.compute.wait().map(|()| buffer)
        };
        let fits = || Ok(self.unheld_bytes()? >= (bytes as u64).saturating_add(MANAGED_MARGIN));
        let made = self.insisting(|| {
            fits().and_then(|fits| if fits { unless_full(occupy()) } else { Ok(None) })
        })?;
        Ok(made.map(|mut buffer| {
            let address = buffer.as_unified_ptr().as_raw() as u64;
            managed.insert(address, buffer);
            address
        }))
    }

    /// Frees what `allocate_managed` gave, once the work queued so far has run.
    pub(super) fn free_managed(&self, address: u64) -> Result<()> {
        let waited = self.compute.wait();
        self.managed.lock().remove(&address);
        waited
    }

    pub(super) fn advise_read_mostly_and_prefetch(&self, address: u64) -> Result<()> {
        let gpu = &self.compute.gpu;
        let managed = self.managed.lock();
        let Some(buffer) = managed.get(&address) else { return Ok(()) };
        gpu.call(|| buffer.advise_read_mostly(true))?;
        gpu.call(|| buffer.prefetch_to_device(&self.compute, &gpu.card.0))
    }
}
