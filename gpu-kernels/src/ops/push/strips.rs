//! Heavy rows with many terms for their width: a warp takes a strip of one row's columns, and keeps
//! a bit and a sum for each in shared memory.
//!
//! It lays the pieces of B's rows that lie in the strip end to end, and takes 32 terms at a time. The
//! columns of one piece are distinct, so the pieces of a step are added in turn, in the order of `k`.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, block_idx_x, index_1d};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_ballot};

use super::{PushArgs, is_filling};
use crate::collective::sorted::Sorted;
use crate::collective::{
    bits_below, from_lane, group_sum, lane_holding, lane_id, warp_in_block, warp_scan,
};
use crate::operators::{Codec, Monoid, Semiring};
use crate::ops::factors::monoid_of;
use crate::primitives::is_given;
use crate::unroll;

/// The arguments of [`Strips`] and [`CutRows`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct StripArgs {
    /// The product. Its share is the strips that a warp takes together: 1 in the second pass.
    pub push: PushArgs,
    /// The slots of A to multiply.
    pub slots: Global<u32>,
    /// For each of those and each strip: its entries, and in the second pass the sum of those before.
    pub counts: Global<u32>,
    /// Unless it is null, for each slot of B: the position at which each strip starts, and the last ends.
    pub cuts: Global<u32>,
    /// The number of `slots`.
    pub rows: u32,
    /// The columns in a strip: a multiple of 128.
    pub width: u32,
}

/// The shared memory of a warp that takes this many columns, for values of this size: 0 in the first pass.
pub const fn shared_bytes(columns: u32, size: u32) -> u32 {
    columns / 8 + columns * size
}

impl StripArgs {
    /// The first position in a slot of B whose column is in this strip or a later one.
    #[inline(always)]
    fn search(&self, slot: u32, strip: u32) -> u32 {
        self.push.factors.b().slot(slot).lower_bound(strip.saturating_mul(self.width))
    }

    /// The part of row `k` of B that lies in some strips.
    #[inline(always)]
    fn piece(&self, k: u32, [first, end]: [u32; 2]) -> Sorted {
        let b = self.push.factors.b();
        let Some(slot) = b.slot_of(k) else { return b.run(0, 0) };
        if is_given(self.cuts) {
            let cuts = self.cuts.offset(slot as usize * (self.push.strips as usize + 1));
            return b.run(cuts.read(first as usize), cuts.read(end as usize));
        }
        let rest = b.run(self.search(slot, first), b.slot(slot).end);
        b.run(rest.start, rest.gallop(end.saturating_mul(self.width)))
    }
}

crate::kernel! {
    /// A thread for each word of `cuts`.
    CutRows = "push_cut_rows", |args: &StripArgs| {
        let at = index_1d();
        let per_slot = args.push.strips as usize + 1;
        if at / per_slot < args.push.factors.b.slots as usize {
            args.cuts.store(at, args.search((at / per_slot) as u32, (at % per_slot) as u32));
        }
    }
}

/// A warp's work, and its shared memory.
#[derive(Clone, Copy)]
struct Task {
    slot: u32,
    /// The first of its strips, and the end of them.
    strips: [u32; 2],
    first_column: u32,
    bits: Shared<u32>,
    sums: Shared<u8>,
}

/// Adds the terms of 32 entries of A from `first` on. The whole warp calls this.
#[inline(always)]
fn add_entries<S: Semiring>(args: &StripArgs, task: Task, first: u32, end: u32) {
    let factors = &args.push.factors;
    let (monoid, codec) = monoid_of::<S>();
    let lane = lane_id();
    let a = factors.a();
    let b = factors.b();
    let row = factors.a().row_in(task.slot);
    let piece = if first + lane < end {
        args.piece(a.column_at(first + lane), task.strips)
    } else {
        b.run(0, 0)
    };
    let (before, total) = warp_scan(piece.len());
    let mut base = 0;
    while base < total {
        // Two steps, so that their loads are in flight together. Spare lanes repeat the last term.
        let mut sources = [0; 2];
        let mut columns = [0; 2];
        let mut terms = [monoid.neutral(); 2];
        unroll!(step in 2 => {
            let term = (base + step as u32 * WARP_SIZE + lane).min(total - 1);
            let source = lane_holding(before, term);
            let in_a = first + source;
            let in_b = from_lane(piece.start.wrapping_sub(before), source).wrapping_add(term);
            sources[step] = source;
            columns[step] = b.column_at(in_b);
            if is_filling() {
                let place = [row, a.column_at(in_a), columns[step]];
                terms[step] = factors.term::<S>([in_a as usize, in_b as usize], place);
            }
        });
        unroll!(step in 2 => {
            let at = columns[step] - task.first_column;
            let mut is_due = base + lane < total;
            if is_due {
                task.bits.atomic_or(at / 32, 1 << (at % 32));
            }
            let mut waiting = if is_filling() { warp_vote_ballot(FULL_MASK, is_due) } else { 0 };
            while waiting != 0 {
                if from_lane(sources[step], waiting.trailing_zeros()) == sources[step] && is_due {
                    codec.store_shared(task.sums, at, monoid.add(codec.load_shared(task.sums, at), terms[step]));
                    is_due = false;
                }
                sync_warp(FULL_MASK);
                waiting = warp_vote_ballot(FULL_MASK, is_due);
            }
            base += WARP_SIZE;
        });
    }
}

/// Clears the bits that the mask does not allow.
#[inline(always)]
fn apply_mask(args: &StripArgs, task: Task, words: u32) {
    let factors = &args.push.factors;
    let mut word = lane_id();
    while word < words {
        let mut left = task.bits.load(word);
        let mut kept = 0;
        while left != 0 {
            let bit = left.trailing_zeros();
            let place = [factors.a().row_in(task.slot), task.first_column + 32 * word + bit];
            kept |= u32::from(factors.allows(place)) << bit;
            left &= left - 1;
        }
        task.bits.store(word, kept);
        word += WARP_SIZE;
    }
}

/// The whole warp calls this.
#[inline(always)]
fn count(args: &StripArgs, task: Task, counts: Global<u32>) {
    let words = args.width / 32;
    let mut all = 0;
    for strip in task.strips[0]..task.strips[1] {
        let mut word = lane_id();
        let mut set = 0;
        while word < words {
            set += task.bits.load((strip - task.strips[0]) * words + word).count_ones();
            word += WARP_SIZE;
        }
        let set = group_sum(set, WARP_SIZE);
        all += set;
        if lane_id() == 0 {
            counts.store(strip as usize, set);
        }
    }
    if lane_id() == 0 && all > 0 {
        args.push.offsets.atomic_add(task.slot as usize, all);
        args.push.entries.atomic_add(0, all.into());
    }
}

#[inline(always)]
fn fill<S: Semiring>(args: &StripArgs, task: Task, counts: Global<u32>) {
    let codec = monoid_of::<S>().1;
    let lane = lane_id();
    let mut next = args.push.offsets.read(task.slot as usize)
        + (counts.read(task.strips[0] as usize) - counts.read(0));
    for word in 0..args.width / 32 {
        let bits = task.bits.load(word);
        if bits >> lane & 1 != 0 {
            let at = (next + (bits & bits_below(lane)).count_ones()) as usize;
            args.push.indices.store(at, task.first_column + 32 * word + lane);
            codec.store(args.push.values, at, codec.load_shared(task.sums, 32 * word + lane));
        }
        next += bits.count_ones();
    }
}

crate::kernel! {
    /// A warp for each listed slot and share of the strips, with [`shared_bytes`] of its own.
    Strips<S: Semiring> = "push_strips", |args: &StripArgs| {
        let push = &args.push;
        let warp = warp_in_block();
        let (monoid, codec) = monoid_of::<S>();
        let number = block_idx_x() as usize * (block_dim_x() / WARP_SIZE) as usize + warp as usize;
        let per_row = push.strips.div_ceil(push.share.max(1)).max(1) as usize;
        let listed = number / per_row;
        let first = (number % per_row) as u32 * push.share;
        if listed >= args.rows as usize {
            return;
        }
        let columns = push.share * args.width;
        let size = if is_filling() { codec.size() as u32 } else { 0 };
        let sums = dynamic_shared_mem::<u8>().offset(warp * shared_bytes(columns, size));
        let task = Task {
            slot: args.slots.read(listed),
            strips: [first, push.strips.min(first + push.share)],
            first_column: first * args.width,
            bits: sums.offset(columns * size).cast(),
            sums,
        };
        let mut at = lane_id();
        while at < if is_filling() { columns } else { columns / 32 } {
            if at < columns / 32 {
                task.bits.store(at, 0);
            }
            if is_filling() {
                codec.store_shared(sums, at, monoid.neutral());
            }
            at += WARP_SIZE;
        }
        sync_warp(FULL_MASK);

        let mut entries = push.factors.a().slot(task.slot);
        while entries.start < entries.end {
            add_entries::<S>(args, task, entries.start, entries.end);
            entries.start += WARP_SIZE;
        }
        sync_warp(FULL_MASK);
        if push.factors.is_masked() {
            apply_mask(args, task, columns / 32);
            sync_warp(FULL_MASK);
        }
        let counts = args.counts.offset(listed * push.strips as usize);
        if is_filling() { fill::<S>(args, task, counts) } else { count(args, task, counts) }
    }
}
