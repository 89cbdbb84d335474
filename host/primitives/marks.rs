//! A bit for each index of a side, set for those in a list. It gives an index's rank among them in two
//! loads, and takes a sixteenth of the memory of a table of ranks.

use bytemuck::Zeroable;
use warpblas_kernels::constants::Constants;
use warpblas_kernels::primitives::indices::{self, ListArgs, MarkList};

use super::Context;
use super::indices::{DeviceIndices, List};
use super::scan::{Weight, scan};
use crate::Result;
use crate::cpu::memory;
use crate::device::{Buffer, Mailbox};

/// The bits that can be cleared and counted in the time of one bisection.
const BITS_PER_LOOK_UP: usize = 256;

/// Whether marks for a list cost less than bisecting it so many times.
pub(crate) fn are_worth_making(list: &List, look_ups: usize) -> bool {
    list.bound() / BITS_PER_LOOK_UP <= look_ups
}

pub(crate) struct DeviceMarks {
    words: Buffer<u32>,
    ranks: Buffer<u32>,
}

impl DeviceMarks {
    /// The mailbox gets the number of distinct indices.
    ///
    /// # Safety
    /// The indices must be below `bound`.
    pub(crate) unsafe fn of(
        cx: &Context,
        list: &DeviceIndices,
        bound: usize,
    ) -> Result<(Self, Mailbox<u32>)> {
        let words = cx.device.zeroed(bound.div_ceil(32))?;
        let marks = Self { ranks: cx.device.allocate(words.len() + 1)?, words };
        let args = ListArgs { list: list.chosen(), marks: marks.view(), ..Zeroable::zeroed() };
        // SAFETY: by the caller's promise, there is a bit for each index.
        unsafe { cx.launch::<MarkList>(Constants::default(), cx.thread_each(list.len), &args)? };
        let distinct = scan(cx, &marks.words, &marks.ranks, Weight::SetBits)?;
        Ok((marks, distinct))
    }

    pub(crate) fn view(&self) -> indices::Marks {
        indices::Marks { words: self.words.pointer(), ranks: self.ranks.pointer() }
    }
}

pub(crate) struct HostMarks {
    words: Vec<u32>,
    /// The set bits before each word.
    ranks: Vec<u32>,
    pub(crate) distinct: usize,
}

impl HostMarks {
    pub(crate) fn of(list: &[u32], bound: usize) -> Result<Self> {
        let mut words = memory::zeroed::<u32>(bound.div_ceil(32))?;
        for &index in list {
            words[index as usize / 32] |= 1 << (index % 32);
        }
        let mut ranks = memory::zeroed(words.len())?;
        let mut distinct = 0;
        for (rank, word) in ranks.iter_mut().zip(&words) {
            *rank = distinct;
            distinct += word.count_ones();
        }
        Ok(Self { words, ranks, distinct: distinct as usize })
    }

    #[inline]
    pub(crate) fn holds(&self, index: u32) -> bool {
        crate::storage::bit(&self.words, index as usize)
    }

    /// How many marked indices are below this one.
    #[inline]
    pub(crate) fn rank(&self, index: u32) -> usize {
        let word = index as usize / 32;
        (self.ranks[word] + (self.words[word] & ((1 << (index % 32)) - 1)).count_ones()) as usize
    }
}
