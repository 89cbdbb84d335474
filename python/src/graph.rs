//! Graphs between numbered vertices. The package keeps their ids.

use std::sync::Arc;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warpblas::graph::{self, Direction, EdgeList, Listing, Weighing};

use crate::algorithms::Algorithm;
use crate::array::Array;
use crate::columns::{Column, collected, column};
use crate::engine::{Engine, HOST};
use crate::findings::Findings;
use crate::guest::run;

#[pyclass(frozen, module = "warpblas._native")]
pub struct Network {
    pub listing: Arc<Listing>,
    network: graph::Network,
}

impl From<Listing> for Network {
    fn from(listing: Listing) -> Self {
        let listing = Arc::new(listing);
        Self { network: graph::Network::from_listing(Arc::clone(&listing)), listing }
    }
}

#[pymethods]
impl Network {
    /// With `keeps_least`, every measure takes the least weight of a repeated edge.
    #[new]
    #[pyo3(signature = (vertices, ends, weights, *, directed, keeps_least = false))]
    fn new(
        py: Python,
        vertices: usize,
        ends: [PyReadonlyArray1<i64>; 2],
        weights: Option<PyReadonlyArray1<f64>>,
        directed: bool,
        keeps_least: bool,
    ) -> PyResult<Self> {
        let sources = ends[0].as_slice()?;
        let targets = ends[1].as_slice()?;
        let weights = weights.as_ref().map(|it| it.as_slice()).transpose()?;
        if targets.len() != sources.len() || weights.is_some_and(|it| it.len() != sources.len()) {
            return Err(PyValueError::new_err("the columns differ in length"));
        }
        run(py, &HOST, |_| {
            let pairs = sources.iter().zip(targets).map(|(&u, &v)| (u as usize, v as usize));
            let direction = if directed { Direction::Directed } else { Direction::Undirected };
            let mut listing = Listing::new(EdgeList::from_pairs(vertices, pairs)?, direction);
            listing.weights =
                weights.map(|it| collected(it.len(), it.iter().copied())).transpose()?;
            listing.merged_as = keeps_least.then_some(Weighing::Lengths);
            Ok(listing.into())
        })
    }

    #[getter]
    fn vertices(&self) -> usize {
        self.network.vertices()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.network.is_directed()
    }

    /// The sources and the targets, as they were listed.
    fn ends(&self, py: Python) -> PyResult<Vec<Column<i64>>> {
        let edges = self.listing.edges.edges();
        let side = |end: usize| {
            let ends = edges.iter().map(|edge| i64::from(edge[end]));
            Ok(column(py, run(py, &HOST, |_| collected(edges.len(), ends))?))
        };
        (0..2).map(side).collect()
    }

    fn weights(&self, py: Python) -> PyResult<Option<Column<f64>>> {
        let Some(weights) = &self.listing.weights else { return Ok(None) };
        let copy = run(py, &HOST, |_| collected(weights.len(), weights.iter().copied()))?;
        Ok(Some(column(py, copy)))
    }

    fn adjacency(&self, py: Python, engine: &Engine) -> PyResult<Array> {
        let engine = &engine.0;
        run(py, engine, |calls| calls.copy(&self.network.adjacency(engine)?.into())).map(Array)
    }

    fn measure(&self, py: Python, engine: &Engine, algorithm: &Algorithm) -> PyResult<Findings> {
        run(py, &engine.0, |_| algorithm.0.run(&engine.0, &self.network)).map(Findings)
    }
}
