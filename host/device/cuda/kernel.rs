//! The life of a kernel on a GPU, from PTX to its launches.

use std::ffi::{CStr, CString, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, ptr, slice};

use cust::function::{Function, FunctionAttribute};
use cust::module::Module;
use cust::stream::Stream;
use cust::sys::{self, CUfunction_attribute::*, CUjit_option::*};

use super::context::{Gpu, OnGpu};
use crate::device::argument::Argument;
use crate::device::{Shape, jit};
use crate::{Error, Result};

const LOG_BYTES: usize = 16 << 10;

/// A kernel must opt in to more shared memory than this.
const DEFAULT_SHARED_BYTES: u32 = 48 << 10;

/// Compiles for one card.
pub(super) struct Compiler(pub Arc<Gpu>);

fn terminated(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::invalid("the PTX holds a NUL byte"))
}

impl Compiler {
    /// cust's `Linker` gives no log, and leaves out the PTX's final NUL.
    fn link(&self, name: &CStr, ptx: CString, log: &mut [u8]) -> Result<Vec<u8>> {
        let mut ptx = ptx.into_bytes_with_nul();
        // The driver writes to these until the link state is destroyed. A size is passed by value.
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [*mut c_void; 2] =
            [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len() - 1)];
        let mut state = ptr::null_mut();
        let mut cubin = ptr::null_mut();
        let mut cubin_bytes = 0;
        let gpu = &self.0;
        let kind = sys::CUjitInputType::CU_JIT_INPUT_PTX;
        // SAFETY: the options and the log outlive the state, the PTX ends with its NUL, and the
        // machine code, which the state owns, is copied before the state is destroyed.
        unsafe {
            gpu.call(|| {
                sys::cuLinkCreate_v2(2, options.as_mut_ptr(), values.as_mut_ptr(), &mut state)
            })?;
            let text = ptx.as_mut_ptr().cast();
            let len = ptx.len();
            let none = ptr::null_mut::<u8>();
            let linked = gpu
                .call(|| {
                    sys::cuLinkAddData_v2(
                        state,
                        kind,
                        text,
                        len,
                        name.as_ptr(),
                        0,
                        none.cast(),
                        none.cast(),
                    )
                })
                .and_then(|()| {
                    gpu.call(|| sys::cuLinkComplete(state, &mut cubin, &mut cubin_bytes))
                })
                .map(|()| slice::from_raw_parts(cubin.cast::<u8>(), cubin_bytes).to_vec());
            drop(gpu.call(|| sys::cuLinkDestroy(state)));
            linked
        }
    }
}

impl jit::Compiler for Compiler {
    type Kernel = Kernel;

    fn compile(&self, name: &str, ptx: &str) -> Result<Vec<u8>> {
        let mut log = vec![0; LOG_BYTES];
        self.link(&terminated(name)?, terminated(ptx)?, &mut log).map_err(|error| match error {
            Error::Driver { code, reason, .. } => {
                let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
                let log = format!("{reason}\n{log}").trim_end().to_owned();
                Error::Compile { kernel: name.into(), code, log }
            }
            error => error,
        })
    }

    unsafe fn load(&self, name: &str, cubin: &[u8]) -> Result<Kernel> {
        let module = self.0.make(|| Module::from_cubin(cubin, &[]))?;
        let function = self.0.call(|| module.get_function(name))?;
        // SAFETY: the function holds no reference, only a handle, and stays beside its module.
        let function = unsafe { mem::transmute::<Function<'_>, Function<'static>>(function) };
        Ok(Kernel { module, function, opted_in: AtomicBool::new(false) })
    }
}

pub(super) struct Kernel {
    module: OnGpu<Module>,
    function: Function<'static>,
    opted_in: AtomicBool,
}

impl Kernel {
    /// Allows all that the card has, so that threads which want different amounts cannot race.
    pub(super) fn allow_shared_memory(&self, wanted: u32, card_limit: u32) -> Result<()> {
        if wanted <= DEFAULT_SHARED_BYTES || self.opted_in.load(Ordering::Acquire) {
            return Ok(());
        }
        let gpu = &self.module.gpu;
        let function = &self.function;
        let fixed =
            gpu.call(|| function.get_attribute(FunctionAttribute::SharedMemorySizeBytes))?;
        let attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        let bytes = card_limit as i32 - fixed;
        // SAFETY: the module is loaded.
        gpu.call(|| unsafe { sys::cuFuncSetAttribute(function.to_raw(), attribute, bytes) })?;
        self.opted_in.store(true, Ordering::Release);
        Ok(())
    }

    /// # Safety
    /// As for [`Argument::launch`].
    pub(super) unsafe fn launch(
        &self,
        stream: &Stream,
        shape: Shape,
        argument: &dyn Argument,
    ) -> Result<()> {
        let shape = [shape.grid, shape.block, shape.shared_bytes];
        // SAFETY: the caller's promise.
        self.module.gpu.call(|| unsafe { argument.launch(&self.function, shape, stream) })
    }

    /// Launches on another library's stream, which cust cannot name.
    ///
    /// # Safety
    /// As for [`Self::launch`], and it must be the handle of a live stream on this card.
    pub(super) unsafe fn launch_as_guest(
        &self,
        stream: usize,
        Shape { grid, block, shared_bytes, .. }: Shape,
        argument: &dyn Argument,
    ) -> Result<()> {
        let function = self.function.to_raw();
        let stream = stream as sys::CUstream;
        let mut arguments = [ptr::from_ref(argument).cast::<c_void>().cast_mut()];
        let arguments = arguments.as_mut_ptr();
        // SAFETY: the caller's promise. The driver only copies the argument, before it returns.
        self.module.gpu.call(|| unsafe {
            sys::cuLaunchKernel(
                function,
                grid,
                1,
                1,
                block,
                1,
                1,
                shared_bytes,
                stream,
                arguments,
                ptr::null_mut(),
            )
        })
    }
}
