//! A few writes to a dense vector, which cost no pass over it if nothing else holds it.

use warpblas_kernels::primitives::overwrite::Change;

use super::Masked;
use crate::algebra::RawFunction;
use crate::ops::exchange::Unshare;
use crate::ops::transpose::AsItIs;
use crate::primitives::overwrite;
use crate::storage::{Array, Format, Values};
use crate::{Backend, Engine, Result};

/// Entries to remove, and then entries to set.
#[derive(Clone)]
pub(crate) struct Patch {
    pub(crate) removed: Option<Array>,
    pub(crate) set: Array,
}

impl Patch {
    fn steps(&self) -> impl Iterator<Item = (Change, &Array)> {
        self.removed.iter().map(|it| (Change::Remove, it)).chain([(Change::Set, &self.set)])
    }

    /// Whether the vector is dense, and can take the patch in the form that it has.
    fn fits(&self, vector: &Array) -> bool {
        let outline = vector.outline();
        let set = self.set.outline();
        let is_listed =
            |it: &Array| it.outline().shape() == outline.shape() && it.outline().is_light_row(1);
        let keeps_iso = |own: Values| {
            set.entries == 0 || self.set.iso().is_some_and(|it| it.bytes() == own.bytes())
        };
        outline.is_dense()
            && self.steps().all(|(_, listed)| is_listed(listed))
            && set.element == outline.element
            && (self.removed.is_none() || outline.format == Format::Bitmap)
            && vector.iso().is_none_or(keeps_iso)
    }
}

impl Engine {
    /// A copy of an array, with a patch.
    pub(crate) fn patched(&self, array: Array, Patch { removed, set }: Patch) -> Result<Array> {
        let kept = match removed {
            Some(removed) => self.restrict(array, &Masked::structure(removed).complement())?,
            None => array,
        };
        self.union([kept.into(), set.into()], RawFunction::Second)
    }

    /// The patch, made ready for [`Self::patch_in_place`]: beside the vector, and with values that nobody can
    /// change meanwhile. `None` if the vector cannot take it where it lies.
    pub(crate) fn readied(&self, vector: &Array, patch: &Patch) -> Result<Option<Patch>> {
        let is_on_device = |(_, listed): (Change, &Array)| listed.copies().device.is_some();
        if !patch.fits(vector) {
            return Ok(None);
        }
        let Some(on_device) = &vector.copies().device else {
            let may_stay = self.may_use_cpu() && !patch.steps().any(is_on_device);
            return Ok(may_stay.then(|| patch.clone()));
        };
        if !overwrite::is_unshared(on_device) {
            return Ok(None);
        }
        let engine = self.keeping_to_device();
        let removed = patch.removed.clone().map(|it| engine.run(&AsItIs, [it])).transpose()?;
        let set = match patch.set.outline().is_iso {
            true => engine.run(&AsItIs, [patch.set.clone()])?,
            false => engine.run(&Unshare, [patch.set.clone()])?,
        };
        Ok(Some(Patch { removed, set }).filter(|it| it.steps().all(is_on_device)))
    }

    /// Says whether it could. If not, or on a failure, the vector may have a part of the patch, so it is good
    /// only for getting the same patch again.
    pub(crate) fn patch_in_place(&self, vector: &mut Array, patch: &Patch) -> Result<bool> {
        let is_auto = self.shared.settings.backend == Backend::Auto;
        let fits = patch.fits(vector);
        let Some(copies) = vector.only_copy().filter(|_| fits) else { return Ok(false) };
        for (change, listed) in patch.steps() {
            let is_written = match (&mut copies.device, &listed.copies().device) {
                (Some(to), Some(listed)) if let Some(cx) = self.contexts()?.first() => {
                    // SAFETY: the patch fits.
                    match unsafe { overwrite::on_device(cx, to, change, listed) } {
                        // A copy can fall back to the CPU.
                        Err(error) if is_auto && error.is_of_device() => false,
                        outcome => outcome?,
                    }
                }
                (None, None) if let Some(to) = copies.host.get_mut() => {
                    // SAFETY: the patch fits.
                    unsafe { overwrite::on_cpu(to, change, listed.kept_on_host()?) }
                }
                _ => false,
            };
            if !is_written {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
