//! The tuning numbers of compressed × dense.

use crate::primitives::tuning::tuning;

tuning! { Tuning, |card|
    /// The most slots and entries that a warp streams against a vector.
    pull_share: Range(1, 1 << 20) => 2048,
    /// The most slots and entries that a thread takes through a dense matrix.
    pull_wide_share: Range(1, 1 << 20) => 256,
    /// Threads in a block of either.
    pull_block: Power(32, 1024) => 128,
    /// Blocks of the first on a multiprocessor, or 0 to leave it to the compiler.
    pull_blocks: Range(0, 32) => 0,
    /// The same for the second.
    pull_wide_blocks: Range(0, 32) => 0,
    /// In place of `pull_blocks`, the threads there for sums of 8 bytes against a full vector. On a mesh in f64
    /// that saves 5%.
    pull_double_threads: Range(0, 1024) => 1024,
    /// The bytes of a vector's first values that are kept in shared memory. A caller that has put the most
    /// used ones first sets it.
    pull_hot: ANY => 0,
    /// Else, the most bytes there for the values that a sample of the entries names most often.
    pull_sampled: ANY => 128 << 10,
    /// The entries from which that pays for the sample.
    pull_sampled_from: ANY => card.sm_count << 17,
    /// How many in a thousand of a trial's entries must repeat a column for it. At 0 there is no trial.
    pull_repeats: Range(0, 1000) => 25,
    /// If one row could leave this many carries through a dense matrix, a launch first folds them in groups.
    pull_fold_from: Range(1, u32::MAX) => 1024,
    /// The entries of a row that a lane reads before its warp helps.
    pull_alone: ANY => 16,
}
