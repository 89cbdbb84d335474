//! Sums the weights of a graph's edges at their ends.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use warpblas_kernels::ops::degrees::{Degrees, DegreesArgs};
use warpblas_kernels::primitives::keys::Invert;

use super::relabel::names::invert;
use crate::ops::prelude::*;
use crate::primitives::keys::{arrays, gather, map};
use crate::storage::DevicePattern;

/// Takes a `u32` on each edge, and a column with the `u32` name of each vertex. Gives a column with a
/// `u64` for each name: the sum in its vertex's row and column.
pub(crate) struct WeightedDegrees(());

impl WeightedDegrees {
    /// # Safety
    /// It may run only with names that are a permutation of the vertices.
    pub(crate) unsafe fn new() -> Self {
        Self(())
    }
}

impl Op<2> for WeightedDegrees {
    type Out = Array;
    const NAME: &str = "summing at the vertices";

    fn check(&self, [weights, names]: &[Outline; 2]) -> Result<Cost> {
        weights.check_edges(Self::NAME)?;
        names.check_column(Self::NAME, Element::of::<u32>(), weights.rows)?;
        Ok(Cost::of(STEPS_TO_VISIT, weights.positions))
    }

    fn on_device(&self, cx: &Context, [weights, names]: [DeviceMatrix; 2]) -> Result<Array> {
        let sums = sum_on_device(cx, &weights)?;
        let count = weights.pattern.rows;
        let vertices = cx.device.allocate::<u32>(count)?;
        // SAFETY: the names are a permutation, and so is their inverse.
        let named = unsafe {
            map::<Invert>(cx, arrays(&names.values, &vertices), count, 0)?;
            gather(cx, &sums, size_of::<u64>(), &vertices, count)?
        };
        Ok(DeviceMatrix::column(named).into())
    }

    fn on_cpu(&self, [matrix, names]: [HostMatrix; 2]) -> Result<Array> {
        let pattern = &*matrix.pattern;
        let weights = matrix.typed::<u32>();
        let weighted = |task| pattern.walk(task).map(|(u, v, at)| (u, v, weights[at].into()));
        let sums = sum_at_ends(pattern.rows, pattern.entries, weighted)?;
        let vertices = invert(names.typed())?;
        let named = memory::tabulated(sums.len(), |name| sums[vertices[name] as usize])?;
        Ok(HostMatrix::column(named).into())
    }
}

/// The entries of an iso matrix count 1 each.
pub(super) fn sum_on_device(cx: &Context, matrix: &DeviceMatrix) -> Result<Buffer<u64>> {
    let DevicePattern { rows, columns, entries, .. } = *matrix.pattern;
    let weighted = matrix.iso.is_none();
    assert!(rows == columns && !matrix.pattern.is_dense());
    assert!(!weighted || matrix.element.size == size_of::<u32>());
    let degrees = cx.device.zeroed(rows)?;
    let spread = cx.spread(entries, WARP_SIZE);
    let args = DegreesArgs {
        matrix: matrix.view(),
        weights: if weighted { matrix.values.pointer().cast() } else { Global::NULL },
        degrees: degrees.pointer(),
        count: entries as u32,
        per_warp: spread.per_warp,
    };
    let constants = Constants::default().with(Constant::FormA, matrix.pattern_form());
    // SAFETY: as checked above, there is a sum for each row and column, and a weight for each entry.
    unsafe { cx.launch::<Degrees>(constants, spread.shape, &args)? };
    Ok(degrees)
}

/// Adds the weight of each of `count` edges, which are in order of their first ends, to both ends.
pub(super) fn sum_at_ends<I: Iterator<Item = (usize, usize, u64)>>(
    vertices: usize,
    count: usize,
    edges: impl Fn(Range<usize>) -> I + Sync,
) -> Result<Vec<u64>> {
    let sums = memory::zeroed::<AtomicU64>(vertices)?;
    let add = |(vertex, weight): (usize, u64)| {
        if weight != 0 {
            sums[vertex].fetch_add(weight, Relaxed);
        }
    };
    parallel::map(parallel::cut(0..count, GRAIN), |task| {
        // Neighbouring edges with the same end share one atomic.
        let mut pending = [(0, 0); 2];
        edges(task).for_each(|(u, v, weight)| {
            for (run, vertex) in pending.iter_mut().zip([u, v]) {
                if run.0 != vertex {
                    add(std::mem::replace(run, (vertex, 0)));
                }
                run.1 += weight;
            }
        });
        pending.into_iter().for_each(add);
    });
    Ok(sums.into_iter().map(AtomicU64::into_inner).collect())
}
