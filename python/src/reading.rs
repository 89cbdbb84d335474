//! Reads a graph's file, and gives its ids.

use std::ops::Range;
use std::path::PathBuf;

use pyo3::prelude::*;
use warpblas::Result;
use warpblas::graph::Listing;
use warpblas::io::{GraphReader, Labels, LoadedGraph, Weighing};

use crate::columns::{Column, collected, column};
use crate::engine::HOST;
use crate::graph::Network;
use crate::guest::run;

/// What the caller has settled about a file.
#[derive(FromPyObject)]
pub struct Choices {
    header: Option<bool>,
    columns: Option<(String, String)>,
    bipartite: bool,
    directed: Option<bool>,
    weights: Option<String>,
    unweighted: bool,
    ids: Option<String>,
    encoding: Option<String>,
}

impl Choices {
    fn reader(self) -> Result<GraphReader> {
        let mut reader = GraphReader::new().bipartite(self.bipartite);
        if let Some(header) = self.header {
            reader = reader.header(header);
        }
        if let Some((source, target)) = &self.columns {
            reader = reader.columns(source, target);
        }
        if let Some(directed) = self.directed {
            reader = reader.directed(directed);
        }
        if let Some(column) = &self.weights {
            reader = reader.weights(column);
        }
        if self.unweighted {
            reader = reader.unweighted();
        }
        if let Some(kind) = &self.ids {
            reader = reader.ids(kind.parse()?);
        }
        if let Some(name) = &self.encoding {
            reader = reader.encoding(name.parse()?);
        }
        Ok(reader)
    }
}

#[pyclass(frozen, module = "warpblas._native")]
pub struct GraphFile {
    #[pyo3(get)]
    network: Py<Network>,
    #[pyo3(get)]
    warnings: Vec<String>,
    /// Why the weights will not do as lengths, if they will not.
    #[pyo3(get)]
    fault_of_lengths: Option<String>,
    #[pyo3(get)]
    fault_of_strengths: Option<String>,
    labels: Labels,
}

#[derive(IntoPyObject)]
enum Ids {
    Numbers(Column<i64>),
    /// Also whole numbers that are too large for the others, or are spelled in another way.
    Spelled(Vec<String>),
}

#[pymethods]
impl GraphFile {
    #[new]
    fn new(py: Python, path: PathBuf, choices: Choices) -> PyResult<Self> {
        let LoadedGraph { edges, weights, labels, report, .. } =
            run(py, &HOST, |_| choices.reader()?.open(path))?;
        let fault = |weighing| report.check_weights(weighing).err().map(|it| it.to_string());
        let mut listing = Listing::new(edges, report.direction());
        listing.weights = weights;
        Ok(Self {
            network: Py::new(py, Network::from(listing))?,
            warnings: report.warnings.iter().map(ToString::to_string).collect(),
            fault_of_lengths: fault(Weighing::Lengths),
            fault_of_strengths: fault(Weighing::Strengths),
            labels,
        })
    }

    /// The ids of each side, and whether they compare by value. Only a bipartite graph has two.
    fn sides(&self, py: Python) -> PyResult<Vec<(Ids, bool)>> {
        let end = self.labels.vertices();
        let first = 0..self.labels.second_side().unwrap_or(end);
        let second = self.labels.second_side().map(|start| start..end);
        [first].into_iter().chain(second).map(|vertices| self.side(py, vertices)).collect()
    }
}

impl GraphFile {
    fn side(&self, py: Python, vertices: Range<usize>) -> PyResult<(Ids, bool)> {
        let labels = &self.labels;
        let are_whole = vertices.is_empty() || labels.integer(vertices.start).is_some();
        let number = |vertex| labels.get(vertex)?.as_plain()?.try_into().ok();
        let numbers =
            run(py, &HOST, |_| collected(vertices.len(), vertices.clone().map_while(number)))?;
        if are_whole && numbers.len() == vertices.len() {
            return Ok((Ids::Numbers(column(py, numbers)), true));
        }
        let spelling = |vertex| labels.get(vertex).map(|label| label.to_string());
        let spelled = run(py, &HOST, |_| collected(vertices.len(), vertices.filter_map(spelling)))?;
        Ok((Ids::Spelled(spelled), are_whole))
    }
}
