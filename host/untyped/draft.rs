//! Writes to single entries, which wait until the array is next used as a whole.

use std::sync::Arc;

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

/// Writes whose places ascend, as when a matrix is filled in order. They take no more memory than entries do.
#[derive(Default)]
struct Run {
    places: Vec<Place>,
    bytes: Vec<u8>,
}

impl Run {
    fn position(&self, place: Place) -> Option<usize> {
        self.places.binary_search(&place).ok()
    }

    fn push(&mut self, place: Place, value: &[u8]) -> Result<()> {
        memory::reserve(&mut self.bytes, value.len())?;
        memory::push(&mut self.places, place)?;
        self.bytes.extend_from_slice(value);
        Ok(())
    }

    /// The writes as an array like this one.
    fn to_array(&self, like: Outline) -> Result<Array> {
        let values = Values::from_bytes(like.element, &self.bytes)?;
        Ok(HostMatrix::with_values(pattern_of(like, &self.places)?, values).into())
    }
}

/// The places ascend.
fn pattern_of(like: Outline, places: &[Place]) -> Result<Pattern> {
    let columns = memory::tabulated(places.len(), |at| places[at][1])?;
    Pattern::from_sorted(like.shape(), Format::Hypersparse, |at| places[at][0], columns)
}

/// An array with pending writes. A clone shares nearly all of its memory, even after further writes.
#[derive(Clone)]
pub(super) struct Draft {
    /// As it was before the writes.
    array: Array,
    /// The first writes, for as long as they ascend and no clone shares them.
    run: Arc<Run>,
    /// Of the later writes, the last value for each place, or `None` if its entry was removed.
    writes: RedBlackTreeMapSync<Place, Option<Values>>,
    /// How many of those are `None`.
    removals: usize,
    /// The entries after the writes, once someone has counted them. The array then has a host copy.
    entries: Option<usize>,
}

impl Draft {
    pub(super) fn of(array: Array) -> Self {
        let writes = RedBlackTreeMapSync::default();
        Self { array, run: Arc::default(), writes, removals: 0, entries: None }
    }

    pub(super) fn array(&self) -> &Array {
        &self.array
    }

    /// The entry at a place.
    pub(super) fn entry(&self, place: Place) -> Result<Option<Values>> {
        if let Some(written) = self.writes.get(&place) {
            return Ok(written.clone());
        }
        let Some(at) = self.run.position(place) else { return entry_of(&self.array, place) };
        let element = self.array.outline().element;
        Values::from_bytes(element, &self.run.bytes[at * element.size..][..element.size]).map(Some)
    }

    /// Sets the entry at a place, or with `None` removes it.
    pub(super) fn write(&mut self, place: Place, value: Option<Values>) -> Result<()> {
        if self.writes.is_empty() && self.run.places.is_empty() {
            self.check_room_to_merge()?;
        }
        let had_entry = self.entries.is_some() && self.entry(place)?.is_some();
        let has_entry = value.is_some();
        if let Some(value) = &value
            && self.writes.is_empty()
            && self.run.places.last() < Some(&place)
            && let Some(run) = Arc::get_mut(&mut self.run)
        {
            run.push(place, value.bytes())?;
        } else {
            let was_removed = self.writes.get(&place).is_some_and(Option::is_none);
            self.removals = self.removals + usize::from(!has_entry) - usize::from(was_removed);
            self.writes.insert_mut(place, value);
        }
        if let Some(entries) = &mut self.entries {
            *entries = *entries + usize::from(has_entry) - usize::from(had_entry);
        }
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
        let is_old =
            |[row, column]: Place| pattern.position(row as usize, column as usize).is_some();
        let is_held = |place: Place| is_old(place) || self.run.position(place).is_some();
        let held = pattern.entries + self.run.places.iter().filter(|&&it| !is_old(it)).count();
        let overwritten = self.writes.keys().filter(|&&it| is_held(it)).count();
        Ok(*self.entries.insert(held - overwritten + self.writes.size() - self.removals))
    }

    /// The array's, in the format that it will have: its own, unless it is full and loses an entry.
    pub(super) fn outline(&self) -> Outline {
        let outline = self.array.outline();
        match outline.format {
            Format::Full if self.removals > 0 => Outline { format: Format::Bitmap, ..outline },
            _ => outline,
        }
    }

    /// All the writes. The later ones are made in the run, so that the array is patched only once.
    pub(super) fn patch(&self) -> Result<Patch> {
        let outline = self.array.outline();
        let mut removed = memory::with_capacity(self.removals)?;
        let mut set = Run::default();
        for (&place, value) in &self.writes {
            match value {
                Some(value) => set.push(place, value.bytes())?,
                None => removed.push(place),
            }
        }
        let removed = match removed.is_empty() {
            true => None,
            false => Some(HostMatrix::structure_of(pattern_of(outline, &removed)?).into()),
        };
        let later = Patch { removed: removed.clone(), set: set.to_array(outline)? };
        Ok(Patch { removed, set: Engine::on_cpu().patched(self.run.to_array(outline)?, later)? })
    }

    /// The array with its patch, if it is a dense row on the host that nothing else holds. Otherwise it may have
    /// some of it, which the writes hide.
    pub(super) fn merge_in_place(
        &mut self,
        engine: &Engine,
        patch: &Patch,
    ) -> Result<Option<Array>> {
        let is_written = self.array.copies().device.is_none()
            && engine.patch_in_place(&mut self.array, patch)?;
        Ok(is_written.then(|| self.array.clone()))
    }

    /// A copy of the array, with its patch.
    pub(super) fn merge(&self, engine: &Engine, patch: Patch) -> Result<Array> {
        let array = &self.array;
        let merged = engine.patched(array.clone(), patch)?;
        let merged = engine.reformat(merged, self.outline().format)?;
        engine.count(&merged)?;
        array.copies().device.iter().try_for_each(|copy| copy.values.wait_if_borrowed())?;
        Ok(merged)
    }
}
