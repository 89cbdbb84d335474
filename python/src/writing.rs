//! Graphs and matrices as files.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use warpblas::graph::Listing;
use warpblas::io::{
    Attribute, AttributeValues, Content, LabelledGraph, MatrixFile, Notice, OutputFile, VertexIds,
};

use crate::array::Array;
use crate::columns::collected;
use crate::engine::{HOST, engine_for};
use crate::errors::exception;
use crate::graph::Network;
use crate::guest::run;
use crate::types::type_named;

/// Booleans. They come as bytes, since NumPy's may hold any, and Rust's only 0 or 1.
pub struct Truths(Vec<bool>);

impl<'py> FromPyObject<'_, 'py> for Truths {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let bytes: PyReadonlyArray1<u8> = given.extract()?;
        let bytes = bytes.as_slice()?;
        collected(bytes.len(), bytes.iter().map(|&byte| byte != 0)).map(Self).map_err(exception)
    }
}

#[derive(FromPyObject)]
pub enum Values<'py> {
    Integers(PyReadonlyArray1<'py, i64>),
    Counts(PyReadonlyArray1<'py, u64>),
    Reals(PyReadonlyArray1<'py, f64>),
    Truths(Truths),
    Texts(Vec<String>),
}

impl Values<'_> {
    fn view(&self) -> PyResult<AttributeValues<'_>> {
        Ok(match self {
            Self::Integers(values) => AttributeValues::Integers(values.as_slice()?),
            Self::Counts(values) => AttributeValues::Counts(values.as_slice()?),
            Self::Reals(values) => AttributeValues::Reals(values.as_slice()?),
            Self::Truths(values) => AttributeValues::Truths(&values.0),
            Self::Texts(values) => AttributeValues::Texts(values),
        })
    }
}

#[derive(FromPyObject)]
pub struct Ids<'py> {
    values: Values<'py>,
    /// Only if the sides of a bipartite graph share an id.
    second_side: Option<usize>,
}

impl Ids<'_> {
    pub fn view(&self) -> PyResult<VertexIds<'_>> {
        Ok(match self.second_side {
            Some(second_side) => VertexIds::of_two_sides(self.values.view()?, second_side),
            None => VertexIds::listed(self.values.view()?),
        })
    }
}

#[derive(FromPyObject)]
pub struct Column<'py> {
    name: String,
    values: Values<'py>,
    missing: Truths,
}

/// Gives what the user should be told of the file.
#[pyfunction]
pub fn write_graph(
    py: Python,
    path: PathBuf,
    network: &Network,
    ids: Ids,
    columns: Vec<Column>,
) -> PyResult<Vec<String>> {
    let ids = ids.view()?;
    let mut attributes = Vec::new();
    for Column { name, values, missing } in &columns {
        attributes.push(Attribute::new(name, values.view()?).missing(&missing.0));
    }
    let content = if columns.is_empty() { Content::Edges } else { Content::Vertices };
    let notices = run(py, &HOST, |_| {
        let file = OutputFile::new(&path, content)?;
        let listing = network.0.listing()?;
        let graph = labelled(&listing, ids);
        file.write_graph(&attributes.into_iter().fold(graph, LabelledGraph::attribute))
    })?;
    let told = |notice: Notice| {
        let advice = match notice {
            Notice::GuardedFormulas => "; a .tsv or .parquet leaves them as they are",
            Notice::BareFormulas => "; a .csv guards them",
            _ => "",
        };
        format!("{}: {notice}{advice}", path.display())
    };
    Ok(notices.into_iter().map(told).collect())
}

fn labelled<'a>(listing: &'a Listing, ids: VertexIds<'a>) -> LabelledGraph<'a> {
    let graph = LabelledGraph::new(&listing.edges, listing.direction, ids);
    let graph = listing.weights.as_deref().into_iter().fold(graph, LabelledGraph::weights);
    listing.merged_as.into_iter().fold(graph, LabelledGraph::merged_as)
}

#[pyfunction]
pub fn read_matrix(py: Python, path: PathBuf, of: Option<&str>) -> PyResult<Array> {
    let of = of.map(type_named).transpose()?;
    let matrix = run(py, &HOST, |_| {
        let file = MatrixFile::open(path)?;
        let of = of.unwrap_or(file.value_type());
        file.read_as(of)
    });
    matrix.map(Array)
}

#[pyfunction]
pub fn write_matrix(py: Python, path: PathBuf, matrix: &Array) -> PyResult<()> {
    let matrix = &matrix.0;
    let engine = engine_for(None, [matrix], &HOST);
    run(py, &engine, |_| matrix.write(&OutputFile::new(path, Content::Matrix)?))
}
