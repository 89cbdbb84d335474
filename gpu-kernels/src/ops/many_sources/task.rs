//! Deals a list of pieces to threads, each of which walks its own, four arcs at a time.

use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any};

use super::{BatchArgs, LANES_PER_THREAD, Level, Mode, Piece, is, lanes_per_copy};
use crate::algebra::Type;
use crate::collective::{lane_id, warp_in_block};
use crate::unroll;
use crate::view::Matrix;

/// The threads that share a piece. Each counts the paths of its own lanes.
#[inline(always)]
pub(super) fn threads_per_piece() -> u32 {
    if is(Mode::COUNTS) { (lanes_per_copy() / LANES_PER_THREAD).max(1) } else { 1 }
}

/// This thread's first lane. Neighbouring threads have neighbouring lanes, so that they load from one sector.
#[inline(always)]
pub(super) fn first_lane() -> u32 {
    lane_id() & (threads_per_piece() - 1)
}

/// How far a thread's `k`th lane is from its first, if it is among `lanes`, which start at the first.
#[inline(always)]
pub(super) fn step_to(k: usize, lanes: u32) -> Option<u32> {
    let step = k as u32 * threads_per_piece();
    (step < lanes_per_copy() && lanes & 1 << step != 0).then_some(step)
}

/// Calls `work` in the whole warp, with each thread's number below `count` and whether it has one. Neighbouring
/// threads get the same number, `sharers` at a time, which is a power of two.
#[inline(always)]
pub(super) fn deal(count: u32, sharers: u32, mut work: impl FnMut(u32, bool)) {
    let per_warp = WARP_SIZE >> sharers.trailing_zeros();
    let warps_per_block = block_dim_x() / WARP_SIZE;
    let mut first = (block_idx_x() * warps_per_block + warp_in_block()) * per_warp;
    while first < count {
        let at = first + (lane_id() >> sharers.trailing_zeros());
        work(at, at < count);
        first += grid_dim_x() * warps_per_block * per_warp;
    }
}

/// A thread's part in a piece.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub node: u32,
    pub vertex: u32,
    number: u32,
    /// The lanes that the piece serves. An idle thread has none.
    pub lanes: u32,
}

/// Up to four arcs of a piece.
#[derive(Clone, Copy)]
pub(super) struct Arcs {
    /// The nodes at their other ends.
    pub ends: [u32; 4],
    /// Which of the four the piece has.
    pub live: [bool; 4],
    /// Zeros, unless the search is by lengths.
    pub lengths: [f64; 4],
}

impl Task {
    /// Calls `work` in the whole warp for the `count` pieces from `start` on.
    #[inline(always)]
    pub fn each(args: &BatchArgs, start: usize, count: u32, mut work: impl FnMut(Self)) {
        deal(
            count,
            threads_per_piece(),
            #[inline(always)]
            |at, live| {
                let mut task = Self { node: 0, vertex: 0, number: 0, lanes: 0 };
                if live {
                    let place = start + at as usize;
                    let Piece { node, number } = args.pieces.read(place);
                    let lanes =
                        if is(Mode::BY_LENGTHS) { 1 } else { args.lanes.read(place).into() };
                    task = Self { node, vertex: args.vertex_of(node), number, lanes };
                }
                work(task);
            },
        );
    }

    /// [`Self::each`] for a level's list.
    #[inline(always)]
    pub fn each_in(args: &BatchArgs, level: Level, work: impl FnMut(Self)) {
        Self::each(args, level.start as usize, level.pieces, work);
    }

    /// Whether this is the one thread that acts for its piece.
    #[inline(always)]
    pub fn leads(self) -> bool {
        self.lanes != 0 && first_lane() == 0
    }

    /// Whether this is the one piece that acts for its node.
    #[inline(always)]
    pub fn is_first(self) -> bool {
        self.number == 0
    }

    /// This thread's `k`th lane, if it is among `lanes`.
    #[inline(always)]
    pub fn lane(k: usize, lanes: u32) -> Option<u32> {
        step_to(k, lanes >> first_lane()).map(|step| first_lane() + step)
    }

    /// Calls `visit` in the whole warp, until each thread has seen its piece of a row of `matrix`.
    #[inline(always)]
    pub fn walk(self, args: &BatchArgs, matrix: Matrix, mut visit: impl FnMut(Arcs)) {
        let row = matrix.row(self.vertex, self.lanes != 0);
        let mut start = row.start + (self.number << args.piece_bits).min(row.len());
        let end = start + (row.end - start).min(1 << args.piece_bits);
        while warp_vote_any(FULL_MASK, start < end) {
            let first = start / 4 * 4;
            let columns = if start < end { row.quad_at(first) } else { [0; 4] };
            let mut arcs = Arcs { ends: [0; 4], live: [false; 4], lengths: [0.0; 4] };
            unroll!(k in 4 => {
                let position = first + k as u32;
                arcs.ends[k] = self.node - self.vertex + columns[k];
                arcs.live[k] = (start..end).contains(&position);
                if is(Mode::BY_LENGTHS) && arcs.live[k] {
                    arcs.lengths[k] = f64::from_bits(matrix.value(Type::F64, position as usize));
                }
            });
            visit(arcs);
            start = (first + 4).min(end);
        }
    }
}
