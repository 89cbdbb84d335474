//! Algorithms that work outwards from a frontier of vertices, a round to a launch.
//!
//! A round follows the arcs that the last one queued, and queues those of the vertices that it finds.
//! The queue holds *pieces* of rows, so a hub is shared among many warps. Each launch leaves a [`Round`]
//! for the next and does nothing once all is done, so the host can queue many without waiting.
//!
//! The first round sets the arrays up. Each kernel runs on a grid of any size under 2²⁴ threads.

pub mod cores;
pub mod distances;
pub mod search;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x, index_1d};
use warpblas_simt::warp::{
    FULL_MASK, WARP_SIZE, sync_warp, warp_reduce, warp_shuffle_idx, warp_vote_ballot,
};

use crate::collective::{
    bits_below, from_lane, group_sum, lane_holding, lane_id, warp_in_block, warp_scan,
};
use crate::constants::constant;
use crate::primitives::{ROW_SHIFT, key};
use crate::view::{Matrix, View};

/// The most arcs in a piece.
pub const PIECE: u32 = 128;

/// The bytes of shared memory that each thread needs.
pub const SHARED_BYTES: u32 = 8;

/// What one launch tells the next.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Round {
    /// The [`key`] of the arcs and the pieces in the queue.
    queued: u64,
    /// The complement of the least value that a look over all vertices has left waiting, or 0.
    not_least: u64,
    /// What every thread works out alike.
    pub state: State,
}

/// The part of a [`Round`] that one thread writes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct State {
    /// Vertices whose value is past this wait.
    threshold: u64,
    /// Where the threshold stood before it was last raised.
    floor: u64,
    /// How far it is raised next.
    step: f64,
    /// The arcs that have been followed.
    pub followed: u64,
    /// Those of them since it was raised, up to the most that this holds.
    recent: u32,
    /// The round in which it was raised.
    raised: u32,
    /// The rounds that have had work.
    pub number: u32,
    /// How many times in a row a raise has let few arcs through.
    lean_raises: u16,
    /// Which array of marks is current.
    pub side: u8,
    /// 1 if no later launch would do anything.
    pub is_done: u8,
}

// A launch reads one round and adds to the next, so no sector of the cache may hold parts of both.
const _: () = assert!(size_of::<Round>() == 64);

impl Round {
    /// The pieces in the queue.
    #[inline(always)]
    pub fn pieces(self) -> u32 {
        self.queued as u32
    }

    /// The arcs in the queue.
    #[inline(always)]
    pub fn arcs(self) -> u32 {
        (self.queued >> ROW_SHIFT) as u32
    }

    /// Whether the last round looked over all vertices, and found that none is waiting.
    #[inline(always)]
    fn has_run_out(self) -> bool {
        self.queued == 0 && self.not_least == 0 && self.state.raised + 1 == self.state.number
    }

    /// A bound from below on the values that are waiting, or 0.
    #[inline(always)]
    fn least(self) -> u64 {
        if self.not_least == 0 { 0 } else { !self.not_least }
    }
}

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct FrontierArgs {
    /// Of `FormA`: the arcs out of each vertex.
    pub out: View,
    /// Of `FormB`, for a search: the arcs into each vertex.
    pub into: View,
    /// The queue to read and the one to fill. Each holds the [`key`] of a vertex and a piece's number,
    /// and has room for all pieces.
    pub queues: [Global<u64>; 2],
    /// Three, which start as zeros and are used in turn: one to read, one to add to, and one to clear.
    pub rounds: Global<Round>,
    /// Gets a value for each vertex.
    pub values: Global<u8>,
    /// What each kernel notes for a vertex.
    pub marks: [Global<u32>; 2],
    /// How far the threshold is first raised.
    pub step: f64,
    /// Which of the rounds this launch reads.
    pub turn: u32,
    /// The number of arcs.
    pub arcs: u32,
    /// The vertex to start from.
    pub source: u32,
    /// A tuning number that each kernel describes.
    pub tuning: u32,
}

/// A warp's part in a round. The whole warp calls each method.
struct Warp<'a> {
    args: &'a FrontierArgs,
    round: Round,
    next: Global<u64>,
    /// Among all warps.
    number: u32,
    /// Vertices that are yet to be queued, so that one atomic serves many.
    held: Shared<u32>,
    count: u32,
}

impl<'a> Warp<'a> {
    /// Runs `work`, which gives the next state, unless all is done.
    #[inline(always)]
    fn run(args: &'a FrontierArgs, work: impl FnOnce(&mut Self) -> State) {
        let of_turn = |later: u32| args.rounds.offset(((args.turn + later) % 3) as usize);
        let round = of_turn(0).read(0);
        let next = of_turn(1).cast::<u64>();
        let in_block = warp_in_block();
        let number = block_idx_x() * (block_dim_x() / WARP_SIZE) + in_block;
        let held = dynamic_shared_mem::<u32>().offset(2 * WARP_SIZE * in_block);
        let mut warp = Self { args, round, next, number, held, count: 0 };
        let mut state = round.state;
        if state.is_done == 0 {
            state = State { number: state.number + 1, ..work(&mut warp) };
            if warp.count > 0 {
                warp.flush();
            }
        }
        if index_1d() == 0 {
            next.offset(2).cast().store(0, state);
            of_turn(2).store(0, Round::zeroed());
        }
    }

    #[inline(always)]
    fn out(&self) -> Matrix {
        Matrix::new(self.args.out, constant!(FormA))
    }

    /// Queues this lane's vertex if it `is_new`. No vertex may be so twice in a round.
    #[inline(always)]
    fn offer(&mut self, vertex: u32, is_new: bool) {
        let new = warp_vote_ballot(FULL_MASK, is_new);
        if is_new {
            self.held.store(self.count + (new & bits_below(lane_id())).count_ones(), vertex);
        }
        self.count += new.count_ones();
        if self.count >= WARP_SIZE {
            self.flush();
        }
    }

    /// Queues up to 32 of the vertices that are held.
    #[inline(always)]
    fn flush(&mut self) {
        let live = lane_id() < self.count;
        let queue = self.args.queues[1];
        self.count = self.count.saturating_sub(WARP_SIZE);
        sync_warp(FULL_MASK);
        let vertex = if live { self.held.load(self.count + lane_id()) } else { 0 };
        sync_warp(FULL_MASK);
        let arcs = self.out().row(vertex, live).len();
        let pieces = arcs.div_ceil(PIECE);
        let (before, total) = warp_scan(pieces);
        let arcs = group_sum(arcs, WARP_SIZE);
        let first =
            if lane_id() == 0 { self.next.atomic_add(0, key(arcs, total)) as u32 } else { 0 };
        let first = from_lane(first, 0);
        let mut base = 0;
        while base < total {
            let at = base + lane_id();
            let owner = lane_holding(before, base + lane_id());
            let piece = key(from_lane(vertex, owner), at - from_lane(before, owner));
            if at < total {
                queue.store((first + at) as usize, piece);
            }
            base += WARP_SIZE;
        }
    }

    /// Follows the arcs in the queue. `start` gives what a vertex passes on, or `None` to leave it out.
    /// `visit` gets that, an arc's position and its target, and says whether the target is new.
    #[inline(always)]
    fn follow<T: Pod>(
        &mut self,
        start: impl Fn(u32) -> Option<T>,
        visit: impl Fn(T, u32, u32) -> bool,
    ) {
        let pieces = self.round.pieces();
        let out = self.out();
        // Enough pieces to give each lane an arc, and no more while other warps are idle.
        let filling = (WARP_SIZE as f32 * pieces as f32 / self.round.arcs() as f32) as u32;
        let share = pieces.div_ceil(warps()).max(filling).clamp(1, WARP_SIZE);
        let mut first = self.number * share;
        while first < pieces {
            let mut passed = T::zeroed();
            let mut piece = out.run(0, 0);
            if lane_id() < share.min(pieces - first) {
                let item = self.args.queues[0].read((first + lane_id()) as usize);
                let vertex = (item >> ROW_SHIFT) as u32;
                let skipped = item as u32 * PIECE;
                let row = out.row(vertex, true);
                if let Some(value) = start(vertex) {
                    let end = row.start + (skipped + PIECE).min(row.len());
                    passed = value;
                    piece = out.run(row.start + skipped, end);
                }
            }
            let (before, total) = warp_scan(piece.len());
            let mut base = 0;
            while base < total {
                let arc = (base + lane_id()).min(total - 1);
                let owner = lane_holding(before, arc);
                let position = from_lane(piece.start.wrapping_sub(before), owner).wrapping_add(arc);
                let target = out.column_at(position);
                let value = warp_shuffle_idx(FULL_MASK, passed, owner);
                self.offer(target, base + lane_id() < total && visit(value, position, target));
                base += WARP_SIZE;
            }
            first += warps() * share;
        }
    }

    /// A vertex for each lane, from places that are evenly spread over the queue, which must not be empty.
    #[inline(always)]
    fn sample(&self) -> u32 {
        let place = u64::from(self.round.pieces()) * u64::from(lane_id()) / u64::from(WARP_SIZE);
        (self.args.queues[0].read(place as usize) >> ROW_SHIFT) as u32
    }

    /// Calls `look` for 32 vertices at a time, with this lane's and whether the graph has it. It says
    /// whether that is new, and gives its value if it is left waiting.
    #[inline(always)]
    fn look_over(&mut self, look: impl Fn(u32, bool) -> (bool, Option<u64>)) {
        let vertices = self.args.out.columns;
        let mut first = self.number * WARP_SIZE;
        let mut least = u64::MAX;
        while first < vertices {
            let (is_new, waiting) = look(first + lane_id(), first + lane_id() < vertices);
            self.offer(first + lane_id(), is_new);
            least = least.min(waiting.unwrap_or(u64::MAX));
            first += warps() * WARP_SIZE;
        }
        let least = warp_reduce(least, u64::min);
        if lane_id() == 0 && least != u64::MAX {
            self.next.atomic_max(1, !least);
        }
    }
}

#[inline(always)]
fn warps() -> u32 {
    grid_dim_x() * (block_dim_x() / WARP_SIZE)
}
