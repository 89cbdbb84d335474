//! The tuning numbers of the masked product.

use super::Variant;
use crate::primitives::Context;
use crate::primitives::tuning::{Overrides, tuning};

/// Fewer parts of a pair would not repay the launch that joins them.
pub(super) const FEWEST_PARTS: usize = 8;

tuning! { Tuning, |card|
    /// 0 leaves the choice to the planner, and n forces the nth of [`Variant::ALL`].
    variant: Range(0, Variant::ALL.len() as u32) => 0,

    /// With less estimated work than this, in columns, a survey would cost more than it could save. The work
    /// counts double unless it is for a total.
    survey_from: ANY => card.sm_count << 15,
    /// Each pair gets a thread if the longer row averages at most this length.
    thread_up_to: ANY => 4,
    /// A triangular pattern is taken by its wedges if the longer row averages at most this length.
    wedges_up_to: ANY => 12,
    /// A product that stores or tallies takes them if this many wedges in a hundred share no row of B.
    scattered_from: ANY => 50,
    /// The entries from which the wedges are tried. With fewer, B lies in the cache.
    wedges_from: ANY => card.sm_count << 15,
    /// The most rows and entries that a warp takes there.
    wedges_per_warp: Power(64, 1 << 16) => 1024,
    /// The entries at a triangle's tip that the caches are asked to keep. A smaller pattern gets no signatures.
    hot_entries: ANY => (card.l2_bytes / 16) as u32,
    /// The rows get signatures if those would spare this many wedges in a hundred their row of B.
    signatures_from: ANY => 50,
    /// Pairs are sieved if the longer row averages at most this length.
    sieve_up_to: ANY => 96,
    /// A warp of the sieve takes fewer than 32 entries if there would not be about this many warps.
    sieve_warps: Range(1, u32::MAX) => card.sm_count << 7,
    /// The sieve has the caches evict longer rows of B first, if the longer of a pair averages at most three
    /// times this. With fewer short rows to keep, that costs more than it saves.
    sieve_cached: ANY => 7,
    /// The entries of B from which it does so: twice what the L2 cache holds.
    sieve_evicts_from: ANY => (card.l2_bytes / 2) as u32,
    /// In the buckets, a pair whose row of B is this short is left to the sieve.
    short: ANY => 128,
    /// The same, if that row could be resident with 16-bit columns.
    short_if_narrow: ANY => 80,
    /// The mean length of a pair's shorter row from which buckets can repay their passes.
    buckets_from_length: ANY => 32,
    /// The sum of those lengths, over all pairs, from which buckets can repay their passes.
    buckets_from_work: ANY => card.sm_count << 17,
    /// That sum, from which a stored product can repay the passes for hubs, 16-bit columns or mirrors.
    stored_helps_from: ANY => card.sm_count << 21,
    /// A count uses hub bitmaps when both rows of a pair average this many hub columns.
    hubs_from: ANY => 24,
    /// A product streams 16-bit columns if this many pairs in a hundred could use them.
    narrow_from: ANY => 50,
    /// A symmetric product is halved if this many pairs in a hundred have a mirror in the mask.
    mirrors_from: ANY => 50,
    /// The least length of both rows at which a pair among many short ones is cut into parts.
    giant_from: Range(1, u32::MAX) => 8192,
    /// A product with too little work to survey is still surveyed if its rows could be this long.
    survey_from_length: ANY => 1 << 17,
    /// The entries of an operand from which the resident tasks are put in order.
    order_tasks_from: ANY => (card.l2_bytes / 4) as u32,
    /// Under a thin mask, rows of like length go on a merge path from this length.
    merge_from: ANY => 4096,
    /// The fewest columns in a part, when few pairs are cut up to fill the card.
    part_columns: Range(1, u32::MAX) => 1024,

    /// Threads in a block, where each entry is little work: the thread variant, hubs and marked pairs.
    light_block: Power(32, 1024) => 128,
    /// The most entries that a warp takes there.
    light_most_per_warp: Power(32, 1 << 16) => 512,

    /// Lanes that share a row in the search and sparse × dense variants; 0 goes by the mean length.
    search_group: Power(0, 32) => 0,
    /// The fewest entries that a warp searches when groups share rows. Fewer shorten the slowest warp.
    search_fewest: Power(1, 32) => 16,
    /// A row that would take its group more steps than this gets the whole warp.
    long_steps: Range(0, 1 << 20) => 8,

    /// The least work, in units of 32 streamed columns, for which a row is resident.
    resident_work: ANY => 16,
    /// The fewest entries for which a row is resident.
    resident_entries: ANY => 8,
    /// Lanes that share a streamed row; twice as many if its values are read beside 16-bit columns.
    resident_group: Power(1, 16) => 8,
    /// Threads in a block with a small table.
    small_block: Power(32, 1024) => 128,
    /// The small table leaves room for ten blocks, and some cache, on a multiprocessor.
    small_table_bytes: Range(64, card.shared_per_block) => (card.shared_per_sm / 12).min(16 << 10),
    /// The work in a task with a small table.
    small_task_work: Range(1, u32::MAX) => 2048,
    /// Threads in a block with a large table, which has a multiprocessor to itself.
    large_block: Power(32, 1024) => 1024,
    /// The most bytes in the large table.
    large_table_bytes: Range(64, card.shared_per_block) => card.shared_per_block,
    /// A row too wide for the small table gets the large one from this much work.
    large_from: ANY => 4096,
    /// The work in a task with a large table.
    large_task_work: Range(1, u32::MAX) => 65536,

    /// The most lanes that share a pair of dense rows.
    dense_group: Power(4, 32) => 16,
    /// 1 asks for each dense row just before its turn.
    dense_prefetch: Range(0, 1) => 1,

    /// The registers that a thread of the thread variant gets; 0 leaves it to the compiler. These
    /// kernels wait on memory, so more warps are worth a few spills.
    thread_registers: Range(0, 255) => 32,
    /// The registers for a thread on wedges.
    wedge_registers: Range(0, 255) => 40,
    /// The registers for a thread of the sieve.
    sieve_registers: Range(0, 255) => 40,
    /// The registers for a thread on the hub bitmaps.
    hub_registers: Range(0, 255) => 40,
    /// The registers for a thread of search, the merge path and sparse × dense.
    search_registers: Range(0, 255) => 64,
    /// The registers for a thread of the resident row with a small table.
    resident_registers: Range(0, 255) => 48,
    /// The registers for a thread on dense rows of up to two cache lines.
    dense_registers: Range(0, 255) => 64,
    /// The registers for a thread on wider rows, where more warps would evict each other's prefetches.
    wide_dense_registers: Range(0, 255) => 80,
}

impl Tuning {
    /// Into how many parts each of `pairs` is cut, if rows may have up to `longest` columns.
    pub(super) fn parts(&self, cx: &Context, pairs: usize, longest: usize) -> usize {
        let parts =
            (cx.common.warps as usize / pairs.max(1)).min(longest / self.part_columns as usize);
        if parts >= FEWEST_PARTS { parts } else { 1 }
    }

    /// Whether these settings force a variant, and so the dot products.
    pub(crate) fn is_forced(overrides: &Overrides) -> bool {
        Self::variant.set_in(overrides).is_some_and(|code| code != 0)
    }

    pub(super) fn forced(&self) -> Option<Variant> {
        self.variant.checked_sub(1).map(|place| Variant::ALL[place as usize])
    }
}
