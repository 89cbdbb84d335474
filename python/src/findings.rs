//! What an algorithm has found, as dictionaries of numbers and of NumPy's columns.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use warpblas::graph::{self, Figure, Row, Table, Values};
use warpblas::untyped::with_capacity;

use crate::columns::column;
use crate::engine::HOST;
use crate::guest::run;

#[pyclass(frozen, module = "warpblas._native")]
pub struct Findings {
    /// Without its table.
    rest: graph::Findings,
    table: Mutex<Option<Table>>,
}

impl From<graph::Findings> for Findings {
    fn from(mut findings: graph::Findings) -> Self {
        Self { table: Mutex::new(findings.table.take()), rest: findings }
    }
}

#[pymethods]
impl Findings {
    #[getter]
    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let summary = PyDict::new(py);
        for fact in &self.rest.summary {
            match fact.figure {
                Figure::Count(count) => summary.set_item(fact.name, count),
                Figure::Real(real) => summary.set_item(fact.name, real),
                Figure::Truth(truth) => summary.set_item(fact.name, truth),
            }?;
        }
        Ok(summary)
    }

    /// What did not converge, and in how many rounds.
    #[getter]
    fn unconverged(&self) -> Option<(&'static str, u64)> {
        self.rest.unconverged.map(|it| (it.what, it.rounds))
    }

    /// A table of pairs starts with their vertices. Any other has a value for every vertex, which is -1 or
    /// infinity where there is no path. They are handed over, so only the first call gets them.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let table = self.table.lock().unwrap_or_else(PoisonError::into_inner).take();
        table.map_or_else(|| Ok(PyDict::new(py)), |table| columns_of(py, table))
    }
}

/// NumPy takes over the table's memory.
fn columns_of(py: Python, table: Table) -> PyResult<Bound<PyDict>> {
    let columns = PyDict::new(py);
    if let [source, target] = table.keys() {
        let [sources, targets] = run(py, &HOST, |_| ends(&table))?;
        columns.set_item(source, column(py, sources))?;
        columns.set_item(target, column(py, targets))?;
    }
    for graph::Column { name, values, .. } in table.into_columns() {
        match values {
            Values::Counts(cells) => {
                let counts = column(py, run(py, &HOST, |_| cells.into_vec())?);
                columns.set_item(name, counts.call_method1(py, "view", ("int64",))?)
            }
            Values::Reals(cells) => {
                columns.set_item(name, column(py, run(py, &HOST, |_| cells.into_vec())?))
            }
        }?;
    }
    Ok(columns)
}

/// The first vertices of a table's pairs, and the second.
fn ends(table: &Table) -> warpblas::Result<[Vec<i64>; 2]> {
    let mut ends = [with_capacity(table.len())?, with_capacity(table.len())?];
    for vertices in table.rows().map(Row::vertices) {
        ends.iter_mut().zip(vertices).for_each(|(column, vertex)| column.push(vertex as i64));
    }
    Ok(ends)
}
