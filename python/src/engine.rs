//! Engines, and the choice of one for a call.

use std::sync::LazyLock;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warpblas::Backend;
use warpblas::untyped::{Calls, Matrix};

use crate::dlpack::device_of;
use crate::errors::exception;
use crate::guest::run;

fn idle(backend: Backend) -> warpblas::Engine {
    warpblas::Engine::new(backend).expect("it starts neither threads nor a driver")
}

static DEFAULT: LazyLock<warpblas::Engine> = LazyLock::new(|| idle(Backend::Auto));
pub static HOST: LazyLock<warpblas::Engine> = LazyLock::new(|| idle(Backend::Cpu));

#[pyclass(frozen, module = "warpblas._native")]
pub struct Engine(pub warpblas::Engine);

/// The chosen engine, or else that of the first operand that is on a device, or else `otherwise`.
pub fn engine_for<'a>(
    chosen: Option<&Engine>,
    operands: impl IntoIterator<Item = &'a Matrix>,
    otherwise: &warpblas::Engine,
) -> warpblas::Engine {
    let owner = operands.into_iter().find_map(Matrix::owner);
    let engine = chosen.map(|it| &it.0).or(owner).unwrap_or(otherwise);
    if owner.is_some() { engine.keeping_to_device() } else { engine.clone() }
}

pub fn default() -> &'static warpblas::Engine {
    &DEFAULT
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python,
        backend: &str,
        devices: Vec<usize>,
        memory_limit: Option<&str>,
    ) -> PyResult<Self> {
        let backend = backend.parse().map_err(exception)?;
        let mut builder = warpblas::Engine::builder().backend(backend).devices(devices);
        if let Some(size) = memory_limit {
            let refusal = |why| PyValueError::new_err(format!("memory_limit is {size:?}; {why}"));
            builder = builder.memory_limit(warpblas_cli::size(size).map_err(refusal)?);
        }
        py.detach(|| builder.build()).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn default() -> Self {
        Self(default().clone())
    }

    /// Its first device, as DLPack names it.
    fn device(&self, py: Python) -> (i32, i32) {
        device_of(py.detach(|| Calls(&self.0).card()))
    }

    fn stream(&self, py: Python) -> PyResult<usize> {
        run(py, &self.0, |calls| calls.stream())
    }

    fn device_bytes(&self, py: Python) -> u64 {
        py.detach(|| self.0.usage().device_bytes)
    }

    fn release_memory(&self, py: Python) -> PyResult<()> {
        run(py, &self.0, |calls| calls.0.release_memory())
    }
}
