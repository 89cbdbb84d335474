//! A byte for each row that tells of most columns that the row lacks them.
//!
//! The bytes fit in a cache where the rows do not. Chosen for the wedges of a large matrix when few of them
//! close, as in a road network.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use super::triangle::Triangle;
use crate::collective::sorted::Sorted;
use crate::unroll;
use crate::view::{Matrix, View};

/// A longer row would set nearly every bit, so it gets them all.
const LONGEST: u32 = 3;

/// The two bits, which may be one, that a column sets.
#[inline(always)]
fn bits_of(column: u32) -> u32 {
    let hash = column.wrapping_mul(0x9e37_79b1);
    1 << (hash >> 29) | 1 << (hash >> 26 & 7)
}

#[inline(always)]
pub(crate) fn signature(row: Sorted) -> u32 {
    let mut bits = if row.len() > LONGEST { 0xff } else { 0 };
    for index in 0..LONGEST {
        if index < row.len() {
            bits |= bits_of(row.at(row.start + index));
        }
    }
    bits
}

/// Whether it is worth asking a signature about these columns, of which there is at least one.
#[inline(always)]
pub(crate) fn are_few(columns: Sorted) -> bool {
    columns.len() <= 2
}

/// Whether a row with this signature may have one of some columns that [`are_few`].
#[inline(always)]
pub(crate) fn admits(signature: u32, columns: Sorted) -> bool {
    let first = bits_of(columns.at(columns.start));
    let last = bits_of(columns.at(columns.end - 1));
    (signature & first == first) | (signature & last == last)
}

/// The arguments of [`SignRows`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SignArgs {
    /// Sparse.
    pub matrix: View,
    /// Gets a byte for each row, and is padded to whole words.
    pub signatures: Global<u32>,
    /// One word, which is set if a row is not within the `Triangle`.
    pub refuted: Global<u32>,
}

crate::kernel! {
    /// One thread for each four rows.
    SignRows = "sign_rows", |args: &SignArgs| {
        let matrix = Matrix::new(args.matrix, 0);
        let slots = args.matrix.slots as usize;
        let first = 4 * index_1d();
        if first >= slots {
            return;
        }
        let mut offsets = [0; 5];
        for (index, offset) in offsets.iter_mut().enumerate() {
            *offset = args.matrix.offsets.read((first + index).min(slots));
        }
        let mut word = 0;
        let mut are_within = true;
        unroll!(index in 4 => {
            let row = matrix.run(offsets[index], offsets[index + 1]);
            word |= signature(row) << (8 * index);
            are_within &= Triangle::current().holds((first + index) as u32, row);
        });
        args.signatures.store(index_1d(), word);
        if !are_within {
            args.refuted.atomic_or(0, 1);
        }
    }
}
