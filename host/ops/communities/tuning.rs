//! The tuning numbers of communities.

use crate::primitives::tuning::tuning;

tuning! { Tuning,
    /// Threads in a block. A row of more than eight arcs for each is cut into pieces.
    community_block: Power(32, 1024) => 256,
    community_classes: Range(1, 256) => 16,
    community_sweeps: Range(1, 1000) => 12,
    community_tolerance: ANY => 100,
    community_passes: Range(1, 100) => 2,
    community_most_passes: Range(1, 100) => 24,
    community_work: ANY => 1 << 21,
}
