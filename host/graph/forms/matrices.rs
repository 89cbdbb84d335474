//! Small steps on a graph's matrices.

use crate::algebra::{Max, Min, PlusPair, Scalar};
use crate::api::sealed::ToArray;
use crate::{Engine, Mask, Matrix, Resident, Result, Stored, Vector};

/// A matrix and its transpose together. Where both have an entry, the lesser stays.
pub(crate) fn both_ways<T: Scalar>(engine: &Engine, a: &Resident<T>) -> Result<Resident<T>> {
    engine.ewise_add(Mask::NONE, a, a.transposed(), Min)
}

/// Arcs and loops in one matrix.
pub(super) fn with_loops(
    engine: &Engine,
    arcs: Resident<f64>,
    loops: Option<&Resident<f64>>,
) -> Result<Resident<f64>> {
    match loops {
        Some(loops) => engine.ewise_add(Mask::NONE, &arcs, loops, Max),
        None => Ok(arcs),
    }
}

/// The same values, kept on the device if the arcs are. That spares each round an upload.
pub(crate) fn beside<M: Stored>(
    engine: &Engine,
    arcs: &Resident<f64>,
    values: Matrix<M::Value>,
) -> Result<M> {
    let is_on_device = arcs.array(engine)?.copies().device.is_some();
    M::from_array(
        engine,
        if is_on_device { engine.upload(&values)?.array(engine) } else { values.array(engine) }?,
    )
}

/// The entries in each row.
pub(crate) fn row_lengths(engine: &Engine, a: &Resident<f64>) -> Result<Vec<u64>> {
    let engine = &engine.with_cpu_fallback();
    engine
        .mxv(Mask::NONE, a, &Vector::iso_full(a.columns(), 1.0)?, PlusPair.of::<u64>())?
        .to_dense(0)
}
