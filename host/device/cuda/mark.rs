//! An event that follows all the work in a context, on every library's streams.

use std::ptr;
use std::sync::{Arc, LazyLock};

use cust::event::EventFlags;
use cust::sys::{self, CUcontext, CUevent, CUresult};

use super::context::{Gpu, OnGpu};
use super::forward;
use crate::Result;
use crate::device::driver::Mark;

type Record = unsafe extern "C" fn(CUcontext, CUevent) -> i32;

/// It came with CUDA 12.5, after cust's bindings.
// SAFETY: this is its type.
static RECORD: LazyLock<Option<Record>> =
    LazyLock::new(|| unsafe { forward::find("cuCtxRecordEvent") }.ok());

/// cust's own does not give its handle.
struct Event(CUevent);

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the driver made it, and it is not used again.
        unsafe { sys::cuEventDestroy_v2(self.0) };
    }
}

/// `None` if the driver has no such events, or refuses one.
pub(super) fn mark_all(gpu: &Arc<Gpu>) -> Result<Option<Box<dyn Mark>>> {
    let Some(record) = *RECORD else { return Ok(None) };
    let _entered = gpu.enter()?;
    let mut handle = ptr::null_mut();
    let mut context = ptr::null_mut();
    // SAFETY: the first two calls each write one handle, and the last takes those.
    unsafe {
        gpu.call(|| sys::cuCtxGetCurrent(&mut context))?;
        gpu.call(|| sys::cuEventCreate(&mut handle, EventFlags::DISABLE_TIMING.bits()))?;
        let event = gpu.make(|| Ok(Event(handle)))?;
        Ok((record(context, handle) == 0).then(|| Box::new(event) as _))
    }
}

impl Mark for OnGpu<Event> {
    fn has_passed(&self) -> Result<bool> {
        let _entered = self.gpu.enter()?;
        // SAFETY: the event is alive.
        match unsafe { sys::cuEventQuery(self.0) } {
            CUresult::CUDA_ERROR_NOT_READY => Ok(false),
            outcome => self.gpu.call(|| outcome).map(|()| true),
        }
    }
}
