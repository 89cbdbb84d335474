//! The tuning numbers of strong components.

use crate::primitives::tuning::tuning;

tuning! { Tuning, |card|
    /// The levels after which a search for the giant gives up. A small world has fewer.
    strong_depth: ANY => 24,
    /// The fewest passes that spread labels before the cycles that they have found are joined.
    strong_burst: Range(1, 1 << 16) => 8,
    /// The passes after which the CPU takes over. On an H200, a grid of 4 million vertices that leads one way then
    /// takes 1.5 times as long as on the CPU alone, while paths and rings finish on the card.
    strong_passes: Range(0, 1 << 20) => 1024,
}
