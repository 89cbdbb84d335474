//! Ends the process cleanly when an allocation fails that Rust gives no way to recover from.

use std::ffi::{CString, c_char};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

/// The file that is being written, or null. It is never freed.
static UNFINISHED: AtomicPtr<c_char> = AtomicPtr::new(ptr::null_mut());

/// Makes an abort remove any unfinished file, and one for lack of memory end as other errors do.
pub fn install() -> io::Result<()> {
    const MESSAGE: &[u8] = b"error: host memory is too small for this run\n";

    let on_abort = || {
        // The allocator's failure is still the thread's last error.
        let is_out_of_memory = io::Error::last_os_error().kind() == ErrorKind::OutOfMemory;
        let path = UNFINISHED.load(Ordering::Acquire);
        if !path.is_null() {
            // SAFETY: it points to a C string that is never freed.
            unsafe { libc::unlink(path) };
        }
        if is_out_of_memory {
            // SAFETY: the pointer and the length are those of `MESSAGE`.
            unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
            signal_hook::low_level::exit(1);
        }
        let _ = signal_hook::low_level::emulate_default_handler(libc::SIGABRT);
    };
    // SAFETY: the handler neither allocates nor locks, and makes only calls that a handler may make.
    unsafe { signal_hook::low_level::register(libc::SIGABRT, on_abort) }.map(drop)
}

/// Names the file that an abort is to remove. It does no harm once that file has been renamed.
pub fn remove_on_abort(path: &Path) -> io::Result<()> {
    UNFINISHED.store(CString::new(path.as_os_str().as_bytes())?.into_raw(), Ordering::Release);
    Ok(())
}
