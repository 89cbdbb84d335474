//! One pass of a stable radix sort of 64-bit keys, each with an optional source.
//!
//! A block takes one tile. [`CountDigits`] counts its digits, the host scans the counts, and
//! [`ScatterDigits`] orders the tile in shared memory, so that its stores come in runs.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_idx_x, grid_dim_x, sync_threads, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_match_any};

use super::is_given;
use crate::collective::{bits_below, block_scan, from_lane, lane_id};

/// The widest digit.
pub const DIGIT_BITS: u32 = 8;
/// The threads in a block: one for each value of a digit.
pub const BLOCK: u32 = 1 << DIGIT_BITS;
/// The keys that a block takes.
pub const TILE: u32 = BLOCK * ITEMS as u32;

/// The most keys for each thread with which a tile and its sources fit in 48 KB.
const ITEMS: usize = 12;
const WARPS: u32 = BLOCK / WARP_SIZE;

macro_rules! each_item {
    ($item:ident => $body:expr) => {
        crate::unroll!(@ $item, $body, 0 1 2 3 4 5 6 7 8 9 10 11)
    };
}

/// The arguments of [`CountDigits`] and [`ScatterDigits`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SortArgs {
    /// `count` keys.
    pub keys: Global<u64>,
    /// A source for each key. If null, a key's source is its position.
    pub sources: Global<u32>,
    /// Gets the keys.
    pub sorted_keys: Global<u64>,
    /// Gets the sources, unless it is null.
    pub sorted_sources: Global<u32>,
    /// For each digit, a word for each tile: first its count, then where its keys go.
    pub counts: Global<u32>,
    /// The number of keys.
    pub count: u64,
    /// The digit's lowest bit.
    pub shift: u32,
    /// The number of values that a digit takes: a power of two, up to [`BLOCK`].
    pub digits: u32,
}

impl SortArgs {
    #[inline(always)]
    fn digit(&self, key: u64) -> u32 {
        (key >> self.shift) as u32 & (self.digits - 1)
    }

    /// This block's first position, and its number of keys.
    #[inline(always)]
    fn tile(&self) -> (u32, u32) {
        let start = block_idx_x() * TILE;
        (start, TILE.min(self.count as u32 - start))
    }

    /// This thread's keys, of which those past the tile's end are 0.
    #[inline(always)]
    fn read_keys(&self) -> [u64; ITEMS] {
        let (start, len) = self.tile();
        let mut keys = [0; ITEMS];
        each_item!(item => if place_of(item) < len {
            keys[item] = self.keys.read_once((start + place_of(item)) as usize);
        });
        keys
    }
}

/// Where in the tile this thread's `item` is. A warp's keys are consecutive.
#[inline(always)]
fn place_of(item: usize) -> u32 {
    (thread_idx_x() / WARP_SIZE * ITEMS as u32 + item as u32) * WARP_SIZE + lane_id()
}

/// The word of `counts` for this block, and the digit that this thread stands for.
#[inline(always)]
fn count_index() -> usize {
    thread_idx_x() as usize * grid_dim_x() as usize + block_idx_x() as usize
}

crate::kernel! {
    /// Needs a word of shared memory for each thread.
    CountDigits = "sort_count", |args: &SortArgs| {
        let counts = dynamic_shared_mem::<u32>();
        let thread = thread_idx_x();
        let keys = args.read_keys();
        let len = args.tile().1;
        counts.store(thread, 0);
        sync_threads();
        each_item!(item => if place_of(item) < len {
            counts.atomic_add(args.digit(keys[item]), 1);
        });
        sync_threads();
        if thread < args.digits {
            args.counts.store(count_index(), counts.load(thread));
        }
    }
}

/// The shared memory of [`ScatterDigits`], after the words that `block_scan` uses.
#[derive(Clone, Copy)]
struct Stage {
    /// For each warp, a word for each digit: first its count, then its first place in the tile.
    of_warps: Shared<u32>,
    /// For each digit, what turns a place in the ordered tile into one in the output.
    moves: Shared<u32>,
    keys: Shared<u64>,
    sources: Shared<u32>,
}

/// The shared memory that [`ScatterDigits`] needs.
pub const fn scatter_bytes(with_sources: bool) -> u32 {
    4 * (WARPS + WARPS * BLOCK + BLOCK) + TILE * if with_sources { 12 } else { 8 }
}

impl Stage {
    #[inline(always)]
    fn new() -> Self {
        let of_warps = dynamic_shared_mem::<u32>().offset(WARPS);
        let moves = of_warps.offset(WARPS * BLOCK);
        let keys = moves.offset(BLOCK).cast::<u64>();
        Self { of_warps, moves, keys, sources: keys.offset(TILE).cast() }
    }

    #[inline(always)]
    fn of_this_warp(self) -> Shared<u32> {
        self.of_warps.offset(thread_idx_x() / WARP_SIZE * BLOCK)
    }

    /// Counts a key, and gives how many with its digit the warp has had before it. The whole warp
    /// calls this.
    #[inline(always)]
    fn rank(self, digit: u32, live: bool) -> u32 {
        let peers = warp_match_any(FULL_MASK, if live { digit } else { BLOCK });
        let before = (peers & bits_below(lane_id())).count_ones();
        let mut earlier = 0;
        if live && before == 0 {
            earlier = self.of_this_warp().atomic_add(digit, peers.count_ones());
        }
        from_lane(earlier, peers.trailing_zeros()) + before
    }

    /// Turns the counts of this thread's digit into places. The whole block calls this.
    #[inline(always)]
    fn place_digit(self, output: u32) {
        let of_digit = self.of_warps.offset(thread_idx_x());
        let mut total = 0;
        for warp in 0..WARPS {
            total += of_digit.load(warp * BLOCK);
        }
        let mut place = block_scan(total).0;
        self.moves.store(thread_idx_x(), output.wrapping_sub(place));
        for warp in 0..WARPS {
            let count = of_digit.load(warp * BLOCK);
            of_digit.store(warp * BLOCK, place);
            place += count;
        }
    }
}

crate::kernel! {
    /// Needs [`scatter_bytes`] of shared memory.
    ScatterDigits = "sort_scatter", |args: &SortArgs| {
        let stage = Stage::new();
        let thread = thread_idx_x();
        let (start, len) = args.tile();
        let keys = args.read_keys();
        let mut ranks = [0; ITEMS];
        let output = if thread < args.digits { args.counts.read(count_index()) } else { 0 };
        for warp in 0..WARPS {
            stage.of_warps.store(warp * BLOCK + thread, 0);
        }
        sync_threads();
        each_item!(item => if place_of(item) - lane_id() < len {
            ranks[item] = stage.rank(args.digit(keys[item]), place_of(item) < len);
        });
        sync_threads();
        stage.place_digit(output);
        sync_threads();

        each_item!(item => if place_of(item) < len {
            ranks[item] += stage.of_this_warp().load(args.digit(keys[item]));
            stage.keys.store(ranks[item], keys[item]);
        });
        if is_given(args.sorted_sources) {
            each_item!(item => if place_of(item) < len {
                let mut source = start + place_of(item);
                if is_given(args.sources) {
                    source = args.sources.read_once(source as usize);
                }
                stage.sources.store(ranks[item], source);
            });
        }
        sync_threads();

        each_item!(item => {
            let place = item as u32 * BLOCK + thread;
            if place < len {
                let key = stage.keys.load(place);
                let to = stage.moves.load(args.digit(key)).wrapping_add(place) as usize;
                args.sorted_keys.store(to, key);
                if is_given(args.sorted_sources) {
                    args.sorted_sources.store(to, stage.sources.load(place));
                }
            }
        });
    }
}
