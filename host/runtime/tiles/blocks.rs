//! Cuts a product into tiles.
//!
//! The mask's columns are cut into *strips*, whose rows of B fill half of the memory and stay on the
//! device. Strips are as wide as can be, since each costs another upload of A. Within a strip,
//! consecutive rows are joined into a tile until memory or its share of the work is used up. What
//! is too large alone is halved: by rows, and a single row by columns.

use std::ops::Range;

use super::deal::{Tile, Tiles};
use super::tiler::Tiler;
use crate::cpu::{GRAIN, parallel};
use crate::primitives::Context;
use crate::storage::runs::{GROUP, positions_of, run_of, slots_of};
use crate::storage::{Block, Format, HostMatrix, Outline, Pattern};
use crate::{Error, Result};

/// An iso full mask takes no memory, so nothing else bounds the number of its tiles.
const MOST_POSITIONS_PER_BYTE: u64 = 1 << 20;

/// The bucket passes number the rows of both operands in 31 bits.
const MOST_SLOTS: usize = (1 << 30) - 1;

/// What computing a tile takes.
pub(crate) trait Needs: Sync {
    /// A bound on the bytes beside the three blocks, which never falls as a size grows. The entries of
    /// a compressed mask are those within the tile.
    fn scratch_bytes(&self, cx: &Context, blocks: [Outline; 3]) -> u64;

    /// Whether a mask may come in whole rows, with positions outside the tile.
    fn passes_over(&self) -> bool;
}

impl Tiler<'_> {
    /// Has `compute` run blocks of a mask, each with its rows of A and of B. It is called again, with
    /// smaller ones, if memory runs out.
    pub(crate) fn by_blocks<R>(
        &self,
        matrices: [&HostMatrix; 3],
        needs: &dyn Needs,
        compute: impl Fn(&Tiles<3>) -> Result<R>,
    ) -> Result<Option<R>> {
        let planner = Planner { contexts: self.contexts, matrices, needs };
        let mask = &matrices[0].pattern;
        let run = |bytes: u64| {
            if mask.format() == Format::Full
                && mask.entries as u64 / bytes > MOST_POSITIONS_PER_BYTE
            {
                return Err(Error::too_large(format!(
                    "a full mask of {} positions would need millions of tiles; use a sparse mask",
                    mask.entries
                )));
            }
            let tiles = Tiles {
                contexts: self.contexts,
                bytes,
                tiles: planner.tiles(bytes, self.fewest_tiles()),
            };
            Ok((compute(&tiles)?, tiles.tiles.len()))
        };
        self.within_memory(|room| planner.least(room), run)
    }
}

struct Planner<'a> {
    contexts: &'a [Context],
    /// The mask, A and B by rows.
    matrices: [&'a HostMatrix; 3],
    needs: &'a dyn Needs,
}

/// A rectangle of the mask, whose first and last rows have positions in it.
#[derive(Clone)]
struct Piece {
    rows: Range<usize>,
    columns: Range<usize>,
    positions: usize,
    work: f64,
}

impl Piece {
    /// This piece and one below it, in the same columns.
    fn joined(&self, below: &Self) -> Self {
        Self {
            rows: self.rows.start..below.rows.end,
            columns: self.columns.clone(),
            positions: self.positions + below.positions,
            work: self.work + below.work,
        }
    }
}

#[derive(Clone, Copy)]
struct Limits {
    bytes: u64,
    work: f64,
}

impl<'a> Planner<'a> {
    fn scratch(&self, sizes: [Outline; 3]) -> u64 {
        self.contexts.iter().map(|cx| self.needs.scratch_bytes(cx, sizes)).max().unwrap_or(0)
    }

    /// The bytes that the largest tile of one position needs, or a bound on them within `room`.
    fn least(&self, room: u64) -> u64 {
        let [mask, a, b] = self.matrices.map(|matrix| &*matrix.pattern);
        let bytes = |of_a: usize, of_b: usize| {
            let sizes = [(0, 1), (1, of_a), (2, of_b)]
                .map(|(at, positions)| self.matrices[at].outline().part(1, positions));
            sizes.iter().map(|size| size.device_bytes()).sum::<u64>() + self.scratch(sizes)
        };
        let bound = bytes(longest_row(a), longest_row(b));
        let Some(entries) = mask.compressed().filter(|_| bound > room) else { return bound };
        // The mask may never pair the longest rows.
        let of_slot = |slot: usize| {
            let columns = entries.indices[entries.range(slot)].iter();
            let of_b = columns.map(|&column| b.row_range(column as usize).len()).max()?;
            Some(bytes(a.row_range(entries.row_of(slot)).len(), of_b))
        };
        greatest(entries.slots(), |slot| of_slot(slot).unwrap_or(0))
    }

    /// Tiles of at most `bytes`, which must be no less than [`Self::least`], and of at most about
    /// one `parts`th of the work. Those that cannot have a product are left out.
    fn tiles(&self, bytes: u64, parts: usize) -> Vec<Tile<'a, 3>> {
        let strips = self.strips(bytes / 2);
        let mask = &self.matrices[0].pattern;
        let bands = bands(mask, strips.len() > 1);
        let pieces_of = |strip: &Range<usize>| -> Vec<Piece> {
            let crosses = |span: &Range<usize>| span.start < strip.end && strip.start < span.end;
            let crossing = bands.iter().filter(|(_, span)| crosses(span));
            parallel::map(crossing, |(rows, _)| self.piece(rows, strip))
                .into_iter()
                .flatten()
                .collect()
        };
        let strips: Vec<Vec<Piece>> = parallel::map(&strips, pieces_of);
        let work = strips.iter().flatten().map(|piece| piece.work).sum::<f64>();
        let limits = Limits { bytes, work: if parts > 1 { work / parts as f64 } else { f64::MAX } };
        let pack = |pieces: Vec<Piece>| {
            let mut packed = Vec::new();
            pieces.into_iter().for_each(|piece| self.pack(piece, limits, &mut packed));
            packed.into_iter().map(|piece| self.tile(&piece))
        };
        parallel::map(strips, pack).into_iter().flatten().collect()
    }

    /// Ranges of B's rows, from the last. In a graph ordered by degree, those are the ones that most
    /// of the mask needs, so they get a full strip.
    fn strips(&self, bytes: u64) -> Vec<Range<usize>> {
        let fits = |rows: Range<usize>| {
            let b = Block::of_rows(self.matrices[2], rows).outline();
            // Each row that is worth uploading has an entry of the mask.
            let entries = if b.is_dense() { 0 } else { b.slots.min(b.positions) };
            let sparse = |entries| Outline { format: Format::Sparse, ..b.part(0, entries) };
            self.is_addressable(b)
                && b.device_bytes() + self.scratch([sparse(entries), sparse(0), b]) <= bytes
        };
        let mut strips = Vec::new();
        let mut end = self.matrices[2].pattern.rows;
        while Block::of_rows(self.matrices[2], 0..end).positions > 0 {
            // Rows without a slot cost nothing, so a strip reaches at least to one that has.
            let last =
                self.matrices[2].pattern.compressed().map(|b| b.row_of(b.slot_from(end) - 1));
            let mut too_far = 0;
            let mut start = last.unwrap_or(end - 1);
            while too_far < start {
                let middle = too_far.midpoint(start);
                if fits(middle..end) { start = middle } else { too_far = middle + 1 }
            }
            strips.push(start..end);
            end = start;
        }
        strips
    }

    /// Whether the 32-bit offsets of a device can hold this block of an operand.
    fn is_addressable(&self, size: Outline) -> bool {
        size.is_dense() || (size.positions <= self.most_positions() && size.slots <= MOST_SLOTS)
    }

    fn most_positions(&self) -> usize {
        self.contexts[0].common.tile_positions as usize
    }

    /// The part of this rectangle that can have a product.
    fn piece(&self, rows: &Range<usize>, columns: &Range<usize>) -> Option<Piece> {
        let mask = &*self.matrices[0].pattern;
        let columns = columns.clone();
        let (rows, positions) = match mask.compressed() {
            None => (rows.clone(), rows.len() * columns.len()),
            Some(entries) => {
                let count = |slot| run_of(mask, slot, &columns).len();
                let slots = slots_of(mask, rows);
                let first = slots.clone().find(|&slot| count(slot) > 0)?;
                let used = first..slots.into_iter().rfind(|&slot| count(slot) > 0)? + 1;
                let rows = entries.row_of(first)..entries.row_of(used.end - 1) + 1;
                match columns.len() == mask.columns {
                    true => (rows, positions_of(mask, &used).len()),
                    false => (rows, used.map(count).sum()),
                }
            }
        };
        let [a, b] = [(1, &rows), (2, &columns)]
            .map(|(operand, rows)| Block::of_rows(self.matrices[operand], rows.clone()).outline());
        if positions == 0 || a.positions == 0 || b.positions == 0 {
            return None;
        }
        // A sparse operand's rows are walked, and a dense one's only looked up in.
        let walked = if a.is_dense() { b } else { a };
        let work = positions as f64 * (1.0 + walked.positions as f64 / walked.slots as f64);
        Some(Piece { rows, columns, positions, work })
    }

    fn tile(&self, Piece { rows, columns, positions, .. }: &Piece) -> Tile<'a, 3> {
        let [mask, a, b] = self.matrices;
        let mut blocks = [
            Block {
                matrix: mask,
                rows: rows.clone(),
                columns: columns.clone(),
                positions: *positions,
            },
            Block::of_rows(a, rows.clone()),
            Block::of_rows(b, columns.clone()),
        ];
        let mut sizes = blocks.each_ref().map(Block::outline);
        // If the mask is A, as for triangles, A's block can serve for both, with B's rows as a window.
        // That spares cutting the mask on the host, and uploading it.
        let whole_rows = Block::of_rows(mask, rows.clone());
        if self.needs.passes_over()
            && rows.len() > 1
            && !sizes[0].is_dense()
            && whole_rows.same_as(&blocks[1])
        {
            sizes[0].positions = whole_rows.positions;
            blocks[0] = whole_rows;
        }
        Tile { scratch: self.scratch(sizes), blocks }
    }

    fn fits(&self, piece: &Piece, limits: Limits) -> bool {
        let tile = self.tile(piece);
        let [_, a, b] = &tile.blocks;
        if piece.positions > self.most_positions()
            || (piece.work > limits.work && piece.positions > 1)
        {
            return false;
        }
        if piece.rows.len() == 1 {
            return tile.bytes() <= limits.bytes;
        }
        // A third of what B leaves is kept for the next tile's upload.
        let spare = limits.bytes.saturating_sub(b.outline().device_bytes()) / 3;
        self.is_addressable(a.outline())
            && tile.bytes_after(std::slice::from_ref(b)) <= spare
            && tile.bytes() + spare <= limits.bytes
    }

    /// Adds `piece` to the last of `packed`, or after it, in as few parts as fit.
    fn pack(&self, piece: Piece, limits: Limits, packed: &mut Vec<Piece>) {
        if let Some(last) = packed.last_mut().filter(|last| last.columns == piece.columns) {
            let both = last.joined(&piece);
            if self.fits(&both, limits) {
                return *last = both;
            }
        }
        let Piece { rows, columns, .. } = &piece;
        if (rows.len(), columns.len()) == (1, 1) || self.fits(&piece, limits) {
            return packed.push(piece);
        }
        let parts = match rows.len() {
            1 => halves(columns).map(|columns| self.piece(rows, &columns)),
            _ => halves(rows).map(|rows| self.piece(&rows, columns)),
        };
        parts.into_iter().flatten().for_each(|part| self.pack(part, limits, packed));
    }
}

fn halves(range: &Range<usize>) -> [Range<usize>; 2] {
    let middle = range.start.midpoint(range.end);
    [range.start..middle, middle..range.end]
}

fn longest_row(pattern: &Pattern) -> usize {
    let Some(matrix) = pattern.compressed() else { return pattern.columns };
    greatest(matrix.slots(), |slot| matrix.range(slot).len())
}

fn greatest<T: Default + Ord + Send>(slots: usize, of_slot: impl Fn(usize) -> T + Sync) -> T {
    let of_tasks = parallel::map(parallel::cut(0..slots, GRAIN), |task| task.map(&of_slot).max());
    of_tasks.into_iter().flatten().max().unwrap_or_default()
}

/// The mask's rows in ranges of one parallel task each, with columns that span their entries. Only
/// `tight` spans take a pass; they spare a triangular or banded mask most of each strip's.
fn bands(mask: &Pattern, tight: bool) -> Vec<(Range<usize>, Range<usize>)> {
    let Some(entries) = mask.compressed() else { return vec![(0..mask.rows, 0..mask.columns)] };
    let band = |slots: Range<usize>| {
        let rows = entries.row_of(slots.start)..entries.row_of(slots.end - 1) + 1;
        if !tight {
            return Some((rows, 0..mask.columns));
        }
        let ends = slots.map(|slot| &entries.indices[entries.range(slot)]);
        let ends = ends.filter_map(|row| Some((*row.first()?, *row.last()?)));
        let (low, high) = ends.reduce(|all, row| (all.0.min(row.0), all.1.max(row.1)))?;
        Some((rows, low as usize..high as usize + 1))
    };
    parallel::map(parallel::cut(0..entries.slots(), GROUP), band).into_iter().flatten().collect()
}
