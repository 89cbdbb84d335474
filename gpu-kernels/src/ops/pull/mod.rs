//! Sparse × dense: each slot of A pulls the rows of B that its columns name. The result is a bitmap
//! with a row for each slot, whose gaps hold zeros. If it is known to have no gaps, it gets no bits.
//!
//! | Kernel | B has | Chosen |
//! |---|---|---|
//! | [`entries`] | one column | when most of A must be read |
//! | [`rows`] | one column | when a mask or a terminal value spares most of it |
//! | [`wide`] | more | always |

pub mod carries;
pub mod entries;
pub mod hot;
pub mod rows;
pub mod sample;
pub mod shares;
pub mod wide;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use super::factors::Factors;

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct PullArgs {
    /// A is compressed and has an entry, and B is dense.
    pub factors: Factors,
    /// Gets the result's values.
    pub values: Global<u8>,
    /// Gets its bits. Except for [`rows`] it may be null, if B is full and no slot is empty.
    pub present: Global<u32>,
    /// The slot at which each share starts, and the number of slots.
    pub cuts: Global<u32>,
    /// For each share, the sums for the slot that it leaves unfinished: one, or for [`wide`] whole quads.
    pub carries: Global<u8>,
    /// For each such sum or quad, a bit for each sum that has a term.
    pub carried: Global<u8>,
    /// The number of shares.
    pub shares: u32,
    /// The slots and entries in a share. For [`rows`], the entries that a lane reads alone.
    pub per_share: u32,
    /// For [`entries`], how many of B's values each block keeps in shared memory.
    pub hot: u32,
    /// Unless it is 0, A is tried for skew, of which this is the least. The word after the cuts then says
    /// which of two launches of [`entries`] does the work.
    pub least_repeats: u32,
    /// Unless it is 0, the carries of each so many shares are folded first. Their sums follow the carries.
    pub fold: u64,
}
