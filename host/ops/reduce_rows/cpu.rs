//! The sums of a matrix's rows on the CPU, and those of a compressed one's columns with no transpose.

use std::ops::Range;

use crate::algebra::loops::{Adder, InPlace, any_widened, in_place_loops};
use crate::cpu::bits::{clear_gaps, packed};
use crate::cpu::lists::Lists;
use crate::ops::prelude::*;
use crate::primitives::reduce_on_cpu::{reduce_segments, reduce_slots};

/// The most parts that the entries are cut into. It does not follow the threads, so no sum does.
const MOST_PARTS: usize = 16;

/// Each part has its own sums. Beyond one for each column, there is at most one for this many entries.
const ENTRIES_PER_SUM: usize = 2;

/// The entries of an iso matrix that are added at a time.
const BLOCK: usize = 1024;

/// A compressed column.
pub(super) fn listed_row_sums(matrix: &HostMatrix, monoid: &RawMonoid) -> Result<HostMatrix> {
    let pattern = &matrix.pattern;
    let rows = pattern.rows_in_use()?;
    let row = |at: usize| pattern.row_range(rows[at] as usize);
    let values = reduce_segments(matrix, monoid, rows.len(), row)?;
    let format = Format::compressed_for(pattern.rows, rows.len());
    let indices = memory::zeroed(rows.len())?;
    let pattern = Pattern::from_sorted([pattern.rows, 1], format, |at| rows[at], indices)?;
    Ok(HostMatrix::with_values(pattern, values))
}

/// A full column, for a full matrix that has columns.
pub(super) fn full_row_sums(matrix: &HostMatrix, monoid: &RawMonoid) -> Result<HostMatrix> {
    let [rows, columns] = matrix.pattern.shape();
    let values = reduce_segments(matrix, monoid, rows, |row| row * columns..(row + 1) * columns)?;
    Ok(HostMatrix::with_values(Pattern::full([rows, 1]), values))
}

/// A dense column, for a sparse matrix.
pub(super) fn row_sums(matrix: &HostMatrix, monoid: &RawMonoid) -> Result<HostMatrix> {
    let offsets = matrix.pattern.compressed().expect("the matrix is sparse").offsets;
    let rows = matrix.pattern.rows;
    let words = memory::tabulated(rows.div_ceil(32), |word| {
        let ends = offsets[32 * word..].windows(2).take(32);
        ends.enumerate().fold(0, |bits, (at, ends)| bits | u32::from(ends[0] < ends[1]) << at)
    })?;
    let values = reduce_slots(matrix, monoid)?;
    Ok(HostMatrix::with_values(Pattern::full_or_bitmap([rows, 1], words), values))
}

/// A dense column, for a compressed matrix. Each part of the entries is added into sums of its own,
/// for the columns that it spans, and then the parts are added in order.
pub(super) fn column_sums(matrix: &HostMatrix, monoid: &RawMonoid) -> Result<HostMatrix> {
    let indices = matrix.pattern.compressed().expect("the matrix is compressed").indices;
    let columns = matrix.pattern.columns;
    let neutral = &Adder::new(monoid).neutral;
    let loops = &*in_place_loops(monoid);
    let add_up = |part: Part| Sums::of(part, matrix, indices, neutral, loops);
    let parts = parallel::map(parts(indices, columns), add_up);
    let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;

    let mut words = memory::zeroed::<u32>(columns.div_ceil(32))?;
    let tasks = parallel::cut(0..columns, GRAIN).zip(words.chunks_mut(GRAIN / 32));
    let tasks = tasks.map(|task| (task.0.len(), task));
    let values = Values::filled_by_tasks(monoid.element(), tasks, |(columns, words), sums| {
        join(&parts, columns, neutral, loops, sums, words);
        Ok(())
    })?;
    Ok(HostMatrix::with_values(Pattern::full_or_bitmap([columns, 1], words), values))
}

/// Some entries, and columns that hold them all. Those start at a multiple of 32.
#[derive(Clone)]
struct Part {
    positions: Range<usize>,
    columns: Range<usize>,
}

/// As many parts as have room for their sums. Those of a mesh or a road map span few columns each.
fn parts(indices: &[u32], columns: usize) -> Vec<Part> {
    let step = indices.len().div_ceil(MOST_PARTS).max(4 * GRAIN);
    let mut parts = parallel::map(parallel::cut(0..indices.len(), step), |positions| {
        let [least, most] = Lists::with(
            #[inline(always)]
            |lists| lists.extremes(&indices[positions.clone()]),
        );
        Part { positions, columns: least as usize / 32 * 32..most as usize + 1 }
    });
    let room = columns + indices.len() / ENTRIES_PER_SUM;
    while parts.iter().map(|part| part.columns.len()).sum::<usize>() > room {
        let joined = |pair: &[Part]| {
            let [one, other] = [&pair[0], &pair[pair.len() - 1]];
            let start = one.columns.start.min(other.columns.start);
            let end = one.columns.end.max(other.columns.end);
            Part { positions: one.positions.start..other.positions.end, columns: start..end }
        };
        parts = parts.chunks(2).map(joined).collect();
    }
    parts
}

/// The sums of one part.
struct Sums {
    columns: Range<usize>,
    /// Neutral where there is no entry.
    values: Vec<u8>,
    /// A bit for each column whose sum may be neutral although it has an entry. To mark every column
    /// would double the misses in the cache.
    marks: Vec<u32>,
}

impl Sums {
    fn of(
        Part { positions, columns }: Part,
        matrix: &HostMatrix,
        indices: &[u32],
        neutral: &[u8],
        loops: &dyn InPlace,
    ) -> Result<Self> {
        let size = neutral.len();
        let mut values = memory::zeroed_on_huge_pages(columns.len().saturating_mul(size))?;
        loops.fill(&mut values, neutral);
        let mut marks = memory::zeroed(columns.len().div_ceil(32))?;
        let mut scatter = |positions: Range<usize>, terms: &[u8]| {
            loops.scatter(
                &mut values,
                &mut marks,
                columns.start,
                &indices[positions],
                terms,
                neutral,
            );
        };
        let element = matrix.element();
        let mut scatter_stored = |positions: Range<usize>, terms: &[u8]| {
            let Some(half) = element.half() else { return scatter(positions, terms) };
            any_widened(half, &terms[..positions.len() * element.size], |first, wide| {
                scatter(positions.start + first..positions.end, wide);
                false
            });
        };
        if matrix.iso {
            let terms = matrix.value(0).repeat(BLOCK.min(positions.len()));
            parallel::cut(positions, BLOCK).for_each(|block| scatter_stored(block, &terms));
        } else {
            let terms = &matrix.values.bytes()[positions.start * element.size..];
            scatter_stored(positions, terms);
        }
        Ok(Self { columns, values, marks })
    }
}

/// Fills the sums and the bits of some columns, which start at a multiple of 32.
fn join(
    parts: &[Sums],
    columns: Range<usize>,
    neutral: &[u8],
    loops: &dyn InPlace,
    sums: &mut [u8],
    words: &mut [u32],
) {
    let size = neutral.len();
    loops.fill(sums, neutral);
    let mut is_changed = vec![0; 32 * words.len()];
    for part in parts {
        let shared = columns.start.max(part.columns.start)..columns.end.min(part.columns.end);
        if shared.is_empty() {
            continue;
        }
        let to = shared.start - columns.start;
        let from = shared.start - part.columns.start;
        let terms = &part.values[from * size..][..shared.len() * size];
        loops.add_each(&mut sums[to * size..], &mut is_changed[to..], terms, neutral);
        for (word, marks) in words[to / 32..].iter_mut().zip(&part.marks[from / 32..]) {
            *word |= marks;
        }
    }
    for (word, flags) in words.iter_mut().zip(is_changed.as_chunks().0) {
        *word |= packed(flags);
    }
    clear_gaps(words, sums, size);
}
