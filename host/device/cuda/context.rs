//! Ties cust's objects to their context, which cust neither keeps alive nor makes current.

use std::mem::{self, ManuallyDrop};
use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::Arc;

use cust::context::{Context, ContextHandle, CurrentContext};
use cust::stream::{Stream, StreamFlags};
use cust::sys::{CUcontext, cuCtxGetCurrent, cuCtxSetCurrent};

use super::card::Card;
use super::error::Outcome;
use super::forward::STREAM_FLAGS;
use super::start::is_inherited;
use crate::{Error, Result};

/// A card with its primary context, which other libraries in the process share.
pub(super) struct Gpu {
    pub card: Card,
    context: ManuallyDrop<Context>,
}

/// The context that a thread had before a call of ours. It gets it back when this is dropped.
struct Earlier(CUcontext);

impl Earlier {
    fn note() -> Result<Self> {
        if is_inherited() {
            return Err(Error::Forked);
        }
        let mut context = ptr::null_mut();
        // SAFETY: the driver writes one handle.
        unsafe { cuCtxGetCurrent(&mut context) }.checked().map(|()| Self(context))
    }
}

impl Drop for Earlier {
    fn drop(&mut self) {
        // SAFETY: it was this thread's context a moment ago, or is null.
        unsafe { cuCtxSetCurrent(self.0) };
    }
}

impl Gpu {
    pub(super) fn new(card: Card) -> Result<Arc<Self>> {
        let _earlier = Earlier::note()?;
        Ok(Arc::new(Self { card, context: ManuallyDrop::new(Context::new(card.0).checked()?) }))
    }

    /// Keeps the context current until the result is dropped, which spares each call two switches.
    pub(super) fn enter(&self) -> Result<Option<impl Drop + use<>>> {
        let earlier = Earlier::note()?;
        if earlier.0 == self.context.get_inner() {
            mem::forget(earlier);
            return Ok(None);
        }
        CurrentContext::set_current(&*self.context).checked().map(|()| Some(earlier))
    }

    /// Makes one call with the context current, so that neither the thread nor what else it runs
    /// matters.
    pub(super) fn call<T, O: Outcome<T>>(&self, call: impl FnOnce() -> O) -> Result<T> {
        let _entered = self.enter()?;
        call().checked()
    }

    /// As [`Self::call`], for an object that lives in the context.
    pub(super) fn make<T, O: Outcome<T>>(
        self: &Arc<Self>,
        make: impl FnOnce() -> O,
    ) -> Result<OnGpu<T>> {
        self.call(make)
            .map(|object| OnGpu { object: ManuallyDrop::new(object), gpu: Arc::clone(self) })
    }

    /// A stream that does not wait for other libraries' work on the default one.
    pub(super) fn stream(self: &Arc<Self>) -> Result<OnGpu<Stream>> {
        STREAM_FLAGS.set(StreamFlags::NON_BLOCKING.bits());
        let stream = self.make(|| Stream::new(StreamFlags::NON_BLOCKING, None));
        STREAM_FLAGS.set(0);
        stream
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        if !is_inherited() {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.context) };
        }
    }
}

/// An object that keeps its context alive, and is dropped with that current.
pub(super) struct OnGpu<T> {
    object: ManuallyDrop<T>,
    pub gpu: Arc<Gpu>,
}

// SAFETY: each `T` is a handle or memory of the driver's, which any thread may use or destroy while
// its context is current.
unsafe impl<T> Send for OnGpu<T> {}
// SAFETY: as above; the driver does its own locking.
unsafe impl<T> Sync for OnGpu<T> {}

impl<T> Deref for OnGpu<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> DerefMut for OnGpu<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.object
    }
}

impl<T> Drop for OnGpu<T> {
    fn drop(&mut self) {
        // If the context cannot be made current, its objects are gone or another process's.
        let _ = self.gpu.call(|| {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.object) };
            Ok(())
        });
    }
}

impl OnGpu<Stream> {
    pub(super) fn wait(&self) -> Result<()> {
        self.gpu.call(|| self.synchronize())
    }
}
