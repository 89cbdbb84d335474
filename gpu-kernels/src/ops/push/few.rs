//! A vector with few terms times a matrix, in time that follows the terms alone. One block lists those that
//! the mask allows, and sorts them by column in shared memory. A warp then sums each column's, in a fixed order.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, index_1d, sync_threads, thread_idx_x};
use warpblas_simt::warp::WARP_SIZE;

use crate::collective::{block_scan, group_reduce, lane_id, warp_index};
use crate::operators::{Codec, Monoid, Semiring};
use crate::ops::factors::{Factors, monoid_of};
use crate::primitives::{ROW_SHIFT, is_given, key};

/// Under a mask, so many terms are looked at for each that there is room for.
pub const TERMS_PER_PLACE: u32 = 4;

/// Stands for the entries of a product whose terms were too many.
pub const TOO_MANY: u32 = u32::MAX;

/// The shared memory before the keys: a word for each warp's scan, and a count.
const HEAD_BYTES: u32 = 4 * WARP_SIZE + 8;

/// The shared memory for this many terms, and as many entries of A.
pub const fn shared_bytes(room: u32) -> u32 {
    HEAD_BYTES + 16 * room
}

/// What [`SortTerms`] tells the host.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Found {
    /// Of C, or [`TOO_MANY`].
    pub entries: u32,
    /// Whatever the mask allows.
    pub terms: u32,
}

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct FewArgs {
    /// A is one sparse row of at most `room` entries, and B is compressed.
    pub factors: Factors,
    /// For each allowed term in order: its column, above its position in A.
    pub keys: Global<u64>,
    /// The first key of each entry of C, and the end of the last.
    pub starts: Global<u32>,
    /// Gets the counts.
    pub found: Global<Found>,
    /// Gets C's two offsets.
    pub offsets: Global<u32>,
    /// Gets its columns.
    pub indices: Global<u32>,
    /// Unless it is null, gets its values.
    pub values: Global<u8>,
    /// The most terms that the mask may allow.
    pub room: u32,
    /// Those of C, once they are known.
    pub entries: u32,
}

/// The block's shared memory. The whole block calls each method.
#[derive(Clone, Copy)]
struct Stage {
    /// How many terms the mask has allowed.
    allowed: Shared<u32>,
    keys: Shared<u64>,
    /// For each entry of A, the terms before it.
    before: Shared<u32>,
    /// For each, the first position of its row of B.
    firsts: Shared<u32>,
}

impl Stage {
    #[inline(always)]
    fn new(room: u32) -> Self {
        let keys = dynamic_shared_mem::<u8>().offset(HEAD_BYTES).cast::<u64>();
        let before = keys.offset(room).cast::<u32>();
        let allowed = dynamic_shared_mem::<u32>().offset(WARP_SIZE);
        Self { allowed, keys, before, firsts: before.offset(room) }
    }

    /// Finds the row of B for each entry of A. Gives the number of terms.
    #[inline(always)]
    fn find_rows(self, factors: &Factors) -> u32 {
        let mut terms = 0;
        let mut first = 0;
        while first < factors.count {
            let in_a = first + thread_idx_x();
            let is_live = in_a < factors.count;
            let row = factors.b().row(factors.a().column_at(in_a.min(factors.count - 1)), is_live);
            let (before, total) = block_scan(row.len());
            if is_live {
                self.before.store(in_a, terms + before);
                self.firsts.store(in_a, row.start);
            }
            terms += total;
            first += block_dim_x();
        }
        if thread_idx_x() == 0 {
            self.allowed.store(0, 0);
        }
        sync_threads();
        terms
    }

    /// Lists the allowed terms in any order, as far as there is room. Gives their number.
    #[inline(always)]
    fn list(self, args: &FewArgs, terms: u32) -> u32 {
        let factors = &args.factors;
        let mut term = thread_idx_x();
        while term < terms {
            let mut in_a = 0;
            let mut len = factors.count;
            while len > 1 {
                let half = len / 2;
                in_a += if self.before.load(in_a + half) <= term { half } else { 0 };
                len -= half;
            }
            let j = factors.b().column_at(self.firsts.load(in_a) + (term - self.before.load(in_a)));
            if factors.allows([0, j]) {
                let at = self.allowed.atomic_add(0, 1);
                if at < args.room {
                    self.keys.store(at, key(j, in_a));
                }
            }
            term += block_dim_x();
        }
        sync_threads();
        self.allowed.load(0)
    }

    /// A bitonic sort in which the lesser key always goes first, so that the count need be no power of two.
    #[inline(always)]
    fn sort(self, count: u32) {
        let mut half = 1;
        while half < count {
            let mut stride = half;
            while stride > 0 {
                let flip = if stride == half { 2 * half - 1 } else { stride };
                let mut pair = thread_idx_x();
                while pair < count {
                    let low = 2 * pair - (pair & (stride - 1));
                    if low >= count {
                        break;
                    }
                    self.order(low, low ^ flip, count);
                    pair += block_dim_x();
                }
                sync_threads();
                stride /= 2;
            }
            half *= 2;
        }
    }

    /// One thread calls this.
    #[inline(always)]
    fn order(self, low: u32, high: u32, count: u32) {
        if high < count {
            let first = self.keys.load(low);
            let second = self.keys.load(high);
            if first > second {
                self.keys.store(low, second);
                self.keys.store(high, first);
            }
        }
    }

    /// Writes the sorted keys out, with the start of each column's. Gives the number of columns.
    #[inline(always)]
    fn write(self, args: &FewArgs, count: u32) -> u32 {
        let mut entries = 0;
        let mut first = 0;
        while first < count {
            let at = first + thread_idx_x();
            let mut is_head = false;
            if at < count {
                let key = self.keys.load(at);
                is_head = at == 0 || self.keys.load(at - 1) >> ROW_SHIFT != key >> ROW_SHIFT;
                args.keys.store(at as usize, key);
            }
            let (before, total) = block_scan(is_head.into());
            if is_head {
                args.starts.store((entries + before) as usize, at);
            }
            entries += total;
            first += block_dim_x();
        }
        if thread_idx_x() == 0 {
            args.starts.store(entries as usize, count);
        }
        entries
    }
}

crate::kernel! {
    /// One block, with [`shared_bytes`].
    SortTerms = "push_sort_few", |args: &FewArgs| {
        let stage = Stage::new(args.room);
        let terms = stage.find_rows(&args.factors);
        let most = if args.factors.is_masked() { TERMS_PER_PLACE * args.room } else { args.room };
        let allowed = if terms <= most { stage.list(args, terms) } else { terms };
        let mut entries = TOO_MANY;
        if allowed <= args.room {
            stage.sort(allowed);
            entries = stage.write(args, allowed);
        }
        if thread_idx_x() == 0 {
            args.found.store(0, Found { entries, terms });
        }
    }
}

/// Stores the value of an entry, whose column is `j`. The whole warp calls this.
#[inline(always)]
fn store_sum<S: Semiring>(args: &FewArgs, entry: usize, j: u32) {
    let factors = &args.factors;
    let (monoid, codec) = monoid_of::<S>();
    let mut sum = monoid.neutral();
    let mut at = args.starts.read(entry) + lane_id();
    while at < args.starts.read(entry + 1) {
        let in_a = args.keys.read(at as usize) as u32;
        let k = factors.a().column_at(in_a);
        let in_b = factors.b().row(k, true).lower_bound(j);
        sum = monoid.add(sum, factors.term::<S>([in_a as usize, in_b as usize], [0, k, j]));
        at += WARP_SIZE;
    }
    let sum = group_reduce(monoid, sum, WARP_SIZE);
    if lane_id() == 0 {
        codec.store(args.values, entry, sum);
    }
}

crate::kernel! {
    /// A warp for each entry of C, of which there is at least one.
    SumTerms<S: Semiring> = "push_sum_few", |args: &FewArgs| {
        let entry = warp_index();
        if index_1d() < 2 {
            args.offsets.store(index_1d(), index_1d() as u32 * args.entries);
        }
        if entry < args.entries as usize {
            let j = (args.keys.read(args.starts.read(entry) as usize) >> ROW_SHIFT) as u32;
            if lane_id() == 0 {
                args.indices.store(entry, j);
            }
            if is_given(args.values) {
                store_sum::<S>(args, entry, j);
            }
        }
    }
}
