//! Where a thread is in its launch, and the block's barrier.
//!
//! An engine's launches have one dimension, so there each `y` and `z` is 0, and each such side 1.

use crate::instruction::Register;
use crate::target;

/// A place or a size in two dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct UVec2 {
    pub x: u32,
    pub y: u32,
}

/// A place or a size in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct UVec3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

macro_rules! registers {
    ($($register:ident $what:literal: $all:ident = $($side:ident $axis:literal)*;)*) => {$(
        $(
            #[doc = concat!($what, ", along one side.")]
            #[inline(always)]
            #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
            pub fn $side() -> u32 {
                target::register(Register::$register, $axis)
            }
        )*

        #[doc = concat!($what, ".")]
        #[inline(always)]
        #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
        pub fn $all() -> UVec3 {
            let [x, y, z] = [$($side()),*];
            UVec3 { x, y, z }
        }
    )*};
}

registers! {
    Thread "This thread's index in its block": thread_idx = thread_idx_x 0 thread_idx_y 1 thread_idx_z 2;
    Block "This block's index in the grid": block_idx = block_idx_x 0 block_idx_y 1 block_idx_z 2;
    BlockSize "The number of threads in a block": block_dim = block_dim_x 0 block_dim_y 1 block_dim_z 2;
    GridSize "The number of blocks in the grid": grid_dim = grid_dim_x 0 grid_dim_y 1 grid_dim_z 2;
}

/// This thread's index in the whole grid, if that has one dimension.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn index_1d() -> usize {
    block_idx_x() as usize * block_dim_x() as usize + thread_idx_x() as usize
}

/// This thread's place in the whole grid, if that has two dimensions.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn index_2d() -> UVec2 {
    let UVec3 { x, y, .. } = index_3d();
    UVec2 { x, y }
}

/// This thread's place in the whole grid.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn index_3d() -> UVec3 {
    let block = block_idx();
    let size = block_dim();
    let own = thread_idx();
    UVec3 { x: block.x * size.x + own.x, y: block.y * size.y + own.y, z: block.z * size.z + own.z }
}

/// This thread's number among all, block after block.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn index() -> u32 {
    let number = |at: UVec3, of: UVec3| (at.z * of.y + at.y) * of.x + at.x;
    let size = block_dim();
    number(block_idx(), grid_dim()) * (size.x * size.y * size.z) + number(thread_idx(), size)
}

/// Whether this is the first thread of the first block.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn first() -> bool {
    index_3d() == UVec3 { x: 0, y: 0, z: 0 }
}

/// [`WARP_SIZE`](crate::warp::WARP_SIZE).
#[inline(always)]
pub const fn warp_size() -> u32 {
    crate::warp::WARP_SIZE
}

/// Waits until every thread of the block has reached this same call or has exited, and orders
/// their memory accesses.
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn sync_threads() {
    target::sync_threads();
}
