//! Runs the passes that a layer of `warpblas.torch` has recorded, on PyTorch's tensors and its current stream.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use warpblas::untyped::layers::{self, Guest, Memory, Sizes};

use crate::engine::{Engine, HOST};
use crate::errors::exception;
use crate::guest::run;
use crate::layers::Pass;

/// A tensor whose memory holds just its values, in order. It keeps that memory from being reused.
struct Packed<'py> {
    tensor: Bound<'py, PyAny>,
    memory: Memory,
}

impl<'py> Packed<'py> {
    /// The tensor if it is so already, and else a copy.
    fn of(tensor: Bound<'py, PyAny>, device: &Bound<'py, PyAny>) -> PyResult<Self> {
        let py = tensor.py();
        let own = tensor.getattr(intern!(py, "device"))?;
        if own.ne(device)? {
            let refusal = format!("a tensor is on {own}, and the adjacency on {device}");
            return Err(PyValueError::new_err(refusal));
        }
        let given = Self::of_new(tensor)?;
        let asks = |question| given.tensor.call_method0(question)?.is_truthy();
        // Autograd has tensors of zeros with no address, and views that stand for the negatives of their memory.
        if layers::is_usable(&given.memory)
            && asks(intern!(py, "is_contiguous"))?
            && !asks(intern!(py, "is_neg"))?
        {
            return Ok(given);
        }
        let copy = Self::like(&given.tensor, given.tensor.getattr(intern!(py, "shape"))?)?;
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
    fn like(tensor: &Bound<'py, PyAny>, shape: impl IntoPyObject<'py>) -> PyResult<Self> {
        let py = tensor.py();
        let size = [(intern!(py, "size"), shape)].into_py_dict(py)?;
        Self::of_new(tensor.call_method(intern!(py, "new_empty"), (), Some(&size))?)
    }
}

/// The counts of a graph's sources, targets and edges.
type Counts = [usize; 3];

/// All that a plan, or a check of its arguments, may depend on. It is the same for graphs of any size.
///
/// A tensor gives its shape, its type and its place, but in place of its rows, which of the counts they equal.
#[pyfunction]
pub fn signature<'py>(
    counts: Counts,
    arguments: &Bound<'py, PyTuple>,
    of_tensors: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyTuple>> {
    let py = arguments.py();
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
    PyTuple::new(py, arguments.iter().map(outline).collect::<PyResult<Vec<_>>>()?)
}

/// A tensor's place in a plan: first those that it makes, and then those that it reads.
type Slot = usize;

/// A tensor that a plan makes.
#[derive(FromPyObject)]
struct Made {
    /// Which of the counts its rows are.
    rows: usize,
    widths: Vec<usize>,
    dtype: Py<PyAny>,
    /// Whether a pass writes it. If none does, it is zeros.
    is_written: bool,
}

impl Made {
    fn beside<'py>(&self, words: &Bound<'py, PyAny>, counts: Counts) -> PyResult<Packed<'py>> {
        let py = words.py();
        let shape = [&[counts[self.rows]], &self.widths[..]].concat();
        let keywords = [(intern!(py, "size"), PyTuple::new(py, shape)?)].into_py_dict(py)?;
        keywords.set_item(intern!(py, "dtype"), &self.dtype)?;
        let method =
            if self.is_written { intern!(py, "new_empty") } else { intern!(py, "new_zeros") };
        Packed::of_new(words.call_method(method, (), Some(&keywords))?)
    }
}

/// A pass, the order in which it takes the counts, and the slots of the words and then of the arrays.
#[derive(FromPyObject)]
struct Step(Py<Pass>, [usize; 3], Vec<Slot>);

#[derive(FromPyObject)]
enum Results {
    One(Slot),
    Several(Vec<Option<Slot>>),
}

/// The allocations and the passes of one call. It takes tensors at their word, so only the package may make one.
#[pyclass(frozen, module = "warpblas._native")]
pub struct Plan {
    made: Vec<Made>,
    /// The positions of the arguments that it reads.
    read: Vec<usize>,
    steps: Vec<Step>,
    results: Results,
    device: Py<PyAny>,
    /// On a card: an engine there, and a function that gives the current stream.
    card: Option<(Py<Engine>, Py<PyAny>)>,
}

#[pymethods]
impl Plan {
    #[new]
    #[pyo3(signature = (*, made, read, steps, results, device, card))]
    fn new(
        made: Vec<Made>,
        read: Vec<usize>,
        steps: Vec<Step>,
        results: Results,
        device: Py<PyAny>,
        card: Option<(Py<Engine>, Py<PyAny>)>,
    ) -> Self {
        Self { made, read, steps, results, device, card }
    }

    /// The first argument is a side of the adjacency.
    #[pyo3(signature = (counts, *arguments))]
    fn run<'py>(
        &self,
        counts: Counts,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = arguments.py();
        let words = arguments.get_item(0)?;
        let made = self.made.iter().map(|it| it.beside(&words, counts));
        let device = self.device.bind(py);
        let read = self.read.iter().map(|&at| Packed::of(arguments.get_item(at)?, device));
        let slots = made.chain(read).collect::<PyResult<Vec<_>>>()?;
        self.fill(counts, &words, &slots)?;
        match &self.results {
            Results::One(slot) => Ok(slots[*slot].tensor.clone()),
            Results::Several(results) => {
                let tensors = results.iter().map(|slot| slot.map(|slot| &slots[slot].tensor));
                Ok(PyTuple::new(py, tensors)?.into_any())
            }
        }
    }
}

impl Plan {
    /// Checks every pass, and then runs them in order.
    fn fill(&self, counts: Counts, words: &Bound<PyAny>, slots: &[Packed]) -> PyResult<()> {
        let py = words.py();
        let memory_of = |Step(.., used): &Step| used.iter().map(|&it| slots[it].memory).collect();
        let memories: Vec<Vec<Memory>> = self.steps.iter().map(memory_of).collect();
        let mut guests = Vec::new();
        for (Step(pass, order, _), memory) in self.steps.iter().zip(&memories) {
            let [sources, targets, edges] = order.map(|it| counts[it]);
            let sizes = Sizes { sources, targets, edges };
            let guest = Guest::new(&pass.get().0, sizes, memory[0], &memory[1..]);
            guests.push(guest.map_err(exception)?);
        }
        let Some((engine, current_stream)) = &self.card else {
            return run(py, &HOST, |calls| {
                // SAFETY: the tensors are on the host and held through the call, and a pass writes only new ones.
                guests.iter().try_for_each(|guest| unsafe { guest.on_host(calls) })
            });
        };
        let stream = current_stream.call0(py)?.extract(py)?;
        let bytes = guests.iter().map(Guest::scratch_bytes).max().unwrap_or(0);
        let length = bytes.div_ceil(size_of::<u32>());
        let room = (length > 0).then(|| Packed::like(words, (length,))).transpose()?;
        let scratch = room.as_ref().map_or((0, 0), |it| it.memory);
        run(py, &engine.get().0, |calls| {
            // SAFETY: as above, on the card. PyTorch reuses a freed tensor only in the order of its stream.
            guests.iter().try_for_each(|guest| unsafe { guest.on_stream(calls, stream, scratch) })
        })
    }
}
