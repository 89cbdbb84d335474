//! Keeps the positions of a matrix whose bits are set: this removes zombies, and selects.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::WARP_SIZE;

use crate::collective::{bits_below, lane_id, warp_share};
use crate::constants::constant;
use crate::unroll;
use crate::view::{Form, Matrix, View};

/// Copies one value of `ValueSize` bytes between arrays. At size 0 it does nothing.
#[inline(always)]
pub(crate) fn move_value(to: Global<u8>, at: usize, from: Global<u8>, position: usize) {
    move_values::<1>(to, [at; 4], from, [position; 4]);
}

/// The same for the first `N` of four values, with their loads in flight together.
#[inline(always)]
pub(crate) fn move_values<const N: usize>(
    to: Global<u8>,
    at: [usize; 4],
    from: Global<u8>,
    positions: [usize; 4],
) {
    #[inline(always)]
    fn by_pieces<T: Pod>(n: usize, to: Global<T>, at: [usize; 4], from: Global<T>, of: [usize; 4]) {
        let pieces = constant!(ValueSize) as usize / size_of::<T>();
        for piece in 0..pieces {
            let mut held = [T::zeroed(); 4];
            unroll!(k in 4 => if k < n { held[k] = from.read(of[k] * pieces + piece) });
            unroll!(k in 4 => if k < n { to.store(at[k] * pieces + piece, held[k]) });
        }
    }
    match constant!(ValueSize).trailing_zeros() {
        0 => by_pieces(N, to, at, from, positions),
        1 => by_pieces::<u16>(N, to.cast(), at, from.cast(), positions),
        2 => by_pieces::<u32>(N, to.cast(), at, from.cast(), positions),
        _ => by_pieces::<u64>(N, to.cast(), at, from.cast(), positions),
    }
}

/// The arguments of [`CompactEntries`] and [`CompactOffsets`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct CompactArgs {
    /// The matrix, of `FormA`, with values of `ValueSize` bytes.
    pub from: View,
    /// A bit for each of its positions.
    pub keep: Global<u32>,
    /// The set bits before each word of `keep`, and in all.
    pub ranks: Global<u32>,
    /// Gets the new offsets.
    pub offsets: Global<u32>,
    /// Gets the columns that are kept.
    pub indices: Global<u32>,
    /// Gets the values that are kept.
    pub values: Global<u8>,
    /// The number of positions.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
}

/// The set bits before `position`, given those before each word.
#[inline(always)]
pub(crate) fn rank(words: Global<u32>, ranks: Global<u32>, position: u32) -> u32 {
    let word = position as usize / 32;
    let bits = if position.is_multiple_of(32) { 0 } else { words.read(word) };
    ranks.read(word) + (bits & bits_below(position % 32)).count_ones()
}

crate::kernel! {
    /// Moves each kept entry to its rank.
    CompactEntries = "compact_entries", |args: &CompactArgs| {
        let from = Matrix::new(args.from, constant!(FormA));
        let share = warp_share(args.count, args.per_warp);
        let mut position = share.start + lane_id();
        while position < share.end {
            if args.keep.read(position as usize / 32) >> (position % 32) & 1 != 0 {
                let at = rank(args.keep, args.ranks, position) as usize;
                args.indices.store(at, from.column_at(position));
                move_value(args.values, at, from.view.values, position as usize);
            }
            position += WARP_SIZE;
        }
    }
}

crate::kernel! {
    /// One thread for each slot, and one for the end.
    CompactOffsets = "compact_offsets", |args: &CompactArgs| {
        let from = Matrix::new(args.from, constant!(FormA));
        let slot = index_1d();
        if slot <= from.view.slots as usize {
            let start = if from.is(Form::DENSE) {
                from.dense_start(slot as u32) as u32
            } else {
                from.view.offsets.read(slot)
            };
            args.offsets.store(slot, rank(args.keep, args.ranks, start));
        }
    }
}
