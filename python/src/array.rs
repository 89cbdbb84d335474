//! A matrix or a vector, and its ways in and out.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use warpblas::algebra::Type;
use warpblas::untyped::{AnyValue, Calls, Function, Matrix, Owner, Strided};

use warpblas::{Format, Mask};

use crate::dlpack::{self, Export, Import};
use crate::engine::{Engine, HOST, engine_for};
use crate::errors::exception;
use crate::guest::run;
use crate::lists::{Integers, Values, to_numpy};
use crate::types::{Kind, in_numpy, kind_of, type_named, with_type};

/// A type's name, and the bytes of one value.
#[derive(FromPyObject)]
pub struct Scalar(String, Vec<u8>);

impl Scalar {
    pub fn value(&self) -> PyResult<AnyValue> {
        AnyValue::from_bytes(type_named(&self.0)?, &self.1).map_err(exception)
    }
}

/// A value of this type as Python's `bool`, `int` or `float`.
pub fn to_python(py: Python, value: AnyValue, of: Type) -> PyResult<Py<PyAny>> {
    match kind_of(of) {
        Kind::Bool => value.cast::<bool>().map_err(exception)?.into_py_any(py),
        Kind::Unsigned => value.cast::<u64>().map_err(exception)?.into_py_any(py),
        Kind::Signed => value.cast::<i64>().map_err(exception)?.into_py_any(py),
        Kind::Float => value.cast::<f64>().map_err(exception)?.into_py_any(py),
    }
}

#[pyclass(frozen, module = "warpblas._native")]
pub struct Array(pub Matrix);

impl Array {
    pub fn value_type(&self) -> Type {
        self.0.value_type().expect("the package makes arrays only of built-in types")
    }

    /// Runs `work` where the matrix is.
    fn at_home<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Calls, &Matrix) -> warpblas::Result<R> + Send,
    ) -> PyResult<R> {
        run(py, &engine_for(None, [&self.0], &HOST), |calls| work(calls, &self.0))
    }

    /// The import must have been checked to lie on the engine's device.
    fn imported(py: Python, engine: &Engine, import: Import) -> PyResult<(Self, usize)> {
        let Import { array, dimensions, stream } = import;
        // SAFETY: it names this device, and the protocol has its maker vouch for the rest.
        let matrix = run(py, &engine.0, |calls| unsafe {
            stream.map_or(Ok(()), |stream| calls.follow(stream))?;
            calls.borrow(array)
        })?;
        Ok((Self(matrix), dimensions))
    }

    /// The same entries, in a type that NumPy has.
    fn for_numpy(&self, calls: Calls) -> warpblas::Result<Matrix> {
        match in_numpy(self.value_type()) {
            of if of == self.value_type() => Ok(self.0.clone()),
            of => calls.apply(Mask::NONE.into(), &self.0, Function::unary("identity", of)?),
        }
    }

    /// A full matrix with 0 in the gaps. It shares the values if there are none.
    fn with_zeros(&self, calls: Calls) -> warpblas::Result<Matrix> {
        let of = self.value_type();
        calls.to_full(&self.0, AnyValue::from_bytes(of, &[0; 8][..of.size()])?)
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
        let of = type_named(of)?;
        let bytes = bytes.as_slice()?;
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

    /// As `compressed`, for NumPy's arrays.
    #[staticmethod]
    fn compressed_lists(
        py: Python,
        shape: [usize; 2],
        offsets: Integers,
        columns: Integers,
        values: Values,
    ) -> PyResult<(Self, bool)> {
        let indices = [offsets.signed()?, columns.signed()?];
        let values = values.copied(py)?;
        let made = run(py, &HOST, |calls| calls.compressed_lists(shape, indices, values));
        made.map(|(matrix, is_in_order)| (Self(matrix), is_in_order))
    }

    #[staticmethod]
    fn coordinates(
        py: Python,
        shape: [usize; 2],
        rows: PyReadonlyArray1<i64>,
        columns: PyReadonlyArray1<i64>,
        values: Values,
        engine: &Engine,
    ) -> PyResult<Self> {
        let places = [rows.as_slice()?, columns.as_slice()?];
        let values = values.copied(py)?;
        run(py, &engine.0, |calls| calls.coordinates(shape, places, values)).map(Self)
    }

    /// Consumes a capsule that was made for the engine's stream. It also gives the array's dimensions.
    #[staticmethod]
    fn borrow(engine: &Engine, capsule: &Bound<PyCapsule>) -> PyResult<(Self, usize)> {
        let import = dlpack::consume(capsule, dlpack::device_of(Calls(&engine.0).card()))?;
        Self::imported(capsule.py(), engine, import)
    }

    /// As `borrow`, but it copies an array that is on the host.
    #[staticmethod]
    fn copy_of(capsule: &Bound<PyCapsule>) -> PyResult<(Self, usize)> {
        let Import { array, dimensions, .. } = dlpack::consume(capsule, dlpack::device_of(None))?;
        // SAFETY: it names the host, and the protocol has its maker vouch for the rest.
        let matrix = run(capsule.py(), &HOST, |_| unsafe { dlpack::copied(array) })?;
        Ok((Self(matrix), dimensions))
    }

    /// As `borrow`, through DLPack's C functions. It gives `None` if the source has none.
    #[staticmethod]
    fn exchange(engine: &Engine, source: &Bound<PyAny>) -> PyResult<Option<(Self, usize)>> {
        let import = dlpack::exchange(source, dlpack::device_of(Calls(&engine.0).card()))?;
        import.map(|import| Self::imported(source.py(), engine, import)).transpose()
    }

    /// A capsule with the dense array, on the device that has the matrix. `copy` is the protocol's.
    #[pyo3(signature = (is_versioned, copy = None))]
    fn lend<'py>(
        &self,
        py: Python<'py>,
        is_versioned: bool,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let obstacle = if !self.is_full() || self.0.is_iso() {
            Some("it does not store a value for every position")
        } else if self.0.is_read_only() && !is_versioned {
            Some("it is read-only, which DLPack before version 1.0 cannot say")
        } else {
            None
        };
        if let (Some(why), Some(false)) = (obstacle, copy) {
            return Err(PyBufferError::new_err(format!("exporting it takes a copy, as {why}")));
        }
        let is_copy = obstacle.is_some() || copy == Some(true);
        let array = self.at_home(py, |calls, matrix| {
            let full = self.with_zeros(calls)?;
            calls.lend(&if is_copy { calls.settle(full, &[matrix])? } else { full })
        })?;
        dlpack::produce(
            py,
            array,
            Export { device: self.device(), is_vector: self.0.is_vector(), is_versioned, is_copy },
        )
    }

    /// A capsule with a copy of the dense array, on the host.
    fn hand_over<'py>(&self, py: Python<'py>, is_versioned: bool) -> PyResult<Bound<'py, PyAny>> {
        let value_type = self.value_type();
        let shape = self.0.shape();
        let array = with_type!(value_type, T => self.at_home(py, |calls, _| {
            let mut values = self.with_zeros(calls)?.typed::<T>()?.into_dense()?;
            let address = values.as_mut_ptr() as u64;
            let owner = Owner { keeper: Box::new(values), is_read_only: false };
            Ok(Strided { address, value_type, shape, strides: [shape[1] as i64, 1], owner })
        }))?;
        let device = dlpack::device_of(None);
        dlpack::produce(
            py,
            array,
            Export { device, is_vector: self.0.is_vector(), is_versioned, is_copy: true },
        )
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.0.shape().into()
    }

    #[getter]
    fn r#type(&self) -> &str {
        self.value_type().name()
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

    /// The same one row, as a vector.
    fn vector(&self) -> PyResult<Self> {
        self.0.clone().into_vector().map(Self).map_err(exception)
    }

    /// The entry at a row and a column, or `None`.
    fn entry(&self, py: Python, place: [usize; 2]) -> PyResult<Option<Py<PyAny>>> {
        let entry = self.at_home(py, |_, matrix| matrix.get(place))?;
        entry.map(|value| to_python(py, value, self.value_type())).transpose()
    }

    /// The same with this entry at a row and a column, or with none there.
    fn with_entry(&self, py: Python, place: [usize; 2], entry: Option<Scalar>) -> PyResult<Self> {
        let entry = entry.map(|it| it.value()).transpose()?;
        let mut matrix = self.0.clone();
        self.at_home(py, |_, _| match entry {
            Some(value) => matrix.set(place, value),
            None => matrix.remove(place),
        })?;
        Ok(Self(matrix))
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
        let fill = fill.value()?;
        self.at_home(py, |calls, matrix| calls.to_full(matrix, fill)).map(Self)
    }

    fn indices(&self, py: Python, of: &str) -> PyResult<[Self; 2]> {
        let of = type_named(of)?;
        self.at_home(py, |calls, matrix| calls.indices(matrix, of)).map(|both| both.map(Self))
    }

    fn values(&self, py: Python) -> PyResult<Self> {
        self.at_home(py, |calls, matrix| calls.values(matrix)).map(Self)
    }

    /// As `indices`, for NumPy.
    fn index_lists<'py>(&self, py: Python<'py>, of: &str) -> PyResult<[Bound<'py, PyAny>; 2]> {
        let of = type_named(of)?;
        let [offsets, columns] = self.at_home(py, |calls, matrix| calls.index_lists(matrix, of))?;
        Ok([to_numpy(py, offsets, of)?, to_numpy(py, columns, of)?])
    }

    /// As `values`, for NumPy.
    fn value_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let list = self.at_home(py, |calls, _| calls.value_list(&self.for_numpy(calls)?))?;
        to_numpy(py, list, in_numpy(self.value_type()))
    }

    fn with_values(&self, py: Python, values: &Self) -> PyResult<Self> {
        let values = &values.0;
        self.at_home(py, |calls, it| calls.settle(calls.with_values(it, values)?, &[values]))
            .map(Self)
    }

    /// The values of a full matrix, row after row.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        with_type!(in_numpy(self.value_type()), T => {
            let values = self.at_home(py, |calls, _| self.for_numpy(calls)?.typed::<T>()?.into_dense())?;
            Ok(values.into_pyarray(py).into_any())
        })
    }
}
