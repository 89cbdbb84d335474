//! What a handle holds: an array, and any writes that are yet to be merged into it.

use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, MutexGuard};

use super::draft::{Draft, Place};
use super::patched::Patched;
use crate::compose::Patch;
use crate::storage::{Array, Outline, Values};
use crate::{Engine, Result};

#[derive(Clone)]
pub(super) enum Contents {
    Settled(Array),
    Edited(Arc<Edited>),
    Patched(Arc<Patched>),
}

/// A draft until some clone of the handle merges it. The draft is then dropped, and its old array with it.
pub(super) struct Edited {
    /// Its shape, type and format hold after the merge too.
    outline: Outline,
    draft: Mutex<Option<Draft>>,
    merged: OnceLock<Array>,
}

impl Edited {
    /// The array after the draft's patch, which `engine` makes if nobody has.
    fn merge(&self, engine: &Engine, patch: Patch) -> Result<&Array> {
        let mut waiting = self.draft.lock();
        let Some(draft) = &mut *waiting else {
            return Ok(self.merged.get().expect("a draft goes only after its merge"));
        };
        let made = match draft.merge_in_place(engine, &patch)? {
            Some(written) => written,
            None => {
                let draft = draft.clone();
                // A thread that waits for a parallel loop takes other tasks, which may need this lock.
                MutexGuard::unlocked(&mut waiting, || draft.merge(engine, patch))?
            }
        };
        let merged = self.merged.get_or_init(|| made);
        *waiting = None;
        Ok(merged)
    }
}

impl From<Draft> for Contents {
    fn from(draft: Draft) -> Self {
        let outline = draft.outline();
        Self::Edited(Arc::new(Edited {
            outline,
            draft: Some(draft).into(),
            merged: OnceLock::new(),
        }))
    }
}

impl Contents {
    /// While writes wait, only its shape, type and format are sure to be right.
    pub(super) fn outline(&self) -> Outline {
        match self {
            Self::Settled(array) => array.outline(),
            Self::Edited(edited) => edited.outline,
            Self::Patched(patched) => patched.outline,
        }
    }

    /// The array, unless writes are waiting.
    pub(super) fn up_to_date(&self) -> Option<&Array> {
        match self {
            Self::Settled(array) => Some(array),
            Self::Edited(edited) => edited.merged.get(),
            Self::Patched(patched) => patched.written.get(),
        }
    }

    /// Whether a clone of the handle reaches the array through these same contents.
    pub(super) fn is_shared(&self) -> bool {
        match self {
            Self::Settled(_) => false,
            Self::Edited(edited) => Arc::strong_count(edited) > 1,
            Self::Patched(patched) => Arc::strong_count(patched) > 1,
        }
    }

    /// The single writes that wait, if any do.
    pub(super) fn draft(&self) -> Option<Draft> {
        if let Self::Edited(edited) = self { edited.draft.lock().clone() } else { None }
    }

    /// Whether what waits must be merged before another single write.
    pub(super) fn is_due(&self) -> bool {
        match self {
            Self::Settled(_) => false,
            Self::Edited(edited) => edited.draft.lock().as_ref().is_some_and(Draft::is_due),
            Self::Patched(_) => true,
        }
    }

    /// Sets the entry at a place, or with `None` removes it. What [`Self::is_due`] must have been merged. A
    /// draft that no clone shares is not copied.
    pub(super) fn write(&mut self, place: Place, value: Option<Values>) -> Result<()> {
        if let Self::Edited(edited) = self
            && let Some(Edited { outline, draft, .. }) = Arc::get_mut(edited)
            && let Some(draft) = draft.get_mut()
        {
            draft.write(place, value)?;
            *outline = draft.outline();
            return Ok(());
        }
        let mut draft = self.draft().unwrap_or_else(|| {
            Draft::of(self.up_to_date().expect("only single writes can be waiting").clone())
        });
        draft.write(place, value)?;
        *self = draft.into();
        Ok(())
    }

    /// The entries after the writes of its own draft, which go on waiting. It needs the array's host copy.
    pub(super) fn count(&self, mut draft: Draft) -> Result<usize> {
        let entries = draft.count()?;
        if let Self::Edited(edited) = self
            && let Some(waiting) = &mut *edited.draft.lock()
        {
            *waiting = draft;
        }
        Ok(entries)
    }

    /// The array after the writes, which `engine` merges if nobody has.
    pub(super) fn merged(&self, engine: impl FnOnce() -> Engine) -> Result<&Array> {
        match (self, self.draft()) {
            _ if let Some(array) = self.up_to_date() => Ok(array),
            (Self::Patched(patched), _) => patched.write(&engine()),
            (Self::Edited(edited), Some(draft)) => {
                let patch = draft.patch()?;
                // This clone would keep the array from being written in place.
                drop(draft);
                edited.merge(&engine(), patch)
            }
            _ => unreachable!("a draft goes only after its merge"),
        }
    }
}
