//! Sparse × vector, by streaming A: a warp takes a share, a chunk of entries at a time.
//!
//! A lane multiplies four consecutive entries. A segmented scan sums them, and leaves each row's sum
//! in shared memory at its last entry, where a lane for each row collects it. The cost of a chunk does
//! not depend on the lengths of its rows.
//!
//! The loads of B are what bound it. A block that [`Keeps`] some of B's values takes many shares.

use bytemuck::Zeroable;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_all, warp_vote_ballot};

use super::PullArgs;
use super::hot::{Hot, Keeps};
use super::shares::Share;
use crate::collective::{from_lane, lane_id, warp_in_block};
use crate::operators::{Codec, Monoid, Semiring, Sum};
use crate::ops::factors::{Factor, Factors, is_flipped, monoid_of};
use crate::primitives::is_given;
use crate::unroll;
use crate::view::Form;

/// The entries in one step of a warp.
const STEP: u32 = 4 * WARP_SIZE;

/// The entries in a chunk: two steps, whose loads are in flight together.
const CHUNK: u32 = 2 * STEP;

/// The shared memory of a warp, for sums of this size, and a B that may be a bitmap.
pub const fn shared_bytes(size: u32, is_bitmap: bool) -> u32 {
    CHUNK * (size + 1 + is_bitmap as u32)
}

/// A sum, and whether it has a term. That is tracked only if B is a bitmap.
struct Partial<M: Monoid>(Sum<M>, bool);

impl<M: Monoid> Clone for Partial<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Monoid> Copy for Partial<M> {}

impl<M: Monoid> Partial<M> {
    #[inline(always)]
    fn empty() -> Self {
        Self(M::current().neutral(), false)
    }

    #[inline(always)]
    fn plus(self, later: Self) -> Self {
        Self(M::current().add(self.0, later.0), self.1 | later.1)
    }

    /// The whole warp calls this.
    #[inline(always)]
    fn of_lane(self, source: u32, is_tracked: bool) -> Self {
        let has_term = is_tracked && from_lane(self.1.into(), source) != 0;
        Self(M::current().codec().of_lane(self.0, source), has_term)
    }
}

/// A warp's shared memory, with a place for each entry of a chunk.
#[derive(Clone, Copy)]
struct Stage {
    sums: Shared<u8>,
    /// 1 at the last entry of a row, and else 0.
    tails: Shared<u8>,
    has_terms: Shared<u8>,
}

/// What a lane reads for its four entries in each step of a chunk.
struct Loads<S: Semiring> {
    columns: [[u32; 4]; 2],
    x: [[Factor<S::A>; 4]; 2],
    y: [[Factor<S::B>; 4]; 2],
}

/// A's values for this lane's quads, in a chunk that ends at position `end`.
#[inline(always)]
fn of_a<C: Codec>(factors: &Factors, codec: C, quads: [u32; 2], end: u32) -> [[C::Value; 4]; 2] {
    let a = factors.a();
    let mut values = [[Zeroable::zeroed(); 4]; 2];
    if end.max(1).div_ceil(4) <= factors.count / 4 && !a.is(Form::ISO) {
        unroll!(step in 2 => values[step] = codec.read_quad_once(a.view.values, quads[step] as usize));
    } else {
        unroll!(step in 2 => values[step] = a.last_value_quad(codec, quads[step], factors.count));
    }
    values
}

impl<S: Semiring> Loads<S> {
    /// Starts the loads for a chunk, all before any is used.
    #[inline(always)]
    fn start(factors: &Factors, hot: Hot, share: &Share, base: u32) -> Self {
        let end = (base + CHUNK).min(share.positions.end);
        let mut quads = [0; 2];
        let mut columns = [[0; 4]; 2];
        unroll!(step in 2 => {
            // Outside the share, its nearest quad is read again: a branch would keep the loads apart.
            quads[step] = (base + step as u32 * STEP + 4 * lane_id()).max(share.positions.start).min(end.max(1) - 1) / 4;
            columns[step] = factors.a.indices.read_quad_once(quads[step] as usize);
        });
        let first = S::current().a();
        let second = S::current().b();
        let (mut x, mut y) = ([[Zeroable::zeroed(); 4]; 2], [[Zeroable::zeroed(); 4]; 2]);
        if is_flipped() {
            y = second.map_or(
                y,
                #[inline(always)]
                |codec| of_a(factors, codec, quads, end),
            );
            x = first.map_or(
                x,
                #[inline(always)]
                |codec| hot.read(factors.b(), codec, columns),
            );
        } else {
            x = first.map_or(
                x,
                #[inline(always)]
                |codec| of_a(factors, codec, quads, end),
            );
            y = second.map_or(
                y,
                #[inline(always)]
                |codec| hot.read(factors.b(), codec, columns),
            );
        }
        Self { columns, x, y }
    }

    /// Looking a bit up costs as much as the value did, so only a value that may be a gap's has that done.
    #[inline(always)]
    fn is_entry_of_b(&self, factors: &Factors, step: usize, k: usize) -> bool {
        let b = factors.b();
        let may_be_gap = match (is_flipped(), S::current().a(), S::current().b()) {
            _ if b.is(Form::ISO) => true,
            (true, Some(codec), _) => codec.may_be_gap(self.x[step][k]),
            (false, _, Some(codec)) => codec.may_be_gap(self.y[step][k]),
            _ => true,
        };
        !may_be_gap || b.holds(self.columns[step][k] as usize)
    }

    /// A step's terms, from position `first` on. Those outside the share are empty.
    #[inline(always)]
    fn terms(
        &self,
        factors: &Factors,
        share: &Share,
        step: usize,
        first: u32,
    ) -> [Partial<S::Monoid>; 4] {
        let mut terms = [Partial::empty(); 4];
        unroll!(k in 4 => {
            let a = factors.a();
            let position = first + k as u32;
            let column = self.columns[step][k];
            if share.positions.contains(&position) & self.is_entry_of_b(factors, step, k) {
                let row = if S::current().is_positional() { a.row_in(a.slot_holding(position)) } else { 0 };
                terms[k] = Partial(factors.multiply::<S>((self.x[step][k], self.y[step][k]), [row, column, 0]), true);
            }
        });
        terms
    }
}

/// Sums one step's terms, stages the sums of the rows that end in it, and gives what is left over.
#[inline(always)]
fn scan<M: Monoid>(
    stage: Stage,
    first: u32,
    terms: [Partial<M>; 4],
    carry: Partial<M>,
    is_tracked: bool,
) -> Partial<M> {
    let lane = lane_id();
    let tails = stage.tails.cast::<u32>().load(first / 4);
    stage.tails.cast::<u32>().store(first / 4, 0);
    let is_tail = |k: usize| tails >> (8 * k) & 1 != 0;
    let mut open = if lane == 0 { carry } else { Partial::empty() };
    unroll!(k in 4 => open = if is_tail(k) { Partial::empty() } else { open.plus(terms[k]) });

    let restarts = warp_vote_ballot(FULL_MASK, lane == 0 || tails != 0);
    let since_restart = (restarts << (WARP_SIZE - 1 - lane)).leading_zeros();
    unroll!(@ step, {
        let earlier = open.of_lane(lane.wrapping_sub(1 << step), is_tracked);
        if since_restart >= 1 << step {
            open = earlier.plus(open);
        }
    }, 0 1 2 3 4);

    // Lane 0 gets the last lane's sum, which is the next carry.
    let before = open.of_lane(lane + WARP_SIZE - 1, is_tracked);
    let mut sum = if lane == 0 { carry } else { before };
    unroll!(k in 4 => {
        sum = if k > 0 && is_tail(k.saturating_sub(1)) { terms[k] } else { sum.plus(terms[k]) };
        if is_tail(k) {
            M::current().codec().store_shared(stage.sums, first + k as u32, sum.0);
            if is_tracked {
                stage.has_terms.store(first + k as u32, sum.1.into());
            }
        }
    });
    before
}

/// 32 slots, one for each lane. A warp holds them until all have ended, so it reads each offset once.
#[derive(Clone, Copy)]
struct Window {
    first: u32,
    /// Where this lane's ends: at 0 if it is before the share, and never if it is after.
    end: u32,
    /// Whether it has an entry in the share.
    has_entry: bool,
}

impl Window {
    #[inline(always)]
    fn new(factors: &Factors, share: &Share, first: u32) -> Self {
        let slot = first + lane_id();
        if !share.slots.contains(&slot) {
            return Self {
                first,
                end: if slot < share.slots.start { 0 } else { u32::MAX },
                has_entry: false,
            };
        }
        let row = factors.a().slot(slot);
        Self { first, end: row.end, has_entry: row.end > row.start.max(share.positions.start) }
    }

    /// The place in a chunk of this lane's last entry, if it is there.
    #[inline(always)]
    fn tail_in(self, base: u32) -> Option<u32> {
        Some(self.end.wrapping_sub(base + 1)).filter(|&at| self.has_entry && at < CHUNK)
    }

    /// The whole warp calls this.
    #[inline(always)]
    fn ends_by(self, end: u32) -> bool {
        warp_vote_all(FULL_MASK, self.end <= end)
    }

    /// The whole warp calls this.
    #[inline(always)]
    fn store<M: Monoid>(self, args: &PullArgs, share: &Share, sum: Partial<M>) {
        if share.slots.contains(&(self.first + lane_id())) {
            let value = if sum.1 { sum.0 } else { Zeroable::zeroed() };
            M::current().codec().store(args.values, (self.first + lane_id()) as usize, value);
        }
        let bits = warp_vote_ballot(FULL_MASK, sum.1);
        if lane_id() == 0 && bits != 0 && is_given(args.present) {
            args.present.atomic_or((self.first / WARP_SIZE) as usize, bits);
        }
    }
}

#[inline(always)]
fn pull<S: Semiring>(args: &PullArgs, stage: Stage, hot: Hot, number: usize) {
    let factors = &args.factors;
    let share = args.share(number);
    let lane = lane_id();
    let codec = monoid_of::<S>().1;
    let is_tracked = factors.b().is(Form::BITMAP);
    // Steps start with a cache line, and windows with a word of bits.
    let mut base = share.positions.start / 32 * 32;
    let mut asked = share.slots.start / 32 * 32;
    let mut window = Window::new(factors, &share, asked);
    let [mut carry, mut sum] = [Partial::<S::Monoid>::empty(); 2];
    unroll!(step in 2 => stage.tails.cast::<u32>().store(step as u32 * WARP_SIZE + lane, 0));
    loop {
        let end = (base + CHUNK).min(share.positions.end);
        // Asking for the entries too would cost as many requests to the L2 cache as it spares waits.
        if asked < window.first + CHUNK {
            if asked + 8 * lane <= share.slots.end {
                factors.a.offsets.prefetch((asked + 8 * lane) as usize);
            }
            asked += 8 * WARP_SIZE;
        }
        let loads = Loads::<S>::start(factors, hot, &share, base);
        sync_warp(FULL_MASK);
        let mut ahead = window;
        loop {
            if let Some(at) = ahead.tail_in(base) {
                stage.tails.store(at, 1);
            }
            if !ahead.ends_by(end) {
                break;
            }
            ahead = Window::new(factors, &share, ahead.first + WARP_SIZE);
        }
        sync_warp(FULL_MASK);
        unroll!(step in 2 => {
            let first = step as u32 * STEP + 4 * lane;
            carry = scan(stage, first, loads.terms(factors, &share, step, base + first), carry, is_tracked);
        });
        sync_warp(FULL_MASK);
        loop {
            if let Some(at) = window.tail_in(base) {
                sum = Partial(
                    codec.load_shared(stage.sums, at),
                    !is_tracked || stage.has_terms.load(at) != 0,
                );
            }
            if window.first == ahead.first {
                break;
            }
            window.store(args, &share, core::mem::replace(&mut sum, Partial::empty()));
            let next = window.first + WARP_SIZE;
            window = if next == ahead.first { ahead } else { Window::new(factors, &share, next) };
        }
        base += CHUNK;
        if base >= share.positions.end {
            break;
        }
    }
    window.store(args, &share, sum);
    if lane == 0 {
        let has_entry = share.positions.end
            > factors.a().offsets().at(share.slots.end).max(share.positions.start);
        codec.store(args.carries, number, carry.0);
        args.carried.store(number, if is_tracked { carry.1 } else { has_entry }.into());
    }
}

crate::kernel! {
    /// A warp for each share, with [`shared_bytes`] of its own, or if it [`Keeps`] values any number of
    /// warps, and then room for those. It takes no mask.
    PullEntries<S: Semiring> = "pull_entries", |args: &PullArgs| {
        let factors = &args.factors;
        let warps = block_dim_x() / WARP_SIZE;
        let size = monoid_of::<S>().1.size() as u32;
        let stage_of = |warp: u32| dynamic_shared_mem::<u8>().offset(warp * shared_bytes(size, factors.b().is(Form::BITMAP)));
        if args.least_repeats != 0 && (args.cuts.read(args.shares as usize + 1) != 0) != Keeps::Sampled.is_current() {
            return;
        }
        let hot = match is_flipped() {
            true => Hot::fill(args, stage_of(warps), S::current().a()),
            false => Hot::fill(args, stage_of(warps), S::current().b()),
        };
        let warp = warp_in_block();
        let sums = stage_of(warp);
        let tails = stage_of(warp).offset(CHUNK * size);
        // A last turn that is not full is spread over the blocks, unless neighbours can share the L1 cache.
        let mut number = match Keeps::Sampled.is_current() {
            true => warp as usize * grid_dim_x() as usize + block_idx_x() as usize,
            false => block_idx_x() as usize * warps as usize + warp as usize,
        };
        while number < args.shares as usize {
            pull::<S>(args, Stage { sums, tails, has_terms: tails.offset(CHUNK) }, hot, number);
            if Keeps::Nothing.is_current() {
                break;
            }
            number += (grid_dim_x() * warps) as usize;
        }
    }
}
