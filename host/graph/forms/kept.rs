//! Keeps what is costly to make.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use crate::cpu::process;
use crate::{Engine, Result};

/// What the cell holds, which `make` gives at first. Threads that come together may each make one, as a
/// thread that waited for another could neither be interrupted nor survive a fork.
pub(crate) fn once<T: Clone>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<T> {
    match cell.get() {
        Some(kept) => Ok(kept.clone()),
        None => make().map(|made| cell.get_or_init(|| made).clone()),
    }
}

/// A `T` for the engine and the process that last asked. Another engine could reach its matrices only through
/// the host, and a forked child not at all.
#[derive(Default)]
pub(crate) struct Kept<T>(Mutex<Option<Owned<T>>>);

struct Owned<T> {
    engine: Engine,
    process: u32,
    value: Arc<T>,
}

impl<T: Default> Kept<T> {
    pub(crate) fn of(&self, engine: &Engine) -> Arc<T> {
        // After a fork, the lock may be held by a thread that is gone.
        let Some(mut last) = self.0.try_lock_for(Duration::from_millis(100)) else {
            return Arc::default();
        };
        let process = process::id();
        if let Some(last) = &*last
            && last.process == process
            && last.engine.is(engine)
        {
            return Arc::clone(&last.value);
        }
        let value = Arc::<T>::default();
        let stale = last.replace(Owned { engine: engine.clone(), process, value: value.clone() });
        // Freeing matrices takes too long to do under the lock.
        drop(last);
        drop(stale);
        value
    }
}
