//! Copies to, from and within a device. Each takes its place in stream order.

use std::ops::Range;

use bytemuck::Pod;

use super::buffer::Span;
use super::driver::{Driver, MemoryKind, Upload};
use super::{Buffer, Device, Step};
use crate::cpu::memory;
use crate::{Error, Result};

impl Device {
    pub(crate) fn upload<T: Pod + Sync>(&self, values: &[T]) -> Result<Buffer<T>> {
        self.upload_with(values.len(), |first, to| to.copy_from_slice(&values[first..][..to.len()]))
    }

    /// A new array, filled as by [`Self::write_with`].
    pub(crate) fn upload_with<T: Pod>(
        &self,
        len: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<Buffer<T>> {
        let buffer = self.allocate(len)?;
        self.write_with(&buffer, 0, len, fill).map(|()| buffer)
    }

    /// Writes `len` elements from `at` on, without their ever being whole on the host.
    ///
    /// `fill` is called in parallel, with a piece to overwrite and the index of its first element
    /// in `0..len`.
    pub(crate) fn write_with<T: Pod>(
        &self,
        to: &Buffer<T>,
        at: usize,
        len: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<()> {
        let span = to.span(self, at..at.saturating_add(len))?;
        tracing::trace!(bytes = span.bytes, "upload");
        let upload = Upload {
            bytes: span.bytes,
            element_bytes: size_of::<T>(),
            fill: &|first, piece| fill(first, bytemuck::cast_slice_mut(piece)),
        };
        // SAFETY: the span is checked, and its buffer is borrowed.
        self.transfer(&span, |driver| unsafe {
            driver.write(span.stream, span.address, &upload)?;
            match span.kind {
                MemoryKind::Managed => {
                    driver.advise_read_mostly_and_prefetch(to.pointer().address())
                }
                _ => Ok(()),
            }
        })
    }

    /// Sets every byte of these elements.
    pub(crate) fn fill<T: Pod>(&self, to: &Buffer<T>, range: Range<usize>, byte: u8) -> Result<()> {
        let span = to.span(self, range)?;
        // SAFETY: the span is checked, and its buffer is borrowed.
        self.transfer(&span, |driver| unsafe {
            driver.fill(span.stream, span.address, span.bytes, byte)
        })
    }

    /// Copies `from[range]` to `to[at..]`. The two may be parts of one buffer, but not overlap.
    pub(crate) fn copy<T: Pod>(
        &self,
        to: &Buffer<T>,
        at: usize,
        from: &Buffer<T>,
        range: Range<usize>,
    ) -> Result<()> {
        let to = to.span(self, at..at.saturating_add(range.len()))?;
        let from = from.span(self, range)?;
        if to.address.abs_diff(from.address) < to.bytes as u64 {
            return Err(Error::invalid("a copy on the device overlaps its source"));
        }
        // SAFETY: both spans are checked and apart, and their buffers are borrowed.
        self.transfer(&to, |driver| unsafe { driver.copy(to.address, from.address, to.bytes) })
    }

    /// A new array with the first `len` elements of another.
    pub(crate) fn copy_of<T: Pod>(&self, from: &Buffer<T>, len: usize) -> Result<Buffer<T>> {
        let to = self.allocate(len)?;
        self.copy(&to, 0, from, 0..len).map(|()| to)
    }

    fn transfer(&self, span: &Span, call: impl FnOnce(&dyn Driver) -> Result<()>) -> Result<()> {
        if span.bytes == 0 { Ok(()) } else { self.call_on(span.stream, Step::Copy, call) }
    }
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn download(&self) -> Result<Vec<T>> {
        let mut values = memory::zeroed(self.len())?;
        self.read(0, &mut values).map(|()| values)
    }

    /// Waits for the work queued so far, and reads the elements from `at` on.
    pub(crate) fn read(&self, at: usize, into: &mut [T]) -> Result<()> {
        tracing::trace!(bytes = size_of_val(into), "wait");
        memory::prefer_huge_pages(into);
        let span = self.span(self.device(), at..at.saturating_add(into.len()))?;
        // SAFETY: the span is checked, and its buffer is borrowed.
        self.device().transfer(&span, |driver| unsafe {
            driver.read(span.kind, span.address, bytemuck::cast_slice_mut(into))
        })
    }
}
