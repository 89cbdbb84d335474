//! The tuning numbers of the searches from many sources.

use crate::primitives::tuning::tuning;

tuning! { Tuning, |card|
    /// The most sources that share a copy of the graph.
    source_lanes: Power(4, 16) => 16,
    /// A batch takes more copies while it stays within this many cells.
    source_cells: ANY => card.sm_count << 18,
    /// The most arcs in a piece.
    source_piece: Power(4, 1 << 16) => 32,
    /// A level is wide if it has a piece for one in this many nodes.
    source_wide: Range(1, u32::MAX) => 128,
    /// The most threads in a launch.
    source_threads: Range(1, 1 << 23) => 4 * card.sm_count * card.threads_per_sm,
    /// The most levels that are queued before the host looks at how far they have come.
    source_levels: Range(1, 1 << 16) => 128,
    /// The CPU takes over a deep search whose levels have fewer pieces, as it is then done before a launch is.
    source_thin: ANY => 256,
}
