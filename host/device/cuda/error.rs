//! Turns the outcome of a call to cust into our error, with the driver's own code.

use std::ffi::{CStr, c_char};
use std::ptr;

use cust::error::CudaResult;
use cust::sys::CUresult;

use super::forward::{self, LAST_FAILURE, LIBRARY, NO_LIBRARY};
use crate::{Error, Result};

const OUT_OF_MEMORY: i32 = CUresult::CUDA_ERROR_OUT_OF_MEMORY as i32;

/// What a call that this thread has just made, to cust or to `cust::sys`, gave.
pub(super) trait Outcome<T> {
    fn checked(self) -> Result<T>;
}

impl<T> Outcome<T> for CudaResult<T> {
    fn checked(self) -> Result<T> {
        self.map_err(|_| last_failure())
    }
}

impl Outcome<()> for CUresult {
    fn checked(self) -> Result<()> {
        if self == Self::CUDA_SUCCESS { Ok(()) } else { Err(last_failure()) }
    }
}

#[cold]
fn last_failure() -> Error {
    let (call, code) = LAST_FAILURE.get();
    let reason = describe(code);
    // The codes after which every call fails: shutdown (4), uncorrectable or contained memory
    // faults (214, 220, 226), a kernel that faulted or timed out (700, 702, 710, 714 to 719, 721),
    // a destroyed context (709), an ended MPS client (810) and a failed external device (911).
    match code {
        4 | 214 | 220 | 226 | 700 | 702 | 709 | 710 | 714..=719 | 721 | 810 | 911 => {
            Error::ContextLost { code, reason }
        }
        _ => Error::Driver { call, code, reason },
    }
}

/// The driver's words for a code.
fn describe(code: i32) -> String {
    if let (NO_LIBRARY, Err(cause)) = (code, &*LIBRARY) {
        return format!("its library does not load: {cause}");
    }
    // The stub fails every call, the one below too.
    if code == CUresult::CUDA_ERROR_STUB_LIBRARY as i32 {
        return "the library that was loaded is the CUDA toolkit's stub, not a driver".into();
    }
    let mut text = ptr::null();
    // SAFETY: this is the function's type, but for taking codes that cust's enum lacks. On success
    // the driver points `text` at a static string.
    unsafe {
        let ask = forward::find::<unsafe extern "C" fn(i32, *mut *const c_char) -> i32>(
            "cuGetErrorString",
        );
        if !ask.is_ok_and(|ask| ask(code, &mut text) == 0) || text.is_null() {
            return "the driver does not describe this error".into();
        }
        CStr::from_ptr(text).to_string_lossy().into_owned()
    }
}

/// Makes running out of memory a `None`.
pub(super) fn unless_full<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Driver { code: OUT_OF_MEMORY, .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Makes any failure that leaves the context usable a `None`, for features with a fallback.
pub(super) fn if_possible<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error @ Error::Driver { .. }) => {
            tracing::debug!(%error, "doing without a feature of the driver");
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}
