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

/// Runs the function with this name. Its output then has the message of its failure, or none.
pub fn enter(name: &str, output: Option<&Header>, call: impl FnOnce() -> Result) -> Code {
    note_call(name, output);
    match catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(Failure::of(&*panic))) {
        Ok(()) => Code::Success,
        Err(failure) => report(name, &failure, output),
    }
}

#[inline(never)]
fn note_call(name: &str, output: Option<&Header>) {
    tracing::trace!("{name}");
    if let Some(output) = output {
        output.leave_message(None);
    }
}

#[inline(never)]
fn report(name: &str, failure: &Failure, output: Option<&Header>) -> Code {
    if failure.code != Code::NoValue {
        let message = format!("{name}: {}", failure.reason);
        tracing::debug!("{message}");
        let message = CString::new(message).unwrap_or_default();
        if let Some(output) = output {
            output.leave_message(Some(message.clone()));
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
