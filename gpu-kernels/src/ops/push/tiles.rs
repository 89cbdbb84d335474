//! Light rows: a block takes as many consecutive rows as it can hold the terms of, eight to a thread.
//!
//! A [`Trie`] ranks the terms by row and column, which gives each its entry of C. Where some share an
//! entry, further levels order them by `k`, and a thread adds each run.

use warpblas_simt::shared::{Shared, dynamic_shared_mem};
use warpblas_simt::thread::{block_dim_x, block_idx_x, sync_threads, thread_idx_x};
use warpblas_simt::warp::{WARP_SIZE, lane_id, warp_reduce};

use super::trie::{DIGIT, ITEMS, NO_KEY, Trie};
use super::{PushArgs, is_filling};
use crate::collective::block_scan;
use crate::operators::{Codec, Monoid, Semiring};
use crate::ops::factors::monoid_of;
use crate::unroll;

/// The most terms and entries of A, together, that a block of this many threads holds.
pub const fn tile_weight(block: u32) -> u32 {
    ITEMS as u32 * block
}

/// The shared memory of a block, for values of this size: 0 in the first pass.
pub const fn shared_bytes(block: u32, size: u32) -> u32 {
    4 * (WARP_SIZE + 4) + 8 * (block + 4) + 2 * block + (10 + size) * tile_weight(block)
}

/// A block's shared memory, after the words that `block_scan` uses.
#[derive(Clone, Copy)]
struct Stage {
    /// The greatest column, the complement of the least, and the greatest place in a row of A.
    greatest: Shared<u32>,
    /// The weight of the block's rows before each one, and of all.
    weights: Shared<u32>,
    /// The position in A at which each of those rows starts, and the last ends.
    starts: Shared<u32>,
    /// A bit for each term that is the first of its source.
    heads: Shared<u32>,
    /// For each word of `heads`, the source of its first term.
    first_sources: Shared<u32>,
    /// For each *source*, an entry of A that has terms: what turns a term's number into its position in
    /// B, and above that the row in the tile and the place in that row, in 16 bits each.
    sources: Shared<u64>,
    trie: Trie,
    values: Shared<u8>,
}

impl Stage {
    #[inline(always)]
    fn new() -> Self {
        let (block, weight) = (block_dim_x(), tile_weight(block_dim_x()));
        let greatest = dynamic_shared_mem::<u32>().offset(WARP_SIZE);
        let weights = greatest.offset(4);
        let starts = weights.offset(block + 4);
        let heads = starts.offset(block + 4);
        let first_sources = heads.offset(block / 4);
        let sources = first_sources.offset(block / 4).cast::<u64>();
        let words = sources.offset(weight / 2).cast::<u32>();
        let trie = Trie { words, ranks: words.offset(weight).cast(), nodes: 0 };
        let values = trie.ranks.offset(weight).cast();
        Self { greatest, weights, starts, heads, first_sources, sources, trie, values }
    }
}

/// The last of `count` ascending words that is at most `key`, as the first is.
#[inline(always)]
fn last_at_most(words: Shared<u32>, count: u32, key: u32) -> u32 {
    let (mut at, mut later) = (0, count - 1);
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
}

/// Lists the sources, and gives the number of terms. The whole block calls this.
#[inline(always)]
fn list_sources(args: &PushArgs, stage: Stage, tile: Tile) -> u32 {
    let (thread, end) = (thread_idx_x(), tile.starts.load(tile.rows));
    sync_threads();
    if thread < block_dim_x() / 4 {
        stage.heads.store(thread, 0);
    }
    if thread < 3 {
        stage.greatest.store(thread, 0);
    }
    // The terms so far, and above them the sources.
    let (mut first, mut counts) = (tile.starts.load(0), 0);
    while first < end {
        let (position, live) = (first + thread, first + thread < end);
        let k = if live { args.factors.a().column_at(position) } else { 0 };
        let of_b = args.factors.b().row(k, live);
        let (before, total) = block_scan(of_b.len() | u32::from(!of_b.is_empty()) << 16);
        if !of_b.is_empty() {
            let (term, source) = ((counts + before) & 0xffff, (counts + before) >> 16);
            let row = last_at_most(tile.starts, tile.rows, position);
            let place = row << 16 | (position - tile.starts.load(row));
            stage
                .sources
                .store(source, u64::from(place) << 32 | u64::from(of_b.start.wrapping_sub(term)));
            stage.heads.atomic_or(term / 32, 1 << (term % 32));
            let mut word = term.div_ceil(32);
            while 32 * word < term + of_b.len() {
                stage.first_sources.store(word, source);
                word += 1;
            }
        }
        (first, counts) = (first + block_dim_x(), counts + total);
    }
    sync_threads();
    counts & 0xffff
}

/// A term's position in B, and its row and place as in [`Stage::sources`]. Its lane is its number's.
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

/// Counts or makes a tile's entries, and gives their number. The whole block calls this.
#[inline(always)]
fn multiply<S: Semiring>(args: &PushArgs, stage: Stage, tile: Tile) -> u32 {
    let (factors, thread, terms) = (&args.factors, thread_idx_x(), list_sources(args, stage, tile));
    if terms == 0 {
        return 0;
    }
    let term = |item: usize| item as u32 * block_dim_x() + thread;
    let (mut columns, mut places, mut greatest) = ([0; ITEMS], [NO_KEY; ITEMS], [0; 3]);
    unroll!(item in 8 => if term(item) < terms {
        let (in_b, place) = locate(stage, term(item));
        (columns[item], places[item]) = (factors.b().column_at(in_b), place);
    });
    unroll!(item in 8 => if term(item) < terms {
        let (column, place) = (columns[item], places[item]);
        greatest = [greatest[0].max(column), greatest[1].max(!column), greatest[2].max(place & 0xffff)];
        if factors.is_masked() && !factors.allows([factors.a().row_in(tile.first_slot + (place >> 16)), column]) {
            places[item] = NO_KEY;
        }
    });
    unroll!(@ which, if which < 2 || is_filling() {
        let of_warp = warp_reduce(greatest[which], u32::max);
        if lane_id() == 0 {
            stage.greatest.atomic_max(which as u32, of_warp);
        }
    }, 0 1 2);
    sync_threads();

    // The first nodes are the row and as many of the column's top bits as there are words for.
    let least = !stage.greatest.load(1);
    let width = bits_of(stage.greatest.load(0) - least);
    let spare = tile_weight(block_dim_x()).ilog2() - bits_of(tile.rows - 1);
    let mut rest = width.saturating_sub(spare).div_ceil(DIGIT).max(1) * DIGIT;
    let (top, mut nodes) = (width.saturating_sub(rest), [NO_KEY; ITEMS]);
    unroll!(item in 8 => if places[item] != NO_KEY {
        nodes[item] = places[item] >> 16 << top | (columns[item] - least).unbounded_shr(rest);
    });
    let mut trie = Trie { nodes: tile.rows << top, ..stage.trie };
    let mut row = if is_filling() { [NO_KEY; 2] } else { [thread << top, (thread + 1) << top] };
    while rest > 0 {
        rest -= DIGIT;
        trie.descend(
            &mut nodes,
            #[inline(always)]
            |item| (columns[item] - least) >> rest,
            &mut row,
        );
    }
    if is_filling() {
        fill::<S>(args, Stage { trie, ..stage }, tile, terms, [nodes, columns, places]);
    } else if thread < tile.rows {
        args.offsets.store((tile.first_slot + thread) as usize, row[1] - row[0]);
    }
    trie.nodes
}

/// Makes the entries, given each term's among them. The whole block calls this.
#[inline(always)]
fn fill<S: Semiring>(
    args: &PushArgs,
    stage: Stage,
    tile: Tile,
    terms: u32,
    [entries, columns, places]: [[u32; ITEMS]; 3],
) {
    let (factors, (monoid, codec), mut trie) = (&args.factors, monoid_of::<S>(), stage.trie);
    let term = |item: usize| item as u32 * block_dim_x() + thread_idx_x();
    let (mut order, mut rest) = (entries, 0);
    if trie.nodes < terms {
        rest = bits_of(stage.greatest.load(2)).div_ceil(DIGIT) * DIGIT;
    }
    while rest > 0 {
        rest -= DIGIT;
        trie.descend(
            &mut order,
            #[inline(always)]
            |item| (places[item] & 0xffff) >> rest,
            &mut [NO_KEY; 2],
        );
    }

    // The trie's arrays now take the column and the entry of each term, in order.
    sync_threads();
    unroll!(item in 8 => if order[item] != NO_KEY {
        let (a, row) = (factors.a(), places[item] >> 16);
        let (in_a, in_b) = (tile.starts.load(row) + (places[item] & 0xffff), locate(stage, term(item)).0);
        let place = [a.row_in(tile.first_slot + row), a.column_at(in_a), columns[item]];
        codec.store_shared(stage.values, order[item], factors.term::<S>([in_a as usize, in_b as usize], place));
        trie.words.store(order[item], columns[item]);
        trie.ranks.store(order[item], entries[item] as u16);
    });
    sync_threads();

    let (first, mut head) = (args.offsets.read(tile.first_slot as usize) as usize, thread_idx_x());
    while head < trie.nodes {
        let entry = trie.ranks.load(head);
        if head == 0 || trie.ranks.load(head - 1) != entry {
            let (mut sum, mut next) = (codec.load_shared(stage.values, head), head + 1);
            while next < trie.nodes && trie.ranks.load(next) == entry {
                sum = monoid.add(sum, codec.load_shared(stage.values, next));
                next += 1;
            }
            args.indices.store(first + usize::from(entry), trie.words.load(head));
            codec.store(args.values, first + usize::from(entry), sum);
        }
        head += block_dim_x();
    }
}

crate::kernel! {
    /// A block takes a share of A's slots, at most one for each thread, and passes over the heavy ones.
    /// Its size is a power of two, and it needs [`shared_bytes`].
    Tiles<S: Semiring> = "push_tiles", |args: &PushArgs| {
        let (stage, thread, a) = (Stage::new(), thread_idx_x(), args.factors.a());
        let first_slot = block_idx_x() * args.share;
        let (rows, too_heavy) = (args.share.min(a.view.slots - first_slot), u64::from(args.tile_weight) + 1);
        let weight = if thread < rows { args.weigh(first_slot + thread).0.min(too_heavy) as u32 } else { 0 };
        let before = block_scan(weight).0;
        if thread < rows {
            stage.weights.store(thread + 1, before + weight);
            stage.starts.store(thread + 1, a.offsets().at(first_slot + thread + 1));
        }
        if thread == 0 {
            stage.weights.store(0, 0);
            stage.starts.store(0, a.offsets().at(first_slot));
        }
        sync_threads();

        let (mut row, mut entries) = (0, 0);
        while row < rows {
            let weights = stage.weights.offset(row);
            let fitting = last_at_most(weights, rows - row + 1, weights.load(0) + args.tile_weight);
            if fitting > 0 {
                let tile = Tile { first_slot: first_slot + row, rows: fitting, starts: stage.starts.offset(row) };
                entries += multiply::<S>(args, stage, tile);
            }
            row += fitting.max(1);
        }
        if !is_filling() && thread == 0 && entries > 0 {
            args.entries.atomic_add(0, entries.into());
        }
    }
}
