//! Sparse × sparse, by rows: each entry `A(i,k)` pushes row `k` of B into row `i` of C.
//!
//! A first pass counts the entries of C's rows, and a second, with `Mode` 1, makes them. Each row
//! goes to one of three methods. All give sorted rows, and add in a fixed order.
//!
//! | Method | For rows whose terms |
//! |---|---|
//! | [`tiles`], then [`ranked`] | fit in a block's shared memory |
//! | [`strips`] | do not, but are many for the width of C |
//! | [`sorted`] | do not, and are scattered |
//!
//! One row has two more: [`few`] if it has few terms, and [`scatter`] if it has many and the monoid an atomic.

pub mod few;
pub mod plan;
pub mod ranked;
pub mod scatter;
pub mod sorted;
pub mod strips;
pub mod tiles;
mod trie;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use super::factors::Factors;
use crate::constants::constant;

/// What the methods share.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct PushArgs {
    /// A and B are compressed.
    pub factors: Factors,
    /// The terms of each slot of A.
    pub terms: Global<u64>,
    /// For each slot: its entries in C, which start as zeros, and in the second pass its offset.
    pub offsets: Global<u32>,
    /// The first pass adds C's entries to the first word, and the ranks that it stores to the second.
    pub entries: Global<u64>,
    /// For each term of a light row, in order: the number of its entry in its tile, or if the mask does
    /// not allow it all ones.
    pub ranks: Global<u16>,
    /// For each light slot that has terms: the place of its first rank, and in the low 16 bits the number
    /// of its first entry.
    pub rank_starts: Global<u64>,
    /// Gets C's columns.
    pub indices: Global<u32>,
    /// Gets C's values.
    pub values: Global<u8>,
    /// The most terms and entries of A, together, in a tile.
    pub tile_weight: u32,
    /// The strips that C's columns are cut into.
    pub strips: u32,
    /// The fewest terms, for every strip and every four entries of A, that repay the strips.
    pub strip_terms: u32,
    /// How many of its items a warp or a block takes.
    pub share: u32,
}

/// How a row of C is made.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    Tiles,
    Strips,
    Sorted,
}

impl PushArgs {
    /// A slot's terms and entries together, and its method.
    #[inline(always)]
    fn weigh(&self, slot: u32) -> (u64, Method) {
        let terms = self.terms.read(slot as usize);
        let entries = u64::from(self.factors.a().slot(slot).len());
        // A warp that starts a strip does as much as for 32 entries.
        let visits = u64::from(self.strips) * (entries + 32).div_ceil(4);
        let method = if terms + entries <= self.tile_weight.into() {
            Method::Tiles
        } else if terms / u64::from(self.strip_terms.max(1)) >= visits {
            Method::Strips
        } else {
            Method::Sorted
        };
        (terms + entries, method)
    }
}

/// Whether this is the pass that makes the entries.
#[inline(always)]
fn is_filling() -> bool {
    constant!(Mode) != 0
}
