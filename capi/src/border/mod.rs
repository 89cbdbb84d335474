//! Where C ends and Rust begins.

mod failure;
mod memory;
pub mod parameters;

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use failure::{Code, Failure, Result};
pub use memory::{Given, Items, Slot, Values};

use crate::objects::Header;

thread_local! {
    /// That of the thread's last failure, for a call that left no object to ask.
    static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the function with this name. If it fails, the message is left with the object that `subject` finds.
pub fn enter<'a>(
    name: &str,
    subject: impl FnOnce() -> Option<&'a Header>,
    call: impl FnOnce() -> Result,
) -> Code {
    note_call(name);
    match catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(Failure::of(&*panic))) {
        Ok(()) => Code::Success,
        Err(failure) => report(name, &failure, subject()),
    }
}

#[inline(never)]
fn note_call(name: &str) {
    tracing::trace!("{name}");
}

#[inline(never)]
fn report(name: &str, failure: &Failure, subject: Option<&Header>) -> Code {
    if failure.code != Code::NoValue {
        let message = format!("{name}: {}", failure.reason);
        tracing::debug!("{message}");
        let message = CString::new(message).unwrap_or_default();
        if let Some(subject) = subject {
            subject.leave_message(message.clone());
        }
        // A thread that is ending has no place for it.
        let _ = LAST_MESSAGE.try_with(|last| last.replace(message));
    }
    failure.code
}

/// It lasts until the thread's next failure.
pub fn last_message() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn forget_last_message() {
    let _ = LAST_MESSAGE.try_with(RefCell::take);
}
