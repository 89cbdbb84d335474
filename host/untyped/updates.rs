//! The output stage for a few new entries in a long vector, which must not cost a pass over it.

use super::output::Cleared;
use super::{Calls, Destination, Matrix};
use crate::Result;
use crate::compose::{Masked, Patch};
use crate::ops::combine::DENSE_FROM;
use crate::primitives::combine::{Action, Rule};
use crate::storage::{Array, Format, Outline};

/// Each write to a sparse vector copies it. So one with an entry in one place of this many becomes a bitmap.
const BITMAP_FROM: usize = 256;
/// Unless its values would then take more bytes than this, or more than one part in so many of a memory limit.
const LARGEST_EARLY_BITMAP: u64 = 1 << 30;
const EARLY_BITMAPS_PER_LIMIT: u64 = 8;

/// Whether a sparse vector that gets a few writes should first become a bitmap.
pub(super) fn suits_a_bitmap(vector: Outline, memory_limit: Option<u64>) -> bool {
    let room = LARGEST_EARLY_BITMAP.min(memory_limit.unwrap_or(u64::MAX) / EARLY_BITMAPS_PER_LIMIT);
    !vector.is_light_row(BITMAP_FROM) && (vector.columns * vector.element.size) as u64 <= room
}

impl Calls<'_> {
    /// As [`Self::merge`], or `None` unless few places of a dense vector can change.
    pub(super) fn merge_few(
        self,
        destination: Destination,
        mask: &Masked,
        new: &Array,
        cleared: &Cleared,
    ) -> Result<Option<Matrix>> {
        let Destination { matrix, accumulator, replaces } = destination;
        let are_few = matrix.is_vector() && new.outline().is_light_row(DENSE_FROM);
        let are_others_kept = match (accumulator, cleared) {
            _ if replaces && !mask.allows_all() => false,
            (Some(op), _) => op.is_closed(matrix.element()) && op.raw.coordinate().is_none(),
            (None, Cleared::Nowhere) => true,
            (None, Cleared::Everywhere) => mask.is_light(),
            (None, Cleared::Within([_, places])) => places.len() <= matrix.shape()[1] / DENSE_FROM,
        };
        if !(are_few && are_others_kept) {
            return Ok(None);
        }
        // If the new entries are made on the device, the vector moves there once and stays.
        let is_on_device = new.copies().device.is_some();
        let engine = &if is_on_device { self.0.keeping_to_device() } else { self.0.clone() };
        let mut old = matrix.array(engine)?;
        if !old.outline().is_dense() {
            if !suits_a_bitmap(old.outline(), engine.shared.settings.memory_limit) {
                return Ok(None);
            }
            old = engine.reformat(old, Format::Bitmap)?;
        }

        let patch = Calls(engine).patch(destination, &old, mask, new, cleared)?;
        let clones = 1 + usize::from(mask.array.is(&old));
        if matrix.alone_holds(&old, clones)
            && let Some(patch) = engine.readied(&old, &patch)?
        {
            return Ok(Some(Matrix::patched(engine, old, patch)));
        }
        self.result(engine.patched(old, patch)?)?.into_vector().map(Some)
    }

    /// The changes to `old`, which is the destination's array.
    fn patch(
        self,
        destination: Destination,
        old: &Array,
        mask: &Masked,
        new: &Array,
        cleared: &Cleared,
    ) -> Result<Patch> {
        let set = self.cast(new.clone().into(), old.outline().element)?.array;
        Ok(match (destination.accumulator, cleared) {
            (Some(op), _) => {
                let mut rule = Rule::union(op.raw);
                rule.actions[0] = Action::Drop;
                Patch {
                    removed: None,
                    set: self.0.combine(rule, [old.clone().into(), set.into()])?,
                }
            }
            (None, Cleared::Everywhere) => {
                let allowed = self.0.restrict(mask.array.clone(), mask)?;
                let has_no_value = allowed.outline().entries > set.outline().entries;
                Patch { removed: has_no_value.then_some(allowed), set }
            }
            (None, Cleared::Within(region)) => {
                let inside = self.0.extract_region(old.clone(), region)?;
                // SAFETY: those are the region's entries, and its indices ascend within the vector.
                let inside = unsafe { self.0.moved_into(inside, region, old.outline().shape())? };
                let removed = self.0.restrict(inside, mask)?;
                Patch { removed: (self.0.count(&removed)? > 0).then_some(removed), set }
            }
            (None, Cleared::Nowhere) => Patch { removed: None, set },
        })
    }
}
