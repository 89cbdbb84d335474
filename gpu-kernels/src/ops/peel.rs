//! Peels the edges that lie in too few triangles, a round to a launch.
//!
//! Edges that go are appended to a queue, and each is stamped with its place there. A round takes the
//! part of the queue that the last one added, and discounts each triangle that it breaks from the two
//! other edges. A launch that finds nothing added raises the threshold, and looks over all that are left.
//! Each launch leaves a [`Round`] for the next, so the host can queue many without waiting.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::shared::dynamic_shared_mem;
use warpblas_simt::thread::{block_dim_x, grid_dim_x, index_1d, sync_threads, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_reduce, warp_vote_ballot};

use crate::collective::ek_slice::Slice;
use crate::collective::sorted::Sorted;
use crate::collective::{bits_below, from_lane, lane_id, warp_share};
use crate::constants::constant;
use crate::primitives::{ROW_SHIFT, is_given, key};
use crate::view::{Matrix, View};

/// The stamp of an edge that is not in the queue.
const UNQUEUED: u32 = u32::MAX;

/// The most threads that share an edge.
const MOST_LANES: u32 = 2048;

/// How many edges a block gathers, to queue them with one atomic. Any more are queued one by one.
const GATHERED: u32 = 2046;

/// The bytes of shared memory that [`PeelRound`] needs: those edges, their count, and their first place.
pub const ROUND_BYTES: u32 = 4 * (GATHERED + 2);

/// What one launch tells the next.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Round {
    /// Where its edges start in the queue. Those before are gone.
    pub start: u32,
    /// How many it has.
    pub count: u32,
    /// An edge goes if it lies in fewer triangles than this.
    pub needed: u32,
    /// The complement of the least support that a look over all edges has found, or 0.
    pub not_least: u32,
}

/// The places of a [`Round`]'s fields, in words, as different threads write them.
const START: usize = 0;
const COUNT: usize = 1;
const NEEDED: usize = 2;
const NOT_LEAST: usize = 3;

/// The arguments of the peeling kernels. An edge's number is its position before any has gone.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct PeelArgs {
    /// Of `FormA`: the number of each edge, in the row of its smaller end. It may lack those gone.
    pub upper: View,
    /// Of `FormB`: the transpose of `upper`.
    pub lower: View,
    /// The [`key`] of each edge.
    pub ends: Global<u64>,
    /// The unbroken triangles on each edge.
    pub support: Global<u32>,
    /// Each edge's place in the queue.
    pub stamps: Global<u32>,
    /// Room for every edge.
    pub queue: Global<u32>,
    /// If not null, gets the truss number of each edge that goes.
    pub numbers: Global<u32>,
    /// Three, which launches use in turn: one to read, one to add to, and one to clear.
    pub rounds: Global<Round>,
    /// Which of them this launch reads.
    pub turn: u32,
    /// The highest that the threshold is raised to.
    pub most_needed: u32,
    /// The number of edges.
    pub edges: u32,
    /// The entries in `upper`.
    pub entries: u32,
    /// The fewest threads that share an edge: a power of two.
    pub fewest_lanes: u32,
    /// How many entries a warp numbers.
    pub per_warp: u32,
}

/// Some neighbours of a vertex, with the numbers of the edges to them.
#[derive(Clone, Copy)]
struct Neighbours {
    row: Sorted,
    edges: Global<u32>,
}

/// A launch's view of its round and the next.
#[derive(Clone, Copy)]
struct Peeler<'a> {
    args: &'a PeelArgs,
    /// Where the next round's edges start in the queue.
    end: u32,
    needed: u32,
    next: Global<u32>,
}

impl Peeler<'_> {
    /// The neighbours below a vertex, and those above.
    #[inline(always)]
    fn neighbours(self, vertex: u32) -> [Neighbours; 2] {
        let PeelArgs { upper, lower, .. } = *self.args;
        let of = |view: View, form| Neighbours {
            row: Matrix::new(view, form).row(vertex, true),
            edges: view.values.cast(),
        };
        [of(lower, constant!(FormB)), of(upper, constant!(FormA))]
    }

    #[inline(always)]
    fn enqueue(self, edge: u32, place_in_round: u32) {
        self.args.queue.store((self.end + place_in_round) as usize, edge);
        self.args.stamps.atomic_min(edge as usize, self.end + place_in_round);
        if is_given(self.args.numbers) {
            self.args.numbers.store(edge as usize, self.needed + 1);
        }
    }

    /// Takes a triangle from an edge, unless it is going in this round.
    #[inline(always)]
    fn discount(self, edge: u32, stamp: u32) {
        if stamp >= self.end && self.args.support.atomic_add(edge as usize, u32::MAX) == self.needed
        {
            match dynamic_shared_mem::<u32>().atomic_add(GATHERED, 1) {
                at @ ..GATHERED => dynamic_shared_mem().store(at, edge),
                _ => self.enqueue(edge, self.next.atomic_add(COUNT, 1)),
            }
        }
    }

    /// This thread's share of the triangles on the edge at `place` in the queue. Of a triangle's
    /// edges, the one that was queued first breaks it.
    #[inline(always)]
    fn break_triangles(self, place: u32, rank: u32, lanes: u32) {
        let args = self.args;
        let edge = args.queue.load(place as usize) as usize;
        if args.support.load(edge) == 0 {
            return;
        }
        let ends = args.ends.read(edge);
        let (u, v) = ((ends >> ROW_SHIFT) as u32, ends as u32);
        let of_u = self.neighbours(u);
        let of_v = self.neighbours(v);
        let degree = |[below, above]: [Neighbours; 2]| below.row.len() + above.row.len();
        let (fewer, more, hub) =
            if degree(of_u) <= degree(of_v) { (of_u, of_v, v) } else { (of_v, of_u, u) };
        let mut index = rank;
        while index < degree(fewer) {
            let (own, at) = match index.checked_sub(fewer[0].row.len()) {
                None => (fewer[0], fewer[0].row.start + index),
                Some(above) => (fewer[1], fewer[1].row.start + above),
            };
            let third = own.row.at(at);
            let other = if third < hub { more[0] } else { more[1] };
            if let Some(there) = other.row.find(third) {
                let first = own.edges.read(at as usize);
                let second = other.edges.read(there as usize);
                let stamps = [
                    args.stamps.atomic_load(first as usize),
                    args.stamps.atomic_load(second as usize),
                ];
                if stamps[0].min(stamps[1]) > place {
                    self.discount(first, stamps[0]);
                    self.discount(second, stamps[1]);
                }
            }
            index += lanes;
        }
    }

    /// The fewer the edges, the more threads share each. The whole block calls this.
    #[inline(always)]
    fn peel(self, Round { start, count, .. }: Round, threads: u32) {
        let lanes =
            (threads / count.max(1)).max(self.args.fewest_lanes).min(MOST_LANES).min(threads);
        let shift = (lanes | 1).ilog2();
        let thread = index_1d() as u32;
        let groups = threads >> shift;
        let mut item = thread >> shift;
        let gathered = dynamic_shared_mem::<u32>();
        if thread_idx_x() == 0 {
            gathered.store(GATHERED, 0);
        }
        sync_threads();
        while thread >> shift < groups && item < count {
            self.break_triangles(start + item, thread & bits_below(shift), 1 << shift);
            item += groups;
        }
        sync_threads();
        let count = gathered.load(GATHERED).min(GATHERED);
        let mut at = thread_idx_x();
        if at == 0 && count != 0 {
            gathered.store(GATHERED + 1, self.next.atomic_add(COUNT, count));
        }
        sync_threads();
        while at < count {
            self.enqueue(gathered.load(at), gathered.load(GATHERED + 1) + at);
            at += block_dim_x();
        }
    }

    /// Queues every edge that is left and has too little support. The whole warp calls this.
    #[inline(always)]
    fn look_over(self, threads: u32) {
        let args = self.args;
        let mut least = u32::MAX;
        let mut at = index_1d() as u32;
        while at - lane_id() < args.entries {
            let mut edge = 0;
            let mut support = u32::MAX;
            if at < args.entries {
                edge = args.upper.values.cast::<u32>().read(at as usize);
                if args.stamps.load(edge as usize) == UNQUEUED {
                    support = args.support.load(edge as usize);
                }
            }
            let weak = warp_vote_ballot(FULL_MASK, support < self.needed);
            if weak != 0 {
                let first =
                    if lane_id() == 0 { self.next.atomic_add(COUNT, weak.count_ones()) } else { 0 };
                let place = from_lane(first, 0) + (weak & bits_below(lane_id())).count_ones();
                if support < self.needed {
                    self.enqueue(edge, place);
                }
            }
            least = least.min(support);
            at += threads;
        }
        let least = warp_reduce(least, u32::min);
        if lane_id() == 0 && !least > self.next.atomic_load(NOT_LEAST) {
            self.next.atomic_max(NOT_LEAST, !least);
        }
    }
}

impl Round {
    /// Whether no later launch would do anything. Once all edges are queued, no triangle matters.
    #[inline(always)]
    pub fn is_last(self, args: &PeelArgs) -> bool {
        self.start + self.count == args.edges
            || (self.count == 0 && self.needed >= args.most_needed)
    }
}

crate::kernel! {
    /// One round, on a grid of any size under 2²⁴ threads.
    PeelRound = "peel_round", |args: &PeelArgs| {
        let of_turn = |later: u32| args.rounds.offset(((args.turn + later) % 3) as usize);
        let round = of_turn(0).read(0);
        let next = of_turn(1).cast::<u32>();
        let threads = grid_dim_x() * block_dim_x();
        let is_last = round.is_last(args);
        let mut peeler = Peeler { args, end: round.start + round.count, needed: round.needed, next };
        if !is_last && round.count != 0 {
            peeler.peel(round, threads);
        } else if !is_last {
            // Levels at which no edge would go are skipped.
            let least = if round.not_least == 0 { 0 } else { !round.not_least };
            peeler.needed = (round.needed.max(least) + 1).min(args.most_needed);
            peeler.look_over(threads);
        }
        if index_1d() == 0 {
            next.store(START, peeler.end);
            next.store(NEEDED, peeler.needed);
            of_turn(2).store(0, Round::zeroed());
        }
    }
}

crate::kernel! {
    /// Writes the values of `upper`, `ends` and `stamps`.
    NumberEdges = "peel_number_edges", |args: &PeelArgs| {
        let upper = Matrix::new(args.upper, constant!(FormA));
        let mut slice = Slice::new(upper, warp_share(args.edges, args.per_warp));
        while let Some(place) = slice.step() {
            if place.live {
                let edge = place.position as usize;
                args.upper.values.cast().store(edge, place.position);
                args.ends.store(edge, key(upper.row_in(place.slot), place.column));
                args.stamps.store(edge, UNQUEUED);
            }
        }
    }
}

/// The arguments of [`MarkLeft`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct MarkLeftArgs {
    /// The numbers of some edges.
    pub edges: Global<u32>,
    /// Each edge's place in the queue.
    pub stamps: Global<u32>,
    /// Gets a bit for each of `edges`.
    pub keep: Global<u32>,
    /// The length of `edges`.
    pub count: u32,
    /// How much of the queue is gone.
    pub gone: u32,
}

crate::kernel! {
    /// One thread for each edge marks it unless it is gone.
    MarkLeft = "peel_mark_left", |args: &MarkLeftArgs| {
        let at = index_1d();
        let count = args.count as usize;
        let is_left = at < count && args.stamps.read(args.edges.read(at) as usize) >= args.gone;
        let bits = warp_vote_ballot(FULL_MASK, is_left);
        if lane_id() == 0 && at < count {
            args.keep.store(at / WARP_SIZE as usize, bits);
        }
    }
}
