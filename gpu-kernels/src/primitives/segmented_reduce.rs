//! Reduces each row of a matrix, with the entries dealt out evenly whatever the rows' lengths.
//!
//! In the first pass a warp finishes the rows that lie within its share, and leaves a piece for each
//! of the two that may cross its ends. In the second, the warp in whose share such a row starts
//! folds its pieces. The grouping depends on the shares alone, so floats repeat exactly.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_shuffle_idx};

use super::is_given;
use super::reduce::term_at;
use crate::collective::ek_slice::Slice;
use crate::collective::{NO_LABEL, lane_id, scan_runs};
use crate::collective::{from_lane, group_reduce, warp_index, warp_share};
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Sum};
use crate::view::{Form, Matrix, View};

/// The arguments of [`SegmentedReduce`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SegmentsArgs {
    /// Of `FormA` and `TypeA`, and not a bitmap. Its columns are not read.
    pub matrix: View,
    /// Gets a value for each slot that has an entry.
    pub sums: Global<u8>,
    /// Unless it is null, a zeroed bit for each slot, which is set with its sum.
    pub present: Global<u32>,
    /// Two values for each warp: of the row that enters its share, and of the one that leaves it.
    pub pieces: Global<u8>,
    /// The number of entries.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
    /// 0 or 1.
    pub pass: u64,
}

impl SegmentsArgs {
    #[inline(always)]
    fn finish<M: Monoid>(&self, monoid: M, slot: u32, sum: Sum<M>) {
        monoid.codec().store(self.sums, slot as usize, sum);
        if is_given(self.present) {
            self.present.atomic_or(slot as usize / 32, 1 << (slot % 32));
        }
    }
}

#[inline(always)]
fn positions_in(matrix: Matrix, slot: u32) -> Range<u32> {
    if matrix.is(Form::DENSE) {
        matrix.dense_start(slot) as u32..matrix.dense_start(slot + 1) as u32
    } else {
        matrix.offsets().at(slot)..matrix.offsets().at(slot + 1)
    }
}

#[inline(always)]
fn reduce_share<M: Monoid>(monoid: M, args: &SegmentsArgs, matrix: Matrix, share: Range<u32>) {
    let mut slice = Slice::of_slots(matrix, share.clone());
    let mut carried_slot = NO_LABEL;
    let mut carried = monoid.neutral();
    while let Some(place) = slice.step() {
        let mut value = term_at(monoid, matrix, place.position as usize);
        if lane_id() == 0 && place.slot == carried_slot {
            value = monoid.add(carried, value);
        }
        let label = if place.live { place.slot } else { NO_LABEL };
        let (sum, is_last) = scan_runs(label, value, |a, b| monoid.add(a, b));
        carried_slot = from_lane(label, WARP_SIZE - 1);
        carried = warp_shuffle_idx(FULL_MASK, sum, WARP_SIZE - 1);
        if place.live && is_last {
            let row = positions_in(matrix, place.slot);
            if place.position + 1 == row.end.min(share.end) {
                if row.start < share.start {
                    monoid.codec().store(args.pieces, 2 * warp_index(), sum);
                } else if row.end > share.end {
                    monoid.codec().store(args.pieces, 2 * warp_index() + 1, sum);
                } else {
                    args.finish(monoid, place.slot, sum);
                }
            }
        }
    }
}

#[inline(always)]
fn reduce_pieces<M: Monoid>(monoid: M, args: &SegmentsArgs, matrix: Matrix, share: Range<u32>) {
    let slot = matrix.slot_holding(share.end - 1);
    let row = positions_in(matrix, slot);
    if row.start < share.start || row.end <= share.end {
        return;
    }
    let first = warp_index();
    let last = ((row.end - 1) / args.per_warp.max(1)) as usize;
    let mut warp = first + lane_id() as usize;
    let mut sum = monoid.neutral();
    while warp <= last {
        sum = monoid
            .add(sum, monoid.codec().read(args.pieces, 2 * warp + usize::from(warp == first)));
        warp += WARP_SIZE as usize;
    }
    let sum = group_reduce(monoid, sum, WARP_SIZE);
    if lane_id() == 0 {
        args.finish(monoid, slot, sum);
    }
}

crate::kernel! {
    /// Both passes take the same grid.
    SegmentedReduce<M: Monoid> = "segmented_reduce", |args: &SegmentsArgs| {
        let matrix = Matrix::new(args.matrix, constant!(FormA));
        let share = warp_share(args.count, args.per_warp);
        if args.pass == 0 {
            reduce_share(M::current(), args, matrix, share);
        } else if !share.is_empty() {
            reduce_pieces(M::current(), args, matrix, share);
        }
    }
}
