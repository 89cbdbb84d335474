//! Writes to single entries, which wait until the array is next used as a whole.

use std::sync::OnceLock;

use rpds::RedBlackTreeMapSync;

use crate::algebra::RawFunction;
use crate::compose::Masked;
use crate::cpu::memory;
use crate::storage::{Array, Format, HostMatrix, Outline, Pattern, Values};
use crate::{Engine, Result};

/// A waiting write takes about 200 bytes. So many may wait beside any array, and one for so many of its
/// positions. Past that they are merged, which keeps their memory below the array's own.
const MOST_WRITES: usize = 1 << 16;
const POSITIONS_PER_WRITE: usize = 32;

/// A row and a column of the stored array.
pub(super) type Place = [u32; 2];

/// The writes to one array. Each further write makes a new one, which shares most of this one's memory.
#[derive(Default)]
pub(super) struct Pending {
    /// The last value that was written to each place, or `None` if its entry was removed.
    writes: RedBlackTreeMapSync<Place, Option<Values>>,
    /// How many of those are `None`.
    removals: usize,
    /// The entries after the writes, once someone has counted them. The array then has a host copy.
    entries: OnceLock<usize>,
    pub(super) merged: OnceLock<Array>,
}

/// The entry at a place of an array, from the host copy that it keeps.
fn stored_entry(array: &Array, [row, column]: Place) -> Result<Option<Values>> {
    let matrix = array.kept_on_host()?;
    let position = matrix.pattern.position(row as usize, column as usize);
    position.map(|at| Values::from_bytes(matrix.element(), matrix.value(at))).transpose()
}

impl Pending {
    /// The entry at a place, after the writes.
    pub(super) fn entry(&self, array: &Array, place: Place) -> Result<Option<Values>> {
        match self.writes.get(&place) {
            Some(written) => Ok(written.clone()),
            None => stored_entry(array, place),
        }
    }

    /// The same with one more write.
    pub(super) fn and(&self, array: &Array, place: Place, value: Option<Values>) -> Result<Self> {
        if self.writes.is_empty() {
            // A read may have no way to report that the merge has no room.
            let Outline { positions, element, .. } = array.outline();
            memory::check_room::<u8>(positions.saturating_mul(element.size))?;
        }
        let entries = match self.entries.get() {
            Some(&before) => {
                let had_entry = self.entry(array, place)?.is_some();
                OnceLock::from(before + usize::from(value.is_some()) - usize::from(had_entry))
            }
            None => OnceLock::new(),
        };
        let was_removed = self.writes.get(&place).is_some_and(Option::is_none);
        Ok(Self {
            removals: self.removals + usize::from(value.is_none()) - usize::from(was_removed),
            writes: self.writes.insert(place, value),
            entries,
            merged: OnceLock::new(),
        })
    }

    pub(super) fn is_due(&self, array: &Array) -> bool {
        self.writes.size() >= MOST_WRITES.max(array.outline().positions / POSITIONS_PER_WRITE)
    }

    /// The entries after the writes, without merging them. Later writes keep the count up.
    pub(super) fn count(&self, array: &Array) -> Result<usize> {
        if let Some(&entries) = self.entries.get() {
            return Ok(entries);
        }
        let pattern = &array.kept_on_host()?.pattern;
        let is_stored = |[row, column]: Place| pattern.position(row as usize, column as usize);
        let overwritten = self.writes.keys().filter_map(|&place| is_stored(place)).count();
        let entries = pattern.entries - overwritten + self.writes.size() - self.removals;
        Ok(*self.entries.get_or_init(|| entries))
    }

    /// The array keeps its format, unless it is full and loses an entry.
    pub(super) fn format(&self, array: &Array) -> Format {
        match array.outline().format {
            Format::Full if self.removals > 0 => Format::Bitmap,
            format => format,
        }
    }

    /// The array after the writes, which is made once.
    pub(super) fn merge(&self, engine: &Engine, array: &Array) -> Result<&Array> {
        let outline = array.outline();
        let mut removed = memory::with_capacity(self.removals)?;
        let mut set = memory::with_capacity(self.writes.size() - self.removals)?;
        let mut bytes = memory::with_capacity(set.capacity() * outline.element.size)?;
        for (&place, value) in &self.writes {
            match value {
                Some(value) => {
                    set.push(place);
                    bytes.extend_from_slice(value.bytes());
                }
                None => removed.push(place),
            }
        }
        let pattern_of = |places: &[Place]| {
            let columns = memory::tabulated(places.len(), |at| places[at][1])?;
            Pattern::from_sorted(outline.shape(), Format::Hypersparse, |at| places[at][0], columns)
        };
        let removed = Masked::structure(HostMatrix::structure_of(pattern_of(&removed)?).into());
        let values = Values::from_bytes(outline.element, &bytes)?;
        let set = Array::from(HostMatrix::with_values(pattern_of(&set)?, values));

        let kept = engine.restrict(array.clone(), &removed.complement())?;
        let merged = engine.union([kept.into(), set.into()], RawFunction::Second)?;
        let merged = engine.reformat(merged, self.format(array))?;
        engine.count(&merged)?;
        array.copies().device.iter().try_for_each(|copy| copy.values.wait_if_borrowed())?;
        Ok(self.merged.get_or_init(|| merged))
    }
}
