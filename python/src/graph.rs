//! Graphs between numbered vertices. The package keeps their ids.

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warpblas::algebra::{Min, Plus};
use warpblas::graph::{self, Direction, EdgeList, PageRank, PerVertex};
use warpblas::untyped::with_capacity;
use warpblas::{Repeats, Result};

use crate::array::Array;
use crate::columns::{Column, collected, column};
use crate::engine::{Engine, HOST};
use crate::guest::run;

/// The two ends of some edges, and a value for each.
type Table<T> = (Column<i64>, Column<i64>, Column<T>);

fn by_vertex<T: Copy + Default>(values: &PerVertex<T>) -> Result<Vec<T>> {
    collected(values.len(), values.iter().map(|it| it.1))
}

/// Gives a table of the `len` rows that `work` finds.
fn table<T: numpy::Element + Send>(
    py: Python,
    engine: &warpblas::Engine,
    work: impl FnOnce(
        &mut dyn FnMut(usize, &mut dyn Iterator<Item = (usize, usize, T)>) -> Result<()>,
    ) -> Result<()>
    + Send,
) -> PyResult<Table<T>> {
    let mut columns = (Vec::new(), Vec::new(), Vec::new());
    run(py, engine, |_| {
        work(&mut |len, rows| {
            columns = (with_capacity(len)?, with_capacity(len)?, with_capacity(len)?);
            columns
                .extend(rows.map(|(source, target, value)| (source as i64, target as i64, value)));
            Ok(())
        })
    })?;
    Ok((column(py, columns.0), column(py, columns.1), column(py, columns.2)))
}

#[pyclass(frozen, module = "warpblas._native")]
pub struct Edges {
    pub list: EdgeList,
    pub weights: Option<Vec<f64>>,
}

#[pymethods]
impl Edges {
    #[new]
    fn new(
        py: Python,
        vertices: usize,
        ends: [PyReadonlyArray1<i64>; 2],
        weights: Option<PyReadonlyArray1<f64>>,
    ) -> PyResult<Self> {
        let sources = ends[0].as_slice()?;
        let targets = ends[1].as_slice()?;
        let weights = weights.as_ref().map(|it| it.as_slice()).transpose()?;
        if targets.len() != sources.len() || weights.is_some_and(|it| it.len() != sources.len()) {
            return Err(PyValueError::new_err("the columns differ in length"));
        }
        run(py, &HOST, |_| {
            let pairs = sources.iter().zip(targets).map(|(&u, &v)| (u as usize, v as usize));
            Ok(Self {
                list: EdgeList::from_pairs(vertices, pairs)?,
                weights: weights.map(|it| collected(it.len(), it.iter().copied())).transpose()?,
            })
        })
    }

    #[getter]
    fn vertices(&self) -> usize {
        self.list.vertices()
    }

    fn ends(&self, py: Python) -> PyResult<Table<f64>> {
        let weight = |at: usize| self.weights.as_ref().map_or(1.0, |weights| weights[at]);
        let rows = || self.list.iter().enumerate().map(|(at, (u, v))| (u, v, weight(at)));
        table(py, &HOST, |give| give(self.list.len(), &mut rows()))
    }

    #[getter]
    fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    fn simple(&self, py: Python, engine: &Engine) -> PyResult<Simple> {
        let graph = run(py, &engine.0, |calls| graph::Graph::new(calls.0, &self.list))?;
        Ok(Simple(engine.0.clone(), graph))
    }

    /// The weights of repeated edges are `ignored`, `added`, or all but the `least` dropped.
    fn network(
        &self,
        py: Python,
        engine: &Engine,
        directed: bool,
        kind: &str,
    ) -> PyResult<Network> {
        let direction = if directed { Direction::Directed } else { Direction::Undirected };
        let engine = &engine.0;
        let edges = &self.list;
        let weighted =
            |weights, repeats| graph::Network::weighted(engine, edges, direction, weights, repeats);
        let network = run(py, engine, |_| match (kind, self.weights.as_deref()) {
            ("added", Some(weights)) => weighted(weights, Repeats::merge(Plus)),
            ("least", Some(weights)) => weighted(weights, Repeats::merge(Min)),
            _ => graph::Network::new(engine, edges, direction),
        })?;
        Ok(Network(engine.clone(), network))
    }
}

#[pyclass(frozen, module = "warpblas._native")]
pub struct Simple(warpblas::Engine, graph::Graph);

#[pymethods]
impl Simple {
    #[getter]
    fn edges(&self) -> usize {
        self.1.edges()
    }

    fn degrees(&self, py: Python) -> PyResult<Column<u64>> {
        run(py, &self.0, |_| by_vertex(&self.1.degrees()?)).map(|it| column(py, it))
    }

    fn triangles(&self, py: Python) -> PyResult<u64> {
        run(py, &self.0, |_| graph::count_triangles(&self.0, &self.1))
    }

    fn triangles_by_vertex(&self, py: Python) -> PyResult<Column<u64>> {
        run(py, &self.0, |_| by_vertex(&graph::triangles_by_vertex(&self.0, &self.1)?))
            .map(|it| column(py, it))
    }

    /// Each vertex's, their average, and the transitivity.
    fn clustering(&self, py: Python) -> PyResult<(Column<f64>, f64, f64)> {
        let (local, found) = run(py, &self.0, |_| {
            graph::clustering(&self.0, &self.1).and_then(|it| Ok((by_vertex(&it.local)?, it)))
        })?;
        Ok((column(py, local), found.average, found.transitivity))
    }

    fn truss_numbers(&self, py: Python) -> PyResult<Table<u64>> {
        table(py, &self.0, |give| {
            graph::truss_numbers(&self.0, &self.1).and_then(|it| give(it.len(), &mut it.iter()))
        })
    }

    fn jaccard(&self, py: Python) -> PyResult<Table<f64>> {
        table(py, &self.0, |give| {
            graph::jaccard(&self.0, &self.1).and_then(|it| give(it.len(), &mut it.iter()))
        })
    }
}

#[pyclass(frozen, module = "warpblas._native")]
pub struct Network(warpblas::Engine, graph::Network);

#[pymethods]
impl Network {
    fn adjacency(&self, py: Python) -> PyResult<Array> {
        run(py, &self.0, |calls| calls.copy(&self.1.adjacency(&self.0)?.into())).map(Array)
    }

    /// Where there is no path, all bits are set.
    fn bfs(&self, py: Python, source: usize) -> PyResult<Column<u64>> {
        run(py, &self.0, |_| graph::bfs(&self.0, &self.1, source)?.distances()?.to_dense(u64::MAX))
            .map(|it| column(py, it))
    }

    fn shortest_paths(&self, py: Python, source: usize) -> PyResult<Column<f64>> {
        run(py, &self.0, |_| {
            graph::shortest_paths(&self.0, &self.1, source)?.to_dense(f64::INFINITY)
        })
        .map(|it| column(py, it))
    }

    /// Takes the exact number of rounds and the most, and the share of each vertex to restart at. It also
    /// says whether the ranks converged.
    fn pagerank(
        &self,
        py: Python,
        damping: f64,
        tolerance: f64,
        rounds: (Option<u64>, u64),
        restart: Vec<(usize, f64)>,
    ) -> PyResult<(Column<f64>, bool)> {
        let mut settings = PageRank::default();
        settings.damping = damping;
        settings.tolerance = tolerance;
        (settings.restart, settings.restart_shares) = restart.into_iter().unzip();
        (settings.rounds, settings.most_rounds) = rounds;
        let (ranks, converged) = run(py, &self.0, |_| {
            let ranks = graph::pagerank::<f64>(&self.0, &self.1, &settings)?;
            Ok((by_vertex(&ranks.values()?)?, ranks.converged))
        })?;
        Ok((column(py, ranks), converged))
    }

    fn components(&self, py: Python) -> PyResult<Column<u64>> {
        run(py, &self.0, |_| by_vertex(&graph::components(&self.0, &self.1)?.numbered()?.numbers))
            .map(|it| column(py, it))
    }

    fn cores(&self, py: Python) -> PyResult<Column<u64>> {
        run(py, &self.0, |_| by_vertex(&graph::core_numbers(&self.0, &self.1)?))
            .map(|it| column(py, it))
    }

    fn recommend(
        &self,
        py: Python,
        score: &str,
        count: usize,
        chosen: Option<Vec<usize>>,
    ) -> PyResult<Table<f64>> {
        table(py, &self.0, |give| {
            let pairs =
                graph::recommend(&self.0, &self.1, score.parse()?, count, chosen.as_deref())?;
            give(pairs.len(), &mut pairs.into_iter())
        })
    }
}
