//! Loops over the bits of a word, and of a bitmap.

use std::num::NonZero;
use std::ops::Range;

/// The positions of the set bits, ascending.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(bits)?.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Sets the first `count` bits, and clears the rest of their last word.
#[inline]
pub(crate) fn set_first(words: &mut [u32], count: usize) {
    words[..count / 32].fill(u32::MAX);
    if !count.is_multiple_of(32) {
        words[count / 32] = (1 << (count % 32)) - 1;
    }
}

#[inline]
pub(crate) fn clear(words: &mut [u32], bits: Range<usize>) {
    bits.for_each(|at| words[at / 32] &= !(1 << (at % 32)));
}

/// Zeroes each value of `size` bytes whose bit is not set.
pub(crate) fn clear_gaps(words: &[u32], values: &mut [u8], size: usize) {
    #[inline(always)]
    fn sized(words: &[u32], values: &mut [u8], size: usize) {
        for (word, values) in words.iter().zip(values.chunks_mut(32 * size)) {
            for gap in ones((!word).into()) {
                values.get_mut(gap * size..(gap + 1) * size).unwrap_or_default().fill(0);
            }
        }
    }
    match size {
        1 => sized(words, values, 1),
        4 => sized(words, values, 4),
        8 => sized(words, values, 8),
        _ => sized(words, values, size),
    }
}

/// A bit for each byte, which is 0 or 1.
#[inline]
pub(crate) fn packed(flags: &[u8; 32]) -> u32 {
    // The product has the lowest bit of each byte in its highest byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight) as u32)
}
