//! Results as NumPy's columns.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use warpblas::Result;
use warpblas::untyped::with_capacity;

pub type Column<T> = Py<PyArray1<T>>;

pub fn collected<T>(len: usize, items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut all = with_capacity(len)?;
    all.extend(items);
    Ok(all)
}

pub fn column<T: numpy::Element>(py: Python, values: Vec<T>) -> Column<T> {
    values.into_pyarray(py).unbind()
}
