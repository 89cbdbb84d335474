//! Adds nodes to lists.

use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_ballot};

use super::{BatchArgs, Level, Mode, Piece, is};
use crate::collective::{bits_below, from_lane, lane_holding, lane_id, warp_in_block, warp_scan};
use crate::unroll;

/// A thread may have one node waiting when it offers four more.
const HELD_PER_THREAD: u32 = 5;

/// The bytes of shared memory that each thread needs.
pub const SHARED_BYTES: u32 = 4 * HELD_PER_THREAD;

/// A list of pieces that is being made. The whole warp calls each method.
#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    pub args: &'a BatchArgs,
    pub start: usize,
    /// The one that counts its pieces.
    pub level: u32,
}

impl List<'_> {
    /// Adds the pieces of this thread's node, unless it has no lanes.
    #[inline(always)]
    pub fn add(self, node: u32, lanes: u32) {
        let args = self.args;
        let vertex = args.vertex_of(node);
        let out = args.out().row(vertex, lanes != 0);
        let into = args.arcs_into().row(vertex, lanes != 0 && is(Mode::DIRECTED));
        let further = out.len().max(into.len()).saturating_sub(1) >> args.piece_bits;
        let (before, total) = warp_scan(further + u32::from(lanes != 0));
        let first = self.start + self.reserve(Level::PIECES, total);
        let mut at = lane_id();
        while at - lane_id() < total {
            let owner = lane_holding(before, at);
            let number = at.wrapping_sub(from_lane(before, owner));
            let piece = Piece { node: from_lane(node, owner), number };
            let lanes = from_lane(lanes, owner);
            if at < total {
                args.pieces.store(first + at as usize, piece);
                if !is(Mode::BY_LENGTHS) {
                    args.lanes.store(first + at as usize, lanes as u16);
                }
            }
            at += WARP_SIZE;
        }
    }

    /// Adds to a word of the level, and gives what it was.
    #[inline(always)]
    fn reserve(self, word: usize, count: u32) -> usize {
        let mut before = 0;
        if lane_id() == 0 && count > 0 {
            before = self.args.words_of(self.level).atomic_add(word, count);
        }
        from_lane(before, 0) as usize
    }
}

/// Holds a warp's nodes back, so that one atomic serves 32. By lengths they go to the list. By edges their lanes are
/// not yet known, so they go to those that are `found`. The whole warp calls each method.
pub(super) struct Queue<'a> {
    list: List<'a>,
    held: Shared<u32>,
    count: u32,
}

impl<'a> Queue<'a> {
    #[inline(always)]
    pub fn new(list: List<'a>) -> Self {
        let held = dynamic_shared_mem().offset(HELD_PER_THREAD * WARP_SIZE * warp_in_block());
        Self { list, held, count: 0 }
    }

    /// Adds this thread's node if it `is_new`.
    #[inline(always)]
    pub fn offer(&mut self, node: u32, is_new: bool) {
        self.hold(node, is_new);
        self.leave_fewer_than(WARP_SIZE);
    }

    /// [`Self::offer`] for four nodes.
    #[inline(always)]
    pub fn offer_quad(&mut self, nodes: [u32; 4], are_new: [bool; 4]) {
        unroll!(k in 4 => self.hold(nodes[k], are_new[k]));
        self.leave_fewer_than(WARP_SIZE);
    }

    #[inline(always)]
    pub fn finish(mut self) {
        self.leave_fewer_than(1);
    }

    #[inline(always)]
    fn hold(&mut self, node: u32, is_new: bool) {
        let offers = warp_vote_ballot(FULL_MASK, is_new);
        let place = self.count + (offers & bits_below(lane_id())).count_ones();
        if is_new {
            self.held.store(place, node);
        }
        self.count += offers.count_ones();
    }

    #[inline(always)]
    fn leave_fewer_than(&mut self, limit: u32) {
        while self.count >= limit {
            let taken = self.count.min(WARP_SIZE);
            let live = lane_id() < taken;
            self.count -= taken;
            sync_warp(FULL_MASK);
            let node = if live { self.held.load(self.count + lane_id()) } else { 0 };
            sync_warp(FULL_MASK);
            if is(Mode::BY_LENGTHS) {
                self.list.add(node, live.into());
                continue;
            }
            let place = self.list.reserve(Level::FOUND, taken) + lane_id() as usize;
            if live {
                self.list.args.found.store(place, node);
            }
        }
    }
}
