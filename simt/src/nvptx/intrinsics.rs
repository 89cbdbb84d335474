//! Special registers and collectives, as LLVM intrinsics.
//!
//! LLVM knows that these are convergent. It would move or duplicate inline assembly across branches.

use core::arch::nvptx;
pub(crate) use core::f32::math::{mul_add as fma_f32, sqrt as sqrt_f32};
pub(crate) use core::f64::math::{mul_add as fma_f64, sqrt as sqrt_f64};

use crate::instruction::{Register, Shuffle};

/// What one shuffle moves.
pub(crate) type ShuffleWord = u32;

// `core::arch::nvptx` lacks these. None touches memory.
// That all lanes of a mask arrive is part of the launch's contract.
unsafe extern "C" {
    #[link_name = "llvm.nvvm.shfl.sync.down.i32"]
    safe fn shuffle_down(mask: u32, value: u32, delta: u32, last_lane: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.up.i32"]
    safe fn shuffle_up(mask: u32, value: u32, delta: u32, first_lane: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    safe fn shuffle_index(mask: u32, value: u32, lane: u32, last_lane: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.bfly.i32"]
    safe fn shuffle_xor(mask: u32, value: u32, flip: u32, last_lane: u32) -> u32;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    pub(crate) safe fn sync_warp(mask: u32);
    #[link_name = "llvm.nvvm.read.ptx.sreg.laneid"]
    pub(crate) safe fn lane() -> u32;
    #[link_name = "llvm.nvvm.activemask"]
    pub(crate) safe fn activemask() -> u32;
    #[link_name = "llvm.nvvm.vote.any.sync"]
    pub(crate) safe fn any(mask: u32, predicate: bool) -> bool;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    pub(crate) safe fn ballot(mask: u32, predicate: bool) -> u32;
    #[link_name = "llvm.nvvm.match.any.sync.i32"]
    pub(crate) safe fn match_any(mask: u32, value: u32) -> u32;
}

#[inline(always)]
pub(crate) fn register(register: Register, axis: usize) -> u32 {
    // SAFETY: reading a special register has no effect.
    unsafe {
        match (register, axis) {
            (Register::Thread, 0) => nvptx::_thread_idx_x(),
            (Register::Thread, 1) => nvptx::_thread_idx_y(),
            (Register::Thread, _) => nvptx::_thread_idx_z(),
            (Register::Block, 0) => nvptx::_block_idx_x(),
            (Register::Block, 1) => nvptx::_block_idx_y(),
            (Register::Block, _) => nvptx::_block_idx_z(),
            (Register::BlockSize, 0) => nvptx::_block_dim_x(),
            (Register::BlockSize, 1) => nvptx::_block_dim_y(),
            (Register::BlockSize, _) => nvptx::_block_dim_z(),
            (Register::GridSize, 0) => nvptx::_grid_dim_x(),
            (Register::GridSize, 1) => nvptx::_grid_dim_y(),
            (Register::GridSize, _) => nvptx::_grid_dim_z(),
        }
    }
}

#[inline(always)]
pub(crate) fn sync_threads() {
    // SAFETY: that the whole block arrives is part of the launch's contract.
    unsafe { nvptx::_syncthreads() }
}

#[inline(always)]
pub(crate) fn shuffle(mode: Shuffle, mask: u32, value: u32, argument: u32) -> u32 {
    match mode {
        Shuffle::Down => shuffle_down(mask, value, argument, 31),
        Shuffle::Up => shuffle_up(mask, value, argument, 0),
        Shuffle::Index => shuffle_index(mask, value, argument, 31),
        Shuffle::Xor => shuffle_xor(mask, value, argument, 31),
    }
}
