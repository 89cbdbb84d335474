//! Kernels as they are written for rust-cuda: with slices, raw pointers and shared statics, and no `no_std`.
#![allow(clippy::missing_safety_doc)]

use core::mem::MaybeUninit;

use cuda_std::prelude::*;
use cuda_std::warp::{lane_id, warp_shuffle_xor};
use cuda_std::{Global, GpuFloat, address_space};

/// `y = a·x + y`.
#[kernel]
pub unsafe fn scale_and_add(a: f32, x: &[f32], y: *mut f32) {
    let at = thread::index_1d();
    if at < x.len() {
        unsafe { *y.add(at) += a * x[at] };
    }
}

pub const TILE: usize = 16;

/// A square block turns each tile over in shared memory, so that its reads and its writes are both by row.
#[kernel]
pub unsafe fn transpose(from: &[u32], to: *mut u32, rows: usize, columns: usize) {
    const PITCH: usize = TILE + 1;
    #[address_space(shared)]
    static mut HELD: [MaybeUninit<u32>; TILE * PITCH] = [MaybeUninit::uninit(); TILE * PITCH];

    let own = thread::thread_idx();
    let place = thread::index_2d();
    let [x, y, column, row] = [own.x, own.y, place.x, place.y].map(|it| it as usize);
    if row < rows && column < columns {
        unsafe { HELD[y * PITCH + x].write(from[row * columns + column]) };
    }
    thread::sync_threads();
    let (row, column) = (row - y + x, column - x + y);
    if row < rows && column < columns {
        unsafe {
            *to.add(column * rows + row) = *(&raw const HELD).cast::<u32>().add(x * PITCH + y)
        };
    }
}

#[address_space(shared)]
static mut OF_WARPS: [u32; 32] = [0; 32];

/// Each block, of whole warps in any shape, sums the next of the values.
#[kernel]
pub unsafe fn block_sums(values: &[u32], sums: *mut u32) {
    let size = thread::block_dim();
    let at = thread::index();
    let threads = size.x * size.y * size.z;
    let mut sum = values.get(at as usize).copied().unwrap_or(0);
    for flip in [16, 8, 4, 2, 1] {
        sum += warp_shuffle_xor(u32::MAX, sum, flip);
    }
    if lane_id() == 0 {
        unsafe { OF_WARPS[(at % threads / thread::warp_size()) as usize] = sum };
    }
    thread::sync_threads();
    if at.is_multiple_of(threads) {
        let total =
            (0..threads / thread::warp_size()).map(|warp| unsafe { OF_WARPS[warp as usize] }).sum();
        unsafe { *sums.add((at / threads) as usize) = total };
    }
}

/// Six results for each value: its `exp`, `ln`, `sqrt`, `powf`, `tanh` and `sin`.
#[kernel]
pub unsafe fn functions(narrow: &[f32], to_narrow: *mut [f32; 6], to_wide: *mut [f64; 6]) {
    fn of<T: GpuFloat>(x: T) -> [T; 6] {
        [x.exp(), x.ln(), x.sqrt(), x.powf(x), x.tanh(), x.sin()]
    }
    let at = thread::index_1d();
    if let Some(&x) = narrow.get(at) {
        unsafe { (*to_narrow.add(at), *to_wide.add(at)) = (of(x), of(f64::from(x))) };
    }
}

/// The sum, the least and the greatest, by atomics that rust-cuda spells otherwise.
#[kernel]
pub unsafe fn extremes(values: &[f64], found: Global<f64>) {
    if let Some(&value) = values.get(thread::index_1d()) {
        found.atomic_add(0, value);
        found.atomic_min(1, value);
        found.atomic_max(2, value);
    }
}
