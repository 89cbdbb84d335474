//! The kernels that operations are composed from.
//!
//! An entry that is between matrices is a [`key`], so that sorting puts it in row-major order.

pub mod axis;
pub mod combine;
pub mod combine_quads;
pub mod compact;
pub mod copy_runs;
pub mod indices;
pub mod interleave;
pub mod keys;
pub mod overwrite;
pub mod reduce;
pub mod runs;
pub mod scalar;
pub mod scan;
pub mod segmented_reduce;
pub mod short_columns;
pub mod sort;
pub mod sort_rows;
pub mod transpose;

/// The first bit of the row in a [`key`].
pub const ROW_SHIFT: u32 = 32;

/// An odd number whose multiples spread evenly, for hashing.
pub const SPREAD: u32 = 0x9e37_79b1;
/// Its inverse modulo 2³².
pub(crate) const UNSPREAD: u32 = 0x0e8b_2f51;
const _: () = assert!(SPREAD.wrapping_mul(UNSPREAD) == 1);

/// A position in a matrix, as one number.
#[inline(always)]
pub fn key(row: u32, column: u32) -> u64 {
    u64::from(row) << ROW_SHIFT | u64::from(column)
}

/// Whether an optional array was passed. Testing this costs less than compiling a second kernel.
#[inline(always)]
pub(crate) fn is_given<T>(array: warpblas_simt::Global<T>) -> bool {
    array.address() != 0
}

/// Sets up to 32 bits of a bitmap from `position` on, which may lie in two words.
#[inline(always)]
pub(crate) fn set_bits(words: warpblas_simt::Global<u32>, position: usize, bits: u32) {
    let shifted = u64::from(bits) << (position % 32);
    if shifted as u32 != 0 {
        words.atomic_or(position / 32, shifted as u32);
    }
    if shifted >> 32 != 0 {
        words.atomic_or(position / 32 + 1, (shifted >> 32) as u32);
    }
}
