//! Lets another language's runtime stop a long loop.
//!
//! Such a runtime answers only on the thread that it called us on. While a pool works for that thread,
//! the thread keeps asking, and passes the answer on.

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::ThreadPool;

use crate::{Error, Result};

const BETWEEN_QUESTIONS: Duration = Duration::from_millis(50);

static SHOULD_STOP: OnceLock<fn() -> bool> = OnceLock::new();

thread_local! {
    /// On a thread of a pool, whether the caller that it works for was told to stop.
    static CALLER_STOPS: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Has every loop in the process ask `should_stop` between its steps, on the thread that called the
/// library. Only the first call counts.
pub fn interrupt_when(should_stop: fn() -> bool) {
    SHOULD_STOP.get_or_init(|| should_stop);
}

pub(crate) fn check() -> Result<()> {
    let Some(should_stop) = SHOULD_STOP.get() else { return Ok(()) };
    let passed_on = CALLER_STOPS.with_borrow(|it| it.as_ref().map(|stops| stops.load(Relaxed)));
    if passed_on.unwrap_or_else(should_stop) { Err(Error::Interrupted) } else { Ok(()) }
}

/// Runs `work` on the pool, where [`check`] fails once it would on this thread.
pub(super) fn run_on(pool: &ThreadPool, work: &mut (dyn FnMut() + Send)) {
    if SHOULD_STOP.get().is_none() || pool.current_thread_index().is_some() {
        return pool.install(work);
    }
    let stops = Arc::new(AtomicBool::new(false));
    // Nothing is sent: the channel closes when the work ends, even by a panic.
    let (working, watching) = mpsc::channel::<()>();
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            let _working = working;
            let _errand = Errand::start(Arc::clone(&stops));
            work();
        });
        while watching.recv_timeout(BETWEEN_QUESTIONS) == Err(RecvTimeoutError::Timeout) {
            stops.store(check().is_err(), Relaxed);
        }
    });
}

/// Work for one caller. It holds the flag of the one before, as a thread that waits takes on more.
struct Errand(Option<Arc<AtomicBool>>);

impl Errand {
    fn start(stops: Arc<AtomicBool>) -> Self {
        Self(CALLER_STOPS.replace(Some(stops)))
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        CALLER_STOPS.set(self.0.take());
    }
}
