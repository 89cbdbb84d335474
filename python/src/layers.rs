//! The adjacency and the passes under `warpblas.torch`.

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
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

/// The words by target and by source, and the counts of sources, targets and edges.
type Graph<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, usize, usize, usize);

/// A tensor of PyTorch's whose memory holds just its values, in order. It keeps that memory from being reused.
struct Packed<'py> {
    tensor: Bound<'py, PyAny>,
    memory: Memory,
}

impl<'py> Packed<'py> {
    /// The tensor if it is so already, and else a copy.
    fn of(tensor: Bound<'py, PyAny>) -> PyResult<Self> {
        let py = tensor.py();
        let given = Self::of_new(tensor)?;
        let asks = |question| given.tensor.call_method0(question)?.is_truthy();
        // Autograd has tensors of zeros with no address, and views that stand for the negatives of their memory.
        if layers::is_usable(&given.memory)
            && asks(intern!(py, "is_contiguous"))?
            && !asks(intern!(py, "is_neg"))?
        {
            return Ok(given);
        }
        let copy = given.new_like(given.tensor.getattr(intern!(py, "shape"))?)?;
        copy.tensor.call_method1(intern!(py, "copy_"), (given.tensor,))?;
        Ok(copy)
    }

    /// One that has just been allocated.
    fn of_new(tensor: Bound<'py, PyAny>) -> PyResult<Self> {
        let py = tensor.py();
        let address = tensor.call_method0(intern!(py, "data_ptr"))?.extract()?;
        let bytes = tensor.getattr(intern!(py, "nbytes"))?.extract()?;
        Ok(Self { tensor, memory: (address, bytes) })
    }

    /// An unfilled one of the same type, on the same device. PyTorch reads a shape fastest by keyword.
    fn new_like(&self, shape: impl IntoPyObject<'py>) -> PyResult<Self> {
        let py = self.tensor.py();
        let size = [(intern!(py, "size"), shape)].into_py_dict(py)?;
        Self::of_new(self.tensor.call_method(intern!(py, "new_empty"), (), Some(&size))?)
    }
}

/// One pass of a layer. It takes tensors at their word, so only the package may call it.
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

    /// Fills the new tensors in `written`. On a card, `place` is an engine there and the current stream.
    fn run<'py>(
        &self,
        py: Python<'py>,
        graph: Graph<'py>,
        read: Vec<Option<Bound<'py, PyAny>>>,
        written: Vec<Bound<'py, PyAny>>,
        place: Option<(Py<Engine>, usize)>,
    ) -> PyResult<()> {
        let (by_target, by_source, sources, targets, edges) = graph;
        let words = Packed::of(if self.0.is_by_source() { by_source } else { by_target })?;
        let read = read.into_iter().flatten().map(Packed::of);
        let written = written.into_iter().map(Packed::of_new);
        let tensors = read.chain(written).collect::<PyResult<Vec<_>>>()?;
        let arrays: Vec<_> = tensors.iter().map(|it| it.memory).collect();
        let sizes = Sizes { sources, targets, edges };
        let guest = Guest::new(&self.0, sizes, words.memory, &arrays).map_err(exception)?;
        let Some((engine, stream)) = place else {
            // SAFETY: the tensors are held through the call, and the package has just made those that are written.
            return run(py, &HOST, |calls| unsafe { guest.on_host(calls) });
        };
        let length = guest.scratch_bytes().div_ceil(size_of::<u32>());
        let room = if length > 0 { Some(words.new_like((length,))?) } else { None };
        let scratch = room.as_ref().map_or((0, 0), |it| it.memory);
        // SAFETY: as above, and PyTorch reuses a freed tensor only in the order of its stream.
        run(py, &engine.get().0, |calls| unsafe { guest.on_stream(calls, stream, scratch) })
    }
}
