//! `warpblas._native`: the library's untyped calls and graph functions, for the Python package.
//!
//! The package settles types, shapes and ids. Nothing here trusts it to: a wrong argument is an exception.

mod algorithms;
mod array;
mod arrow;
mod columns;
mod dlpack;
mod engine;
mod errors;
mod findings;
mod graph;
mod guest;
mod ids;
mod layers;
mod lists;
mod operations;
mod plan;
mod reading;
mod report;
mod tensors;
mod types;
mod writing;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        algorithms::Algorithm,
        array::Array,
        arrow::ArrowColumn,
        engine::Engine,
        errors::{DeviceError, NegativeCycleError},
        findings::Findings,
        graph::Network,
        ids::{Ids, Strings},
        layers::{Pass, arrange},
        operations::Call,
        plan::Plan,
        reading::GraphFile,
        report::report,
        tensors::signature,
        writing::{read_matrix, write_graph, write_matrix},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn start(_module: &Bound<PyModule>) -> PyResult<()> {
        warpblas::untyped::interrupt_when(crate::guest::has_signal);
        Ok(())
    }

    /// Whether a function of one value is defined on a type.
    #[pyfunction]
    fn is_defined(op: &str, of: &str) -> PyResult<bool> {
        Ok(warpblas::untyped::Function::unary(op, crate::types::type_named(of)?).is_ok())
    }

    #[pyfunction]
    fn command(py: Python, program: PathBuf, arguments: Vec<OsString>) {
        py.detach(|| warpblas_cli::main(program, arguments));
    }
}
