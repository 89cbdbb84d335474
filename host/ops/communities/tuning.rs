//! The tuning numbers of communities.

use crate::primitives::tuning::tuning;

tuning! { Tuning,
    /// Threads in a block. A row of more than eight arcs for each is cut into pieces.
    community_block: Power(32, 1024) => 256,
    /// The passes of Leiden on a small graph. This changes the result.
    community_most_passes: Range(1, 1000) => 24,
}
