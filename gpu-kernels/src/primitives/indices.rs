//! Lists of indices: checking one, putting it in order, and finding an index in it.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::warp_reduce;

use super::compact::rank;
use super::is_given;
use crate::collective::lane_id;
use crate::collective::sorted::Sorted;

/// No index and no position is this large.
pub const NOTHING: u32 = u32::MAX;

/// Some rows or some columns: a list or a range.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Chosen {
    /// Null for a range.
    pub list: Global<u32>,
    /// The start of the range, or what is added to each index of the list.
    pub first: u32,
    /// The number of indices.
    pub count: u32,
}

impl Chosen {
    #[inline(always)]
    pub(crate) fn at(self, number: u32) -> u32 {
        self.first + if is_given(self.list) { self.list.read(number as usize) } else { number }
    }

    /// How many of them are below an index, if they ascend.
    #[inline(always)]
    pub(crate) fn below(self, index: u32) -> u32 {
        let index = index.saturating_sub(self.first);
        if is_given(self.list) { self.sorted().lower_bound(index) } else { index.min(self.count) }
    }

    #[inline(always)]
    pub(crate) fn sorted(self) -> Sorted {
        Sorted { array: self.list, start: 0, end: self.count }
    }
}

/// A bit for each index of a side, which is set if a list has it.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Marks {
    /// The bits.
    pub words: Global<u32>,
    /// The set bits before each word.
    pub ranks: Global<u32>,
}

impl Marks {
    /// How many marked indices are below this one, if it is marked.
    #[inline(always)]
    pub(crate) fn find(self, index: u32) -> Option<u32> {
        let is_marked = self.words.read(index as usize / 32) >> (index % 32) & 1 != 0;
        if is_marked { Some(rank(self.words, self.ranks, index)) } else { None }
    }
}

/// Lowers a word to the least of the lanes' values. The whole warp calls this.
#[inline(always)]
fn note_least(least: Global<u32>, value: u32) {
    let value = warp_reduce(value, u32::min);
    if lane_id() == 0 && value < least.recent(0) {
        least.atomic_min(0, value);
    }
}

/// The arguments of [`NarrowList`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct NarrowArgs {
    /// Integers that nothing vouches for.
    pub from: Global<u64>,
    /// Gets their low words.
    pub to: Global<u32>,
    /// Is lowered to the position of the first that is not below `side`.
    pub outside: Global<u32>,
    /// The number of integers.
    pub count: u32,
    /// The first index that is too large.
    pub side: u32,
}

crate::kernel! {
    /// A thread for each integer.
    NarrowList = "list_narrow", |args: &NarrowArgs| {
        let at = index_1d();
        let mut outside = NOTHING;
        if at < args.count as usize {
            let index = args.from.read_once(at);
            args.to.store(at, index as u32);
            if index >= args.side.into() {
                outside = at as u32;
            }
        }
        note_least(args.outside, outside);
    }
}

/// The arguments of the kernels that have a thread for each index of a list.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ListArgs {
    /// The indices.
    pub list: Chosen,
    /// Those of the list.
    pub marks: Marks,
    /// Each kernel says what it gets.
    pub to: Global<u32>,
    /// Gets the position in the list of each index, in their order.
    pub sources: Global<u32>,
}

impl ListArgs {
    /// This thread's position in the list, if it has one.
    #[inline(always)]
    fn number(&self) -> Option<u32> {
        (index_1d() < self.list.count as usize).then_some(index_1d() as u32)
    }
}

crate::kernel! {
    /// Lowers the word `to` to each index that is no greater than the one before it.
    FindFall = "list_find_fall", |args: &ListArgs| {
        let mut fall = NOTHING;
        if let Some(number @ 1..) = args.number()
            && args.list.at(number) <= args.list.at(number - 1)
        {
            fall = args.list.at(number);
        }
        note_least(args.to, fall);
    }
}

crate::kernel! {
    /// Sets the words of the marks, which start as zeros.
    MarkList = "list_mark", |args: &ListArgs| {
        if let Some(number) = args.number() {
            let index = args.list.at(number);
            args.marks.words.atomic_or(index as usize / 32, 1 << (index % 32));
        }
    }
}

crate::kernel! {
    /// Sorts a list that has no repeats into `to`, by the rank of each index among the marks.
    PlaceByRank = "list_place", |args: &ListArgs| {
        if let Some(number) = args.number() {
            let index = args.list.at(number);
            let place = rank(args.marks.words, args.marks.ranks, index) as usize;
            args.to.store(place, index);
            args.sources.store(place, number);
        }
    }
}
