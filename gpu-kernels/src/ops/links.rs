//! Lists of the edges or arcs that an algorithm still has to decide, while it joins their ends in a forest.
//!
//! A list starts as the entries of a matrix that a kernel has marked. Each round then passes some on to the next
//! list, in no fixed order.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::{index_1d, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use crate::collective::ek_slice::Slice;
use crate::collective::{across_warps, block_scan, from_lane, lane_id, warp_share};
use crate::constants::constant;
use crate::ops::components::Forest;
use crate::primitives::compact::rank;
use crate::view::{Matrix, View};

/// An entry of a matrix, between its own row and column or between the roots of their trees.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    /// The end of its row.
    pub from: u32,
    /// The end of its column.
    pub to: u32,
    /// Where the matrix has it.
    pub position: u32,
}

impl Link {
    /// The same between the roots of its ends, unless they have one root.
    #[inline(always)]
    pub(crate) fn between_roots(self, forest: impl Forest) -> Option<Self> {
        let from = forest.root(self.from);
        let to = forest.root(self.to);
        (from != to).then_some(Self { from, to, ..self })
    }
}

/// A matrix whose entries are dealt out to warps, with a bit for each.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Marking {
    /// Of `FormA`, and compressed.
    pub matrix: View,
    /// A bit for each entry.
    pub marks: Global<u32>,
    /// The number of entries.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
}

impl Marking {
    /// Sets the bits of the entries that are wanted, and clears the others. The whole warp calls this.
    #[inline(always)]
    pub(crate) fn mark(&self, is_wanted: impl Fn(Link) -> bool) {
        let matrix = Matrix::new(self.matrix, constant!(FormA));
        let mut slice = Slice::new(matrix, warp_share(self.count, self.per_warp));
        while let Some(entry) = slice.step() {
            let from = matrix.row_in(entry.slot);
            let link = Link { from, to: entry.column, position: entry.position };
            let bits = warp_vote_ballot(FULL_MASK, entry.live && is_wanted(link));
            if lane_id() == 0 {
                self.marks.store(entry.position as usize / 32, bits);
            }
        }
    }
}

/// The arguments of [`ListLinks`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ListLinksArgs {
    /// Its bits have been written.
    pub marking: Marking,
    /// The set bits before each word of them, and in all.
    pub ranks: Global<u32>,
    /// Gets the marked entries.
    pub links: Global<Link>,
}

crate::kernel! {
    /// Puts each marked entry at its rank.
    ListLinks = "list_links", |args: &ListLinksArgs| {
        let Marking { matrix, marks, count, per_warp } = args.marking;
        let matrix = Matrix::new(matrix, constant!(FormA));
        let share = warp_share(count, per_warp);
        if rank(marks, args.ranks, share.start) == rank(marks, args.ranks, share.end) {
            return;
        }
        let mut slice = Slice::of_slots(matrix, share);
        while let Some(entry) = slice.step() {
            let position = entry.position;
            if entry.live && marks.read(position as usize / 32) >> (position % 32) & 1 != 0 {
                let link = Link { from: matrix.row_in(entry.slot), to: matrix.column_at(position), position };
                args.links.store(rank(marks, args.ranks, position) as usize, link);
            }
        }
    }
}

/// A list with a thread for each link.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct List {
    /// Its links.
    pub links: Global<Link>,
    /// Their number.
    pub count: u64,
    /// For a kernel that passes links on: room for all.
    pub next: Global<Link>,
    /// For the same: a word that counts them from 0.
    pub passed: Global<u32>,
}

impl List {
    /// This thread's link, if it has one.
    #[inline(always)]
    pub(crate) fn own(&self) -> Option<Link> {
        if index_1d() < self.count as usize { Some(self.links.read(index_1d())) } else { None }
    }

    /// Adds any link to the next list. The whole block calls this, with a word of shared memory for each warp.
    #[inline(always)]
    pub(crate) fn pass_on(&self, link: Option<Link>) {
        let (before, total) = block_scan(link.is_some().into());
        let is_counting = thread_idx_x() == 0 && total > 0;
        let first = if is_counting { self.passed.atomic_add(0, total) } else { 0 };
        let first = from_lane(across_warps(first, 0), 0);
        if let Some(link) = link {
            self.next.store((first + before) as usize, link);
        }
    }
}
