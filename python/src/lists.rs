//! NumPy's arrays with an item for each entry of a matrix, which may be more than a vector holds.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use warpblas::algebra::Type;
use warpblas::untyped::{List, Signed};

use crate::engine::HOST;
use crate::guest::run;
use crate::types::{type_named, with_type};

#[derive(FromPyObject)]
pub enum Integers<'py> {
    Narrow(PyReadonlyArray1<'py, i32>),
    Wide(PyReadonlyArray1<'py, i64>),
}

impl Integers<'_> {
    pub fn signed(&self) -> PyResult<Signed<'_>> {
        Ok(match self {
            Self::Narrow(array) => Signed::Narrow(array.as_slice()?),
            Self::Wide(array) => Signed::Wide(array.as_slice()?),
        })
    }
}

/// A type's name, and the bytes of the values.
#[derive(FromPyObject)]
pub struct Values<'py>(String, PyReadonlyArray1<'py, u8>);

impl Values<'_> {
    pub fn copied(&self, py: Python) -> PyResult<List> {
        let of = type_named(&self.0)?;
        let bytes = self.1.as_slice()?;
        run(py, &HOST, |_| List::from_bytes(of, bytes))
    }
}

pub fn to_numpy(py: Python<'_>, list: List, of: Type) -> PyResult<Bound<'_, PyAny>> {
    with_type!(of, T => Ok(run(py, &HOST, |_| list.into_vec::<T>())?.into_pyarray(py).into_any()))
}
