//! The standard's casts: an operator takes its operands in its own domains.

use super::{AnyType, Calls, Function, List, Matrix};
use crate::Result;
use crate::algebra::{RawFunction, Scalar};
use crate::compose::Masked;
use crate::primitives::combine::Rule;
use crate::runtime::Input;
use crate::storage::{Array, Element, HostMatrix};

impl Calls<'_> {
    /// The input with its values of this type. Only built-in types convert to one another.
    pub(super) fn cast(self, input: Input, to: Element) -> Result<Input> {
        let from = input.outline().element;
        match (from.scalar, to.scalar) {
            (Some(from), Some(to)) if from != to => {
                let array = self.0.map_entries(input.array, RawFunction::cast(from, to))?;
                Ok(Input { array, ..input })
            }
            _ => from.check("a cast", to).map(|()| input),
        }
    }

    /// As [`Self::cast_whole`].
    pub(crate) fn cast_to<T: Scalar>(self, a: &Matrix) -> Result<Matrix> {
        self.cast_whole(a, AnyType(Element::of::<T>()))
    }

    /// The matrix with its values of this type. It is shared if it has that type.
    pub fn cast_whole(self, a: &Matrix, AnyType(to): AnyType) -> Result<Matrix> {
        let Input { array, transposed } = self.cast(a.input(self.0)?, to)?;
        let cast = self.result(array)?;
        Ok(if transposed { cast.transposed() } else { cast }.like(a))
    }

    /// The matrix on the host, with its values of this type. A download is kept.
    pub(super) fn cast_on_host(self, a: &Matrix, AnyType(to): AnyType) -> Result<HostMatrix> {
        let matrix = self.install(|| a.by_row_on_host())?;
        Ok(HostMatrix { values: List(matrix.values).cast(to)?, ..matrix })
    }

    /// As [`Self::cast`], for an operator that takes any type if it names none.
    pub(super) fn taken_as(self, input: Input, domain: Option<Element>) -> Result<Input> {
        match domain {
            Some(domain) => self.cast(input, domain),
            None => Ok(input),
        }
    }

    /// Both operands in a function's domains.
    pub(super) fn arguments(self, [a, b]: [Input; 2], op: Function) -> Result<[Input; 2]> {
        let [first, second] = op.domains();
        Ok([self.taken_as(a, first)?, self.taken_as(b, second)?])
    }

    /// The function wherever both operands have an entry.
    pub(super) fn intersection(self, operands: [Input; 2], op: Function) -> Result<Array> {
        let [first, second] = op.domains();
        let [a, b] = &operands;
        let operands = [self.worth_casting(a, first, b)?, self.worth_casting(b, second, a)?];
        self.0.combine(Rule::intersection(op.raw), self.arguments(operands, op)?)
    }

    /// An operand of an intersection. If it must be cast and the other is light, it keeps only to that.
    fn worth_casting(self, own: &Input, domain: Option<Element>, other: &Input) -> Result<Input> {
        let is_cast = domain.is_some_and(|it| it != own.outline().element);
        if !is_cast || other.transposed {
            return Ok(own.clone());
        }
        self.narrowed(own.clone(), &Masked::structure(other.array.clone()))
    }

    /// A dense vector's entries within a light mask. Any other operand stays as it is.
    pub(super) fn narrowed(self, operand: Input, mask: &Masked) -> Result<Input> {
        let outline = operand.outline();
        if mask.is_light() && outline.is_dense() && outline.shape() == mask.array.outline().shape()
        {
            return self.0.restrict(self.0.oriented(operand)?, mask).map(Input::from);
        }
        Ok(operand)
    }

    /// The union, of type `to`: the function where both have an entry, and else the lone entry. That is
    /// cast straight to `to`, so it loses nothing to the function's domains.
    pub(super) fn union(self, [a, b]: [Input; 2], op: Function, to: Element) -> Result<Array> {
        let lone = [self.cast(a.clone(), to)?, self.cast(b.clone(), to)?];
        if op.is_closed(to) {
            return self.0.union(lone, op.raw);
        }
        let [first, second] = op.domains();
        let argument =
            |own: Input, lone: &Input, domain| if domain == Some(to) { lone.clone() } else { own };
        let arguments = [argument(a, &lone[0], first), argument(b, &lone[1], second)];
        let both = self.cast(self.intersection(arguments, op)?.into(), to)?;
        let either = self.0.union(lone, RawFunction::First)?;
        self.0.union([either.into(), both], RawFunction::Second)
    }
}
