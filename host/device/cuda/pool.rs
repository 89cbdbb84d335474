//! A stream-ordered pool of device memory, which cust lacks.
//!
//! A pool keeps what is freed, since growing it costs milliseconds. The pools of a process know of each
//! other, so that one that runs short can have the others give theirs back.

use std::sync::{Arc, Weak};

use cust::stream::Stream;
use cust::sys::{self, CUmemPool_attribute, CUmemPool_attribute::*, CUresult};
use parking_lot::{Mutex, MutexGuard};

use super::card::Card;
use super::context::OnGpu;
use super::start::is_inherited;
use crate::device::shelf::Shelf;
use crate::{Error, Result};

static POOLS: Mutex<Vec<Weak<Pool>>> = Mutex::new(Vec::new());

struct Handle(sys::CUmemoryPool);

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: only this drop destroys it. The driver waits for frees that are still queued.
        unsafe { sys::cuMemPoolDestroy(self.0) };
    }
}

pub(super) struct Pool {
    handle: OnGpu<Handle>,
    /// The stream on which its memory is freed.
    compute: Arc<OnGpu<Stream>>,
    shelf: Mutex<Shelf>,
}

impl Drop for Pool {
    fn drop(&mut self) {
        // The driver keeps a pool for as long as any of its blocks is allocated.
        drop(self.clear_shelf());
    }
}

impl Pool {
    pub(super) fn new(compute: &Arc<OnGpu<Stream>>, shelf: Shelf) -> Result<Arc<Self>> {
        let gpu = &compute.gpu;
        let mut raw = std::ptr::null_mut();
        let mut threshold = u64::MAX;
        let properties = sys::CUmemPoolProps {
            allocType: sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
            handleTypes: sys::CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_NONE,
            location: sys::CUmemLocation {
                type_: sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE,
                id: gpu.card.0.as_raw(),
            },
            win32SecurityAttributes: std::ptr::null_mut(),
            reserved: [0; 64],
        };
        // SAFETY: the driver writes one handle.
        gpu.call(|| unsafe { sys::cuMemPoolCreate(&mut raw, &properties) })?;
        let handle = gpu.make(|| Ok(Handle(raw)))?;
        let pool = Arc::new(Self { handle, compute: Arc::clone(compute), shelf: shelf.into() });
        let attribute = CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
        let threshold = (&raw mut threshold).cast();
        // SAFETY: the attribute is a 64-bit integer.
        pool.call(|raw| unsafe { sys::cuMemPoolSetAttribute(raw, attribute, threshold) })?;
        let mut pools = POOLS.lock();
        pools.retain(|pool| pool.strong_count() > 0);
        pools.push(Arc::downgrade(&pool));
        Ok(pool)
    }

    /// Every pool that this process has on a card.
    pub(super) fn all_on(card: Card) -> impl Iterator<Item = Arc<Self>> {
        let pools = POOLS.lock().clone();
        pools
            .into_iter()
            .filter_map(|pool| pool.upgrade())
            .filter(move |pool| pool.handle.gpu.card == card)
    }

    fn call(&self, call: impl FnOnce(sys::CUmemoryPool) -> CUresult) -> Result<()> {
        self.handle.gpu.call(|| call(self.handle.0))
    }

    fn count(&self, attribute: CUmemPool_attribute) -> Result<u64> {
        let mut bytes = 0_u64;
        // SAFETY: no attribute is wider than 64 bits.
        self.call(|raw| unsafe {
            sys::cuMemPoolGetAttribute(raw, attribute, (&raw mut bytes).cast())
        })?;
        Ok(bytes)
    }

    pub(super) fn idle_bytes(&self) -> Result<u64> {
        let reserved = self.count(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT)?;
        let unused = reserved.saturating_sub(self.count(CU_MEMPOOL_ATTR_USED_MEM_CURRENT)?);
        Ok(unused + self.shelf()?.bytes() as u64)
    }

    /// After a fork, the lock may be held by a thread that is gone.
    fn shelf(&self) -> Result<MutexGuard<'_, Shelf>> {
        if is_inherited() { Err(Error::Forked) } else { Ok(self.shelf.lock()) }
    }

    pub(super) fn allocate(&self, stream: &Stream, bytes: usize) -> Result<u64> {
        let stream = stream.as_inner();
        let mut shelf = self.shelf()?;
        if stream == self.compute.as_inner()
            && let Some(address) = shelf.take(bytes)
        {
            return Ok(address);
        }
        let bytes = shelf.block_size(bytes);
        drop(shelf);
        let mut address = 0;
        // SAFETY: the pool and the stream are alive, and the driver writes one address.
        self.call(|raw| unsafe { sys::cuMemAllocFromPoolAsync(&mut address, bytes, raw, stream) })?;
        Ok(address)
    }

    /// # Safety
    /// `allocate` gave the address for this size, and only work already on the compute stream uses it.
    pub(super) unsafe fn free(&self, address: u64, bytes: usize) -> Result<()> {
        let unwanted = self.shelf()?.put(address, bytes);
        // SAFETY: the promise of this caller, or of an earlier one.
        unsafe { self.give_to_driver(unwanted) }
    }

    fn clear_shelf(&self) -> Result<()> {
        let blocks = self.shelf()?.clear();
        // SAFETY: each came through `free`.
        unsafe { self.give_to_driver(blocks) }
    }

    /// # Safety
    /// Each block is as for [`Self::free`], and is not on the shelf.
    unsafe fn give_to_driver(&self, blocks: Vec<u64>) -> Result<()> {
        let stream = self.compute.as_inner();
        // SAFETY: the caller's promise.
        let free = |address| self.call(|_| unsafe { sys::cuMemFreeAsync(address, stream) });
        blocks.into_iter().try_for_each(free)
    }

    /// Gives the idle memory back to the card. Frees count only once the host has seen them.
    pub(super) fn trim(&self) -> Result<()> {
        self.clear_shelf()?;
        self.compute.wait()?;
        // SAFETY: the pool is alive.
        self.call(|raw| unsafe { sys::cuMemPoolTrimTo(raw, 0) })
    }
}
