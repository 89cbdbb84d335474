//! Each vertex takes a mean of its neighbours' features, weighted by a softmax of their likeness to its own.
//!
//! No score is stored, and each neighbour is read once: a running sum is scaled down whenever a higher score
//! turns up. A group of eight lanes takes a short row, and the whole block takes each long one.

use bytemuck::{Pod, Zeroable};
use warpblas_kernels::kit::{Dense, Row, Sparse, block_reduce, group_reduce, unroll};
use warpblas_simt::shared::dynamic_shared_mem;
use warpblas_simt::thread::{block_idx_x, sync_threads, thread_idx_x};
use warpblas_simt::warp::{
    FULL_MASK, WARP_SIZE, lane_id, warp_shuffle_idx, warp_shuffle_xor, warp_vote_any,
    warp_vote_ballot,
};
use warpblas_simt::{Global, GpuFloat, Kernel};

/// The lanes that share a vertex's features. Each holds four.
const GROUP: u32 = 8;
/// The features of a vertex.
pub const WIDTH: usize = 4 * GROUP as usize;
/// The rows of a block, which has a group for each.
pub const ROWS: u32 = WARP_SIZE;
pub const BLOCK: u32 = ROWS * GROUP;
const WARPS: u32 = BLOCK / WARP_SIZE;
pub const SHARED_BYTES: u32 = WARPS * GROUP * size_of::<Quad>() as u32;
/// A row with more entries than this is long.
const SHORT: u32 = 64;

type Quad = [f32; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Attention {
    /// Square.
    pub graph: Sparse<bool>,
    /// [`WIDTH`] for each vertex.
    pub features: Dense<f32>,
    /// As many, zeroed.
    pub attended: Global<f32>,
}

/// One lane's part of a softmax that is under way.
struct Running {
    /// The highest score that the group has met. The rest is relative to it.
    highest: f32,
    /// The sum of this lane's weights.
    total: f32,
    sums: Quad,
}

impl Running {
    #[inline(always)]
    fn raise(&mut self, highest: f32) {
        let factor = GpuFloat::exp(self.highest - highest);
        (self.highest, self.total) = (highest, self.total * factor);
        unroll!(k in 4 => self.sums[k] *= factor);
    }
}

#[inline(always)]
fn from_member<T: Pod>(value: T, member: usize) -> T {
    warp_shuffle_idx(FULL_MASK, value, lane_id() / GROUP * GROUP + member as u32)
}

impl Attention {
    #[inline(always)]
    fn quad_of(&self, vertex: u32) -> Quad {
        self.features.row(vertex).read_quad((lane_id() % GROUP) as usize)
    }

    /// Takes a row's entries eight at a time: after `skipped` of them, and then every `stride`.
    #[inline(always)]
    fn visit(&self, vertex: u32, row: Row, skipped: u32, stride: u32) -> Running {
        let mut running = Running { highest: f32::MIN, total: 0.0, sums: [0.0; 4] };
        let member = lane_id() % GROUP;
        let own = self.quad_of(vertex);
        let mut done = skipped;
        while warp_vote_any(FULL_MASK, done < row.len()) {
            // A lane with no entry stands in with the vertex itself, at a weight of zero.
            let has_entry = done + member < row.len();
            let position = row.positions().start + done + member;
            let neighbour = if has_entry { self.graph.column(position) } else { vertex };
            let mut theirs = [[0.0; 4]; GROUP as usize];
            let mut score = f32::MIN;
            unroll!(j in 8 => theirs[j] = self.quad_of(from_member(neighbour, j)));
            unroll!(j in 8 => {
                let mut part = 0.0;
                unroll!(k in 4 => part = GpuFloat::mul_add(own[k], theirs[j][k], part));
                let dot = group_reduce(part, GROUP, |a, b| a + b);
                score = if has_entry && member == j as u32 { dot } else { score };
            });
            running.raise(group_reduce(score, GROUP, f32::max).max(running.highest));
            let weight = if has_entry { GpuFloat::exp(score - running.highest) } else { 0.0 };
            running.total += weight;
            unroll!(j in 8 => {
                let weight = from_member(weight, j);
                unroll!(k in 4 => running.sums[k] = GpuFloat::mul_add(weight, theirs[j][k], running.sums[k]));
            });
            done += stride;
        }
        running
    }

    #[inline(always)]
    fn store(&self, vertex: u32, mut sums: Quad, total: f32) {
        unroll!(k in 4 => sums[k] /= total);
        self.attended
            .offset(vertex as usize * WIDTH)
            .store_quad((lane_id() % GROUP) as usize, sums);
    }

    #[inline(always)]
    fn by_group(&self, vertex: u32) {
        let row = self.graph.row(vertex);
        let is_ours = (1..=SHORT).contains(&row.len());
        let skipped = if is_ours { 0 } else { row.len() };
        let running = self.visit(vertex.min(self.graph.rows() - 1), row, skipped, GROUP);
        let total = group_reduce(running.total, GROUP, |a, b| a + b);
        if is_ours {
            self.store(vertex, running.sums, total);
        }
    }

    #[inline(always)]
    fn by_block(&self, vertex: u32) {
        let thread = thread_idx_x();
        let shared = dynamic_shared_mem::<Quad>();
        let mut running = self.visit(vertex, self.graph.row(vertex), thread / GROUP * GROUP, BLOCK);
        running.raise(block_reduce(running.highest, f32::MIN, f32::max));
        let total = block_reduce(running.total, 0.0, |a, b| a + b);
        let mut sums = running.sums;
        unroll!(step in 2 => {
            let others = warp_shuffle_xor(FULL_MASK, sums, GROUP << step);
            unroll!(k in 4 => sums[k] += others[k]);
        });
        if lane_id() < GROUP {
            shared.store(thread / WARP_SIZE * GROUP + lane_id(), sums);
        }
        sync_threads();
        if thread < GROUP {
            for warp in 1..WARPS {
                let others = shared.load(warp * GROUP + thread);
                unroll!(k in 4 => sums[k] += others[k]);
            }
            self.store(vertex, sums, total);
        }
        sync_threads();
    }
}

impl Kernel for Attention {
    const NAME: &str = "attention";
    type Args = Self;

    #[inline(always)]
    fn run(args: &Self) {
        let first = block_idx_x() * ROWS;
        let mut long = warp_vote_ballot(FULL_MASK, args.graph.row(first + lane_id()).len() > SHORT);
        while long != 0 {
            args.by_block(first + long.trailing_zeros());
            long &= long - 1;
        }
        args.by_group(first + thread_idx_x() / GROUP);
    }
}
