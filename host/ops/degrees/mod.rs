//! Sums the weights of a graph's edges at their ends.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use warpblas_kernels::ops::degrees::{Degrees, DegreesArgs};

use crate::ops::prelude::*;
use crate::storage::DevicePattern;

/// Gives a column with a `u64` for each vertex: the sum of the `u32` in its row and in its column.
pub(crate) struct WeightedDegrees;

impl Op<1> for WeightedDegrees {
    type Out = Array;
    const NAME: &str = "summing at the vertices";

    fn check(&self, [weights]: &[Outline; 1]) -> Result<Cost> {
        if weights.rows != weights.columns || weights.is_dense() || weights.is_iso {
            return Err(Error::invalid(
                "the weights of edges must be square, compressed and not iso",
            ));
        }
        weights.element.check(Self::NAME, Element::of::<u32>())?;
        Ok(Cost::of(STEPS_TO_VISIT, weights.positions))
    }

    fn on_device(&self, cx: &Context, [weights]: [DeviceMatrix; 1]) -> Result<Array> {
        Ok(DeviceMatrix::column(sum_on_device(cx, &weights)?).into())
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        let (pattern, weights) = (&*matrix.pattern, matrix.typed::<u32>());
        let weighted = |task| pattern.walk(task).map(|(u, v, at)| (u, v, weights[at].into()));
        Ok(HostMatrix::column(sum_at_ends(pattern.rows, pattern.entries, weighted)?).into())
    }
}

/// The entries of an iso matrix count 1 each.
pub(super) fn sum_on_device(cx: &Context, matrix: &DeviceMatrix) -> Result<Buffer<u64>> {
    let DevicePattern { rows, columns, entries, .. } = *matrix.pattern;
    let weighted = matrix.iso.is_none();
    assert!(rows == columns && !matrix.pattern.is_dense());
    assert!(!weighted || matrix.element.size == size_of::<u32>());
    let (degrees, spread) = (cx.device.zeroed(rows)?, cx.spread(entries, WARP_SIZE));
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
