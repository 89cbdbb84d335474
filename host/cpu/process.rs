//! Tells a forked process from its parent, cheaply enough to ask before every call to the driver.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// 0 until it is asked for, and again in the child of a fork.
static ID: AtomicU32 = AtomicU32::new(0);

/// [`std::process::id`], without a system call. Under a sandbox one takes microseconds.
pub(crate) fn id() -> u32 {
    if let id @ 1.. = ID.load(Relaxed) {
        return id;
    }
    let id = std::process::id();
    if forget_at_fork() {
        ID.store(id, Relaxed);
    }
    id
}

#[cfg(unix)]
fn forget_at_fork() -> bool {
    extern "C" fn forget() {
        ID.store(0, Relaxed);
    }
    // SAFETY: the handler only stores to an atomic, which a child may do.
    unsafe { libc::pthread_atfork(None, None, Some(forget)) == 0 }
}

#[cfg(not(unix))]
fn forget_at_fork() -> bool {
    true
}
