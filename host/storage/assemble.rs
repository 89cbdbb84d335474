//! Joins the tiles of a product into one matrix.

use std::ops::Range;

use super::runs::GROUP;
use super::{Compressed, Element, HostMatrix, Pattern, Values};
use crate::Result;
use crate::cpu::{memory, parallel};

/// One tile of C, in its own coordinates.
pub(crate) struct Part {
    /// The slots of the mask that it has, which are also those of C.
    pub(crate) slots: Range<usize>,
    pub(crate) first_column: usize,
    pub(crate) matrix: HostMatrix,
}

impl Part {
    fn arrays(&self) -> Compressed<'_> {
        self.matrix.pattern.compressed().expect("a product is compressed")
    }

    /// Its positions in each slot of a group that it reaches, with the slot's place in the group.
    fn runs_in(&self, group: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        let slots = self.slots.start.max(group * GROUP)..self.slots.end.min((group + 1) * GROUP);
        slots.map(|slot| (slot % GROUP, self.arrays().range(slot - self.slots.start)))
    }
}

/// C: hypersparse if the mask is, and otherwise sparse.
pub(crate) fn assemble(
    mask: &Pattern,
    mut parts: Vec<Part>,
    element: Element,
    iso: Option<&Values>,
) -> Result<HostMatrix> {
    // Then the parts of each row come in the order of their columns.
    parts.sort_by_key(|part| part.first_column);
    let slots = mask.slots();
    let mut offsets = memory::zeroed::<usize>(slots + 1)?;
    parallel::map(offsets.chunks_mut(GROUP).enumerate(), |(group, lengths)| {
        let runs = parts.iter().flat_map(|part| part.runs_in(group));
        runs.for_each(|(slot, run)| lengths[slot] += run.len());
    });
    memory::lengths_to_offsets(&mut offsets);

    let entries = offsets[slots];
    let size = if iso.is_some() { 0 } else { element.size };
    let mut indices = memory::zeroed::<u32>(entries)?;
    let starts = (0..slots).step_by(GROUP);
    let lengths = starts.map(|first| offsets[slots.min(first + GROUP)] - offsets[first]);
    let mut fill = |values: &mut [u8]| {
        let indices = memory::pieces(&mut indices, lengths.clone());
        let values = memory::pieces(values, lengths.clone().map(|length| length * size));
        parallel::map(indices.into_iter().zip(values).enumerate(), |(group, (indices, values))| {
            let starts = &offsets[group * GROUP..];
            let mut ends: Vec<_> = starts.iter().take(GROUP).map(|at| at - starts[0]).collect();
            for part in &parts {
                for (slot, run) in part.runs_in(group) {
                    let from = &part.matrix.values.bytes()[run.start * size..run.end * size];
                    values[ends[slot] * size..][..from.len()].copy_from_slice(from);
                    for column in &part.arrays().indices[run] {
                        indices[ends[slot]] = column + part.first_column as u32;
                        ends[slot] += 1;
                    }
                }
            }
        });
        Ok(())
    };
    let values = match iso {
        Some(value) => fill(&mut []).map(|()| value.clone())?,
        None => Values::filled_by(element, entries, fill)?,
    };
    let row_ids =
        mask.compressed().and_then(|mask| mask.row_ids).map(memory::copied).transpose()?;
    let pattern = Pattern::from_compressed(mask.shape(), row_ids, offsets, indices);
    Ok(HostMatrix::new(pattern, values, iso.is_some()))
}
