//! A free list of mailboxes: slots of host memory that kernels store to across the bus.

use std::sync::Arc;

use cust::memory::{LockedBuffer, MemoryAdvise, UnifiedBuffer};
use cust::sys::{CUmem_advise, cuMemAdvise};
use parking_lot::Mutex;

use super::context::{Gpu, OnGpu};
use super::error::if_possible;
use crate::Result;
use crate::device::driver::MAILBOX_BYTES;

const PAGE_BYTES: usize = 64 << 10;

pub(super) struct Mailboxes {
    gpu: Arc<Gpu>,
    /// Without concurrent access the host would fault on managed memory while any kernel runs.
    managed: bool,
    pages: Mutex<Pages>,
}

#[derive(Default)]
struct Pages {
    free: Vec<u64>,
    managed_pages: Vec<OnGpu<UnifiedBuffer<u8>>>,
    pinned_pages: Vec<OnGpu<LockedBuffer<u8>>>,
}

impl Mailboxes {
    pub(super) fn new(gpu: &Arc<Gpu>, managed: bool) -> Self {
        Self { gpu: Arc::clone(gpu), managed, pages: Mutex::default() }
    }

    /// An address that is valid on both the host and the card.
    pub(super) fn take(&self) -> Result<u64> {
        let mut pages = self.pages.lock();
        if let Some(address) = pages.free.pop() {
            return Ok(address);
        }
        let managed = if self.managed { if_possible(self.managed_page())? } else { None };
        let first = match managed {
            Some(page) => pages.managed_pages.push_mut(page).as_mut_ptr(),
            None => {
                let page = self.gpu.make(|| LockedBuffer::new(&0, PAGE_BYTES))?;
                pages.pinned_pages.push_mut(page).as_mut_ptr()
            }
        } as u64;
        pages.free.extend((first..first + PAGE_BYTES as u64).step_by(MAILBOX_BYTES).skip(1));
        Ok(first)
    }

    pub(super) fn give_back(&self, address: u64) {
        self.pages.lock().free.push(address);
    }

    /// Managed memory that stays on the host and is mapped on the card, so that neither faults.
    fn managed_page(&self) -> Result<OnGpu<UnifiedBuffer<u8>>> {
        let gpu = &self.gpu;
        let mapped = CUmem_advise::CU_MEM_ADVISE_SET_ACCESSED_BY;
        // SAFETY: nothing reads the page before it is written below. The advice is for just that page.
        unsafe {
            let mut page = gpu.make(|| UnifiedBuffer::<u8>::uninitialized(PAGE_BYTES))?;
            let first = page.as_unified_ptr().as_raw_mut();
            gpu.call(|| page.preferred_location(None))?;
            gpu.call(|| cuMemAdvise(first as u64, PAGE_BYTES, mapped, gpu.card.0.as_raw()))?;
            // Pages are made, and mapped, at their first touch.
            first.write_bytes(0, PAGE_BYTES);
            Ok(page)
        }
    }
}
