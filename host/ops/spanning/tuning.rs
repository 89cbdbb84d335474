//! The tuning numbers of spanning forests.

use crate::primitives::tuning::tuning;

tuning! { Tuning, |card|
    /// The edges for each vertex in the first band.
    spanning_band: ANY => BAND,
}

/// The usual `spanning_band`, which the CPU goes by too.
pub(super) const BAND: u32 = 1;
