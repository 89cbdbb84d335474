//! Reads and makes PyTorch's tensors, through their Python methods.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use warpblas::untyped::layers::{self, Memory};

/// An adjacency: its words by target and by source, and its counts of sources, targets and edges.
pub type Graph<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, usize, usize, usize);

/// A tensor whose memory holds just its values, in order. It keeps that memory from being reused.
pub struct Packed<'py> {
    pub tensor: Bound<'py, PyAny>,
    pub memory: Memory,
}

impl<'py> Packed<'py> {
    /// The tensor if it is so already, and else a copy.
    pub fn of(tensor: Bound<'py, PyAny>, device: &Bound<'py, PyAny>) -> PyResult<Self> {
        let py = tensor.py();
        let own = tensor.getattr(intern!(py, "device"))?;
        if own.ne(device)? {
            let refusal = format!("a tensor is on {own}, and the adjacency on {device}");
            return Err(PyValueError::new_err(refusal));
        }
        let given = Self::of_new(tensor)?;
        let asks = |question| given.tensor.call_method0(question)?.is_truthy();
        // Autograd has tensors of zeros with no address, and views that stand for the negatives of their memory.
        // Any other without an address has lost its storage, which a copy would crash on and a pass refuses.
        let stays = if given.memory.0 == 0 {
            !asks(intern!(py, "_is_zerotensor"))?
        } else {
            layers::is_usable(&given.memory)
                && asks(intern!(py, "is_contiguous"))?
                && !asks(intern!(py, "is_neg"))?
        };
        if stays {
            return Ok(given);
        }
        let copy = Self::beside(&given.tensor, given.tensor.getattr(intern!(py, "shape"))?, None)?;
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

    /// An unfilled one on a tensor's device, and by default of its type. PyTorch reads a shape fastest by keyword.
    pub fn beside(
        tensor: &Bound<'py, PyAny>,
        shape: impl IntoPyObject<'py>,
        dtype: Option<&Py<PyAny>>,
    ) -> PyResult<Self> {
        let py = tensor.py();
        let keywords = [(intern!(py, "size"), shape)].into_py_dict(py)?;
        keywords.set_item(intern!(py, "dtype"), dtype)?;
        Self::of_new(tensor.call_method(intern!(py, "new_empty"), (), Some(&keywords))?)
    }
}

/// All that a plan, or a check of its arguments, may depend on. It is the same for graphs of any size.
///
/// A tensor gives its shape, its type and its place, but in place of its rows, which of the counts they equal.
#[pyfunction]
pub fn signature<'py>(
    graph: Graph<'py>,
    arguments: &Bound<'py, PyTuple>,
    of_tensors: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
    let py = arguments.py();
    let (words, _, sources, targets, edges) = graph;
    let counts = [sources, targets, edges];
    let outline = |argument: Bound<'py, PyAny>| {
        if !argument.is_instance(of_tensors)? {
            return Ok(argument);
        }
        let shape = argument.getattr(intern!(py, "shape"))?.cast_into::<PyTuple>()?;
        let rows: Option<usize> = shape.iter().next().map(|it| it.extract()).transpose()?;
        let [sources, targets, edges] = counts.map(|count| rows == Some(count));
        let widths = shape.get_slice(1, shape.len());
        let dtype = argument.getattr(intern!(py, "dtype"))?;
        let device = argument.getattr(intern!(py, "device"))?;
        let layout = argument.getattr(intern!(py, "layout"))?;
        (sources, targets, edges, widths, dtype, device, layout).into_bound_py_any(py)
    };
    let outlines = arguments.iter().map(outline).collect::<PyResult<Vec<_>>>()?;
    Ok((words.getattr(intern!(py, "device"))?, PyTuple::new(py, outlines)?))
}
