//! Compressed patterns from coordinates, sorted or not.

use bytemuck::{Pod, Zeroable};

use super::{Format, HostMatrix, Pattern, Values};
use crate::cpu::{GRAIN, memory, parallel, sort::sort_by_key};
use crate::{Error, Result};

/// An entry on its way into a matrix.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Coordinate {
    pub(crate) row: u32,
    pub(crate) column: u32,
    /// Where its value is in the input.
    pub(crate) source: usize,
}

impl Coordinate {
    #[inline]
    pub(crate) fn place(&self) -> [u32; 2] {
        [self.row, self.column]
    }
}

/// Two input entries at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repeat {
    pub(crate) place: [u32; 2],
    /// The source of the entry that came first.
    pub(crate) first: usize,
    pub(crate) second: usize,
}

impl From<Repeat> for Error {
    fn from(Repeat { place: [row, column], first, second }: Repeat) -> Self {
        Self::invalid(format!("entries {first} and {second} are both at ({row}, {column})"))
    }
}

/// Coordinates in row-major order. Those at one place keep the order of the input.
pub(crate) struct Arrangement {
    shape: [usize; 2],
    pub(crate) sorted: Vec<Coordinate>,
}

impl Arrangement {
    /// Sorts coordinates that lie inside a checked shape.
    pub(crate) fn new(shape: [usize; 2], mut sorted: Vec<Coordinate>) -> Result<Self> {
        if !sorted.is_sorted_by_key(Coordinate::place) {
            sort_by_key(&mut sorted, shape[1], |entry| entry.column)?;
            sort_by_key(&mut sorted, shape[0], |entry| entry.row)?;
        }
        Ok(Self { shape, sorted })
    }

    /// The repeat that comes first in the input.
    pub(crate) fn first_repeat(&self) -> Option<Repeat> {
        let repeats = self.sorted.windows(2).filter(|pair| pair[0].place() == pair[1].place());
        let pair = repeats.min_by_key(|pair| pair[1].source)?;
        Some(Repeat { place: pair[0].place(), first: pair[0].source, second: pair[1].source })
    }

    /// The matrix of these coordinates, with the values at their sources.
    pub(crate) fn into_matrix(self, values: &Values) -> Result<HostMatrix> {
        let pattern = self.pattern()?;
        let values = values.gathered(self.sorted.len(), |at| self.sorted[at].source)?;
        Ok(HostMatrix::with_values(pattern, values))
    }

    /// The matrix of these coordinates, with one value for all.
    pub(crate) fn into_iso_matrix(self, value: Values) -> Result<HostMatrix> {
        Ok(HostMatrix::with_one_value(self.pattern()?, value))
    }

    /// There must be no repeat. It is hypersparse if its rows far exceed its entries.
    fn pattern(&self) -> Result<Pattern> {
        let Self { shape, ref sorted } = *self;
        let mut indices = memory::zeroed(sorted.len())?;
        parallel::map(indices.chunks_mut(GRAIN).zip(sorted.chunks(GRAIN)), |(indices, sorted)| {
            indices.iter_mut().zip(sorted).for_each(|(index, entry)| *index = entry.column);
        });
        let format = Format::compressed_for(shape[0], sorted.len());
        Pattern::from_sorted(shape, format, |at| sorted[at].row, indices)
    }
}

impl Pattern {
    /// A pattern in a compressed format, from the row and column of each entry in row-major order.
    pub(crate) fn from_sorted(
        shape: [usize; 2],
        format: Format,
        row_of: impl Fn(usize) -> u32 + Sync,
        indices: Vec<u32>,
    ) -> Result<Self> {
        let entries = indices.len();
        if format == Format::Hypersparse {
            let mut row_ids = Vec::new();
            let mut offsets = Vec::new();
            for at in (0..entries).filter(|&at| at == 0 || row_of(at - 1) != row_of(at)) {
                memory::push(&mut row_ids, row_of(at))?;
                memory::push(&mut offsets, at)?;
            }
            memory::push(&mut offsets, entries)?;
            return Ok(Self::from_compressed(shape, Some(row_ids), offsets, indices));
        }
        let offsets = count_below_each(shape[0], entries, row_of)?;
        Ok(Self::from_compressed(shape, None, offsets, indices))
    }
}

/// For each number in `0..=bound`, how many of `len` ascending keys are below it.
pub(super) fn count_below_each(
    bound: usize,
    len: usize,
    key: impl Fn(usize) -> u32 + Sync,
) -> Result<Vec<usize>> {
    let mut counts = memory::zeroed::<usize>(bound + 1)?;
    parallel::map(counts.chunks_mut(GRAIN).enumerate(), |(task, counts)| {
        let mut below = 0;
        let mut end = len;
        while below < end {
            let middle = below.midpoint(end);
            if (key(middle) as usize) < task * GRAIN { below = middle + 1 } else { end = middle }
        }
        for (number, count) in (task * GRAIN..).zip(counts) {
            while below < len && (key(below) as usize) < number {
                below += 1;
            }
            *count = below;
        }
    });
    Ok(counts)
}
