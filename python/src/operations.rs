//! The operations: each converts its arguments for the library's call of the same name.

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warpblas::algebra::Type;
use warpblas::untyped::{
    self, AnyValue, Calls, Destination, Function, Matrix, Monoid, Output, Region, Semiring, Side,
    Source,
};
use warpblas::{Mask, Result, Select, Subscript};

use crate::array::{Array, Scalar, to_python};
use crate::engine::{Engine, default, engine_for};
use crate::errors::exception;
use crate::guest::run;
use crate::types::{check_cast, type_named, wrong_operator};

/// Some rows, or some columns.
#[derive(FromPyObject)]
enum Indices<'py> {
    List(PyReadonlyArray1<'py, i64>),
    Range(usize, usize),
    Vector(Py<Array>),
    Mask(Allowed),
}

impl Indices<'_> {
    fn subscript(&self) -> PyResult<Subscript<'_>> {
        Ok(match self {
            Self::List(list) => Subscript::signed(list.as_slice()?),
            &Self::Range(start, end) => (start..end).into(),
            Self::Vector(vector) => (&vector.get().0).into(),
            Self::Mask(allowed) => allowed.mask().into(),
        })
    }

    /// The vector that it reads, if any.
    fn operand(&self) -> Option<&Matrix> {
        match self {
            Self::Vector(array) | Self::Mask(Allowed { array, .. }) => Some(&array.get().0),
            Self::List(_) | Self::Range(..) => None,
        }
    }
}

/// The rows and the columns to write to. One index in place of either makes it a row's or a column's call.
#[derive(FromPyObject)]
enum Places<'py> {
    Block(Indices<'py>, Indices<'py>),
    Row(usize, Indices<'py>),
    Column(Indices<'py>, usize),
}

impl Places<'_> {
    fn region(&self) -> PyResult<Region<'_>> {
        Ok(match self {
            Self::Block(rows, columns) => Region::Block([rows.subscript()?, columns.subscript()?]),
            Self::Row(row, columns) => Region::Row(*row, columns.subscript()?),
            Self::Column(rows, column) => Region::Column(rows.subscript()?, *column),
        })
    }

    fn operands(&self) -> Vec<&Matrix> {
        match self {
            Self::Block(rows, columns) => {
                rows.operand().into_iter().chain(columns.operand()).collect()
            }
            Self::Row(_, indices) | Self::Column(indices, _) => {
                indices.operand().into_iter().collect()
            }
        }
    }
}

enum Given {
    Array(Py<Array>),
    Scalar(Scalar),
}

/// A derived one would make an exception for each variant that it passes, which takes microseconds.
impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match given.cast::<Array>() {
            Ok(array) => Ok(Self::Array(array.to_owned().unbind())),
            Err(_) => given.extract().map(Self::Scalar),
        }
    }
}

/// The fields of the package's `Mask`.
#[derive(FromPyObject)]
struct Allowed {
    array: Py<Array>,
    is_structural: bool,
    is_complement: bool,
}

impl Allowed {
    fn mask(&self) -> Mask<'_> {
        let matrix = &self.array.get().0;
        let mask = if self.is_structural { matrix.structure() } else { matrix.nonzeros() };
        if self.is_complement { !mask } else { mask }
    }
}

fn binary(name: &str, of: &str) -> PyResult<Function> {
    Function::binary(name, type_named(of)?).map_err(wrong_operator)
}

fn semiring(name: &str, of: &str) -> PyResult<Semiring> {
    let of = type_named(of)?;
    name.parse().and_then(|name| Semiring::new(name, of)).map_err(wrong_operator)
}

fn monoid(name: &str, of: Type) -> PyResult<Monoid> {
    name.parse().and_then(|name| Monoid::new(name, of)).map_err(wrong_operator)
}

fn test(name: &str, bound: Option<AnyValue>) -> PyResult<Select<AnyValue>> {
    let offset = || bound.clone().map_or(Ok(0), AnyValue::cast).map_err(exception);
    Ok(match (name, bound.clone()) {
        ("lower", None) => Select::Lower,
        ("upper", None) => Select::Upper,
        ("tril", _) => Select::OnOrBelow(offset()?),
        ("triu", _) => Select::OnOrAbove(offset()?),
        ("diag", _) => Select::On(offset()?),
        ("offdiag", _) => Select::Off(offset()?),
        ("rowle", Some(_)) => Select::RowAtMost(offset()?),
        ("rowgt", Some(_)) => Select::RowGreater(offset()?),
        ("colle", Some(_)) => Select::ColumnAtMost(offset()?),
        ("colgt", Some(_)) => Select::ColumnGreater(offset()?),
        ("eq", Some(bound)) => Select::Equal(bound),
        ("ne", Some(bound)) => Select::NotEqual(bound),
        ("lt", Some(bound)) => Select::Less(bound),
        ("le", Some(bound)) => Select::AtMost(bound),
        ("gt", Some(bound)) => Select::Greater(bound),
        ("ge", Some(bound)) => Select::AtLeast(bound),
        _ => {
            return Err(PyValueError::new_err(
                "select takes lower or upper; tril, triu, diag or offdiag, with any offset; rowle, \
                 rowgt, colle or colgt, with an index; or eq, ne, lt, le, gt or ge, with a value",
            ));
        }
    })
}

/// Where a call runs, and how its result is written.
#[pyclass(frozen, module = "warpblas._native")]
pub struct Call {
    engine: Option<Py<Engine>>,
    mask: Option<Allowed>,
    out: Option<Py<Array>>,
    accumulator: Option<Function>,
    replaces: bool,
}

impl Call {
    fn output(&self) -> Output<'_> {
        let mask = self.mask.as_ref().map_or(Mask::NONE, Allowed::mask);
        let destination = self.out.as_ref().map(|out| Destination {
            matrix: &out.get().0,
            accumulator: self.accumulator,
            replaces: self.replaces,
        });
        Output { mask, destination }
    }

    /// `gives` is the type of the result before it is written.
    fn run(
        &self,
        py: Python,
        operands: &[&Matrix],
        gives: Option<Type>,
        work: impl FnOnce(Calls, Output) -> Result<Matrix> + Send,
    ) -> PyResult<Array> {
        if let (Some(out), Some(gives)) = (&self.out, gives) {
            check_cast(gives, out.get().value_type())?;
        }
        let others = [self.mask.as_ref().map(|it| &it.array), self.out.as_ref()];
        let others = others.into_iter().flatten().map(|it| &it.get().0);
        let all: Vec<&Matrix> = operands.iter().copied().chain(others).collect();
        let engine = engine_for(self.engine.as_ref().map(Py::get), all.clone(), default());
        run(py, &engine, |calls| calls.settle(work(calls, self.output())?, &all)).map(Array)
    }
}

#[pymethods]
impl Call {
    #[new]
    #[pyo3(signature = (engine = None, mask = None, out = None, accum = None, replace = false))]
    fn new(
        engine: Option<Py<Engine>>,
        mask: Option<Allowed>,
        out: Option<Py<Array>>,
        accum: Option<&str>,
        replace: bool,
    ) -> PyResult<Self> {
        let accumulator = match (accum, &out) {
            (Some(name), Some(out)) => Some(binary(name, out.get().value_type().name())?),
            (Some(_), None) => {
                return Err(PyValueError::new_err("accum needs an `out` to accumulate into"));
            }
            (None, _) => None,
        };
        Ok(Self { engine, mask, out, accumulator, replaces: replace })
    }

    /// Of two matrices, or of a matrix and a vector in either order.
    fn product(&self, py: Python, a: &Array, b: &Array, name: &str, of: &str) -> PyResult<Array> {
        let semiring = semiring(name, of)?;
        let both = [&a.0, &b.0];
        self.run(py, &both, semiring.output(), |calls, output| match both.map(Matrix::is_vector) {
            [false, false] => calls.mxm(output, both, semiring),
            [false, true] => calls.mxv(output, both, semiring),
            [true, _] => calls.vxm(output, both, semiring),
        })
    }

    fn ewise_add(&self, py: Python, a: &Array, b: &Array, op: &str, of: &str) -> PyResult<Array> {
        let op = binary(op, of)?;
        let both = [&a.0, &b.0];
        self.run(py, &both, op.output(), |calls, output| calls.ewise_add(output, both, op))
    }

    fn ewise_mult(&self, py: Python, a: &Array, b: &Array, op: &str, of: &str) -> PyResult<Array> {
        let op = binary(op, of)?;
        let both = [&a.0, &b.0];
        self.run(py, &both, op.output(), |calls, output| calls.ewise_mult(output, both, op))
    }

    fn kronecker(&self, py: Python, a: &Array, b: &Array, op: &str, of: &str) -> PyResult<Array> {
        let op = binary(op, of)?;
        let both = [&a.0, &b.0];
        self.run(py, &both, op.output(), |calls, output| calls.kronecker(output, both, op))
    }

    fn apply(&self, py: Python, a: &Array, op: &str, of: &str) -> PyResult<Array> {
        let op = Function::unary(op, type_named(of)?).map_err(wrong_operator)?;
        self.run(py, &[&a.0], op.output(), |calls, output| calls.apply(output, &a.0, op))
    }

    #[pyo3(signature = (a, op, of, given, *, is_left, is_by_row = false))]
    #[expect(clippy::too_many_arguments, reason = "Python passes the last two by name")]
    fn bind(
        &self,
        py: Python,
        a: &Array,
        op: &str,
        of: &str,
        given: Given,
        is_left: bool,
        is_by_row: bool,
    ) -> PyResult<Array> {
        let op = binary(op, of)?;
        let side = if is_left { Side::First } else { Side::Second };
        let mut operands = vec![&a.0];
        let bound = match &given {
            Given::Scalar(value) => untyped::Bound::All(value.value()?),
            Given::Array(vector) => {
                let vector = &vector.get().0;
                operands.push(vector);
                match is_by_row {
                    true => untyped::Bound::PerRow(vector.clone()),
                    false => untyped::Bound::PerColumn(vector.clone()),
                }
            }
        };
        self.run(py, &operands, op.output(), |calls, output| {
            calls.bind(output, &a.0, op, side, bound)
        })
    }

    fn select(&self, py: Python, a: &Array, name: &str, bound: Option<Scalar>) -> PyResult<Array> {
        let test = test(name, bound.map(|it| it.value()).transpose()?)?;
        self.run(py, &[&a.0], a.0.value_type(), |calls, output| calls.select(output, &a.0, test))
    }

    fn reduce(&self, py: Python, a: &Array, name: &str, of: &str) -> PyResult<Py<PyAny>> {
        let engine = engine_for(self.engine.as_ref().map(Py::get), [&a.0], default());
        let of = type_named(of)?;
        let monoid = monoid(name, of)?;
        to_python(py, run(py, &engine, |calls| calls.reduce(&a.0, monoid))?, of)
    }

    fn reduce_to_vector(&self, py: Python, a: &Array, name: &str, of: &str) -> PyResult<Array> {
        let of = type_named(of)?;
        let monoid = monoid(name, of)?;
        self.run(py, &[&a.0], Some(of), |calls, output| {
            calls.reduce_to_vector(output, &a.0, monoid)
        })
    }

    fn extract(&self, py: Python, a: &Array, rows: Indices, columns: Indices) -> PyResult<Array> {
        let block = [rows.subscript()?, columns.subscript()?];
        let operands: Vec<_> =
            [Some(&a.0), rows.operand(), columns.operand()].into_iter().flatten().collect();
        self.run(py, &operands, a.0.value_type(), |calls, output| {
            calls.extract(output, &a.0, block)
        })
    }

    /// A matrix's diagonal, or the matrix with a vector as its diagonal.
    fn diag(&self, py: Python, a: &Array, offset: i64) -> PyResult<Array> {
        self.run(py, &[&a.0], a.0.value_type(), |calls, output| match a.0.is_vector() {
            true => calls.diag(output, &a.0, offset),
            false => calls.diagonal(output, &a.0, offset),
        })
    }

    fn resize(&self, py: Python, a: &Array, shape: [usize; 2]) -> PyResult<Array> {
        self.run(py, &[&a.0], None, |calls, _| calls.resize(&a.0, shape))
    }

    fn assign(&self, py: Python, source: Given, places: Places) -> PyResult<Array> {
        let Output { mask, destination } = self.output();
        let destination = destination.ok_or_else(|| PyValueError::new_err("there is no output"))?;
        let region = places.region()?;
        let mut operands = places.operands();
        let assign = |calls: Calls, source| calls.assign(destination, mask, region, source);
        match &source {
            Given::Array(array) => {
                let matrix = &array.get().0;
                let source = Source::Array(matrix.clone());
                operands.insert(0, matrix);
                self.run(py, &operands, matrix.value_type(), |calls, _| assign(calls, source))
            }
            Given::Scalar(scalar) => {
                let value = scalar.value()?;
                let gives = value.value_type();
                self.run(py, &operands, gives, |calls, _| assign(calls, Source::Scalar(value)))
            }
        }
    }
}
