//! Adds nodes to a list of pieces.

use warpblas_simt::Global;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_ballot};

use super::{BatchArgs, Mode, Piece, is};
use crate::collective::{bits_below, from_lane, lane_holding, lane_id, warp_in_block, warp_scan};
use crate::unroll;

/// A thread may have one node waiting when it offers four more.
const HELD_PER_THREAD: u32 = 5;

/// The bytes of shared memory that each thread needs.
pub const SHARED_BYTES: u32 = 4 * HELD_PER_THREAD;

/// A warp's way into a list. It holds nodes back, so that one atomic serves 32. The whole warp calls each method.
pub(super) struct Queue<'a> {
    args: &'a BatchArgs,
    list: Global<Piece>,
    length: Global<u32>,
    held: Shared<u32>,
    count: u32,
}

impl<'a> Queue<'a> {
    /// The list starts at `start`, and `level` counts its pieces.
    #[inline(always)]
    pub fn new(args: &'a BatchArgs, start: usize, level: u32) -> Self {
        let held = dynamic_shared_mem().offset(HELD_PER_THREAD * WARP_SIZE * warp_in_block());
        Self { args, list: args.pieces.offset(start), length: args.words_of(level), held, count: 0 }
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
            self.count -= taken;
            sync_warp(FULL_MASK);
            let node = (lane_id() < taken).then(|| self.held.load(self.count + lane_id()));
            sync_warp(FULL_MASK);
            self.append(node.unwrap_or(0), node.map_or(0, |node| self.pieces_of(node)));
        }
    }

    #[inline(always)]
    fn pieces_of(&self, node: u32) -> u32 {
        let args = self.args;
        let vertex = args.vertex_of(node);
        let out = args.out().row(vertex, true);
        let into = args.arcs_into().row(vertex, is(Mode::DIRECTED));
        (out.len().max(into.len()).saturating_sub(1) >> args.piece_bits) + 1
    }

    #[inline(always)]
    fn append(&self, node: u32, pieces: u32) {
        let (before, total) = warp_scan(pieces);
        let end = if lane_id() == 0 { self.length.atomic_add(0, total) } else { 0 };
        let room = self.list.offset(from_lane(end, 0) as usize);
        let mut at = lane_id();
        while at - lane_id() < total {
            let owner = lane_holding(before, at);
            let number = at.wrapping_sub(from_lane(before, owner));
            let piece = Piece { node: from_lane(node, owner), number };
            if at < total {
                room.store(at as usize, piece);
            }
            at += WARP_SIZE;
        }
    }
}
