//! A few bytes that a kernel sends to the host, with no copy to queue.

use std::marker::PhantomData;

use bytemuck::Pod;
use warpblas_simt::Global;

use super::buffer::Allocation;
use super::driver::{MAILBOX_BYTES, MemoryKind};
use super::{Device, Step};
use crate::Result;

/// Host memory for one `T`. Kernels only store to it, and must store all that is received.
///
/// It may be dropped unreceived: its next owner's kernels come later in the stream.
pub(crate) struct Mailbox<T> {
    allocation: Allocation,
    content: PhantomData<fn() -> T>,
}

impl<T: Pod> Mailbox<T> {
    pub(crate) fn pointer(&self) -> Global<T> {
        Global::from_address(self.allocation.address)
    }

    /// Waits for the work queued so far, and gives what it stored.
    pub(crate) fn receive(self) -> Result<T> {
        let mut content = T::zeroed();
        self.receive_start(bytemuck::bytes_of_mut(&mut content))?;
        Ok(content)
    }

    /// As [`Self::receive`], when only the first bytes were stored.
    pub(crate) fn receive_start(self, into: &mut [u8]) -> Result<()> {
        tracing::trace!(bytes = into.len(), "wait");
        self.read(into)
    }

    /// As [`Self::receive`], just after another wait. The stream is idle then, so this one is not traced.
    pub(crate) fn receive_too(self) -> Result<T> {
        let mut content = T::zeroed();
        self.read(bytemuck::bytes_of_mut(&mut content))?;
        Ok(content)
    }

    fn read(self, into: &mut [u8]) -> Result<()> {
        assert!(into.len() <= size_of::<T>());
        // SAFETY: the allocation is alive, and is of one `T`.
        self.allocation.device.call(Step::Copy, |driver| unsafe {
            driver.read(MemoryKind::Mailbox, self.allocation.address, into)
        })
    }
}

impl Device {
    /// An unwritten mailbox. It does not count against the memory limit.
    pub(crate) fn mailbox<T: Pod>(&self) -> Result<Mailbox<T>> {
        const { assert!(0 < size_of::<T>() && size_of::<T>() <= MAILBOX_BYTES) };
        let allocation = Allocation::new(self, MemoryKind::Mailbox, size_of::<T>())?;
        Ok(Mailbox { allocation, content: PhantomData })
    }
}
