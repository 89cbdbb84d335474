//! Runs the passes that a layer of `warpblas.torch` has recorded, on PyTorch's tensors and its current stream.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use warpblas::untyped::layers::{Guest, Memory, Sizes};

use crate::engine::{Engine, HOST};
use crate::errors::exception;
use crate::guest::run;
use crate::layers::Pass;
use crate::tensors::{Graph, Packed};

/// Those of a graph's sources, targets and edges.
type Counts = [usize; 3];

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
        let made = Packed::beside(words, PyTuple::new(py, shape)?, Some(&self.dtype))?;
        if !self.is_written {
            made.tensor.call_method0(intern!(py, "zero_"))?;
        }
        Ok(made)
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
    /// What it reads: 0 and 1 are the sides of the graph, and the arguments follow.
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

    fn run<'py>(
        &self,
        graph: Graph<'py>,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = arguments.py();
        let (by_target, by_source, sources, targets, edges) = graph;
        let counts = [sources, targets, edges];
        let given: Vec<_> = [by_target, by_source].into_iter().chain(arguments).collect();
        let words = &given[0];
        let made = self.made.iter().map(|it| it.beside(words, counts));
        let read = self.read.iter().map(|&at| Packed::of(given[at].clone(), self.device.bind(py)));
        let slots = made.chain(read).collect::<PyResult<Vec<_>>>()?;
        self.fill(counts, words, &slots)?;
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
        let room = (length > 0).then(|| Packed::beside(words, (length,), None)).transpose()?;
        let scratch = room.as_ref().map_or((0, 0), |it| it.memory);
        run(py, &engine.get().0, |calls| {
            // SAFETY: as above, on the card. PyTorch reuses a freed tensor only in the order of its stream.
            guests.iter().try_for_each(|guest| unsafe { guest.on_stream(calls, stream, scratch) })
        })
    }
}
