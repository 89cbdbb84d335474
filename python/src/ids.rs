//! Columns of ids as the package hands them over, and the distinct ids that come back.

use std::ops::Range;

use numpy::ndarray::ArrayView1;
use numpy::{Element, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use warpblas::io::columns::{self, Bytes, Integers, NamePiece, Numbered, Piece, Pieces};
use warpblas::untyped::prefetch_at;

use crate::array::Array;
use crate::arrow::ArrowColumn;
use crate::columns::{collected, column};
use crate::engine::{self, Engine, HOST, engine_for};
use crate::errors::exception;
use crate::guest::run;

/// The text of Python's strings, copied so that other threads can read it.
#[pyclass(frozen, module = "warpblas._native")]
pub struct Strings(Bytes);

#[pymethods]
impl Strings {
    /// It stops before the first object that is no string, or that UTF-8 cannot spell.
    #[new]
    fn new(py: Python, objects: PyReadonlyArray1<Py<PyAny>>) -> PyResult<Self> {
        let mut texts = Bytes::default();
        let objects = view(&objects).ok_or_else(|| PyValueError::new_err("it is not aligned"))?;
        for (row, object) in objects.iter().enumerate() {
            // Objects lie all over the heap, and a short string's text is next to its header.
            if let Some(ahead) = objects.get(row + 16) {
                prefetch_at(ahead.as_ptr().cast());
                prefetch_at(ahead.as_ptr().cast::<u8>().wrapping_add(48));
            }
            let text = object.bind(py).cast::<PyString>().ok().and_then(|it| it.to_str().ok());
            let Some(text) = text else { break };
            texts.push(text.as_bytes()).map_err(exception)?;
        }
        Ok(Self(texts))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

/// The sources or the targets.
#[derive(FromPyObject)]
pub enum IdColumn<'py> {
    Arrow(Py<ArrowColumn>),
    Strings(Py<Strings>),
    OnDevice(Py<Array>),
    I64(PyReadonlyArray1<'py, i64>),
    I32(PyReadonlyArray1<'py, i32>),
    U64(PyReadonlyArray1<'py, u64>),
    U32(PyReadonlyArray1<'py, u32>),
}

impl IdColumn<'_> {
    fn integers(&self) -> Option<Pieces<Box<dyn Integers + '_>>> {
        let pieces = match self {
            Self::Arrow(column) => column.get().integers()?,
            Self::I64(column) => vec![in_place(column)?],
            Self::I32(column) => vec![in_place(column)?],
            Self::U64(column) => vec![in_place(column)?],
            Self::U32(column) => vec![in_place(column)?],
            Self::Strings(_) | Self::OnDevice(_) => return None,
        };
        Some(pieces.into_iter().collect())
    }

    fn names(&self) -> Option<Pieces<NamePiece<'_>>> {
        let pieces = match self {
            Self::Arrow(column) => column.get().names()?,
            Self::Strings(texts) => {
                vec![NamePiece { names: Box::new(&texts.get().0), codes: None }]
            }
            _ => return None,
        };
        Some(pieces.into_iter().collect())
    }
}

/// `None` for a field of packed records, which a view would misread.
fn view<'a, T: Element>(column: &'a PyReadonlyArray1<T>) -> Option<ArrayView1<'a, T>> {
    column.is_aligned().then(|| column.as_array())
}

fn in_place<'a, T>(column: &'a PyReadonlyArray1<T>) -> Option<Box<dyn Integers + 'a>>
where
    T: Element + Copy + Ord + Into<i128>,
{
    Some(match column.as_slice() {
        Ok(packed) => Box::new(packed),
        Err(_) => Box::new(Spaced(view(column)?)),
    })
}

/// Integers with gaps between them, such as one column of an array of pairs.
struct Spaced<'a, T>(ArrayView1<'a, T>);

impl<T: Copy> Spaced<'_, T> {
    fn packed(&self, rows: Range<usize>) -> Vec<T> {
        rows.map(|row| self.0[row]).collect()
    }
}

impl<T: Sync> Piece for Spaced<'_, T> {
    fn rows(&self) -> usize {
        self.0.len()
    }
}

impl<T: Copy + Ord + Into<i128> + Sync> Integers for Spaced<'_, T> {
    fn extremes(&self, rows: Range<usize>) -> Option<[i128; 2]> {
        self.packed(rows.clone()).as_slice().extremes(0..rows.len())
    }

    fn offsets(&self, rows: Range<usize>, least: i128, to: &mut Vec<u64>) {
        self.packed(rows.clone()).as_slice().offsets(0..rows.len(), least, to);
    }
}

/// `None` unless both columns are names, or both are integers that one type could hold.
pub fn numbered(
    py: Python,
    [source, target]: &[IdColumn; 2],
    chosen: Option<&Engine>,
) -> PyResult<Option<Numbered>> {
    if let (IdColumn::OnDevice(source), IdColumn::OnDevice(target)) = (source, target) {
        let vectors = [&source.get().0, &target.get().0];
        let engine = engine_for(chosen, vectors, &HOST);
        return run(py, &engine, |_| columns::number_vectors(&engine, vectors));
    }
    if let Some(both) = source.integers().zip(target.integers()).map(<[_; 2]>::from) {
        let engine = engine_for(chosen, [], engine::default());
        return run(py, &engine, |_| columns::number_integers(&engine, &both));
    }
    let both = source.names().zip(target.names()).map(<[_; 2]>::from);
    run(py, &HOST, |_| both.as_ref().map(columns::number_names).transpose())
}

/// The id of each vertex. Python's objects are made only for whoever asks.
#[pyclass(frozen, module = "warpblas._native")]
pub struct Ids(pub columns::Ids);

#[pymethods]
impl Ids {
    /// An array of `int64` if that holds them, and else a list.
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match &self.0 {
            columns::Ids::Names(names) => {
                PyList::new(py, names.iter().map(String::from_utf8_lossy)).map(Bound::into_any)
            }
            columns::Ids::Integers { least, offsets } => {
                let ids = offsets.iter().map(|&offset| least + i128::from(offset));
                if ids.clone().next_back().is_some_and(|greatest| greatest > i64::MAX.into()) {
                    return PyList::new(py, ids).map(Bound::into_any);
                }
                let ids = run(py, &HOST, |_| collected(ids.len(), ids.map(|id| id as i64)))?;
                Ok(column(py, ids).into_bound(py).into_any())
            }
        }
    }
}
