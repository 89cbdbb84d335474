//! Ranks a block's keys, five bits at a time from the top, with no comparison and no hashing.
//!
//! A *node* is the rank of a key's bits so far among the distinct ones. Each node has a word, in which
//! its keys set the bit for their next five. Counting the set bits before a key's gives its next node.

use warpblas_simt::Quad;
use warpblas_simt::shared::Shared;
use warpblas_simt::thread::{sync_threads, thread_idx_x};

use crate::collective::{bits_below, block_scan};
use crate::unroll;

/// The keys of a thread, and the most nodes for each thread of the block.
pub(super) const ITEMS: usize = 8;

/// The node of a place that holds no key.
pub(super) const NO_KEY: u32 = u32::MAX;

/// The bits that one level takes.
pub(super) const DIGIT: u32 = 5;

/// A level in shared memory. `block_scan` also uses the first words of that.
#[derive(Clone, Copy)]
pub(super) struct Trie {
    /// A word for each node, 16-byte aligned.
    pub words: Shared<u32>,
    /// The set bits before each word, 16-byte aligned.
    pub ranks: Shared<u16>,
    /// The number of nodes.
    pub nodes: u32,
}

impl Trie {
    /// Moves each key on to its next node, by the low five bits of its digit. `marks` are nodes, or the
    /// number of them, and move to their first child. The whole block calls this.
    #[inline(always)]
    pub fn descend(
        &mut self,
        nodes: &mut [u32; ITEMS],
        digit: impl Fn(usize) -> u32,
        marks: &mut [u32; 2],
    ) {
        let thread = thread_idx_x();
        let quads = self.words.cast::<Quad>();
        let has_words = thread * (ITEMS as u32) < self.nodes;
        sync_threads();
        if has_words {
            unroll!(half in 2 => quads.store(2 * thread + half as u32, Quad([0; 4])));
        }
        sync_threads();
        unroll!(item in 8 => if nodes[item] != NO_KEY {
            self.words.atomic_or(nodes[item], 1 << (digit(item) % 32));
        });
        sync_threads();

        let mut before = [0; ITEMS];
        let mut count = 0;
        if has_words {
            let words = [quads.load(2 * thread).0, quads.load(2 * thread + 1).0];
            unroll!(word in 8 => {
                before[word] = count;
                count += words[word / 4][word % 4].count_ones();
            });
        }
        let (base, total) = block_scan(count);
        if has_words {
            let mut pairs = [0; 4];
            unroll!(pair in 4 => pairs[pair] = (base + before[2 * pair]) | (base + before[2 * pair + 1]) << 16);
            self.ranks.cast().store(thread, Quad(pairs));
        }
        sync_threads();

        unroll!(item in 8 => if nodes[item] != NO_KEY {
            let below = self.words.load(nodes[item]) & bits_below(digit(item) % 32);
            nodes[item] = u32::from(self.ranks.load(nodes[item])) + below.count_ones();
        });
        unroll!(mark in 2 => {
            marks[mark] = if marks[mark] < self.nodes { self.ranks.load(marks[mark]).into() } else { total };
        });
        self.nodes = total;
    }
}
