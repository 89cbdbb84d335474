//! The checks that stand between a caller's arrays and the kernels.

use super::Pattern;
use crate::cpu::{GRAIN, memory, parallel};
use crate::{Error, Result};

/// Refuses a shape whose indices would not fit in 32 bits.
pub(crate) fn check_shape([rows, columns]: [usize; 2]) -> Result<()> {
    if u32::try_from(rows.max(columns)).is_err() {
        return Err(Error::too_large(format!(
            "a {rows} × {columns} matrix is past the limit of {} rows and columns",
            u32::MAX
        )));
    }
    Ok(())
}

/// Narrows the place of the `entry`th entry, which must lie inside the shape.
#[inline]
pub(crate) fn check_place(shape: [usize; 2], entry: usize, place: [usize; 2]) -> Result<[u32; 2]> {
    let [rows, columns] = shape;
    let [row, column] = place;
    if row >= rows || column >= columns {
        return Err(Error::invalid(format!(
            "entry {entry}, at ({row}, {column}), is outside this {rows} × {columns} matrix"
        )));
    }
    Ok([row as u32, column as u32])
}

/// Narrows the places of so many entries. The error is for the first that fails, or is outside.
pub(crate) fn checked_places(
    shape: [usize; 2],
    count: usize,
    place_of: impl Fn(usize) -> Result<[usize; 2]> + Sync,
) -> Result<Vec<[u32; 2]>> {
    let mut places = memory::zeroed_on_huge_pages(count)?;
    let tasks = places.chunks_mut(GRAIN).zip(parallel::cut(0..count, GRAIN));
    let outcomes = parallel::map(tasks, |(places, entries)| {
        for (place, entry) in places.iter_mut().zip(entries) {
            *place = check_place(shape, entry, place_of(entry)?)?;
        }
        Ok(())
    });
    outcomes.into_iter().collect::<Result<()>>().map(|()| places)
}

/// Refuses to make a matrix with gaps full.
pub(crate) fn check_no_gaps([rows, columns]: [usize; 2], entries: usize) -> Result<()> {
    if entries != rows * columns {
        return Err(Error::invalid(format!(
            "a full matrix has no gaps, but this {rows} × {columns} one has only {entries} \
             entries; use the bitmap format"
        )));
    }
    Ok(())
}

pub(crate) fn check_value_count(pattern: &Pattern, values: usize) -> Result<()> {
    let Pattern { rows, columns, entries, .. } = *pattern;
    if values != entries {
        return Err(Error::invalid(format!(
            "this {rows} × {columns} matrix has {entries} entries, but {values} values were given"
        )));
    }
    Ok(())
}

impl Pattern {
    /// A sparse pattern from arrays that may break any rule.
    pub(crate) fn from_csr(
        shape: [usize; 2],
        offsets: Vec<usize>,
        indices: Vec<u32>,
    ) -> Result<Self> {
        check_shape(shape)?;
        check_offsets(shape[0], &offsets, indices.len())?;
        let faults = parallel::map(parallel::cut(0..shape[0], GRAIN / 16), |mut rows| {
            rows.find_map(|row| {
                let (start, end) = (offsets[row], offsets[row + 1]);
                check_row(shape, row, start, &indices[start..end]).err()
            })
        });
        let fault = faults.into_iter().flatten().next();
        fault.map_or(Ok(Self::from_compressed(shape, None, offsets, indices)), Err)
    }
}

fn check_offsets(rows: usize, offsets: &[usize], entries: usize) -> Result<()> {
    let falls = |ends: &[usize]| ends[0] > ends[1];
    let reason = if offsets.len() != rows + 1 {
        format!("{rows} rows need {} offsets, but {} were given", rows + 1, offsets.len())
    } else if offsets[0] != 0 {
        format!("the first offset is {}, but must be 0", offsets[0])
    } else if offsets[rows] != entries {
        format!("the last offset is {}, but there are {entries} column indices", offsets[rows])
    } else if let Some(row) = offsets.windows(2).position(falls) {
        format!("the offsets of row {row} fall, from {} to {}", offsets[row], offsets[row + 1])
    } else {
        return Ok(());
    };
    Err(Error::invalid(reason))
}

fn check_row(shape: [usize; 2], row: usize, start: usize, columns: &[u32]) -> Result<()> {
    if let Some(&[before, after]) = columns.array_windows().find(|[before, after]| before >= after)
    {
        return Err(Error::invalid(match before == after {
            true => format!("row {row} repeats column {after}"),
            false => format!("row {row} is not sorted: column {after} follows column {before}"),
        }));
    }
    if let Some(&last) = columns.last() {
        check_place(shape, start + columns.len() - 1, [row, last as usize])?;
    }
    Ok(())
}
