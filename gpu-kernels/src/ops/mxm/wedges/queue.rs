//! Gathers the few wedges that the signatures admit, so that a warp waits for rows of B once, and not at
//! every step of its walk.

use warpblas_simt::Quad;
use warpblas_simt::shared::Shared;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_ballot};

use super::signatures::{admits, are_few};
use super::walk::Wedge;
use crate::collective::{bits_below, lane_id};
use crate::ops::mxm::DotArgs;
use crate::ops::mxm::mask::Pair;

/// The bytes of shared memory that a warp needs.
pub const QUEUE_BYTES: u32 = 2 * WARP_SIZE * 16;

/// The whole warp calls each method.
pub(super) struct Queue {
    /// For each wedge: its position, its row, and the start and the end of what lies beyond it.
    wedges: Shared<Quad>,
    len: u32,
}

impl Queue {
    #[inline(always)]
    pub fn new(room: Shared<Quad>) -> Self {
        Self { wedges: room, len: 0 }
    }

    /// Adds the wedges that may close. It must have under 32 before.
    #[inline(always)]
    pub fn offer(&mut self, args: &DotArgs, Wedge { pair, beyond }: Wedge) {
        let is_admitted = pair.allowed
            && (!are_few(beyond)
                || admits(args.wedges.signatures.read(pair.j as usize).into(), beyond));
        let admitted = warp_vote_ballot(FULL_MASK, is_admitted);
        if is_admitted {
            let place = self.len + (admitted & bits_below(lane_id())).count_ones();
            self.wedges.store(place, Quad([pair.position, pair.i, beyond.start, beyond.end]));
        }
        self.len += admitted.count_ones();
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.len
    }

    /// A wedge for as many lanes as there are any, which is at least one.
    #[inline(always)]
    pub fn take(&mut self, args: &DotArgs) -> Wedge {
        let taken = self.len.min(WARP_SIZE);
        self.len -= taken;
        sync_warp(FULL_MASK);
        let Quad([position, i, start, end]) = self.wedges.load(self.len + lane_id().min(taken - 1));
        sync_warp(FULL_MASK);
        let a = args.operands.a();
        let pair = Pair { position, i, j: a.column_at(position), allowed: lane_id() < taken };
        Wedge { pair, beyond: a.run(start, end) }
    }
}
