//! The library's algorithms by name, with their settings as dictionaries.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use warpblas::graph::{self, Measure, Method, Per, Score, Weighing};

use crate::errors::exception;

/// Writes `made` and `defaults`, from each algorithm's name, its struct, and the fields that Python may set.
macro_rules! algorithms {
    ($($name:literal => $algorithm:ident { $($field:ident),* },)*) => {
        fn made(name: &str, given: &Bound<PyDict>) -> PyResult<Box<dyn graph::Algorithm + Send + Sync>> {
            match name {
                $($name => {
                    check_names(given, &[$(stringify!($field)),*])?;
                    #[allow(unused_mut, reason = "some have no settings")]
                    let mut settings = <graph::$algorithm as Default>::default();
                    $(if let Some(value) = given.get_item(stringify!($field))? {
                        settings.$field = Setting::from_python(&value)?;
                    })*
                    Ok(Box::new(settings))
                })*
                _ => Err(unknown(name)),
            }
        }

        fn defaults<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
            let settings = PyDict::new(py);
            match name {
                $($name => {
                    $(let value = <graph::$algorithm as Default>::default().$field;
                    settings.set_item(stringify!($field), value.into_python())?;)*
                })*
                _ => return Err(unknown(name)),
            }
            Ok(settings)
        }
    };
}

algorithms! {
    "bfs" => Bfs { source },
    "centrality" => Centrality {
        measure, weighted, samples, vertices, seed, alpha, tolerance, most_rounds
    },
    "clustering" => ClusteringCoefficients {},
    "communities" => Communities { method, resolution, seed },
    "components" => ConnectedComponents {},
    "cores" => CoreNumbers {},
    "degrees" => Degrees {},
    "jaccard" => Jaccard {},
    "pagerank" => PageRank { damping, tolerance, most_rounds, rounds, restart, restart_shares },
    "recommend" => Recommend { score, per_vertex, vertices },
    "shortest_paths" => ShortestPaths { source },
    "spanning_forest" => SpanningForest { maximum },
    "stats" => Stats {},
    "strong_components" => StrongComponents {},
    "triangles" => Triangles { per },
    "truss_numbers" => TrussNumbers {},
}

/// The type of a setting.
trait Setting: Sized {
    fn from_python(value: &Bound<PyAny>) -> PyResult<Self>;
    fn into_python(self) -> impl for<'py> IntoPyObject<'py>;
}

macro_rules! plain_settings {
    ($($type:ty),*) => {$(
        impl Setting for $type {
            fn from_python(value: &Bound<PyAny>) -> PyResult<Self> {
                value.extract()
            }

            fn into_python(self) -> impl for<'py> IntoPyObject<'py> {
                self
            }
        }
    )*};
}

plain_settings!(bool, f64, u64, usize, Option<u64>, Vec<f64>, Vec<usize>, Option<Vec<usize>>);
plain_settings!(Option<bool>, Option<usize>);

/// Choices go by their names.
macro_rules! named_settings {
    ($($type:ty),*) => {$(
        impl Setting for $type {
            fn from_python(value: &Bound<PyAny>) -> PyResult<Self> {
                value.extract::<String>()?.parse().map_err(exception)
            }

            fn into_python(self) -> impl for<'py> IntoPyObject<'py> {
                self.to_string()
            }
        }
    )*};
}

named_settings!(Measure, Method, Per, Score);

fn unknown(name: &str) -> PyErr {
    PyValueError::new_err(format!("there is no algorithm {name:?}"))
}

fn check_names(given: &Bound<PyDict>, known: &[&str]) -> PyResult<()> {
    let names: Vec<String> = given.keys().extract()?;
    match names.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(PyTypeError::new_err(format!("there is no setting {name:?}"))),
        None => Ok(()),
    }
}

#[pyclass(frozen, module = "warpblas._native")]
pub struct Algorithm(pub Box<dyn graph::Algorithm + Send + Sync>);

#[pymethods]
impl Algorithm {
    #[new]
    fn new(name: &str, settings: &Bound<PyDict>) -> PyResult<Self> {
        made(name, settings).map(Self)
    }

    #[staticmethod]
    fn defaults<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
        defaults(py, name)
    }

    /// Whose rules a file's weights must keep, if it takes any.
    #[getter]
    fn weighing(&self) -> Option<&'static str> {
        self.0.needs().weighing().map(|weighing| match weighing {
            Weighing::Lengths | Weighing::Capacities => "lengths",
            _ => "strengths",
        })
    }
}
