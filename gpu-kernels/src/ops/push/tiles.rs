//! The first pass over light rows: a block takes as many consecutive rows as it can hold the terms of,
//! eight to a thread. A `Trie` ranks the terms by row and column, which gives each its entry of C.

use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, block_idx_x, sync_threads, thread_idx_x};
use warpblas_simt::warp::{WARP_SIZE, warp_reduce};

use super::PushArgs;
use super::trie::{DIGIT, ITEMS, NO_KEY, Trie};
use crate::collective::{block_scan, lane_id};
use crate::unroll;

/// The most terms and entries of A, together, that a block of this many threads holds.
pub const fn tile_weight(block: u32) -> u32 {
    ITEMS as u32 * block
}

/// The shared memory of a block.
pub const fn shared_bytes(block: u32) -> u32 {
    4 * (WARP_SIZE + 4) + 12 * (block + 4) + 2 * block + 10 * tile_weight(block)
}

/// A block's shared memory, after the words that `block_scan` uses.
#[derive(Clone, Copy)]
struct Stage {
    /// The greatest column, the complement of the least, and in two words the place of the block's ranks.
    greatest: Shared<u32>,
    /// The weight of the block's rows before each one, and of all.
    weights: Shared<u32>,
    /// The position in A at which each of those rows starts, and the last ends.
    starts: Shared<u32>,
    /// The terms of the light ones before each.
    terms: Shared<u32>,
    /// A bit for each term that is the first of its source.
    heads: Shared<u32>,
    /// For each word of `heads`, the source of its first term.
    first_sources: Shared<u32>,
    /// For each *source*, an entry of A that has terms: what turns a term's number into its position in
    /// B, and above that the row in the tile.
    sources: Shared<u64>,
    trie: Trie,
}

impl Stage {
    #[inline(always)]
    fn new() -> Self {
        let block = block_dim_x();
        let weight = tile_weight(block_dim_x());
        let greatest = dynamic_shared_mem::<u32>().offset(WARP_SIZE);
        let weights = greatest.offset(4);
        let starts = weights.offset(block + 4);
        let terms = starts.offset(block + 4);
        let heads = terms.offset(block + 4);
        let first_sources = heads.offset(block / 4);
        let sources = first_sources.offset(block / 4).cast::<u64>();
        let words = sources.offset(weight / 2).cast::<u32>();
        let trie = Trie { words, ranks: words.offset(weight).cast(), nodes: 0 };
        Self { greatest, weights, starts, terms, heads, first_sources, sources, trie }
    }
}

/// The last of `count` ascending words that is at most `key`, as the first is.
#[inline(always)]
fn last_at_most(words: Shared<u32>, count: u32, key: u32) -> u32 {
    let mut at = 0;
    let mut later = count - 1;
    while later > 0 {
        let probe = at + later - later / 2;
        at = if words.load(probe) <= key { probe } else { at };
        later /= 2;
    }
    at
}

/// Some consecutive slots of A.
#[derive(Clone, Copy)]
struct Tile {
    first_slot: u32,
    rows: u32,
    /// Their part of [`Stage::starts`].
    starts: Shared<u32>,
    /// Their part of [`Stage::terms`].
    terms: Shared<u32>,
}

/// Lists the sources, and gives the number of terms. The whole block calls this.
#[inline(always)]
fn list_sources(args: &PushArgs, stage: Stage, tile: Tile) -> u32 {
    let thread = thread_idx_x();
    let end = tile.starts.load(tile.rows);
    sync_threads();
    if thread < block_dim_x() / 4 {
        stage.heads.store(thread, 0);
    }
    if thread < 2 {
        stage.greatest.store(thread, 0);
    }
    // The terms so far, and above them the sources.
    let mut first = tile.starts.load(0);
    let mut counts = 0;
    while first < end {
        let position = first + thread;
        let live = first + thread < end;
        let k = if live { args.factors.a().column_at(position) } else { 0 };
        let of_b = args.factors.b().row(k, live);
        let (before, total) = block_scan(of_b.len() | u32::from(!of_b.is_empty()) << 16);
        if !of_b.is_empty() {
            let term = (counts + before) & 0xffff;
            let source = (counts + before) >> 16;
            let row = last_at_most(tile.starts, tile.rows, position);
            stage
                .sources
                .store(source, u64::from(row) << 32 | u64::from(of_b.start.wrapping_sub(term)));
            stage.heads.atomic_or(term / 32, 1 << (term % 32));
            let mut word = term.div_ceil(32);
            while 32 * word < term + of_b.len() {
                stage.first_sources.store(word, source);
                word += 1;
            }
        }
        first += block_dim_x();
        counts += total;
    }
    sync_threads();
    counts & 0xffff
}

/// A term's position in B, and its row in the tile. Its lane is its number's.
#[inline(always)]
fn locate(stage: Stage, term: u32) -> (u32, u32) {
    let later_heads = (stage.heads.load(term / 32) & !1) << (31 - lane_id());
    let source = stage.sources.load(stage.first_sources.load(term / 32) + later_heads.count_ones());
    (term.wrapping_add(source as u32), (source >> 32) as u32)
}

#[inline(always)]
fn bits_of(greatest: u32) -> u32 {
    u32::BITS - greatest.leading_zeros()
}

/// Stores the ranks of a tile's terms, and counts its entries. The whole block calls this.
#[inline(always)]
fn rank(args: &PushArgs, stage: Stage, tile: Tile) -> u32 {
    let factors = &args.factors;
    let thread = thread_idx_x();
    let terms = list_sources(args, stage, tile);
    if terms == 0 {
        return 0;
    }
    let term = |item: usize| item as u32 * block_dim_x() + thread;
    let mut columns = [0; ITEMS];
    let mut rows = [NO_KEY; ITEMS];
    let mut greatest = [0; 2];
    unroll!(item in 8 => if term(item) < terms {
        let (in_b, row) = locate(stage, term(item));
        columns[item] = factors.b().column_at(in_b);
        rows[item] = row;
    });
    unroll!(item in 8 => if term(item) < terms {
        greatest = [greatest[0].max(columns[item]), greatest[1].max(!columns[item])];
        if factors.is_masked() && !factors.allows([factors.a().row_in(tile.first_slot + rows[item]), columns[item]]) {
            rows[item] = NO_KEY;
        }
    });
    unroll!(which in 2 => {
        let of_warp = warp_reduce(greatest[which], u32::max);
        if lane_id() == 0 {
            stage.greatest.atomic_max(which as u32, of_warp);
        }
    });
    sync_threads();

    // The first nodes are the row and as many of the column's top bits as there are words for.
    let least = !stage.greatest.load(1);
    let width = bits_of(stage.greatest.load(0) - least);
    let spare = tile_weight(block_dim_x()).ilog2() - bits_of(tile.rows - 1);
    let mut rest = width.saturating_sub(spare).div_ceil(DIGIT).max(1) * DIGIT;
    let top = width.saturating_sub(rest);
    let mut nodes = [NO_KEY; ITEMS];
    unroll!(item in 8 => if rows[item] != NO_KEY {
        nodes[item] = rows[item] << top | (columns[item] - least).unbounded_shr(rest);
    });
    let mut trie = Trie { nodes: tile.rows << top, ..stage.trie };
    let mut row = [thread << top, (thread + 1) << top];
    while rest > 0 {
        rest -= DIGIT;
        trie.descend(
            &mut nodes,
            #[inline(always)]
            |item| (columns[item] - least) >> rest,
            &mut row,
        );
    }

    let place_of =
        |row: u32| stage.greatest.cast::<u64>().load(1) + u64::from(tile.terms.load(row));
    let ranks = args.ranks.offset(place_of(0) as usize);
    unroll!(item in 8 => if term(item) < terms {
        ranks.store(term(item) as usize, nodes[item] as u16);
    });
    if thread < tile.rows {
        let slot = (tile.first_slot + thread) as usize;
        args.offsets.store(slot, row[1] - row[0]);
        args.rank_starts.store(slot, place_of(thread) << 16 | u64::from(row[0]));
    }
    trie.nodes
}

crate::kernel! {
    /// A block takes a share of A's slots, at most one for each thread, and passes over the heavy ones.
    /// Its size is a power of two, and it needs [`shared_bytes`].
    Tiles = "push_tiles", |args: &PushArgs| {
        let stage = Stage::new();
        let thread = thread_idx_x();
        let a = args.factors.a();
        let first_slot = block_idx_x() * args.share;
        let rows = args.share.min(a.view.slots - first_slot);
        let too_heavy = args.tile_weight + 1;
        let weight = if thread < rows { args.weigh(first_slot + thread).0.min(too_heavy.into()) as u32 } else { 0 };
        let terms = if thread < rows && weight < too_heavy { args.terms.read((first_slot + thread) as usize) as u32 } else { 0 };
        let before = block_scan(weight).0;
        let (terms_before, all_terms) = block_scan(terms);
        if thread < rows {
            stage.weights.store(thread + 1, before + weight);
            stage.starts.store(thread + 1, a.offsets().at(first_slot + thread + 1));
            stage.terms.store(thread, terms_before);
        }
        if thread == 0 {
            stage.weights.store(0, 0);
            stage.starts.store(0, a.offsets().at(first_slot));
            stage.greatest.cast().store(1, args.entries.atomic_add(1, all_terms.into()));
        }
        sync_threads();

        let mut row = 0;
        let mut entries = 0;
        while row < rows {
            let weights = stage.weights.offset(row);
            let fitting = last_at_most(weights, rows - row + 1, weights.load(0) + args.tile_weight);
            if fitting > 0 {
                let starts = stage.starts.offset(row);
                let terms = stage.terms.offset(row);
                entries += rank(args, stage, Tile { first_slot: first_slot + row, rows: fitting, starts, terms });
            }
            row += fitting.max(1);
        }
        if thread == 0 && entries > 0 {
            args.entries.atomic_add(0, entries.into());
        }
    }
}
