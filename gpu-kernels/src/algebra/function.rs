//! A built-in operator with its types, for the element-wise operations.

use super::casts::widen;
use super::{Bits, Operator, Type, cast};

/// A built-in function on one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinFunction {
    /// The operator.
    pub op: Operator,
    /// The type of its arguments.
    pub domain: Type,
    /// The type that its result is cast to.
    pub output: Type,
}

impl BuiltinFunction {
    /// The result of a function of values. Halves are widened, and the result is rounded once.
    #[inline(always)]
    pub fn apply(self, x: Bits, y: Bits) -> Bits {
        let of = self.domain.computed_in();
        let result = self.op.apply(of, widen(self.domain, x), widen(self.domain, y));
        cast(self.op.output(of), self.output, result)
    }
}
