//! Puts one value in device memory from a launch's arguments, which takes no transfer.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use crate::collective::lane_id;
use crate::unroll;

/// The arguments of [`StoreScalar`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ScalarArgs {
    /// The value's bytes.
    pub words: [[u64; 4]; 8],
    /// Gets `count` of the words.
    pub to: Global<u64>,
    /// The words that the value takes.
    pub count: u64,
}

crate::kernel! {
    /// One warp, of which each lane stores a word.
    StoreScalar = "store_scalar", |args: &ScalarArgs| {
        let mut word = 0;
        unroll!(high in 8 => unroll!(low in 4 => if lane_id() as usize == 4 * high + low {
            word = args.words[high][low];
        }));
        if u64::from(lane_id()) < args.count {
            args.to.store(lane_id() as usize, word);
        }
    }
}
