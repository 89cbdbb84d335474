//! Puts the entries of a matrix in another format.

use super::build::count_below_each;
use super::{Compressed, Format, HostMatrix, Layout, Pattern, Values, check_no_gaps};
use crate::cpu::{GRAIN, memory, parallel};
use crate::{Error, Result};

impl HostMatrix {
    /// The same entries in another format. Iso matrices stay iso.
    pub(crate) fn to_format(&self, format: Format) -> Result<Self> {
        let Pattern { rows, columns, entries, .. } = *self.pattern;
        if format == self.pattern.format() {
            return Ok(self.clone());
        }
        if format == Format::Full {
            check_no_gaps([rows, columns], entries)?;
        }
        let converted = match (format, self.pattern.compressed()) {
            // Without gaps, all formats store their values in the same order.
            (Format::Full, _) => Ok(self.on(Pattern::full([rows, columns]))),
            (Format::Bitmap, Some(compressed)) => self.spread(compressed),
            (Format::Bitmap, None) => {
                self.pattern.bitmap_of(|_| true).map(|pattern| self.on(pattern))
            }
            (_, Some(compressed)) => {
                recompress(compressed, [rows, columns], format).map(|pattern| self.on(pattern))
            }
            (_, None) => self.pattern.marks().and_then(|marks| self.marked(format, &marks)),
        };
        converted.map_err(|cause| {
            Error::too_large(format!(
                "cannot store a {rows} × {columns} matrix as {format}: {cause}"
            ))
        })
    }

    /// The same values on a pattern with the same positions.
    fn on(&self, pattern: Pattern) -> Self {
        Self::new(pattern, self.values.clone(), self.iso)
    }

    /// Compressed to bitmap.
    fn spread(&self, compressed: Compressed<'_>) -> Result<Self> {
        let Pattern { rows, columns, entries, .. } = *self.pattern;
        let len = rows * columns;
        // The entries that land in a task's positions: where in the task, and where from.
        let landing = |task: usize| {
            let [start, end] = [task, task + 1].map(|task| match task * GRAIN {
                at if at < len => compressed.position_from(at / columns, at % columns),
                _ => entries,
            });
            self.pattern.walk(start..end).map(|(i, j, at)| ((i * columns + j) % GRAIN, at))
        };
        let mut words = memory::zeroed::<u32>(len.div_ceil(32))?;
        let size = self.element().size;
        let values = match self.iso {
            true => self.values.clone(),
            false => Values::filled_by(self.element(), len, |values| {
                parallel::map(values.chunks_mut(GRAIN * size).enumerate(), |(task, values)| {
                    landing(task).for_each(|(to, from)| {
                        values[to * size..][..size].copy_from_slice(self.value(from));
                    });
                });
                Ok(())
            })?,
        };
        parallel::map(words.chunks_mut(GRAIN / 32).enumerate(), |(task, words)| {
            landing(task).for_each(|(to, _)| words[to / 32] |= 1 << (to % 32));
        });
        let layout = Layout::Dense { present: Some(words) };
        Ok(Self::new(Pattern { rows, columns, entries, layout }, values, self.iso))
    }
}

impl Pattern {
    /// A bitmap of this shape, with an entry wherever `present(position)` holds.
    pub(crate) fn bitmap_of(&self, present: impl Fn(usize) -> bool + Sync) -> Result<Self> {
        let len = self.rows * self.columns;
        let mut words = memory::zeroed::<u32>(len.div_ceil(32))?;
        let fill = |(place, word): (usize, &mut u32)| {
            let positions = place * 32..len.min(place * 32 + 32);
            *word = positions.fold(0, |word, at| word | u32::from(present(at)) << (at % 32));
            word.count_ones() as usize
        };
        let counts = parallel::map(words.chunks_mut(GRAIN / 32).enumerate(), |(task, words)| {
            (task * GRAIN / 32..).zip(words).map(fill).sum::<usize>()
        });
        let entries = counts.into_iter().sum();
        Ok(Self { entries, layout: Layout::Dense { present: Some(words) }, ..*self })
    }
}

/// Sparse to hypersparse, or back.
pub(super) fn recompress(
    from: Compressed<'_>,
    shape: [usize; 2],
    format: Format,
) -> Result<Pattern> {
    let (row_ids, offsets) = if format == Format::Hypersparse {
        let mut row_ids = Vec::new();
        let mut offsets = vec![0];
        for (row, run) in from.runs(0..from.indices.len()) {
            memory::push(&mut row_ids, row as u32)?;
            memory::push(&mut offsets, run.end)?;
        }
        (Some(row_ids), offsets)
    } else {
        let mut slots = count_below_each(shape[0], from.slots(), |slot| from.row_of(slot) as u32)?;
        parallel::map(slots.chunks_mut(GRAIN), |slots| {
            slots.iter_mut().for_each(|slot| *slot = from.offsets[*slot]);
        });
        (None, slots)
    };
    Ok(Pattern::from_compressed(shape, row_ids, offsets, memory::copied(from.indices)?))
}
