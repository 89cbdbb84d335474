//! A dense vector that is yet to get a few writes.
//!
//! A call leaves its destination as it is, so it cannot write there. But its caller then puts the result in the
//! destination's place. By the result's first use nothing else holds the array, and the writes are made in it.

use std::sync::OnceLock;

use parking_lot::{Mutex, MutexGuard};

use crate::compose::Patch;
use crate::storage::{Array, Outline};
use crate::{Engine, Result};

pub(super) struct Patched {
    /// Its shape, type and format hold after the writes too.
    pub(super) outline: Outline,
    /// Until the writes have been made. After a failure they still wait.
    waiting: Mutex<Option<(Array, Patch)>>,
    pub(super) written: OnceLock<Array>,
}

impl Patched {
    pub(super) fn new(vector: Array, patch: Patch) -> Self {
        let outline = vector.outline();
        Self { outline, waiting: Some((vector, patch)).into(), written: OnceLock::new() }
    }

    /// The vector after the writes, which `engine` makes if nobody has.
    pub(super) fn write(&self, engine: &Engine) -> Result<&Array> {
        let mut waiting = self.waiting.lock();
        let Some((vector, patch)) = &mut *waiting else {
            return Ok(self.written.get().expect("the writes go only once they are made"));
        };
        let is_written = engine.patch_in_place(vector, patch)?;
        let mut made = vector.clone();
        if !is_written {
            let patch = patch.clone();
            let copy = || engine.reformat(engine.patched(made, patch)?, self.outline.format);
            // A thread that waits for a parallel loop takes other tasks, which may need this lock.
            made = MutexGuard::unlocked(&mut waiting, copy)?;
        }
        let written = self.written.get_or_init(|| made);
        *waiting = None;
        Ok(written)
    }
}
