//! A built-in operator with its types, for the element-wise operations.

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
    /// The result of a function of values.
    #[inline(always)]
    pub fn apply(self, x: Bits, y: Bits) -> Bits {
        cast(self.op.output(self.domain), self.output, self.op.apply(self.domain, x, y))
    }
}
