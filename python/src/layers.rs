//! The adjacency and the passes under `warpblas.torch`.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use warpblas::Scoring;
use warpblas::untyped::layers;

use crate::array::Array;
use crate::engine::{HOST, engine_for};
use crate::errors::exception;
use crate::guest::run;
use crate::types::type_named;

/// The words of an adjacency by target and by source, made where the vectors of its edges' ends are.
#[pyfunction]
pub fn arrange(
    py: Python,
    sources: &Array,
    targets: &Array,
    counts: [usize; 2],
) -> PyResult<[Array; 2]> {
    let ends = [&sources.0, &targets.0];
    let engine = engine_for(None, ends, &HOST);
    run(py, &engine, |calls| calls.adjacency(ends, counts)?.into_words())
        .map(|both| both.map(Array))
}

/// One pass of a layer, on any graph.
#[pyclass(frozen, module = "warpblas._native")]
pub struct Pass(pub layers::Pass);

#[pymethods]
impl Pass {
    /// `shape` is the heads, the width of a key and that of a value. `types` are of the features and the numbers.
    #[new]
    #[pyo3(signature = (step, shape, types, *, reduce="sum", is_weighted=false, is_additive=false, factor=None, dropout=0.0))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        step: &str,
        shape: [usize; 3],
        types: [String; 2],
        reduce: &str,
        is_weighted: bool,
        is_additive: bool,
        factor: Option<f64>,
        dropout: f64,
    ) -> PyResult<Self> {
        let unknown = |name| PyValueError::new_err(format!("a layer has no {name:?}"));
        let [heads, key_width, width] = shape;
        let pass = layers::Pass {
            step: step.parse().map_err(|_| unknown(step))?,
            heads,
            key_width,
            width,
            features: type_named(&types[0])?,
            numbers: type_named(&types[1])?,
            reduce: reduce.parse().map_err(|_| unknown(reduce))?,
            is_weighted,
            scoring: match factor {
                Some(factor) if is_additive => Scoring::Additive(factor),
                Some(factor) => Scoring::ScaledDot(factor),
                None if is_additive => {
                    return Err(PyTypeError::new_err("a slope must be a number"));
                }
                None => Scoring::Dot,
            },
            dropout,
        };
        pass.check().map(|()| Self(pass)).map_err(exception)
    }

    #[getter]
    fn is_by_source(&self) -> bool {
        self.0.is_by_source()
    }
}
