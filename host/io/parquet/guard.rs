//! Turns each way in which the `parquet` crate can fail into an error.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use parquet::errors::ParquetError;

use crate::cpu::memory;
use crate::io::fault::file_fault;
use crate::{Error, Result};

/// Room for the small allocations of all threads, beside a large one.
const SPARE_BYTES: usize = 32 << 20;

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

pub(super) fn damaged(cause: impl Display) -> Error {
    file_fault(format!("the Parquet data is damaged: {cause}"))
}

/// Fails unless this much can be allocated. The crate would abort.
pub(super) fn check_room(bytes: usize) -> Result<()> {
    let bytes = bytes.saturating_add(SPARE_BYTES);
    std::hint::black_box(memory::with_capacity::<u8>(bytes)).map(drop).map_err(|_| {
        let mebibytes = bytes >> 20;
        Error::too_large(format!(
            "host memory cannot hold the {mebibytes} MiB that its sizes call for"
        ))
    })
}

/// Calls the crate, which panics on some damaged data. After an error, drop what `call` has used.
pub(super) fn guarded<T>(call: impl FnOnce() -> Result<T, ParquetError>) -> Result<T> {
    silence_guarded_panics();
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_GUARDED.set(false);
    outcome.map_err(|_| damaged("it does not decode"))?.map_err(|error| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(damaged, |own| *own),
        ParquetError::General(cause) | ParquetError::EOF(cause) => damaged(cause),
        other => damaged(other),
    })
}

/// An error of ours, on its way through the crate to [`guarded`].
pub(super) fn passed_on(error: Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}

/// Only a hook can keep a panic that is caught off standard error. This one passes all others on to the
/// program's own. Where a panic aborts, its message is all that the user gets, so it stays.
fn silence_guarded_panics() {
    static INSTALL: Once = Once::new();
    if cfg!(panic = "abort") || std::thread::panicking() {
        return;
    }
    INSTALL.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                earlier(info);
            }
        }));
    });
}
