//! Communities. Each step sums a row's weights by the labels of its targets, or just walks the row.
//!
//! Weights are whole numbers, so no sum depends on the order of its terms. Nothing here depends on the order
//! of a row or of a list of tasks either, so a result repeats exactly.
//!
//! | File | Has |
//! |---|---|
//! | `rules` | Who moves when, and where to. The CPU goes by the same rules |
//! | `tasks` | Lists the rows by length, and deals them to groups of lanes |
//! | `table`, `tally` | The sums by label, and what is made of them |
//! | `arcs` | The steps that only walk a row |
//! | `vertices` | The steps with a thread for each vertex |

pub mod arcs;
pub mod rules;
mod table;
pub mod tally;
pub mod tasks;
pub mod vertices;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use crate::collective::sorted::Sorted;
use crate::constants::constant;
use crate::primitives::is_given;
use crate::view::{Matrix, View};

/// Whether weights and their sums take 64 bits, and not 32. `ValueSize` says so.
#[inline(always)]
fn is_wide() -> bool {
    constant!(ValueSize) == 8
}

/// An array of weights or their sums.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights(pub Global<u8>);

impl Weights {
    #[inline(always)]
    fn read(self, at: u32) -> u64 {
        let at = at as usize;
        if is_wide() { self.0.cast().read(at) } else { self.0.cast::<u32>().read(at).into() }
    }

    /// As [`Self::read`], in a launch that writes the array.
    #[inline(always)]
    fn load(self, at: u32) -> u64 {
        let at = at as usize;
        if is_wide() { self.0.cast().load(at) } else { self.0.cast::<u32>().load(at).into() }
    }

    #[inline(always)]
    fn store(self, at: u32, weight: u64) {
        match is_wide() {
            true => self.0.cast().store(at as usize, weight),
            false => self.0.cast().store(at as usize, weight as u32),
        }
    }

    /// Adds atomically. It wraps, so it can subtract too.
    #[inline(always)]
    fn add(self, at: u32, weight: u64) {
        if is_wide() {
            self.0.cast::<u64>().atomic_add(at as usize, weight);
        } else {
            self.0.cast::<u32>().atomic_add(at as usize, weight as u32);
        }
    }
}

/// A symmetric graph: the input, or one whose vertices are the parts of the level before.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    /// Of `FormA`. Its rows need not be in order, and its values are not read.
    pub arcs: View,
    /// That of each arc. If it is null, each weighs 1.
    pub weights: Weights,
    /// The weight at each vertex, which includes twice that within it.
    pub degrees: Weights,
}

impl Level {
    #[inline(always)]
    fn vertices(&self) -> u32 {
        self.arcs.columns
    }

    #[inline(always)]
    fn row(&self, vertex: u32) -> Sorted {
        Matrix::new(self.arcs, constant!(FormA)).row(vertex, true)
    }

    #[inline(always)]
    fn weight(&self, position: u32) -> u64 {
        if is_given(self.weights.0) { self.weights.read(position) } else { 1 }
    }
}

/// A level's vertices, in sets.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Partition {
    /// That of each vertex's set.
    pub labels: Global<u32>,
    /// For each label, the sum of its vertices' degrees.
    pub volumes: Weights,
}

/// Whether a vertex is to be visited in a sweep. If `due` is null, all are.
#[inline(always)]
fn is_due(due: Global<u32>, vertex: u32) -> bool {
    !is_given(due) || due.read(vertex as usize / 32) >> (vertex % 32) & 1 != 0
}
