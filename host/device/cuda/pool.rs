//! A stream-ordered pool of device memory, which cust lacks.
//!
//! A pool keeps what is freed, since growing it costs milliseconds. The pools of a process know of each
//! other, so that one that runs short can have the others give theirs back.

use std::sync::{Arc, Weak};

use cust::stream::Stream;
use cust::sys::{self, CUmemPool_attribute, CUmemPool_attribute::*, CUresult};
use parking_lot::Mutex;

use super::card::Card;
use super::context::OnGpu;
use crate::Result;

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
}

impl Pool {
    pub(super) fn new(compute: &Arc<OnGpu<Stream>>) -> Result<Arc<Self>> {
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
        let pool =
            Arc::new(Self { handle: gpu.make(|| Ok(Handle(raw)))?, compute: Arc::clone(compute) });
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
        Ok(reserved.saturating_sub(self.count(CU_MEMPOOL_ATTR_USED_MEM_CURRENT)?))
    }

    pub(super) fn allocate(&self, stream: &Stream, bytes: usize) -> Result<u64> {
        let mut address = 0;
        let stream = stream.as_inner();
        // SAFETY: the pool and the stream are alive, and the driver writes one address.
        self.call(|raw| unsafe { sys::cuMemAllocFromPoolAsync(&mut address, bytes, raw, stream) })?;
        Ok(address)
    }

    /// Gives the idle memory back to the card. Frees count only once the host has seen them.
    pub(super) fn trim(&self) -> Result<()> {
        self.compute.wait()?;
        // SAFETY: the pool is alive.
        self.call(|raw| unsafe { sys::cuMemPoolTrimTo(raw, 0) })
    }
}
