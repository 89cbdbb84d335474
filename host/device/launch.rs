//! Launches kernels, within the limits that a GPU has, on the emulator too.

use bytemuck::Pod;
use cust_core::DeviceCopy;
use warpblas_simt::{Entry, emulator, spec};

use super::driver::{Call, Request};
use super::{Device, Step};
use crate::{Error, Result};

// CUDA's limits on every card since compute capability 3.0.
const MAX_GRID: u32 = i32::MAX as u32;
const MAX_BLOCK: u32 = 1024;
const MAX_ARGUMENT_BYTES: usize = 4096;

/// The module that holds a kernel's entry point.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ptx {
    Builtin,
    #[cfg_attr(not(feature = "cuda"), allow(unused, reason = "the emulator compiles nothing"))]
    /// With the name of the operator's type, if the entry point is one of several that differ in that.
    User(&'static str, Option<&'static str>),
}

/// The size of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub grid: u32,
    pub block: u32,
    pub shared_bytes: u32,
    /// Asks the compiler to leave registers for this many blocks on a multiprocessor; 0 does not.
    pub blocks_per_sm: u32,
}

struct TypedCall<'a, A> {
    kernel: Entry<A>,
    args: &'a A,
}

impl<A: DeviceCopy + Pod> Call for TypedCall<'_, A> {
    #[cfg(feature = "cuda")]
    fn argument(&self) -> &dyn super::argument::Argument {
        self.args
    }

    fn emulate(
        &self,
        memory: &emulator::Memory,
        launch: &emulator::Launch,
    ) -> Result<(), emulator::Fault> {
        emulator::launch(memory, self.kernel, launch, self.args)
    }
}

impl Device {
    /// Queues a kernel on the compute stream. An empty grid launches nothing.
    ///
    /// # Safety
    /// The kernel must stay within buffers and mailboxes of this device that are alive now, and
    /// within its shared memory. Its entry point in `ptx` must take an `A`.
    pub(crate) unsafe fn launch<A: DeviceCopy + Pod>(
        &self,
        kernel: Entry<A>,
        ptx: Ptx,
        spec: &spec::Table,
        shape: Shape,
        args: &A,
    ) -> Result<()> {
        const { assert!(size_of::<A>() <= MAX_ARGUMENT_BYTES) };
        let request =
            Request { name: kernel.name, ptx, spec, shape, foreign_stream: self.foreign_stream };
        // SAFETY: the caller's promise.
        unsafe { self.launch_erased(&request, &TypedCall { kernel, args }) }
    }

    unsafe fn launch_erased(&self, request: &Request, call: &dyn Call) -> Result<()> {
        if request.shape.grid == 0 {
            return Ok(());
        }
        self.check_limits(request)?;
        let threads = u64::from(request.shape.grid) * u64::from(request.shape.block);
        tracing::trace!(threads, "launch");
        self.call(Step::Launch, |driver| {
            // SAFETY: the promise of `launch`'s caller.
            self.shared.profiles.record(driver, request, || unsafe { driver.launch(request, call) })
        })
    }

    fn check_limits(&self, &Request { name, shape, .. }: &Request) -> Result<()> {
        let max_shared = self.properties().shared_per_block;
        if shape.grid <= MAX_GRID
            && (1..=MAX_BLOCK).contains(&shape.block)
            && shape.shared_bytes <= max_shared
        {
            return Ok(());
        }
        Err(Error::too_large(format!(
            "kernel {name} asks for {} blocks of {} threads with {} bytes of shared memory, and \
             the device allows {MAX_GRID} blocks of 1 to {MAX_BLOCK} threads with {max_shared} bytes",
            shape.grid, shape.block, shape.shared_bytes
        )))
    }
}
