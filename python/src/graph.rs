//! Graphs between numbered vertices. The package keeps their ids.

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warpblas::graph::{self, Direction, EdgeList, Listing, Weighing, Zeros};
use warpblas::untyped::copied;

use crate::algorithms::Algorithm;
use crate::array::Array;
use crate::columns::{Column, collected, column};
use crate::engine::{self, Engine, HOST};
use crate::findings::Findings;
use crate::guest::run;
use crate::ids::{IdColumn, Ids, numbered};

#[pyclass(frozen, module = "warpblas._native")]
pub struct Network(pub graph::Network);

/// The sources and the targets, and any weights.
type Listed = (Vec<Column<i64>>, Option<Column<f64>>);

type Vertices = Column<i64>;

/// A subgraph, and what its vertices are in the whole.
type Part = (Network, Vertices);

fn columns_of(py: Python, listing: &Listing) -> PyResult<Listed> {
    let (ends, weights) = run(py, &HOST, |_| {
        let edges = listing.edges.edges();
        let side = |end: usize| collected(edges.len(), edges.iter().map(|it| it[end].into()));
        Ok(([side(0)?, side(1)?], listing.weights.as_deref().map(copied).transpose()?))
    })?;
    Ok((ends.map(|side| column(py, side)).into(), weights.map(|it| column(py, it))))
}

fn vertices(py: Python, listed: Vec<usize>) -> Vertices {
    column(py, listed.into_iter().map(|vertex| vertex as i64).collect())
}

fn part(py: Python, subgraph: graph::Subgraph) -> Part {
    (Network(subgraph.network), vertices(py, subgraph.vertices))
}

impl From<Listing> for Network {
    fn from(listing: Listing) -> Self {
        Self(graph::Network::from_listing(listing))
    }
}

fn direction(directed: bool) -> Direction {
    if directed { Direction::Directed } else { Direction::Undirected }
}

impl Network {
    /// The chosen engine, or else the one on whose device the network was made.
    pub fn engine<'a>(&'a self, chosen: Option<&'a Engine>) -> &'a warpblas::Engine {
        chosen.map(|it| &it.0).or(self.0.owner()).unwrap_or(engine::default())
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
            let edges = EdgeList::from_pairs(vertices, pairs)?;
            let mut listing = Listing::new(edges, direction(directed));
            listing.weights = weights.map(copied).transpose()?;
            listing.merged_as = keeps_least.then_some(Weighing::Lengths);
            Ok(listing.into())
        })
    }

    /// Numbers the ids. It is `None` if the library cannot.
    #[staticmethod]
    #[pyo3(signature = (columns, weights, engine, *, directed))]
    fn of_columns(
        py: Python,
        columns: [IdColumn; 2],
        weights: Option<PyReadonlyArray1<f64>>,
        engine: Option<&Engine>,
        directed: bool,
    ) -> PyResult<Option<(Self, Ids)>> {
        let weights = weights.as_ref().map(|it| it.as_slice()).transpose()?;
        let Some(numbered) = numbered(py, &columns, engine)? else { return Ok(None) };
        let (network, ids) = run(py, &HOST, |_| {
            numbered.into_network(direction(directed), weights.map(copied).transpose()?)
        })?;
        Ok(Some((Self(network), Ids(ids))))
    }

    /// In a dense matrix, a zero is no edge.
    #[staticmethod]
    #[pyo3(signature = (matrix, *, directed, is_dense))]
    fn of_matrix(py: Python, matrix: &Array, directed: bool, is_dense: bool) -> PyResult<Self> {
        let zeros = if is_dense { Zeros::Gaps } else { Zeros::Edges };
        let network = || graph::Network::from_untyped(&matrix.0, zeros, direction(directed));
        run(py, &HOST, |_| network()).map(Self)
    }

    #[getter]
    fn vertices(&self) -> usize {
        self.0.vertices()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.0.is_directed()
    }

    /// What makes the same network again.
    fn listed(&self, py: Python) -> PyResult<Listed> {
        columns_of(py, &*run(py, &HOST, |_| self.0.listing())?)
    }

    /// As `listed`, but in order, and repeated only to keep each weight.
    fn edges(&self, py: Python, engine: Option<&Engine>) -> PyResult<Listed> {
        let engine = self.engine(engine);
        columns_of(py, &run(py, engine, |_| graph::edges(engine, &self.0))?)
    }

    fn neighbors(&self, py: Python, engine: Option<&Engine>, vertex: usize) -> PyResult<Vertices> {
        let engine = self.engine(engine);
        Ok(vertices(py, run(py, engine, |_| graph::neighbors(engine, &self.0, vertex))?))
    }

    /// The vertices on a shortest path, and their distances from the source.
    fn path(
        &self,
        py: Python,
        engine: Option<&Engine>,
        source: usize,
        target: usize,
    ) -> PyResult<Option<(Vertices, Column<f64>)>> {
        let engine = self.engine(engine);
        let path = run(py, engine, |_| graph::shortest_path(engine, &self.0, source, target))?;
        Ok(path.map(|path| (vertices(py, path.vertices), column(py, path.distances))))
    }

    fn subgraph(
        &self,
        py: Python,
        engine: Option<&Engine>,
        vertices: PyReadonlyArray1<i64>,
    ) -> PyResult<Part> {
        let engine = self.engine(engine);
        let listed = vertices.as_slice()?;
        let subgraph = run(py, engine, |_| {
            let listed = collected(listed.len(), listed.iter().map(|&vertex| vertex as usize))?;
            graph::subgraph(engine, &self.0, &listed)
        });
        Ok(part(py, subgraph?))
    }

    fn around(
        &self,
        py: Python,
        engine: Option<&Engine>,
        vertex: usize,
        hops: usize,
    ) -> PyResult<Part> {
        let engine = self.engine(engine);
        Ok(part(py, run(py, engine, |_| graph::around(engine, &self.0, vertex, hops))?))
    }

    fn adjacency(&self, py: Python, engine: Option<&Engine>) -> PyResult<Array> {
        let engine = self.engine(engine);
        run(py, engine, |calls| calls.copy(&self.0.adjacency(engine)?.into())).map(Array)
    }

    /// Takes a label for each vertex.
    fn modularity(
        &self,
        py: Python,
        engine: Option<&Engine>,
        labels: PyReadonlyArray1<i64>,
        resolution: f64,
    ) -> PyResult<f64> {
        let engine = self.engine(engine);
        let labels = labels.as_slice()?;
        run(py, engine, |_| graph::modularity(engine, &self.0, &copied(labels)?, resolution))
    }

    /// The seconds that `measure` may take, if that is very long.
    fn long_run(
        &self,
        py: Python,
        engine: Option<&Engine>,
        algorithm: &Algorithm,
    ) -> PyResult<Option<f64>> {
        let engine = self.engine(engine);
        let time = run(py, engine, |_| algorithm.0.long_run(engine, &self.0))?;
        Ok(time.map(|time| time.as_secs_f64()))
    }

    fn measure(
        &self,
        py: Python,
        engine: Option<&Engine>,
        algorithm: &Algorithm,
    ) -> PyResult<Findings> {
        let engine = self.engine(engine);
        run(py, engine, |_| algorithm.0.run(engine, &self.0)).map(Findings::from)
    }
}
