//! A matrix or a vector, and its ways in and out.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use warpblas::Format;
use warpblas::algebra::Type;
use warpblas::untyped::{Calls, Matrix, Number};

use crate::dlpack;
use crate::engine::{Engine, HOST, engine_for};
use crate::errors::exception;
use crate::guest::run;

/// Evaluates `$body` with `$T` naming the Rust type of a [`Type`].
macro_rules! with_type {
    ($of:expr, $T:ident => $body:expr) => {
        with_type!(@ $of, $T, $body, Bool bool, I8 i8, I16 i16, I32 i32, I64 i64,
            U8 u8, U16 u16, U32 u32, U64 u64, F32 f32, F64 f64)
    };
    (@ $of:expr, $T:ident, $body:expr, $($variant:ident $rust:ty),*) => {
        match $of {
            $(warpblas::algebra::Type::$variant => {
                type $T = $rust;
                $body
            })*
            other => Err(pyo3::exceptions::PyTypeError::new_err(format!("NumPy has no {other}"))),
        }
    };
}
pub(crate) use with_type;

pub fn type_named(name: &str) -> PyResult<Type> {
    let found = Type::ALL.iter().copied().find(|it| it.name() == name);
    found.ok_or_else(|| PyValueError::new_err(format!("there is no type {name}")))
}

/// A type's name, and the bytes of one value.
#[derive(FromPyObject)]
pub struct Scalar(String, Vec<u8>);

impl Scalar {
    pub fn number(&self) -> PyResult<Number> {
        Number::from_bytes(type_named(&self.0)?, &self.1).map_err(exception)
    }
}

#[pyclass(frozen, module = "warpblas._native")]
pub struct Array(pub Matrix);

impl Array {
    /// Runs `work` where the matrix is.
    fn at_home<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Calls, &Matrix) -> warpblas::Result<R> + Send,
    ) -> PyResult<R> {
        run(py, &engine_for(None, [&self.0], &HOST), |calls| work(calls, &self.0))
    }
}

#[pymethods]
impl Array {
    #[staticmethod]
    fn dense(
        py: Python,
        of: &str,
        shape: [usize; 2],
        bytes: PyReadonlyArray1<u8>,
    ) -> PyResult<Self> {
        let (of, bytes) = (type_named(of)?, bytes.as_slice()?);
        run(py, &HOST, |_| Matrix::from_bytes(of, shape, bytes)).map(Self)
    }

    #[staticmethod]
    fn compressed(py: Python, shape: [usize; 2], arrays: [Py<Self>; 3]) -> PyResult<(Self, bool)> {
        let arrays = arrays.each_ref().map(|it| &it.get().0);
        let made = run(py, &engine_for(None, arrays, &HOST), |calls| {
            calls
                .compressed(shape, arrays)
                .and_then(|(it, flag)| Ok((calls.settle(it, &arrays)?, flag)))
        });
        made.map(|(matrix, is_in_order)| (Self(matrix), is_in_order))
    }

    #[staticmethod]
    fn coordinates(
        py: Python,
        shape: [usize; 2],
        rows: PyReadonlyArray1<i64>,
        columns: PyReadonlyArray1<i64>,
        values: &Self,
    ) -> PyResult<Self> {
        let places = [rows.as_slice()?, columns.as_slice()?];
        run(py, &HOST, |calls| calls.coordinates(shape, places, &values.0)).map(Self)
    }

    /// Consumes a capsule that was made for the engine's stream. It also gives the array's dimensions.
    #[staticmethod]
    fn borrow(engine: &Engine, capsule: &Bound<PyCapsule>) -> PyResult<(Self, usize)> {
        let py = capsule.py();
        let (array, dimensions) =
            dlpack::consume(capsule, dlpack::device_of(Calls(&engine.0).card()))?;
        // SAFETY: the capsule names this device, and the protocol has its maker vouch for the rest.
        let matrix = run(py, &engine.0, |calls| unsafe { calls.borrow(array) })?;
        Ok((Self(matrix), dimensions))
    }

    fn lend<'py>(
        &self,
        py: Python<'py>,
        is_vector: bool,
        versioned: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let array = self.at_home(py, |calls, matrix| calls.lend(matrix))?;
        dlpack::produce(py, array, self.device(), is_vector, versioned)
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.0.shape().into()
    }

    #[getter]
    fn r#type(&self) -> &str {
        self.0.value_type().name()
    }

    #[getter]
    fn is_full(&self) -> bool {
        self.0.format() == Format::Full
    }

    fn device(&self) -> (i32, i32) {
        dlpack::device_of(self.0.owner().and_then(|owner| Calls(owner).card()))
    }

    fn entries(&self, py: Python) -> PyResult<usize> {
        self.at_home(py, |_, matrix| matrix.entries())
    }

    fn transposed(&self) -> Self {
        Self(self.0.clone().transposed())
    }

    fn kept(&self) -> Self {
        Self(self.0.clone().kept())
    }

    fn passing(&self) -> Self {
        Self(self.0.clone().passing())
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        self.at_home(py, |calls, matrix| calls.copy(matrix)).map(Self)
    }

    fn filled(&self, py: Python, fill: Scalar) -> PyResult<Self> {
        let fill = fill.number()?;
        self.at_home(py, |calls, matrix| calls.to_full(matrix, fill)).map(Self)
    }

    fn indices(&self, py: Python, of: &str) -> PyResult<[Self; 2]> {
        let of = type_named(of)?;
        self.at_home(py, |calls, matrix| calls.indices(matrix, of)).map(|both| both.map(Self))
    }

    fn values(&self, py: Python) -> PyResult<Self> {
        self.at_home(py, |calls, matrix| calls.values(matrix)).map(Self)
    }

    fn with_values(&self, py: Python, values: &Self) -> PyResult<Self> {
        let values = &values.0;
        self.at_home(py, |calls, it| calls.settle(calls.with_values(it, values)?, &[values]))
            .map(Self)
    }

    /// The values of a full matrix, row after row.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        with_type!(self.0.value_type(), T => {
            let values = self.at_home(py, |_, matrix| matrix.typed::<T>()?.into_dense())?;
            Ok(values.into_pyarray(py).into_any())
        })
    }
}
