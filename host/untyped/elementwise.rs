//! The calls that go entry by entry.

use super::{AnyValue, Calls, Destination, Function, Matrix, Output};
use crate::compose::Masked;
use crate::primitives::axis::Axis;
use crate::primitives::combine::Rule;
use crate::runtime::Input;
use crate::storage::{Array, Element};
use crate::{Error, Result};

/// The given argument of a function of two values.
#[derive(Clone)]
pub enum Bound {
    /// One value for all entries.
    All(AnyValue),
    /// A vector with a value for each row.
    PerRow(Matrix),
    /// A vector with a value for each column.
    PerColumn(Matrix),
}

/// One of the two arguments of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    First = 0,
    Second = 1,
}

/// The values of a [`Bound`], and if they are a vector how each entry finds its own.
struct Given {
    values: Array,
    axes: Option<[Axis; 2]>,
}

#[allow(missing_docs)]
impl Calls<'_> {
    pub fn ewise_add(self, output: Output, [a, b]: [&Matrix; 2], op: Function) -> Result<Matrix> {
        let gives = op.gives([a.element(), b.element()]);
        // `a = a ∪ b` accumulates, which need not read all of `a`.
        if let Some(into @ Destination { matrix, accumulator: None, .. }) = output.destination
            && std::ptr::eq(matrix, a)
            && output.mask.is_absent()
            && a.is_vector()
            && (gives, a.shape()) == (a.element(), b.shape())
        {
            let destination = Some(Destination { accumulator: Some(op), ..into });
            return self.write_whole(Output { destination, ..output }, b.array(self.0)?);
        }
        self.write_pairs(output, [a, b], |operands| self.union(operands, op, gives))
    }

    pub fn ewise_mult(self, output: Output, [a, b]: [&Matrix; 2], op: Function) -> Result<Matrix> {
        self.write_pairs(output, [a, b], |operands| self.intersection(operands, op))
    }

    /// Writes a union or an intersection. Under a light mask, it reads only those places of a dense vector.
    fn write_pairs(
        self,
        output: Output,
        [a, b]: [&Matrix; 2],
        compute: impl FnOnce([Input; 2]) -> Result<Array>,
    ) -> Result<Matrix> {
        let written = self.write(output, a.shape(), |mask| {
            let operand = |it: &Matrix| self.narrowed(it.input(self.0)?, mask);
            self.0.restrict(compute([operand(a)?, operand(b)?])?, mask)
        });
        Ok(written?.like(a))
    }

    pub fn apply(self, output: Output, a: &Matrix, op: Function) -> Result<Matrix> {
        let op = if a.is_vector() { op.on_a_vector() } else { op };
        let mapped = self.write(output, a.shape(), |mask| {
            let entries = self.allowed(mask, a, op.domains()[0])?;
            if op.raw.is_identity() { Ok(entries) } else { self.0.map_entries(entries, op.raw) }
        });
        Ok(mapped?.like(a))
    }

    /// [`Self::apply`] of a function of two values, whose argument on this side is given.
    pub fn bind(
        self,
        output: Output,
        a: &Matrix,
        op: Function,
        side: Side,
        bound: Bound,
    ) -> Result<Matrix> {
        let at = side as usize;
        let given = self.given(bound, a.shape(), op.domains()[at])?;
        let mapped = self.write(output, a.shape(), |mask| {
            let entries = self.allowed(mask, a, op.domains()[1 - at])?;
            let mut rule = Rule::intersection(op.raw);
            rule.axes[at] = given.axes;
            let operands = match side {
                Side::First => [given.values, entries],
                Side::Second => [entries, given.values],
            };
            self.0.combine(rule, operands.map(Into::into))
        });
        Ok(mapped?.like(a))
    }

    /// The entries that the mask allows, in an operator's domain.
    fn allowed(self, mask: &Masked, a: &Matrix, domain: Option<Element>) -> Result<Array> {
        let entries = self.0.restrict(a.array(self.0)?, mask)?;
        Ok(self.taken_as(entries.into(), domain)?.array)
    }

    fn given(self, bound: Bound, shape: [usize; 2], domain: Option<Element>) -> Result<Given> {
        let [rows, columns] = shape;
        let (vector, needed, lines, axis) = match bound {
            Bound::All(value) => {
                let domain = domain.unwrap_or(value.0.element());
                let values = Array::uniform(shape, value.converted(domain)?);
                return Ok(Given { values, axes: None });
            }
            Bound::PerRow(vector) => (vector, rows, "rows", Axis::rows(rows)),
            Bound::PerColumn(vector) => (vector, columns, "columns", Axis::columns(columns)),
        };
        let values = self.taken_as(self.vector(&vector)?.into(), domain)?.array;
        let size = values.outline().columns;
        if size != needed {
            return Err(Error::invalid(format!(
                "a vector of size {size} cannot give a value to each of {needed} {lines}"
            )));
        }
        Ok(Given { values, axes: Some([Axis::ZERO, axis]) })
    }
}
