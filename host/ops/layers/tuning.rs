//! The tuning numbers of layers.

use crate::primitives::tuning::tuning;

tuning! { Tuning,
    /// Threads in a block. It ends with its longest task, so attention took 7% longer with 256.
    layer_block: Power(32, 1024) => 64,
    /// The most edges in a row that stays whole, or 0 to go by the size of the graph.
    layer_longest: Range(0, 1024) => 0,
}

impl Tuning {
    /// One group's walk through the longest row must be short beside the whole pass. This does not depend on
    /// the card, so that neither does the order of a sum.
    pub(crate) fn longest(self, edges: usize) -> u32 {
        match self.layer_longest {
            0 => (edges >> 15).clamp(64, 256) as u32,
            longest => longest,
        }
    }
}
