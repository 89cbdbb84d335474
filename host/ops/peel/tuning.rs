//! The tuning numbers of peeling.

use crate::primitives::tuning::tuning;

tuning! { Tuning, |card|
    /// Threads in a round of peeling, which all fit on the card at once.
    peel_threads: Range(1, 1 << 23) => card.sm_count * card.threads_per_sm * 3 / 4,
    /// The fewest threads that share an edge; 0 goes by the mean degree.
    peel_lanes: Power(0, 32) => 0,
    /// The most rounds that are queued before the host looks at how far they have come.
    peel_rounds: Range(1, 1 << 16) => 64,
    /// Gone edges are taken out of the rows once they are this many in a hundred.
    peel_waste: Range(1, 100) => 15,
}
