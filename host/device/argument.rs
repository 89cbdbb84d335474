//! Passes a kernel its one argument.

use cust::error::CudaResult;
use cust::function::Function;
use cust::memory::DeviceCopy;
use cust::stream::Stream;

/// A [`DeviceCopy`] value with its type erased.
pub(super) trait Argument {
    /// `shape` is the blocks, the threads in each, and its bytes of shared memory.
    ///
    /// # Safety
    /// The function takes this as its one parameter, and stays in bounds.
    unsafe fn launch(
        &self,
        function: &Function,
        shape: [u32; 3],
        stream: &Stream,
    ) -> CudaResult<()>;
}

impl<A: DeviceCopy> Argument for A {
    unsafe fn launch(
        &self,
        function: &Function,
        shape: [u32; 3],
        stream: &Stream,
    ) -> CudaResult<()> {
        let [grid, block, shared_bytes] = shape;
        let argument = *self;
        // SAFETY: the caller's promise. The driver copies the argument before it returns.
        unsafe { cust::launch!(function<<<grid, block, shared_bytes, stream>>>(argument)) }
    }
}
