//! The two forms of a row in shared memory. The whole block calls each `build`.

use bytemuck::{Pod, Zeroable};
use warpblas_simt::Quad;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, sync_threads, thread_idx_x};

use super::overlap::Extent;
use super::stream::Matches;
use crate::collective::bits_below;
use crate::collective::sorted::Sorted;
use crate::unroll;

/// A row that the whole block looks columns up in.
pub(super) trait Table: Copy {
    /// As `Lookup::find`.
    fn find(self, columns: [u32; 4], live: u32) -> Matches;
}

/// Clears the first `bytes` of shared memory, then has the threads share out the row's positions.
#[inline(always)]
pub(super) fn fill(bytes: u32, row: Sorted, insert: impl Fn(u32)) {
    let mut quad = thread_idx_x();
    while quad < bytes.div_ceil(16) {
        dynamic_shared_mem().store(quad, Quad([0; 4]));
        quad += block_dim_x();
    }
    sync_threads();
    let mut position = row.start + thread_idx_x();
    while position < row.end {
        insert(position);
        position += block_dim_x();
    }
    sync_threads();
}

/// A bit for each column from the row's first to its last. It cannot tell positions.
#[derive(Clone, Copy)]
pub(super) struct Bitmap {
    words: Shared<u32>,
    first: u32,
    /// The clear bit after the last column's, where columns out of range are sent.
    beyond: u32,
}

impl Bitmap {
    /// The bytes for a row whose last column is `span` past its first.
    #[inline(always)]
    pub fn bytes(span: u32) -> u32 {
        ((span + 1) / 32 + 1) * 4
    }

    #[inline(always)]
    pub fn build(Extent { row, first, last }: Extent) -> Self {
        let words = dynamic_shared_mem::<u32>();
        fill(Self::bytes(last - first), row, |position| {
            let bit = row.at(position) - first;
            words.atomic_or(bit / 32, 1 << (bit % 32));
        });
        Self { words, first, beyond: last - first + 1 }
    }
}

impl Table for Bitmap {
    #[inline(always)]
    fn find(self, columns: [u32; 4], live: u32) -> Matches {
        let mut found = 0;
        unroll!(index in 4 => {
            let bit = columns[index].wrapping_sub(self.first).min(self.beyond);
            found |= (self.words.load(bit / 32) >> (bit % 32) & 1) << index;
        });
        Matches { found: found & live, positions: [0; 4] }
    }
}

/// The bits of 32 cells, and the position of the first column in any of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
struct RankedWord {
    bits: u32,
    position: u32,
}

/// A bit for each cell of `1 << shift` columns, with the smallest cells that fit.
///
/// Counting the bits before a cell gives its position exactly if cells are single columns. Otherwise
/// it gives a position just before, and the row itself settles the rest. So any row fits.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    words: Shared<RankedWord>,
    row: Sorted,
    first: u32,
    shift: u32,
    /// The clear cell after the last.
    beyond: u32,
}

impl Ranked {
    /// The bytes for a row whose last cell is `span` past its first.
    #[inline(always)]
    pub fn bytes(span: u32) -> u32 {
        2 * Bitmap::bytes(span)
    }

    #[inline(always)]
    pub fn build(Extent { row, first, last }: Extent, table_bytes: u32) -> Self {
        let mut shift = 0;
        while Self::bytes((last - first) >> shift) > table_bytes {
            shift += 1;
        }
        let halves = dynamic_shared_mem::<u32>();
        let cell_at = |position: u32| (row.at(position) - first) >> shift;
        fill(Self::bytes((last - first) >> shift), row, |position| {
            let cell = cell_at(position);
            halves.atomic_or(cell / 32 * 2, 1 << (cell % 32));
            if position == row.start || cell_at(position - 1) / 32 != cell / 32 {
                halves.store(cell / 32 * 2 + 1, position);
            }
        });
        let beyond = ((last - first) >> shift) + 1;
        Self { words: halves.cast(), row, first, shift, beyond }
    }
}

impl Table for Ranked {
    #[inline(always)]
    fn find(self, columns: [u32; 4], live: u32) -> Matches {
        let mut found = 0;
        let mut positions = [0; 4];
        unroll!(index in 4 => {
            let cell = (columns[index].wrapping_sub(self.first) >> self.shift).min(self.beyond);
            let word = self.words.load(cell / 32);
            found |= (word.bits >> (cell % 32) & 1) << index;
            positions[index] = word.position + (word.bits & bits_below(cell % 32)).count_ones();
        });
        found &= live;
        if self.shift != 0 && found != 0 {
            let mut there = columns;
            unroll!(index in 4 => if found >> index & 1 != 0 {
                there[index] = self.row.at(positions[index]);
            });
            unroll!(index in 4 => {
                if there[index] < columns[index] {
                    let rest = Sorted { start: positions[index] + 1, ..self.row };
                    positions[index] = rest.gallop(columns[index]).min(self.row.end - 1);
                    there[index] = self.row.at(positions[index]);
                }
                found &= !(u32::from(there[index] != columns[index]) << index);
            });
        }
        let [a, b, c, d] = positions;
        Matches { found, positions: [a as usize, b as usize, c as usize, d as usize] }
    }
}
