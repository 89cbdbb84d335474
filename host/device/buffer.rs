//! Typed arrays in device memory.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use warpblas_simt::Global;

use super::driver::{MemoryKind, Stream};
use super::{Device, Step};
use crate::{Error, Result};

/// Buffers are aligned to this, and counted in multiples of it.
const ALIGNMENT: usize = 16;

/// The terms on which one library has lent memory to another.
pub struct Owner {
    /// Keeps the memory alive.
    pub keeper: Box<dyn Send + Sync>,
    /// Whether the borrower, and whoever borrows from that, must not write to it.
    pub is_read_only: bool,
}

/// Untyped memory, which keeps its device alive and is freed in stream order.
pub(super) struct Allocation {
    pub device: Device,
    pub kind: MemoryKind,
    /// Zero if there are no bytes.
    pub address: u64,
    bytes: usize,
    /// If the memory is another library's.
    owner: Option<Owner>,
}

/// What an allocation counts for against the limit.
fn charge(kind: MemoryKind, bytes: usize) -> u64 {
    match kind {
        MemoryKind::Mailbox => 0,
        _ => bytes.checked_next_multiple_of(ALIGNMENT).map_or(u64::MAX, |bytes| bytes as u64),
    }
}

impl Allocation {
    pub(super) fn new(device: &Device, kind: MemoryKind, bytes: usize) -> Result<Self> {
        let mut allocation = Self { device: device.clone(), kind, address: 0, bytes, owner: None };
        if bytes == 0 {
            return Ok(allocation);
        }
        device.collect_returns()?;
        let ledger = &device.shared.ledger;
        let needed = charge(kind, bytes);
        let made = device.call_on(device.stream, Step::Allocation, |driver| {
            let Some(total) = ledger.claim(needed) else { return Ok(false) };
            let address = driver.allocate(device.stream, kind, bytes);
            if let Ok(Some(address)) = address {
                allocation.address = address;
                ledger.note_peak(total);
            } else {
                ledger.release(needed);
            }
            Ok(address?.is_some())
        })?;
        match made {
            true => Ok(allocation),
            false if device.make_room() => Self::new(device, kind, bytes),
            false => Err(Error::OutOfDeviceMemory { needed, available: device.available_bytes() }),
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Some(owner) = self.owner.take() {
            // The owner may reuse the memory at once, on any stream.
            return if self.device.wait().is_ok() { drop(owner) } else { std::mem::forget(owner) };
        }
        if self.address == 0 {
            return;
        }
        let shared = &self.device.shared;
        // SAFETY: this driver gave the address, and only this drop frees it.
        if let Err(error) = unsafe { shared.driver.free(self.kind, self.address, self.bytes) } {
            self.device.note_failure(Step::Other, &error);
        }
        shared.ledger.release(charge(self.kind, self.bytes));
    }
}

/// An array on a device. It may be dropped on any thread, even while a kernel still uses it.
pub(crate) struct Buffer<T> {
    allocation: Allocation,
    len: usize,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    fn over(allocation: Allocation, len: usize) -> Self {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        Self { allocation, len, element: PhantomData }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The first element's address, which is null if there is none.
    pub(crate) fn pointer(&self) -> Global<T> {
        Global::from_address(self.allocation.address)
    }

    /// The address of an array that a kernel may or may not be given.
    pub(crate) fn pointer_or_null(buffer: Option<&Self>) -> Global<T> {
        buffer.map_or(Global::NULL, Self::pointer)
    }

    /// Waits for the work queued so far, if another library may write to this memory.
    pub(crate) fn wait_if_borrowed(&self) -> Result<()> {
        self.allocation.owner.as_ref().map_or(Ok(()), |_| self.device().wait())
    }

    /// Whether this is another library's memory.
    pub(crate) fn is_borrowed(&self) -> bool {
        self.allocation.owner.is_some()
    }

    /// Whether this is another library's memory, which must not be written to.
    pub(crate) fn is_read_only(&self) -> bool {
        self.allocation.owner.as_ref().is_some_and(|owner| owner.is_read_only)
    }

    pub(crate) fn is_on(&self, device: &Device) -> bool {
        self.device().same_as(device)
    }

    pub(super) fn device(&self) -> &Device {
        &self.allocation.device
    }

    /// The same memory, as the whole elements of another type that fit in it.
    pub(crate) fn into_cast<U: Pod>(self) -> Buffer<U> {
        let len = self.allocation.bytes.checked_div(size_of::<U>()).unwrap_or(0);
        Buffer::over(self.allocation, len)
    }

    /// Locates `range`, if it lies in this buffer and this buffer on `device`.
    pub(super) fn span(&self, device: &Device, range: Range<usize>) -> Result<Span> {
        let Allocation { device: owner, kind, address, .. } = &self.allocation;
        if !owner.same_as(device) {
            return Err(Error::invalid("the data is on another engine's device"));
        }
        if range.start > range.end || range.end > self.len {
            let len = self.len;
            return Err(Error::invalid(format!("{range:?} is outside a device array of {len}")));
        }
        Ok(Span {
            kind: *kind,
            // Memory allocated on the compute stream may still be in use by earlier kernels there.
            stream: if owner.stream == device.stream { owner.stream } else { Stream::Compute },
            address: address + (range.start * size_of::<T>()) as u64,
            bytes: range.len() * size_of::<T>(),
        })
    }
}

/// A checked part of a buffer, and the stream on which to write it.
pub(super) struct Span {
    pub kind: MemoryKind,
    pub stream: Stream,
    pub address: u64,
    pub bytes: usize,
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Buffer({} at {:#x})", self.len, self.allocation.address)
    }
}

impl Device {
    /// An array that must be written before it is read.
    pub(crate) fn allocate<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let allocation = Allocation::new(self, self.memory, len.saturating_mul(size_of::<T>()))?;
        Ok(Buffer::over(allocation, len))
    }

    /// Another library's memory, which counts against no limit.
    ///
    /// # Safety
    /// The bytes must lie on this device, and stay there while `owner` lives.
    pub(crate) unsafe fn borrow(&self, address: u64, bytes: usize, owner: Owner) -> Buffer<u8> {
        let device = self.clone();
        let kind = MemoryKind::Device;
        Buffer::over(Allocation { device, kind, address, bytes, owner: Some(owner) }, bytes)
    }

    pub(crate) fn zeroed<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = self.allocate(len)?;
        self.fill(&buffer, 0..len, 0)?;
        Ok(buffer)
    }
}
