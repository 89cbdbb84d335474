//! Writes to single entries, which wait until the array is next used as a whole.

use rpds::RedBlackTreeMapSync;

use crate::compose::Patch;
use crate::cpu::memory;
use crate::storage::{Array, Format, HostMatrix, Outline, Pattern, Values};
use crate::{Engine, Result};

/// A waiting write takes about 200 bytes. So many may wait beside any array, and one for so many of its
/// positions. Past that they are merged, which keeps their memory below the array's own.
const MOST_WRITES: usize = 1 << 16;
const POSITIONS_PER_WRITE: usize = 32;

/// A row and a column of the stored array.
pub(super) type Place = [u32; 2];

/// The entry at a place, from the host copy that the array keeps.
pub(super) fn entry_of(array: &Array, [row, column]: Place) -> Result<Option<Values>> {
    let matrix = array.kept_on_host()?;
    let position = matrix.pattern.position(row as usize, column as usize);
    position.map(|at| Values::from_bytes(matrix.element(), matrix.value(at))).transpose()
}

/// An array with pending writes. A clone shares nearly all of its memory, even after further writes.
#[derive(Clone)]
pub(super) struct Draft {
    /// As it was before the writes.
    array: Array,
    /// The last value that was written to each place, or `None` if its entry was removed.
    writes: RedBlackTreeMapSync<Place, Option<Values>>,
    /// How many of those are `None`.
    removals: usize,
    /// The entries after the writes, once someone has counted them. The array then has a host copy.
    entries: Option<usize>,
}

impl Draft {
    pub(super) fn of(array: Array) -> Self {
        Self { array, writes: RedBlackTreeMapSync::default(), removals: 0, entries: None }
    }

    pub(super) fn array(&self) -> &Array {
        &self.array
    }

    /// The entry at a place.
    pub(super) fn entry(&self, place: Place) -> Result<Option<Values>> {
        match self.writes.get(&place) {
            Some(written) => Ok(written.clone()),
            None => entry_of(&self.array, place),
        }
    }

    /// Sets the entry at a place, or with `None` removes it.
    pub(super) fn write(&mut self, place: Place, value: Option<Values>) -> Result<()> {
        if self.writes.is_empty() {
            self.check_room_to_merge()?;
        }
        if let Some(before) = self.entries {
            let had_entry = self.entry(place)?.is_some();
            self.entries = Some(before + usize::from(value.is_some()) - usize::from(had_entry));
        }
        let was_removed = self.writes.get(&place).is_some_and(Option::is_none);
        self.removals = self.removals + usize::from(value.is_none()) - usize::from(was_removed);
        self.writes.insert_mut(place, value);
        Ok(())
    }

    /// The read that merges may have no way to report a lack of memory, so the first write does.
    /// A merge holds two new arrays at once.
    fn check_room_to_merge(&self) -> Result<()> {
        let outline = self.array.outline();
        let column_bytes = if outline.is_dense() { 0 } else { size_of::<u32>() };
        let entry_bytes = outline.positions.saturating_mul(outline.element.size + column_bytes);
        let offset_bytes = if outline.is_dense() { 0 } else { outline.slots * size_of::<usize>() };
        memory::check_room::<[u8; 2]>(entry_bytes.saturating_add(offset_bytes))
    }

    /// Whether so many writes wait that they should be merged now.
    pub(super) fn is_due(&self) -> bool {
        self.writes.size() >= MOST_WRITES.max(self.array.outline().positions / POSITIONS_PER_WRITE)
    }

    /// The entries after the writes, without merging them. Later writes keep the count up.
    pub(super) fn count(&mut self) -> Result<usize> {
        if let Some(entries) = self.entries {
            return Ok(entries);
        }
        let pattern = &self.array.kept_on_host()?.pattern;
        let position = |[row, column]: Place| pattern.position(row as usize, column as usize);
        let overwritten = self.writes.keys().filter_map(|&place| position(place)).count();
        Ok(*self.entries.insert(pattern.entries - overwritten + self.writes.size() - self.removals))
    }

    /// The array's, in the format that it will have: its own, unless it is full and loses an entry.
    pub(super) fn outline(&self) -> Outline {
        let outline = self.array.outline();
        match outline.format {
            Format::Full if self.removals > 0 => Outline { format: Format::Bitmap, ..outline },
            _ => outline,
        }
    }

    /// The array after the writes.
    pub(super) fn merge(&self, engine: &Engine) -> Result<Array> {
        let array = &self.array;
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
        let removed = Some(HostMatrix::structure_of(pattern_of(&removed)?).into());
        let values = Values::from_bytes(outline.element, &bytes)?;
        let set = Array::from(HostMatrix::with_values(pattern_of(&set)?, values));

        let merged = engine.patched(array.clone(), Patch { removed, set })?;
        let merged = engine.reformat(merged, self.outline().format)?;
        engine.count(&merged)?;
        array.copies().device.iter().try_for_each(|copy| copy.values.wait_if_borrowed())?;
        Ok(merged)
    }
}
