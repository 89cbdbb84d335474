//! Runs the library without the GIL, and lets Python's signal handlers stop it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use warpblas::Engine;
use warpblas::untyped::Calls;

use crate::errors::exception;

/// Looking for signals takes the GIL, which may mean a wait.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

thread_local! {
    /// Set only on a thread that Python has called us on.
    static LAST_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

pub fn has_signal() -> bool {
    if LAST_LOOK.get().is_some_and(|last| last.elapsed() > BETWEEN_LOOKS)
        && RAISED.with_borrow(Option::is_none)
    {
        RAISED.set(Python::try_attach(|py| py.check_signals().err()).flatten());
        LAST_LOOK.set(Some(Instant::now()));
    }
    RAISED.with_borrow(Option::is_some)
}

pub fn run<R: Send>(
    py: Python,
    engine: &Engine,
    work: impl FnOnce(Calls) -> warpblas::Result<R> + Send,
) -> PyResult<R> {
    LAST_LOOK.set(Some(Instant::now()));
    let outcome = py.detach(|| Calls(engine).install(|| work(Calls(engine))));
    RAISED.take().map_or_else(|| outcome.map_err(exception), Err)
}
