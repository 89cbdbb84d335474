//! Defines the driver's functions, and forwards each to the library that is loaded at run time.
//!
//! So cust links to nothing, and a binary starts on a machine with no driver. All that cust calls are
//! here, since a crate that depends on us may use more of cust than we do.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::sync::LazyLock;

use cust::sys::{self, *};
use libloading::Library;

pub(super) static LIBRARY: LazyLock<Result<Library, libloading::Error>> = LazyLock::new(|| {
    // SAFETY: the driver's initialisers have no preconditions.
    unsafe { Library::new(if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" }) }
});

/// What each function gives if the library does not load.
pub(super) const NO_LIBRARY: i32 = CUresult::CUDA_ERROR_SHARED_OBJECT_INIT_FAILED as i32;

thread_local! {
    /// The function that last failed on this thread, with the code that the driver really gave.
    pub(super) static LAST_FAILURE: Cell<(&'static str, i32)> = const { Cell::new(("", 0)) };

    /// Flags to add to each new stream, since cust removes `NON_BLOCKING`.
    pub(super) static STREAM_FLAGS: Cell<u32> = const { Cell::new(0) };
}

/// The driver's function of this name, or the code to fail with.
///
/// # Safety
/// `F` must be its type.
pub(super) unsafe fn find<F: Copy>(name: &str) -> Result<F, i32> {
    let library = LIBRARY.as_ref().map_err(|_| NO_LIBRARY)?;
    // SAFETY: the caller's promise, and the library is never unloaded.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    symbol.map(|function| *function).map_err(|_| CUresult::CUDA_ERROR_NOT_FOUND as i32)
}

/// The code to hand to cust. Its `CUresult` is a closed enum, which a newer code must never reach.
fn reported(function: &'static str, code: i32) -> i32 {
    if code != 0 {
        LAST_FAILURE.set((function, code));
    }
    match code {
        0..=8 | 34 | 100..=102 | 200..=202 | 205..=223 | 300..=304 | 400 | 401 | 500 | 600 => code,
        700..=705 | 708..=720 | 800..=804 | 900..=910 => code,
        _ => CUresult::CUDA_ERROR_UNKNOWN as i32,
    }
}

/// Takes `function(types)`, and after `=>` a closure to apply to its second argument.
macro_rules! forward {
    ($($name:ident($($of:ty),*) $(=> $adjust:expr)?;)*) => {
        $(forward!(@name $name [$($adjust)?] [] [a b c d e f g h i j k] $($of,)*);)*
    };
    (@name $name:ident $adjust:tt [$($done:tt)*] [$next:ident $($free:ident)*] $of:ty, $($rest:ty,)*) => {
        forward!(@name $name $adjust [$($done)* $next: $of,] [$($free)*] $($rest,)*);
    };
    (@name $name:ident [$adjust:expr] [$a:ident: $of_a:ty, $b:ident: $of_b:ty, $($c:ident: $of:ty,)*] $free:tt) => {
        forward!(@define $name($a: $of_a, $b: $of_b, $($c: $of,)*) $a, $adjust($b), $($c,)*);
    };
    (@name $name:ident [] [$($argument:ident: $of:ty,)*] $free:tt) => {
        forward!(@define $name($($argument: $of,)*) $($argument,)*);
    };
    (@define $name:ident($($argument:ident: $of:ty,)*) $($passed:expr,)*) => {
        // Or a shared object would export it, and take the calls of other libraries.
        #[cfg(target_os = "linux")]
        std::arch::global_asm!(concat!(".hidden ", stringify!($name)));

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $of),*) -> i32 {
            type Function = unsafe extern "C" fn($($of),*) -> i32;
            const _: unsafe extern "C" fn($($of),*) -> CUresult = sys::$name;
            // SAFETY: the line above checks the type against cust's binding.
            static FOUND: LazyLock<Result<Function, i32>> = LazyLock::new(|| unsafe { find(stringify!($name)) });
            // SAFETY: our caller has made the promises that the driver's function asks for.
            let code = FOUND.map_or_else(|code| code, |function| unsafe { function($($passed),*) });
            reported(stringify!($name), code)
        }
    };
}

forward! {
    cuArray3DCreate_v2(*mut CUarray, *const CUDA_ARRAY3D_DESCRIPTOR);
    cuArray3DGetDescriptor_v2(*mut CUDA_ARRAY3D_DESCRIPTOR, CUarray);
    cuArrayDestroy(CUarray);
    cuCtxCreate_v2(*mut CUcontext, u32, CUdevice);
    cuCtxDestroy_v2(CUcontext);
    cuCtxGetApiVersion(CUcontext, *mut u32);
    cuCtxGetCacheConfig(*mut CUfunc_cache);
    cuCtxGetCurrent(*mut CUcontext);
    cuCtxGetDevice(*mut CUdevice);
    cuCtxGetFlags(*mut u32);
    cuCtxGetLimit(*mut usize, CUlimit);
    cuCtxGetSharedMemConfig(*mut CUsharedconfig);
    cuCtxGetStreamPriorityRange(*mut i32, *mut i32);
    cuCtxPopCurrent_v2(*mut CUcontext);
    cuCtxPushCurrent_v2(CUcontext);
    cuCtxSetCacheConfig(CUfunc_cache);
    cuCtxSetCurrent(CUcontext);
    cuCtxSetLimit(CUlimit, usize);
    cuCtxSetSharedMemConfig(CUsharedconfig);
    cuCtxSynchronize();
    cuDestroyExternalMemory(CUexternalMemory);
    cuDeviceGet(*mut CUdevice, i32);
    cuDeviceGetAttribute(*mut i32, CUdevice_attribute, CUdevice);
    cuDeviceGetCount(*mut i32);
    cuDeviceGetName(*mut c_char, i32, CUdevice);
    cuDevicePrimaryCtxRelease_v2(CUdevice);
    cuDevicePrimaryCtxReset_v2(CUdevice);
    cuDevicePrimaryCtxRetain(*mut CUcontext, CUdevice);
    cuDevicePrimaryCtxSetFlags_v2(CUdevice, u32);
    cuDeviceTotalMem_v2(*mut usize, CUdevice);
    cuDriverGetVersion(*mut i32);
    cuEventCreate(*mut CUevent, u32);
    cuEventDestroy_v2(CUevent);
    cuEventElapsedTime(*mut f32, CUevent, CUevent);
    cuEventQuery(CUevent);
    cuEventRecord(CUevent, CUstream);
    cuEventSynchronize(CUevent);
    cuExternalMemoryGetMappedBuffer(
        *mut u64, CUexternalMemory, *const CUDA_EXTERNAL_MEMORY_BUFFER_DESC
    );
    cuFuncGetAttribute(*mut i32, CUfunction_attribute, CUfunction);
    cuFuncSetAttribute(CUfunction, CUfunction_attribute, i32);
    cuFuncSetCacheConfig(CUfunction, CUfunc_cache);
    cuFuncSetSharedMemConfig(CUfunction, CUsharedconfig);
    cuGetErrorString(CUresult, *mut *const c_char);
    cuImportExternalMemory(*mut CUexternalMemory, *const CUDA_EXTERNAL_MEMORY_HANDLE_DESC);
    cuInit(u32);
    cuLaunchHostFunc(CUstream, CUhostFn, *mut c_void);
    cuLaunchKernel(
        CUfunction, u32, u32, u32, u32, u32, u32, u32, CUstream, *mut *mut c_void, *mut *mut c_void
    );
    cuLinkAddData_v2(
        CUlinkState, CUjitInputType, *mut c_void, usize, *const c_char,
        u32, *mut CUjit_option, *mut *mut c_void
    );
    cuLinkComplete(CUlinkState, *mut *mut c_void, *mut usize);
    cuLinkCreate_v2(u32, *mut CUjit_option, *mut *mut c_void, *mut CUlinkState);
    cuLinkDestroy(CUlinkState);
    cuMemAdvise(u64, usize, CUmem_advise, CUdevice);
    cuMemAllocAsync(*mut u64, usize, CUstream);
    cuMemAllocFromPoolAsync(*mut u64, usize, CUmemoryPool, CUstream);
    cuMemAllocHost_v2(*mut *mut c_void, usize);
    cuMemAllocManaged(*mut u64, usize, u32);
    cuMemAlloc_v2(*mut u64, usize);
    cuMemFreeAsync(u64, CUstream);
    cuMemFreeHost(*mut c_void);
    cuMemFree_v2(u64);
    cuMemGetInfo_v2(*mut usize, *mut usize);
    cuMemPoolCreate(*mut CUmemoryPool, *const CUmemPoolProps);
    cuMemPoolDestroy(CUmemoryPool);
    cuMemPoolGetAttribute(CUmemoryPool, CUmemPool_attribute, *mut c_void);
    cuMemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute, *mut c_void);
    cuMemPoolTrimTo(CUmemoryPool, usize);
    cuMemPrefetchAsync(u64, usize, CUdevice, CUstream);
    cuMemcpy2D_v2(*const CUDA_MEMCPY2D);
    cuMemcpyAtoH_v2(*mut c_void, CUarray, usize, usize);
    cuMemcpyDtoDAsync_v2(u64, u64, usize, CUstream);
    cuMemcpyDtoD_v2(u64, u64, usize);
    cuMemcpyDtoHAsync_v2(*mut c_void, u64, usize, CUstream);
    cuMemcpyDtoH_v2(*mut c_void, u64, usize);
    cuMemcpyHtoA_v2(CUarray, usize, *const c_void, usize);
    cuMemcpyHtoDAsync_v2(u64, *const c_void, usize, CUstream);
    cuMemcpyHtoD_v2(u64, *const c_void, usize);
    cuMemsetD16Async(u64, u16, usize, CUstream);
    cuMemsetD16_v2(u64, u16, usize);
    cuMemsetD32Async(u64, u32, usize, CUstream);
    cuMemsetD32_v2(u64, u32, usize);
    cuMemsetD8Async(u64, u8, usize, CUstream);
    cuMemsetD8_v2(u64, u8, usize);
    cuModuleGetFunction(*mut CUfunction, CUmodule, *const c_char);
    cuModuleGetGlobal_v2(*mut u64, *mut usize, CUmodule, *const c_char);
    cuModuleLoad(*mut CUmodule, *const c_char);
    cuModuleLoadData(*mut CUmodule, *const c_void);
    cuModuleLoadDataEx(*mut CUmodule, *const c_void, u32, *mut CUjit_option, *mut *mut c_void);
    cuModuleUnload(CUmodule);
    cuOccupancyAvailableDynamicSMemPerBlock(*mut usize, CUfunction, i32, i32);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(*mut i32, CUfunction, i32, usize);
    cuOccupancyMaxPotentialBlockSize(
        *mut i32, *mut i32, CUfunction, CUoccupancyB2DSize, usize, i32
    );
    cuStreamCreateWithPriority(*mut CUstream, u32, i32) => |flags| flags | STREAM_FLAGS.get();
    cuStreamDestroy_v2(CUstream);
    cuStreamGetFlags(CUstream, *mut u32);
    cuStreamGetPriority(CUstream, *mut i32);
    cuStreamQuery(CUstream);
    cuStreamSynchronize(CUstream);
    cuStreamWaitEvent(CUstream, CUevent, u32);
}
