//! Turns counts of triangles into the shares that clustering and Jaccard similarity are.
//!
//! Every back end uses these formulas, and a division rounds alike on all, so all give the same bits.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use crate::collective::ek_slice::Slice;
use crate::collective::warp_share;
use crate::constants::constant;
use crate::view::{Matrix, View};

/// 0 if the part is, even where there is no whole.
#[inline(always)]
pub fn ratio(part: u64, whole: u64) -> f64 {
    if part == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// The paths of two edges that have their middle at a vertex.
#[inline(always)]
pub fn paths(degree: u64) -> u64 {
    degree * degree.saturating_sub(1) / 2
}

/// The share of a vertex's paths that are closed. Each triangle adds 2 to its edges' `support`.
#[inline(always)]
pub fn closure(support: u64, degree: u64) -> f64 {
    ratio(support / 2, paths(degree))
}

/// The Jaccard similarity of two vertices whose degrees add up to `degrees`.
#[inline(always)]
pub fn similarity(shared: u64, degrees: u64) -> f64 {
    ratio(shared, degrees.wrapping_sub(shared))
}

/// The arguments of both kernels.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct RatioArgs {
    /// Of `FormA`: a `u32` on each edge, or a column with a `u64` for each vertex.
    pub support: View,
    /// The degree of each vertex.
    pub degrees: Global<u64>,
    /// Gets a ratio for each entry of `support`.
    pub ratios: Global<f64>,
    /// Gets each vertex's [`paths`].
    pub paths: Global<u64>,
    /// The entries of `support`.
    pub count: u32,
    /// How many edges a warp takes.
    pub per_warp: u32,
}

crate::kernel! {
    /// One thread for each vertex.
    Closures = "ratio_closures", |args: &RatioArgs| {
        let vertex = index_1d();
        if vertex < args.count as usize {
            let degree = args.degrees.read(vertex);
            args.ratios.store(vertex, closure(args.support.values.cast().read(vertex), degree));
            args.paths.store(vertex, paths(degree));
        }
    }
}

crate::kernel! {
    /// Each warp takes its share of the edges.
    Similarities = "ratio_similarities", |args: &RatioArgs| {
        let edges = Matrix::new(args.support, constant!(FormA));
        let mut slice = Slice::new(edges, warp_share(args.count, args.per_warp));
        while let Some(place) = slice.step() {
            if place.live {
                let (u, v) = (edges.row_in(place.slot), place.column);
                let degrees = args.degrees.read(u as usize) + args.degrees.read(v as usize);
                let shared = args.support.values.cast::<u32>().read(place.position as usize);
                args.ratios.store(place.position as usize, similarity(shared.into(), degrees));
            }
        }
    }
}
