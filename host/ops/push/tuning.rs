//! The tuning numbers of compressed × compressed.

use crate::primitives::tuning::tuning;

tuning! { Tuning, |card|
    /// The most threads in a block of tiles, each with eight terms.
    push_block: Power(32, 1024) => 256,
    /// The fewest.
    push_least_block: Power(32, 1024) => 64,
    /// The threads of such blocks on a multiprocessor, or 0 to leave it to the compiler.
    push_threads: Range(0, 1024) => 1024,
    /// The entries of a light row that a lane holds.
    push_window: Range(1, 32) => 16,
    /// The same where rows are short.
    push_short_window: Range(1, 32) => 6,
    /// The tiles that a block should take in turn.
    push_tiles: Range(1, 1024) => 8,
    /// The bytes of sums in a strip.
    strip_bytes: Power(128, 1 << 15) => 8 << 10,
    /// The strips that a warp counts together.
    strip_span: Power(1, 32) => 8,
    /// The fewest terms, for every strip and every four entries of A, that repay the strips.
    strip_terms: Range(1, u32::MAX) => 1,
    /// The most terms of a vector that one block sorts. Each takes 16 bytes of shared memory.
    push_few: Range(0, card.shared_per_block / 17) => 1 << (card.shared_per_block / 17).ilog2(),
    /// A vector with more terms, and one for every so many columns, is added by atomics into a bitmap.
    push_dense_from: ANY => 2048,
    /// A batch that is sorted has about this many terms, or one row.
    sorted_terms: Range(1, 1 << 30) => 1 << 26,
}
