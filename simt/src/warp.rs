//! Shuffles, votes and reductions among the lanes of a warp.
//!
//! Every lane that a `mask` names must make the same call with the same mask, and the caller must
//! be one of them. Groups with disjoint masks are independent. Only [`sync_warp`] orders memory.
//!
//! A shuffle from a lane outside `0..32` gives the caller's own value. One from a lane outside
//! the mask gives an unspecified value.
//!
//! ```
//! use warpblas_simt::emulator::{Launch, Memory, launch};
//! use warpblas_simt::{Entry, warp::*};
//!
//! fn exchange(_: &()) {
//!     let lane = lane_id();
//!     assert_eq!(warp_shuffle_down(FULL_MASK, lane, 1), (lane + 1).min(31));
//!     assert_eq!(warp_vote_ballot(FULL_MASK, lane < 4), 0b1111);
//!     assert_eq!(warp_match_any(FULL_MASK, lane / 8).count_ones(), 8);
//!     assert_eq!(warp_reduce(lane, u32::max), 31);
//! }
//!
//! launch(&Memory::new(), Entry { name: "exchange", run: exchange }, &Launch::new(1, 32), &())?;
//! # Ok::<(), warpblas_simt::emulator::Fault>(())
//! ```

use bytemuck::{Pod, bytes_of_mut};

use crate::instruction::Shuffle;
use crate::target::{self, ShuffleWord};

/// The number of lanes in a warp.
pub const WARP_SIZE: u32 = 32;

/// The mask that names every lane.
pub const FULL_MASK: u32 = u32::MAX;

/// This thread's index in its warp.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn lane_id() -> u32 {
    target::lane()
}

/// Waits for the lanes in `mask`, and orders their memory accesses.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn sync_warp(mask: u32) {
    target::sync_warp(mask);
}

/// The lanes that happen to run this call together. It may be any set that includes the caller.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn activemask() -> u32 {
    target::activemask()
}

/// The `value` of the lane `delta` above this one.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_shuffle_down<T: Pod>(mask: u32, value: T, delta: u32) -> T {
    shuffle(Shuffle::Down, mask, value, delta)
}

/// The `value` of the lane `delta` below this one.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_shuffle_up<T: Pod>(mask: u32, value: T, delta: u32) -> T {
    shuffle(Shuffle::Up, mask, value, delta)
}

/// The `value` of lane `lane`.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_shuffle_idx<T: Pod>(mask: u32, value: T, lane: u32) -> T {
    shuffle(Shuffle::Index, mask, value, lane)
}

/// The `value` of the lane whose index differs from this one's in the bits of `flip`.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_shuffle_xor<T: Pod>(mask: u32, value: T, flip: u32) -> T {
    shuffle(Shuffle::Xor, mask, value, flip)
}

#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
fn shuffle<T: Pod>(mode: Shuffle, mask: u32, value: T, argument: u32) -> T {
    const WORD: usize = size_of::<ShuffleWord>();
    let mut moved = value;
    let bytes = bytes_of_mut(&mut moved);
    let mut start = 0;
    while start < size_of::<T>() {
        let piece = &mut bytes[start..size_of::<T>().min(start + WORD)];
        let mut word = [0; WORD];
        word[..piece.len()].copy_from_slice(piece);
        word =
            target::shuffle(mode, mask, ShuffleWord::from_ne_bytes(word), argument).to_ne_bytes();
        piece.copy_from_slice(&word[..piece.len()]);
        start += WORD;
    }
    // The instruction looks only at the argument's low five bits.
    if argument < WARP_SIZE { moved } else { value }
}

/// Whether `predicate` holds in every lane of `mask`.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_vote_all(mask: u32, predicate: bool) -> bool {
    !target::any(mask, !predicate)
}

/// Whether `predicate` holds in some lane of `mask`.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_vote_any(mask: u32, predicate: bool) -> bool {
    target::any(mask, predicate)
}

/// The lanes of `mask` in which `predicate` holds.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_vote_ballot(mask: u32, predicate: bool) -> u32 {
    target::ballot(mask, predicate)
}

/// The lanes of `mask` whose `value` equals this lane's.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_match_any(mask: u32, value: u32) -> u32 {
    target::match_any(mask, value)
}

/// Combines the values of all 32 lanes in a fixed tree, in lane order. Every lane gets the same bits.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn warp_reduce<T: Pod>(mut value: T, op: impl Fn(T, T) -> T) -> T {
    for step in 0..WARP_SIZE.ilog2() {
        value = op(value, warp_shuffle_xor(FULL_MASK, value, 1 << step));
    }
    // Lanes saw the operands in different orders, which shows in a NaN's payload or a zero's sign.
    warp_shuffle_idx(FULL_MASK, value, 0)
}
