//! Walks the bits of a word.

use std::num::NonZero;

/// The positions of the set bits, ascending.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(bits)?.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Zeroes each value of `size` bytes whose bit is not set.
pub(crate) fn clear_gaps(words: &[u32], values: &mut [u8], size: usize) {
    #[inline(always)]
    fn clear(words: &[u32], values: &mut [u8], size: usize) {
        for (word, values) in words.iter().zip(values.chunks_mut(32 * size)) {
            for gap in ones((!word).into()) {
                values.get_mut(gap * size..(gap + 1) * size).unwrap_or_default().fill(0);
            }
        }
    }
    match size {
        1 => clear(words, values, 1),
        4 => clear(words, values, 4),
        8 => clear(words, values, 8),
        _ => clear(words, values, size),
    }
}
