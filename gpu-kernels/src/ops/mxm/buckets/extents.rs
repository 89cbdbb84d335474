//! Gathers what phase 1 asks about each row of B into 16 bytes, so that an entry needs one scattered
//! load and not three.

use warpblas_simt::Quad;
use warpblas_simt::thread::index_1d;

use super::BucketArgs;
use crate::ops::mxm::overlap::Extent;

crate::kernel! {
    /// One thread for each slot of A and of B. It clears the owners' words too, which spares a launch.
    Extents = "bucket_extents", |args: &BucketArgs| {
        let b = args.operands.b();
        let slot = index_1d();
        if slot < args.operands.a.slots as usize + b.view.slots as usize {
            args.owners.store(slot, 0);
        }
        if slot < b.view.slots as usize {
            let row = b.slot(slot as u32);
            let Extent { first, last, .. } =
                if row.is_empty() { Extent { row, first: 0, last: 0 } } else { Extent::of(row) };
            args.extents.store(slot, Quad([row.start, row.end, first, last]));
        }
    }
}
