//! A hash table of sums by label, which lanes fill together.
//!
//! A slot is a label plus one, or 0 if it is empty, and then the low word of a sum, and any high word.

use warpblas_simt::{Global, Shared};

use super::is_wide;
use super::rules::{NONE, among};
use crate::primitives::SPREAD;

/// The memory that holds a table.
pub(super) trait Words: Copy {
    fn get(self, slot: u32, word: u32) -> u32;
    fn add(self, slot: u32, word: u32, value: u32) -> u32;
    /// Writes a slot's first word if that is 0, and gives what it was.
    fn claim(self, slot: u32, key: u32) -> u32;
}

/// The words in a slot.
#[inline(always)]
pub(super) fn slot_words() -> u32 {
    if is_wide() { 3 } else { 2 }
}

/// Each word of the slots has an array of its own, so that they use all banks.
#[derive(Clone, Copy)]
pub(super) struct InBlock {
    pub(super) first: Shared<u32>,
    /// From one array to the next.
    pub(super) stride: u32,
}

impl Words for InBlock {
    #[inline(always)]
    fn get(self, slot: u32, word: u32) -> u32 {
        self.first.load(word * self.stride + slot)
    }

    #[inline(always)]
    fn add(self, slot: u32, word: u32, value: u32) -> u32 {
        self.first.atomic_add(word * self.stride + slot, value)
    }

    #[inline(always)]
    fn claim(self, slot: u32, key: u32) -> u32 {
        self.first.atomic_set_if_zero(slot, key)
    }
}

/// A slot's words lie together, so that they are fetched together.
#[derive(Clone, Copy)]
pub(super) struct OnDevice(pub(super) Global<u32>);

impl OnDevice {
    #[inline(always)]
    fn slot(self, slot: u32) -> Global<u32> {
        self.0.offset(slot as usize * slot_words() as usize)
    }
}

impl Words for OnDevice {
    #[inline(always)]
    fn get(self, slot: u32, word: u32) -> u32 {
        self.slot(slot).read(word as usize)
    }

    #[inline(always)]
    fn add(self, slot: u32, word: u32, value: u32) -> u32 {
        self.slot(slot).atomic_add(word as usize, value)
    }

    #[inline(always)]
    fn claim(self, slot: u32, key: u32) -> u32 {
        self.slot(slot).atomic_set_if_zero(0, key)
    }
}

/// It has more slots than labels. All adding is over before anything is read.
#[derive(Clone, Copy)]
pub(super) struct Table<W> {
    pub(super) words: W,
    pub(super) slots: u32,
}

impl<W: Words> Table<W> {
    /// The slot with this label, or else the first at which `key_at` gives 0.
    #[inline(always)]
    fn find(self, label: u32, key_at: impl Fn(u32) -> u32) -> u32 {
        let mut slot = among(label.wrapping_mul(SPREAD), self.slots);
        loop {
            let key = key_at(slot);
            if key == 0 || key == label + 1 {
                return slot;
            }
            slot = if slot + 1 == self.slots { 0 } else { slot + 1 };
        }
    }

    #[inline(always)]
    pub(super) fn add(self, label: u32, weight: u64) {
        let slot = self.find(label, |slot| self.words.claim(slot, label + 1));
        let before = self.words.add(slot, 1, weight as u32);
        if is_wide() {
            let carry = before.overflowing_add(weight as u32).1;
            self.words.add(slot, 2, (weight >> 32) as u32 + u32::from(carry));
        }
    }

    /// A slot's label and sum. An empty one has [`NONE`] and 0.
    #[inline(always)]
    pub(super) fn at(self, slot: u32) -> (u32, u64) {
        let high = if is_wide() { self.words.get(slot, 2) } else { 0 };
        let sum = u64::from(high) << 32 | u64::from(self.words.get(slot, 1));
        (self.words.get(slot, 0).wrapping_add(NONE), sum)
    }

    #[inline(always)]
    pub(super) fn sum_of(self, label: u32) -> u64 {
        self.at(self.find(label, |slot| self.words.get(slot, 0))).1
    }
}
