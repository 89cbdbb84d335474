//! The tuning numbers of the frontier algorithms.

use crate::primitives::tuning::tuning;

tuning! { Tuning, |card|
    /// Threads in a round, which all fit on the card at once.
    frontier_threads: Range(1, 1 << 23) => card.sm_count * card.threads_per_sm * 3 / 4,
    /// The most rounds that are queued before the host looks at how far they have come.
    frontier_rounds: Range(1, 1 << 16) => 128,
    /// A pull in a search is taken to read one in this many arcs.
    search_sparing: ANY => SPARING,
    /// The arcs that a round of shortest paths should have.
    distance_arcs: ANY => card.sm_count * card.threads_per_sm / 4,
    /// With negative weights, the rounds after which the CPU takes over, since it can spot a cycle.
    negative_rounds: ANY => 1024,
}

/// The usual `search_sparing`, which the CPU goes by too.
pub(super) const SPARING: u32 = 12;
