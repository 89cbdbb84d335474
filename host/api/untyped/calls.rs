//! The operations.

use warpblas_kernels::algebra::{BuiltinSemiring, FunctionOp};

use super::{Function, Matrix, Monoid, Number, Semiring};
use crate::algebra::{RawFunction, RawSemiring, Type};
use crate::api::apply::{bind, spread_along};
use crate::api::extract::diagonal_start;
use crate::api::sealed::{ToArray, ToInput};
use crate::compose::{Assignment, Product};
use crate::ops::reduce::Reduce;
use crate::primitives::combine::Rule;
use crate::runtime::Input;
use crate::storage::Array;
use crate::{Engine, Mask, Result, Select, Subscript};

/// The given argument of a function of two values.
#[derive(Clone, Copy)]
pub enum Bound<'a> {
    /// One value for all entries.
    All(Number),
    /// A vector with a value for each row.
    PerRow(&'a Matrix),
    /// A vector with a value for each column.
    PerColumn(&'a Matrix),
}

/// As an [`Update`](crate::Update).
#[allow(missing_docs)]
pub struct Writing<'a> {
    pub mask: Mask<'a>,
    pub replaces: bool,
    /// A function of two values of the output's type.
    pub accumulator: Option<Function>,
    pub region: [Subscript<'a>; 2],
}

/// The calls of an engine, each as the typed one of the same name.
#[derive(Clone, Copy, Debug)]
pub struct Calls<'a>(pub &'a Engine);

fn lower(Semiring(semiring): Semiring, [a, b]: [&Matrix; 2]) -> RawSemiring {
    RawSemiring::Builtin(BuiltinSemiring { a: a.value_type(), b: b.value_type(), ..semiring })
}

#[allow(missing_docs)]
impl Calls<'_> {
    pub(super) fn result(self, array: Array) -> Result<Matrix> {
        Matrix::made_by(self.0, array)
    }

    fn under(self, mask: Mask, array: Array) -> Result<Matrix> {
        let mask = mask.lower(self.0, array.outline().shape())?;
        self.result(self.0.restrict(array, &mask)?)
    }

    /// The input with its values of this type.
    pub(super) fn converted(self, input: Input, to: Type) -> Result<Input> {
        match input.outline().element.scalar {
            Some(from) if from != to => {
                let cast = RawFunction::builtin(FunctionOp::Cast, from, to);
                Ok(Input { array: self.0.map_entries(input.array, cast)?, ..input })
            }
            _ => Ok(input),
        }
    }

    fn taken_as(self, matrix: &Matrix, of: Type) -> Result<Input> {
        self.converted(matrix.input(self.0)?, of)
    }

    /// The entries that the mask allows, as this type.
    fn allowed(self, mask: Mask, matrix: &Matrix, of: Type) -> Result<Array> {
        let array = self.0.oriented(self.taken_as(matrix, of)?)?;
        self.0.restrict(array, &mask.lower(self.0, matrix.shape())?)
    }

    fn plan(self, mask: Mask, both @ [a, b]: [&Matrix; 2], semiring: Semiring) -> Result<Product> {
        self.0.plan(mask, a.input(self.0)?, b.input(self.0)?, lower(semiring, both))
    }

    pub fn mxm(self, mask: Mask, operands: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        self.result(self.0.product(&self.plan(mask, operands, semiring)?)?)
    }

    pub fn mxv(self, mask: Mask, [a, x]: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        self.with_vector(mask, [x, &a.clone().transposed()], lower(semiring, [a, x]), true)
    }

    pub fn vxm(self, mask: Mask, operands: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        self.with_vector(mask, operands, lower(semiring, operands), false)
    }

    fn with_vector(
        self,
        mask: Mask,
        [x, a]: [&Matrix; 2],
        semiring: RawSemiring,
        is_flipped: bool,
    ) -> Result<Matrix> {
        let mask = mask.lower(self.0, [1, a.shape()[1]])?;
        let operands = (self.vector(x)?, a.input(self.0)?);
        self.result(self.0.vector_product(mask, operands, semiring, (is_flipped, a.is_kept()))?)
    }

    fn vector(self, vector: &Matrix) -> Result<Array> {
        crate::api::vector::check_one_row(vector.shape()).and_then(|()| vector.array(self.0))
    }

    pub fn ewise_add(self, mask: Mask, [a, b]: [&Matrix; 2], op: Function) -> Result<Matrix> {
        let operands = [self.taken_as(a, op.domain)?, self.taken_as(b, op.domain)?];
        self.under(mask, self.0.union(operands, op.raw)?)
    }

    pub fn ewise_mult(self, mask: Mask, [a, b]: [&Matrix; 2], op: Function) -> Result<Matrix> {
        let operands = [self.taken_as(a, op.domain)?, self.taken_as(b, op.domain)?];
        self.under(mask, self.0.combine(Rule::intersection(op.raw), operands)?)
    }

    pub fn apply(self, mask: Mask, a: &Matrix, op: Function) -> Result<Matrix> {
        let array = self.allowed(mask, a, op.domain)?;
        match op.raw {
            RawFunction::Builtin(it) if it.op == FunctionOp::Cast => self.result(array),
            function => self.result(self.0.map_entries(array, function)?),
        }
    }

    /// [`Self::apply`] of a function whose argument number `side` is given.
    pub fn bind(
        self,
        mask: Mask,
        a: &Matrix,
        op: Function,
        (side, bound): (usize, Bound),
    ) -> Result<Matrix> {
        let along = |vector, axis| {
            let vector = self.converted(self.vector(vector)?.into(), op.domain)?;
            spread_along(vector.array, a.shape(), axis)
        };
        let given = match bound {
            Bound::All(value) => (Array::uniform(a.shape(), value.values(op.domain)), None),
            Bound::PerRow(vector) => along(vector, 0)?,
            Bound::PerColumn(vector) => along(vector, 1)?,
        };
        self.result(bind(self.0, op.raw, self.allowed(mask, a, op.domain)?, given, side)?)
    }

    pub fn select(self, mask: Mask, a: &Matrix, test: Select<Number>) -> Result<Matrix> {
        let filter = test.lower(|Number(of, bits)| Ok((of, bits)))?;
        self.under(mask, self.0.run(&filter, [a.input(self.0)?])?)
    }

    pub fn reduce(self, a: &Matrix, Monoid(monoid): Monoid) -> Result<Number> {
        self.0.run(&Reduce(monoid), [a.input(self.0)?.array]).map(Number::of)
    }

    pub fn reduce_to_vector(self, mask: Mask, a: &Matrix, monoid: Monoid) -> Result<Matrix> {
        self.under(mask, self.0.reduce_each_row(a.input(self.0)?, monoid.0)?)
    }

    pub fn extract(self, mask: Mask, a: &Matrix, region: [Subscript; 2]) -> Result<Matrix> {
        self.under(mask, self.0.part(a.input(self.0)?, region)?)
    }

    pub fn diag(self, mask: Mask, vector: &Matrix, offset: i64) -> Result<Matrix> {
        self.under(mask, self.0.spread_diagonal(self.vector(vector)?, diagonal_start(offset))?)
    }

    pub fn diagonal(self, mask: Mask, a: &Matrix, offset: i64) -> Result<Matrix> {
        self.under(mask, self.0.diagonal_of(a.input(self.0)?, offset)?)
    }

    /// A full matrix of the type of `fill`.
    pub fn to_full(self, a: &Matrix, fill: Number) -> Result<Matrix> {
        let Input { array, transposed } = self.taken_as(a, fill.0)?;
        let full = self.result(self.0.fill_gaps(array, fill.values(fill.0))?)?;
        Ok(if transposed { full.transposed() } else { full })
    }

    /// The new output. The source, a matrix or one value, is cast to its type.
    pub fn assign(
        self,
        out: &Matrix,
        Writing { mask, replaces, accumulator, region: [rows, columns] }: Writing,
        source: Result<&Matrix, Number>,
    ) -> Result<Matrix> {
        let of = out.value_type();
        let shape = out.shape();
        let how = Assignment {
            mask: mask.lower(self.0, shape)?,
            replaces,
            accumulator: accumulator.map(|it| it.raw),
            region: [rows.lower(shape[0])?, columns.lower(shape[1])?],
        };
        let source = match source {
            Ok(matrix) => Ok(self.0.oriented(self.taken_as(matrix, of)?)?),
            Err(value) => Err(value.values(of)),
        };
        self.result(self.0.assigned(out.array(self.0)?, &how, source)?)
    }
}
