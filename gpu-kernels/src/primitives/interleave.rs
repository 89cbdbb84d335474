//! The union of two compressed matrices.
//!
//! Think of all their entries in one sequence, in row-major order, with A's first where both have one.
//! [`MarkSeconds`] finds where B's entries fall in it. Counting those bits then tells every item of
//! the sequence where it comes from and where it goes, so [`Interleave`] reads and writes in runs.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::WARP_SIZE;

use super::combine::{act, element};
use super::compact::rank;
use super::is_given;
use crate::collective::ek_slice::Slice;
use crate::collective::{NO_LABEL, bits_below, lane_id, scan_runs, warp_share};
use crate::constants::constant;
use crate::operators::Function;
use crate::view::{Matrix, View};

/// A bit for each item of the sequence and one more, and the set bits before each word.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Marks {
    /// The bits, which start as zeros.
    pub words: Global<u32>,
    /// Their scan.
    pub ranks: Global<u32>,
}

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct InterleaveArgs {
    /// Of `FormA`.
    pub a: View,
    /// Of `FormB`.
    pub b: View,
    /// The union, of `FormMask`, whose offsets, columns and values are to be written.
    pub union: View,
    /// The items that are B's.
    pub seconds: Marks,
    /// The items of A that the next item joins.
    pub pairs: Marks,
    /// The entries of B to mark, or the items to interleave.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
}

crate::kernel! {
    /// A lane takes an entry of B, and searches A's row for it.
    MarkSeconds = "interleave_mark", |args: &InterleaveArgs| {
        let (a, b) = (Matrix::new(args.a, constant!(FormA)), Matrix::new(args.b, constant!(FormB)));
        let mut slice = Slice::new(b, warp_share(args.count, args.per_warp));
        while let Some(entry) = slice.step() {
            let (in_a, is_paired) = a.position_from([b.row_in(entry.slot), entry.column]);
            let item = entry.position + in_a + u32::from(is_paired);
            let word = if entry.live { item / 32 } else { NO_LABEL };
            let (bits, is_last) = scan_runs(word, 1_u32 << (item % 32), |x, y| x | y);
            if entry.live && is_last {
                args.seconds.words.atomic_or(word as usize, bits);
            }
            if entry.live && is_paired {
                args.pairs.words.atomic_or((item - 1) as usize / 32, 1 << ((item - 1) % 32));
            }
        }
    }
}

crate::kernel! {
    /// One thread for each slot of the union, and one for the end.
    InterleaveOffsets = "interleave_offsets", |args: &InterleaveArgs| {
        let union = Matrix::new(args.union, constant!(FormMask));
        let slot = index_1d();
        if slot <= union.view.slots as usize {
            let start = |matrix: Matrix| {
                let is_end = slot == union.view.slots as usize;
                let own = if is_end { matrix.view.slots } else { matrix.slot_from(union.row_in(slot as u32)) };
                matrix.offsets().at(own)
            };
            let item = start(Matrix::new(args.a, constant!(FormA))) + start(Matrix::new(args.b, constant!(FormB)));
            union.view.offsets.store(slot, item - rank(args.pairs.words, args.pairs.ranks, item));
        }
    }
}

crate::kernel! {
    /// A lane takes an item. Of a pair, A's item makes the entry. `Mode` is as for `Combine`.
    Interleave<F: Function> = "interleave", |args: &InterleaveArgs| {
        let mut share = warp_share(args.count, args.per_warp);
        let lane = lane_id();
        let first = share.start as usize / 32;
        let mut follows_pair = u32::from(first > 0 && args.pairs.words.read(first - 1) >> 31 != 0);
        let mut seconds_before = args.seconds.ranks.read(first);
        let mut pairs_before = args.pairs.ranks.read(first);
        while !share.is_empty() {
            let item = share.start + lane;
            let word = share.start as usize / 32;
            let seconds = args.seconds.words.read(word);
            let pairs = args.pairs.words.read(word);
            let in_b = seconds_before + (seconds & bits_below(lane)).count_ones();
            let in_a = item - in_b;
            let is_second = seconds >> lane & 1 != 0;
            let at = (item - pairs_before - (pairs & bits_below(lane)).count_ones()) as usize;
            if item < share.end && (pairs << 1 | follows_pair) >> lane & 1 == 0 {
                let (columns, from) = if is_second { (args.b.indices, in_b) } else { (args.a.indices, in_a) };
                let column = columns.read(from as usize);
                if is_given(args.union.values) {
                    act::<F>(
                        (args.union.values, at),
                        (!is_second, element(&args.a, constant!(FormA), in_a as usize)),
                        ((seconds | pairs) >> lane & 1 != 0, element(&args.b, constant!(FormB), in_b as usize)),
                        [0; 3],
                    );
                }
                args.union.indices.store(at, column);
            }
            share.start += WARP_SIZE;
            seconds_before += seconds.count_ones();
            pairs_before += pairs.count_ones();
            follows_pair = pairs >> 31;
        }
    }
}
