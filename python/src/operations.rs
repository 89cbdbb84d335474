//! The operations, each followed by the output stage.

use numpy::PyReadonlyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warpblas::algebra::Type;
use warpblas::untyped::{self, Calls, Function, Matrix, Monoid, Number, Semiring, Writing};
use warpblas::{Mask, Result, Select, Subscript};

use crate::array::{Array, Scalar};
use crate::engine::{Engine, default, engine_for};
use crate::guest::run;
use crate::types::{check_cast, numpy_name, type_named, with_type, wrong_operator};

/// Some rows, or some columns.
#[derive(FromPyObject)]
enum Indices<'py> {
    List(PyReadonlyArray1<'py, usize>),
    Range(usize, usize),
}

impl Indices<'_> {
    fn subscript(&self) -> PyResult<Subscript<'_>> {
        Ok(match self {
            Self::List(list) => list.as_slice()?.into(),
            &Self::Range(start, end) => (start..end).into(),
        })
    }
}

#[derive(FromPyObject)]
enum Given {
    Array(Py<Array>),
    Scalar(Scalar),
}

/// A function for a union, where a lone entry is kept as it is, so the result must have its type.
fn merging(user: &str, name: &str, of: Type) -> PyResult<Function> {
    let function = Function::binary(name, of).map_err(wrong_operator)?;
    if function.output() == of {
        return Ok(function);
    }
    Err(PyValueError::new_err(format!(
        "{user} cannot use `{name}`, which gives bool, as it keeps a lone {} entry as it is; \
         ewise_mult compares where both operands have an entry",
        numpy_name(of)
    )))
}

fn monoid_on(name: &str, of: Type) -> PyResult<Monoid> {
    name.parse().and_then(|name| Monoid::new(name, of)).map_err(wrong_operator)
}

/// Where a call runs, and how its result is written.
#[pyclass(frozen, module = "warpblas._native")]
pub struct Call {
    engine: Option<Py<Engine>>,
    /// The matrix, whether it is structural, and whether it is complemented.
    mask: Option<(Py<Array>, bool, bool)>,
    out: Option<Py<Array>>,
    accumulator: Option<Function>,
    replaces: bool,
}

impl Call {
    fn mask(&self) -> Mask<'_> {
        self.mask.as_ref().map_or(Mask::NONE, |(array, structural, is_complement)| {
            let mask = array.get().0.as_mask(*structural);
            if *is_complement { !mask } else { mask }
        })
    }

    fn writing<'a>(&'a self, region: [Subscript<'a>; 2]) -> Writing<'a> {
        let accumulator = self.accumulator;
        Writing { mask: self.mask(), replaces: self.replaces, accumulator, region }
    }

    fn settled(
        &self,
        py: Python,
        operands: &[&Matrix],
        work: impl FnOnce(Calls) -> Result<Matrix> + Send,
    ) -> PyResult<Array> {
        let others = [self.mask.as_ref().map(|it| &it.0), self.out.as_ref()];
        let others = others.into_iter().flatten().map(|it| &it.get().0);
        let all: Vec<&Matrix> = operands.iter().copied().chain(others).collect();
        let engine = engine_for(self.engine.as_ref().map(Py::get), all.clone(), default());
        run(py, &engine, |calls| calls.settle(work(calls)?, &all)).map(Array)
    }

    /// `gives` is the type of the result of `work`.
    fn run(
        &self,
        py: Python,
        operands: &[&Matrix],
        gives: Type,
        work: impl FnOnce(Calls, Mask) -> Result<Matrix> + Send,
    ) -> PyResult<Array> {
        if let Some(out) = &self.out {
            check_cast(gives, out.get().0.value_type())?;
        }
        self.settled(py, operands, |calls| {
            let result = work(calls, self.mask())?;
            let Some(out) = &self.out else { return Ok(result) };
            calls.assign(&out.get().0, self.writing([(..).into(), (..).into()]), Ok(&result))
        })
    }
}

#[pymethods]
impl Call {
    #[new]
    fn new(
        engine: Option<Py<Engine>>,
        mask: Option<(Py<Array>, bool, bool)>,
        out: Option<Py<Array>>,
        accum: Option<&str>,
        replace: bool,
    ) -> PyResult<Self> {
        let accumulator = match (accum, &out) {
            (Some(name), Some(out)) => Some(merging("accum", name, out.get().0.value_type())?),
            (Some(_), None) => {
                return Err(PyValueError::new_err("accum needs an `out` to accumulate into"));
            }
            (None, _) => None,
        };
        Ok(Self { engine, mask, out, accumulator, replaces: replace })
    }

    fn product(
        &self,
        py: Python,
        kind: &str,
        a: &Array,
        b: &Array,
        semiring: &str,
        of: &str,
    ) -> PyResult<Array> {
        let of = type_named(of)?;
        let semiring = semiring.parse().and_then(|name| Semiring::new(name, of));
        let semiring = semiring.map_err(wrong_operator)?;
        let both = [&a.0, &b.0];
        self.run(py, &both, semiring.output(), |calls, mask| match kind {
            "mxv" => calls.mxv(mask, both, semiring),
            "vxm" => calls.vxm(mask, both, semiring),
            _ => calls.mxm(mask, both, semiring),
        })
    }

    fn ewise(
        &self,
        py: Python,
        is_union: bool,
        a: &Array,
        b: &Array,
        op: &str,
        of: &str,
    ) -> PyResult<Array> {
        let of = type_named(of)?;
        let op = match is_union {
            true => merging("ewise_add", op, of)?,
            false => Function::binary(op, of).map_err(wrong_operator)?,
        };
        let both = [&a.0, &b.0];
        self.run(py, &both, op.output(), |calls, mask| match is_union {
            true => calls.ewise_add(mask, both, op),
            false => calls.ewise_mult(mask, both, op),
        })
    }

    fn apply(&self, py: Python, a: &Array, op: &str, of: &str) -> PyResult<Array> {
        let op = Function::unary(op, type_named(of)?).map_err(wrong_operator)?;
        self.run(py, &[&a.0], op.output(), |calls, mask| calls.apply(mask, &a.0, op))
    }

    /// `given` is the argument's number, its value or values, and whether those go by row.
    fn bind(
        &self,
        py: Python,
        a: &Array,
        op: &str,
        of: &str,
        given: (bool, Given, bool),
    ) -> PyResult<Array> {
        let op = Function::binary(op, type_named(of)?).map_err(wrong_operator)?;
        let (bound, other) = match &given {
            (_, Given::Scalar(value), _) => (untyped::Bound::All(value.number()?), &a.0),
            (_, Given::Array(it), true) => (untyped::Bound::PerRow(&it.get().0), &it.get().0),
            (_, Given::Array(it), false) => (untyped::Bound::PerColumn(&it.get().0), &it.get().0),
        };
        self.run(py, &[&a.0, other], op.output(), |calls, mask| {
            calls.bind(mask, &a.0, op, (given.0.into(), bound))
        })
    }

    fn select(&self, py: Python, a: &Array, test: &str, bound: Option<Scalar>) -> PyResult<Array> {
        let test = match (test, bound.map(|it| it.number()).transpose()?) {
            ("lower", None) => Select::Lower,
            ("upper", None) => Select::Upper,
            ("offdiag", None) => Select::OffDiagonal,
            ("eq", Some(bound)) => Select::Equal(bound),
            ("ne", Some(bound)) => Select::NotEqual(bound),
            ("lt", Some(bound)) => Select::Less(bound),
            ("le", Some(bound)) => Select::AtMost(bound),
            ("gt", Some(bound)) => Select::Greater(bound),
            ("ge", Some(bound)) => Select::AtLeast(bound),
            _ => {
                return Err(PyValueError::new_err(
                    "select takes lower, upper or offdiag; or eq, ne, lt, le, gt or ge, with a value",
                ));
            }
        };
        self.run(py, &[&a.0], a.0.value_type(), |calls, mask| calls.select(mask, &a.0, test))
    }

    fn reduce(&self, py: Python, a: &Array, monoid: &str) -> PyResult<Py<PyAny>> {
        let engine = engine_for(self.engine.as_ref().map(Py::get), [&a.0], default());
        let monoid = monoid_on(monoid, a.0.value_type())?;
        let total = run(py, &engine, |calls| calls.reduce(&a.0, monoid))?;
        with_type!(total.value_type(), T => total.cast::<T>().into_py_any(py))
    }

    fn reduce_rows(&self, py: Python, a: &Array, monoid: &str) -> PyResult<Array> {
        let of = a.0.value_type();
        let monoid = monoid_on(monoid, of)?;
        self.run(py, &[&a.0], of, |calls, mask| calls.reduce_to_vector(mask, &a.0, monoid))
    }

    fn extract(&self, py: Python, a: &Array, rows: Indices, columns: Indices) -> PyResult<Array> {
        let region = [rows.subscript()?, columns.subscript()?];
        self.run(py, &[&a.0], a.0.value_type(), |calls, mask| calls.extract(mask, &a.0, region))
    }

    fn diag(&self, py: Python, a: &Array, is_vector: bool, offset: i64) -> PyResult<Array> {
        self.run(py, &[&a.0], a.0.value_type(), |calls, mask| match is_vector {
            true => calls.diag(mask, &a.0, offset),
            false => calls.diagonal(mask, &a.0, offset),
        })
    }

    fn assign(
        &self,
        py: Python,
        source: Given,
        rows: Indices,
        columns: Indices,
    ) -> PyResult<Array> {
        let out =
            &self.out.as_ref().ok_or_else(|| PyValueError::new_err("there is no output"))?.get().0;
        let writing = self.writing([rows.subscript()?, columns.subscript()?]);
        let source = match &source {
            Given::Array(array) => Ok(&array.get().0),
            Given::Scalar(value) => Err(value.number()?),
        };
        check_cast(source.map_or_else(Number::value_type, Matrix::value_type), out.value_type())?;
        self.settled(py, &[source.unwrap_or(out)], |calls| calls.assign(out, writing, source))
    }
}
