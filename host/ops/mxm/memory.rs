//! The most device memory that a product takes beside its three matrices. Tiles are sized by it, so
//! a new allocation anywhere in the product needs a term here.

use warpblas_kernels::ops::mxm::Item;
use warpblas_kernels::ops::mxm::buckets::Bucket;
use warpblas_kernels::ops::mxm::resident::Task;

use super::tuning::FEWEST_PARTS;
use super::{Tuning, Variant};
use crate::ops::prelude::*;
use crate::runtime::tiles::Needs;

/// Covers the single words, and the rounding of each array's size.
const ROUNDING_BYTES: u64 = 256;

/// Dense rows that are not whole quads are copied and padded if the mask has this many entries for each.
pub(super) const USES_TO_PAD: usize = 4;

/// The quads to which such rows are padded, or 0 if they are whole quads. Rows that start on a cache
/// line are much faster, so this may add half.
pub(super) fn padded_quads(columns: usize) -> u32 {
    let quads = columns.div_ceil(4).next_multiple_of(1 << (columns / 8).clamp(1, 8).ilog2());
    if columns.is_multiple_of(4) { 0 } else { quads as u32 }
}

/// What a product is asked for.
#[derive(Clone, Copy)]
pub(super) enum Outcome<'a> {
    Matrix(&'a RawSemiring),
    Total(&'a RawSemiring),
    /// The three tallies count too.
    Tallies,
}

impl Outcome<'_> {
    /// The bytes for a product that is not cut, if a device's offsets can hold it.
    pub(super) fn whole_bytes(
        self,
        cx: &Context,
        inputs @ [mask, ..]: [Outline; 3],
    ) -> Option<u64> {
        let mut addressed = inputs.into_iter().filter(|input| !input.is_dense()).chain([mask]);
        let fits = addressed.all(|input| input.positions <= cx.common.tile_positions as usize);
        fits.then(|| self.scratch_bytes(cx, inputs))
    }
}

impl Needs for Outcome<'_> {
    /// It can if it takes no memory for each position of the mask.
    fn passes_over(&self) -> bool {
        matches!(self, Self::Total(semiring) if semiring.monoid().atomic().is_some())
    }

    fn scratch_bytes(&self, cx: &Context, [mask, a, b]: [Outline; 3]) -> u64 {
        let tuning = Tuning::of(cx);
        let inside = if mask.is_dense() { mask.positions } else { mask.entries };
        // An iso full mask can have more positions than any memory has bytes.
        let entries = (inside as u64).min(1 << 48);
        let passed_over = (mask.positions - inside) as u64;
        let buckets = |lists_positions: bool| {
            let forced = tuning.forced() == Some(Variant::Resident);
            if a.is_dense() || b.is_dense() || (tuning.forced().is_some() && !forced) {
                return 0;
            }
            // The counts of each warp come to less than a byte for each entry or row that it takes.
            let per_entry = size_of::<Item>() as u64 + 4 * u64::from(lists_positions) + 1;
            let spare_counts =
                u64::from(cx.common.block / WARP_SIZE + 4) * 4 * Bucket::COUNT as u64;
            // Hub bitmaps are not counted, as they are made only in spare room. Their row ends are.
            let rows = 13 * a.slots as u64 + 29 * b.slots as u64;
            // Unless it is forced, the planner does without buckets where the rows would cost more.
            let (rows, entries_per_task) = match forced {
                true => (rows, 1),
                false => (rows.min(39 * (entries + passed_over)), tuning.resident_entries.max(1)),
            };
            let tasks = entries / u64::from(entries_per_task) * size_of::<Task>() as u64;
            per_entry * entries + passed_over + rows + tasks + spare_counts
        };
        // The parts of all pairs together never outnumber the warps that fill the card.
        let parts = |value_size: usize| {
            let most = tuning.parts(cx, 1, a.columns.min(a.entries).min(b.entries)) as u64;
            let parts = if most > 1 { most.saturating_mul(entries + passed_over) } else { 0 };
            parts.min(cx.common.warps.into()) * (4 + value_size as u64)
        };
        // A bit for each position, and the list of those that are set aside.
        let giants = match a.columns.min(a.entries).min(b.entries) >= tuning.giant_from as usize {
            true => {
                let positions = entries + passed_over;
                let listed = positions.min(u64::from(cx.common.warps) / FEWEST_PARTS as u64);
                positions / 8 + listed * size_of::<Item>() as u64
            }
            false => 0,
        };
        let stored = |semiring: &RawSemiring| {
            let values = entries * semiring.monoid().element().size as u64;
            let bits = entries / 8;
            // The ranks and their scan, and C. Reducing the values takes less.
            let scan = 2 * bits + u64::from(cx.common.block / WARP_SIZE) * 4;
            let compaction = scan + 4 * mask.slots as u64 + 4 * entries + values;
            values + bits + compaction.max(buckets(true) + parts(semiring.monoid().element().size))
        };
        let bytes = match *self {
            Outcome::Total(semiring) if self.passes_over() => {
                buckets(matches!(semiring, RawSemiring::Builtin(it) if it.multiply.is_positional()))
            }
            Outcome::Total(semiring) | Outcome::Matrix(semiring) => stored(semiring),
            Outcome::Tallies => {
                4 * (entries + (a.positions + b.positions) as u64) + buckets(true) + parts(8)
            }
        };
        let quads = padded_quads(a.columns) as usize;
        let is_ragged =
            [a, b].iter().all(|it| it.format == Format::Full) && a.columns > 8 && quads > 0;
        let padded_rows = ((a.slots + b.slots) as u64).min(entries / USES_TO_PAD as u64);
        let row_bytes = 4 * quads * a.element.size.max(b.element.size);
        let padding = if is_ragged { padded_rows * row_bytes as u64 } else { 0 };
        bytes + giants + padding + ROUNDING_BYTES
    }
}
