//! The CPU's sums by label, for one row at a time.

use warpblas_kernels::ops::communities::rules::among;
use warpblas_kernels::primitives::SPREAD;

use crate::Result;
use crate::cpu::memory;

/// A hash table that is as large as the row needs, so that a short row's stays in the first cache.
#[derive(Default)]
pub(super) struct Table {
    /// For each slot, 0 or one more than its place in `sums`.
    slots: Vec<u32>,
    size: usize,
    sums: Vec<(u32, u64)>,
}

impl Table {
    /// Empties it, and makes room for this many labels.
    #[inline]
    pub(super) fn reset(&mut self, labels: usize) -> Result<()> {
        self.size = 2 * labels + 8;
        self.slots.clear();
        self.sums.clear();
        memory::reserve(&mut self.slots, self.size)?;
        self.slots.resize(self.size, 0);
        memory::reserve(&mut self.sums, labels)
    }

    #[inline]
    pub(super) fn add(&mut self, label: u32, weight: u64) {
        let mut slot = among(label.wrapping_mul(SPREAD), self.size as u32) as usize;
        while let Some(place) = self.slots[slot].checked_sub(1) {
            let (there, sum) = &mut self.sums[place as usize];
            if *there == label {
                *sum += weight;
                return;
            }
            slot = if slot + 1 == self.size { 0 } else { slot + 1 };
        }
        self.sums.push((label, weight));
        self.slots[slot] = self.sums.len() as u32;
    }

    pub(super) fn sums(&self) -> &[(u32, u64)] {
        &self.sums
    }
}
