//! The tuning numbers of lists of indices.

use crate::primitives::tuning::tuning;

tuning! { Tuning,
    /// The indices from which a list for a matrix on a device goes straight there, and is sorted there.
    list_upload_from: ANY => 4096,
    /// The most indices that one thread narrows and uploads. More take longer than waking another thread.
    list_piece: Range(1, u32::MAX) => 1 << 17,
    /// The sorted runs of a row that one pass merges.
    merge_ways: Power(2, 1024) => 16,
}
