//! A built-in monoid paired with a built-in multiply.

use super::{BuiltinFunction, BuiltinMonoid, MonoidOp, Operator, Type};

/// A built-in semiring, with the types that it meets in one product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinSemiring {
    /// Combines the terms.
    pub monoid: MonoidOp,
    /// Makes each term.
    pub multiply: Operator,
    /// The type that both operands are cast to.
    pub domain: Type,
    /// The type that A stores.
    pub a: Type,
    /// The type that B stores.
    pub b: Type,
}

impl BuiltinSemiring {
    /// The type of the terms and of the result.
    #[inline(always)]
    pub const fn output(self) -> Type {
        if self.multiply.is_comparison() {
            self.monoid.of_comparisons(self.domain)
        } else {
            self.multiply.output(self.domain)
        }
    }

    /// The multiply, with its result in the monoid's type.
    #[inline(always)]
    pub const fn multiplication(self) -> BuiltinFunction {
        BuiltinFunction { op: self.multiply, domain: self.domain, output: self.output() }
    }

    /// The monoid, on the result's type.
    #[inline(always)]
    pub const fn addition(self) -> BuiltinMonoid {
        BuiltinMonoid { op: self.monoid, of: self.output() }
    }
}
