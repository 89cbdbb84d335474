//! The adjacency and the passes under `warpblas.torch`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warpblas::Scoring;
use warpblas::untyped::layers::{self, Guest, Memory, Sizes};

use crate::array::Array;
use crate::engine::{Engine, HOST, engine_for};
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

/// The counts of sources, targets and edges.
type Counts = (usize, usize, usize);

fn sizes((sources, targets, edges): Counts) -> Sizes {
    Sizes { sources, targets, edges }
}

/// One pass of a layer. It is given addresses, so the package alone vouches that they are of live tensors.
#[pyclass(frozen, module = "warpblas._native")]
pub struct Pass(layers::Pass);

#[pymethods]
impl Pass {
    /// `shape` is the heads, the width of a key and that of a value. `types` are of the features and the numbers.
    #[new]
    #[pyo3(signature = (step, shape, types, *, reduce="sum", is_weighted=false, is_additive=false, factor=1.0, dropout=0.0))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        step: &str,
        shape: [usize; 3],
        types: [String; 2],
        reduce: &str,
        is_weighted: bool,
        is_additive: bool,
        factor: f64,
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
            scoring: if is_additive {
                Scoring::Additive(factor)
            } else {
                Scoring::ScaledDot(factor)
            },
            dropout,
        };
        pass.check().map(|()| Self(pass)).map_err(exception)
    }

    #[getter]
    fn is_by_source(&self) -> bool {
        self.0.is_by_source()
    }

    fn scratch_bytes(&self, counts: Counts, words: usize) -> PyResult<usize> {
        Guest::scratch_bytes(&self.0, sizes(counts), words).map_err(exception)
    }

    fn on_host(
        &self,
        py: Python,
        counts: Counts,
        words: Memory,
        arrays: Vec<Memory>,
    ) -> PyResult<()> {
        let guest = Guest { pass: &self.0, sizes: sizes(counts), words, arrays: &arrays };
        // SAFETY: the package holds the tensors through the call, and has just made those that are written.
        run(py, &HOST, |calls| unsafe { guest.on_host(calls) })
    }

    /// `place` is an engine on the tensors' card, and their current stream.
    fn on_stream(
        &self,
        py: Python,
        place: (Py<Engine>, usize),
        counts: Counts,
        words: Memory,
        arrays: Vec<Memory>,
        scratch: Memory,
    ) -> PyResult<()> {
        let (engine, stream) = place;
        let guest = Guest { pass: &self.0, sizes: sizes(counts), words, arrays: &arrays };
        // SAFETY: as above, and PyTorch reuses a freed tensor only in the order of its stream.
        run(py, &engine.get().0, |calls| unsafe { guest.on_stream(calls, stream, scratch) })
    }
}
