//! Copies and checks the arrays of another library, whose contents nothing vouches for, and copies ours for it.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use crate::collective::lane_id;
use crate::constants::constant;
use crate::primitives::compact::move_value;

/// The arguments of [`GatherStrided`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct StridedArgs {
    /// The first value.
    pub from: Global<u8>,
    /// Gets the values, row after row.
    pub to: Global<u8>,
    /// The number of values.
    pub count: u64,
    /// Those in a row.
    pub columns: u64,
    /// The values from one row to the next, and from one column to the next.
    pub strides: [i64; 2],
}

crate::kernel! {
    /// A thread moves one value of `ValueSize` bytes.
    GatherStrided = "gather_strided", |args: &StridedArgs| {
        let at = index_1d() as u64;
        if at < args.count {
            let (row, column) = (at / args.columns.max(1), at % args.columns.max(1));
            let step = row as i64 * args.strides[0] + column as i64 * args.strides[1];
            let from = args.from.offset((step * i64::from(constant!(ValueSize))) as usize);
            move_value(args.to, at as usize, from, 0);
        }
    }
}

/// What is wrong with compressed rows. It starts at zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    /// Not zero if an index is out of its range, or an offset out of its place.
    pub faults: u32,
    /// The columns that are no greater than the one before them in their row.
    pub falls: u32,
}

/// The arguments of [`NarrowIndices`] and [`CheckRows`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct IndexArgs {
    /// The first array.
    pub from: Global<u8>,
    /// The second array.
    pub to: Global<u32>,
    /// The words of a [`Tally`].
    pub tally: Global<u32>,
    /// The number of indices, or of rows.
    pub count: u32,
    /// The first index that is too large, or the number of entries.
    pub bound: u32,
}

impl IndexArgs {
    #[inline(always)]
    fn note_fault(&self, is_wrong: bool) {
        if warp_vote_ballot(FULL_MASK, is_wrong) != 0 && lane_id() == 0 {
            self.tally.atomic_or(0, 1);
        }
    }
}

crate::kernel! {
    /// A thread copies one signed integer of `ValueSize` bytes. One that is out of range becomes 0.
    NarrowIndices = "narrow_indices", |args: &IndexArgs| {
        let at = index_1d();
        let mut is_wrong = false;
        if at < args.count as usize {
            let index = match constant!(ValueSize) {
                4 => args.from.cast::<i32>().read_once(at).into(),
                _ => args.from.cast::<i64>().read_once(at),
            };
            is_wrong = index as u64 >= args.bound.into();
            args.to.store(at, if is_wrong { 0 } else { index as u32 });
        }
        args.note_fault(is_wrong);
    }
}

crate::kernel! {
    /// A thread looks at one of the `u32` offsets, and at one of the columns. Every fall of the columns is
    /// counted, and those at the start of a row are taken off again.
    CheckRows = "check_rows", |args: &IndexArgs| {
        let at = index_1d();
        let offsets = args.from.cast::<u32>();
        let columns = args.to;
        let falls_at = |at: usize| 0 < at && at < args.bound as usize && columns.read(at) <= columns.read(at - 1);
        let mut is_wrong = false;
        let mut is_excused = false;
        if at <= args.count as usize {
            let start = offsets.read(at);
            let is_last = at == args.count as usize;
            let end = if is_last { args.bound } else { offsets.read(at + 1) };
            is_wrong = start > end || (at == 0 && start != 0) || (is_last && start != end);
            is_excused = start < end && falls_at(start as usize);
        }
        args.note_fault(is_wrong);
        let falls = warp_vote_ballot(FULL_MASK, falls_at(at)).count_ones();
        let excused = warp_vote_ballot(FULL_MASK, is_excused).count_ones();
        if falls != excused && lane_id() == 0 {
            args.tally.atomic_add(1, falls.wrapping_sub(excused));
        }
    }
}
