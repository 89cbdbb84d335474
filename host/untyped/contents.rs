//! What a handle holds: an array, and any writes that are yet to be merged into it.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::draft::{Draft, Place};
use crate::storage::{Array, Outline, Values};
use crate::{Engine, Result};

#[derive(Clone)]
pub(super) enum Contents {
    Settled(Array),
    Edited(Arc<Edited>),
}

/// A draft until some clone of the handle merges it. The draft is then dropped, and its old array with it.
pub(super) struct Edited {
    /// Its shape, type and format hold after the merge too.
    outline: Outline,
    draft: Mutex<Option<Draft>>,
    merged: OnceLock<Array>,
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
        }
    }

    /// The array, unless writes are waiting.
    pub(super) fn up_to_date(&self) -> Option<&Array> {
        match self {
            Self::Settled(array) => Some(array),
            Self::Edited(edited) => edited.merged.get(),
        }
    }

    /// The latest array, with the writes that are not in it.
    pub(super) fn draft(&self) -> Draft {
        let waiting = match self {
            Self::Settled(_) => None,
            Self::Edited(edited) => edited.draft.lock().clone(),
        };
        waiting.unwrap_or_else(|| {
            Draft::of(self.up_to_date().expect("a draft goes only after its merge").clone())
        })
    }

    /// Sets the entry at a place, or with `None` removes it. A draft that no clone shares is not copied.
    pub(super) fn write(&mut self, place: Place, value: Option<Values>) -> Result<()> {
        if let Self::Edited(edited) = self
            && let Some(Edited { outline, draft, .. }) = Arc::get_mut(edited)
            && let Some(draft) = draft.get_mut()
        {
            draft.write(place, value)?;
            *outline = draft.outline();
            return Ok(());
        }
        let mut draft = self.draft();
        draft.write(place, value)?;
        *self = draft.into();
        Ok(())
    }

    /// The entries after the writes, which go on waiting. It needs the array's host copy.
    pub(super) fn count(&self) -> Result<usize> {
        let mut draft = self.draft();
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
        let edited = match self {
            Self::Settled(array) => return Ok(array),
            Self::Edited(edited) => edited,
        };
        if let Some(merged) = edited.merged.get() {
            return Ok(merged);
        }
        let made = self.draft().merge(&engine())?;
        let merged = edited.merged.get_or_init(|| made);
        edited.draft.lock().take();
        Ok(merged)
    }
}
