//! The second pass over light rows: each term is added at the rank that [`tiles`](super::tiles) gave it.
//!
//! A group of lanes takes a row, and keeps its entries in shared memory, a window at a time. It takes A's
//! entries in order, with its lanes across the row of B. A warp makes its groups as small as its next
//! rows allow.

use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_any, warp_vote_ballot};

use super::{Method, PushArgs};
use crate::collective::{from_lane, lane_id, warp_in_block, warp_share};
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Semiring};
use crate::ops::factors::monoid_of;
use crate::unroll;

/// The shared memory of a warp whose lanes each hold this many entries, with values of this size.
pub const fn shared_bytes(per_lane: u32, size: u32) -> u32 {
    WARP_SIZE * per_lane * (4 + size)
}

/// The entries that a lane holds.
#[inline(always)]
fn per_lane() -> u32 {
    constant!(Mode).max(1)
}

/// A row of C, or with no entries one that is not made here.
#[derive(Clone, Copy)]
struct Row {
    slot: u32,
    first_entry: u32,
    entries: u32,
}

/// Some lanes, and their part of shared memory.
#[derive(Clone, Copy)]
struct Group {
    lanes: u32,
    /// This lane's number among them.
    member: u32,
    columns: Shared<u32>,
    sums: Shared<u8>,
}

/// Adds the terms whose entries are among the `count` from the row's `first` on. The whole warp calls this.
#[inline(always)]
fn add_terms<S: Semiring>(args: &PushArgs, group: Group, row: Row, [first, count]: [u32; 2]) {
    let factors = &args.factors;
    let (monoid, codec) = monoid_of::<S>();
    let (a, b) = (factors.a(), factors.b());
    let mut of_a = a.run(0, 0);
    let mut ranks = args.ranks;
    let mut first_rank = first;
    let mut i = 0;
    if count > 0 {
        let start = args.rank_starts.read(row.slot as usize);
        of_a = a.slot(row.slot);
        i = a.row_in(row.slot);
        ranks = ranks.offset((start >> 16) as usize);
        first_rank = first + u32::from(start as u16);
    }
    while warp_vote_any(FULL_MASK, !of_a.is_empty()) {
        let sources = of_a.len().min(group.lanes);
        let live = group.member < of_a.len();
        let mine = b.row(if live { of_a.at(of_a.start + group.member) } else { 0 }, live);
        let mut source = 0;
        while warp_vote_any(FULL_MASK, source < sources) {
            let lane = lane_id() - group.member + source;
            let in_a = of_a.start + source;
            let of_b = b.run(from_lane(mine.start, lane), from_lane(mine.end, lane));
            let mut term = group.member;
            while term < of_b.len() {
                let in_b = of_b.start + term;
                let at = u32::from(ranks.read(term as usize)).wrapping_sub(first_rank);
                let place = [i, of_a.at(in_a), of_b.at(in_b)];
                let value = factors.term::<S>([in_a as usize, in_b as usize], place);
                // The sum is made even if it is not due, or the other loads would wait for the rank's.
                let is_due = at < count;
                let sum = monoid.add(
                    if is_due { codec.load_shared(group.sums, at) } else { monoid.neutral() },
                    value,
                );
                if is_due {
                    group.columns.store(at, place[2]);
                    codec.store_shared(group.sums, at, sum);
                }
                term += group.lanes;
            }
            sync_warp(FULL_MASK);
            ranks = ranks.offset(of_b.len() as usize);
            source += 1;
        }
        of_a.start += sources;
    }
}

/// The whole warp calls this.
#[inline(always)]
fn make<S: Semiring>(args: &PushArgs, group: Group, row: Row) {
    let (monoid, codec) = monoid_of::<S>();
    let mut done = 0;
    while warp_vote_any(FULL_MASK, done < row.entries) {
        let count = (row.entries - done).min(group.lanes * per_lane());
        let mut at = group.member;
        while at < count {
            codec.store_shared(group.sums, at, monoid.neutral());
            at += group.lanes;
        }
        sync_warp(FULL_MASK);
        add_terms::<S>(args, group, row, [done, count]);
        at = group.member;
        while at < count {
            let entry = (row.first_entry + done + at) as usize;
            args.indices.store(entry, group.columns.load(at));
            codec.store(args.values, entry, codec.load_shared(group.sums, at));
            at += group.lanes;
        }
        sync_warp(FULL_MASK);
        done += count;
    }
}

crate::kernel! {
    /// A warp takes a share of at most 32 slots of A, with [`shared_bytes`] of its own. `Mode` is the entries
    /// that a lane holds.
    Ranked<S: Semiring> = "push_ranked", |args: &PushArgs| {
        let size = monoid_of::<S>().1.size() as u32;
        let share = warp_share(args.factors.a.slots, args.share);
        let slot = share.start + lane_id();
        let rows = share.end - share.start;
        let mut first_entry = 0;
        let mut entries = 0;
        let mut wanted = 0;
        if lane_id() < rows && let (weight, Method::Tiles) = args.weigh(slot) {
            first_entry = args.offsets.read(slot as usize);
            entries = args.offsets.read(slot as usize + 1) - first_entry;
            if entries > 0 {
                let ranks = args.ranks.offset((args.rank_starts.read(slot as usize) >> 16) as usize);
                unroll!(sector in 4 => ranks.prefetch(16 * sector));
                let first = args.factors.a().slot(slot).start as usize;
                args.factors.a.indices.prefetch(first);
                args.factors.a.values.prefetch(first * size as usize);
            }
            let mean_length = weight as u32 / args.factors.a().slot(slot).len().max(1);
            wanted = entries.div_ceil(per_lane()).max(mean_length.saturating_sub(1));
        }
        let sums = dynamic_shared_mem::<u8>().offset(warp_in_block() * shared_bytes(per_lane(), size));
        let columns = sums.offset(WARP_SIZE * per_lane() * size).cast::<u32>();
        let mut done = 0;
        while done < rows {
            let mut shift = 5;
            unroll!(@ smaller, {
                let too_large = warp_vote_ballot(FULL_MASK, wanted > 1 << smaller) >> done;
                shift = if too_large.trailing_zeros() >= WARP_SIZE >> smaller { smaller as u32 } else { shift };
            }, 4 3 2);
            let member = lane_id() % (1 << shift);
            let lane = done + (lane_id() >> shift);
            let first = (lane_id() - member) * per_lane();
            let group = Group { lanes: 1 << shift, member, columns: columns.offset(first), sums: sums.offset(first * size) };
            let first_entry = from_lane(first_entry, lane);
            let entries = from_lane(entries, lane);
            make::<S>(args, group, Row { slot: share.start + lane, first_entry, entries: if lane < rows { entries } else { 0 } });
            done += WARP_SIZE >> shift;
        }
    }
}
