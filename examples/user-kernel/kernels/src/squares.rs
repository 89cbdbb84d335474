//! A first kernel: the square of each entry, and the sum of each row's squares.

use bytemuck::{Pod, Zeroable};
use warpblas_kernels::kit::{Sparse, scan_runs};
use warpblas_simt::{Global, Kernel};

/// The entries that each warp takes.
pub const PER_WARP: u32 = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Squares {
    pub matrix: Sparse<f32>,
    /// One for each entry.
    pub squares: Global<f32>,
    /// One for each row, zeroed.
    pub sums: Global<f32>,
}

impl Kernel for Squares {
    const NAME: &str = "squares";
    type Args = Self;

    #[inline(always)]
    fn run(args: &Self) {
        let mut entries = args.matrix.ek_slice(PER_WARP);
        while let Some(entry) = entries.step() {
            let value = if entry.live { args.matrix.value(entry.position) } else { 0.0 };
            let (sum, ends_run) = scan_runs(entry.row, value * value, |a, b| a + b);
            if entry.live {
                args.squares.store(entry.position as usize, value * value);
            }
            if ends_run {
                args.sums.atomic_add(entry.row as usize, sum);
            }
        }
    }
}
