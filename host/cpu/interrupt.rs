//! Lets another language's runtime stop a long loop.

use std::sync::OnceLock;

use crate::{Error, Result};

static SHOULD_STOP: OnceLock<fn() -> bool> = OnceLock::new();

/// Has every loop in the process ask `should_stop` between its steps, on whichever thread runs it. Only
/// the first call counts.
pub fn interrupt_when(should_stop: fn() -> bool) {
    SHOULD_STOP.get_or_init(|| should_stop);
}

pub(crate) fn check() -> Result<()> {
    let stops = SHOULD_STOP.get().is_some_and(|should_stop| should_stop());
    if stops { Err(Error::Interrupted) } else { Ok(()) }
}
