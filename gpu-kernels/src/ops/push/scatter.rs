//! A vector times a matrix, for a monoid with an atomic: the terms are dealt out evenly, and each is
//! added straight to its column's word. No count goes to the host, so nothing waits.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::{block_dim_x, grid_dim_x, index_1d};
use warpblas_simt::warp::{
    FULL_MASK, WARP_SIZE, warp_shuffle_idx, warp_vote_any, warp_vote_ballot,
};

use crate::algebra::{BuiltinMonoid, BuiltinSemiring};
use crate::collective::ek_slice::Slice;
use crate::collective::{bits_below, lane_id, warp_scan, warp_share};
use crate::operators::{Atomic, Codec, Monoid};
use crate::ops::factors::Factors;
use crate::primitives::is_given;
use crate::view::{Matrix, View};

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ScatterArgs {
    /// A is one row in any format, and `count` is its positions. B is compressed.
    pub factors: Factors,
    /// The entries that are listed, above the 32 bits of their terms. It starts as zero.
    pub listed: Global<u64>,
    /// For each listed entry, the terms before it. It has one place more, and starts as all ones.
    pub offsets: Global<u32>,
    /// For each listed entry: its position in A, above what turns a term's number into its position in B.
    pub sources: Global<u64>,
    /// An atomic's word for each column, or null if the values are not wanted. They start as zeros.
    pub totals: Global<u64>,
    /// A bit for each column. They start as zeros.
    pub present: Global<u32>,
    /// Gets the value of each column, or zero.
    pub values: Global<u8>,
    /// How many of A's positions a warp lists.
    pub per_warp: u64,
}

crate::kernel! {
    /// Lists the entries of A that have terms, in any order. One atomic claims both their places and
    /// the numbers of their terms, so the offsets ascend.
    ListRows = "push_list", |args: &ScatterArgs| {
        let (a, b) = (args.factors.a(), args.factors.b());
        let mut slice = Slice::blind(a, warp_share(args.factors.count, args.per_warp as u32));
        while !slice.is_done() {
            let (position, live) = slice.take_position();
            let is_entry = live && a.holds(position as usize);
            if warp_vote_any(FULL_MASK, is_entry) {
                let row = b.row(a.column_at(position), is_entry);
                let lanes = warp_vote_ballot(FULL_MASK, !row.is_empty());
                let (before, terms) = warp_scan(row.len());
                let claim = u64::from(lanes.count_ones()) << 32 | u64::from(terms);
                let first = if lane_id() == 0 { args.listed.atomic_add(0, claim) } else { 0 };
                let first = warp_shuffle_idx(FULL_MASK, first, 0);
                if !row.is_empty() {
                    let at = (first >> 32) as usize + (lanes & bits_below(lane_id())).count_ones() as usize;
                    let offset = first as u32 + before;
                    args.offsets.store(at, offset);
                    args.sources.store(at, u64::from(position) << 32 | u64::from(row.start.wrapping_sub(offset)));
                }
            }
        }
    }
}

crate::kernel! {
    /// However many warps there are, they take equal shares of the terms.
    Scatter = "push_scatter", |args: &ScatterArgs| {
        let factors = &args.factors;
        let listed = args.listed.read(0);
        let list = View { offsets: args.offsets, slots: (listed >> 32) as u32, ..Zeroable::zeroed() };
        let per_warp = (listed as u32).div_ceil((grid_dim_x() * block_dim_x()).max(1)) * WARP_SIZE;
        let mut slice = Slice::of_slots(Matrix::new(list, 0), warp_share(listed as u32, per_warp));
        while let Some(term) = slice.step() {
            let source = args.sources.read(term.slot as usize);
            let in_a = (source >> 32) as u32;
            let in_b = term.position.wrapping_add(source as u32);
            let j = factors.b().column_at(in_b);
            if term.live && factors.allows([0, j]) {
                if args.present.atomic_load(j as usize / 32) >> (j % 32) & 1 == 0 {
                    args.present.atomic_or(j as usize / 32, 1 << (j % 32));
                }
                if is_given(args.totals) {
                    let place = [0, factors.a().column_at(in_a), j];
                    let value = factors.term::<BuiltinSemiring>([in_a as usize, in_b as usize], place);
                    BuiltinMonoid::current().commit(args.totals.offset(j as usize), value);
                }
            }
        }
    }
}

crate::kernel! {
    /// A thread for each column turns its word into a value.
    ReadTotals = "push_totals", |args: &ScatterArgs| {
        let monoid = BuiltinMonoid::current();
        let at = index_1d();
        if let (Some(atomic), true) = (Atomic::of(monoid), at < args.factors.b.columns as usize) {
            let is_entry = args.present.read(at / 32) >> (at % 32) & 1 != 0;
            monoid.of.store(args.values, at, if is_entry { atomic.total(args.totals.read(at)) } else { 0 });
        }
    }
}
