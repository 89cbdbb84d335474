//! The built-in functions of one or two values, for the element-wise operations.

use warpblas_simt::GpuFloat;

use super::{Bits, MultiplyOp, Type, arithmetic, cast};
use crate::ops::select::Rule;

super::named_codes! {
    /// What to compute from `x`, or from `x` and `y`. Up to `Bxor`, a code is that of the multiply.
    #[allow(missing_docs)]
    FunctionOp {
        Times = 0 "times",
        Plus = 1 "plus",
        Minus = 2 "minus",
        Div = 3 "div",
        Min = 4 "min",
        Max = 5 "max",
        First = 6 "first",
        Second = 7 "second",
        Pair = 8 "pair",
        Lor = 9 "lor",
        Land = 10 "land",
        Lxor = 11 "lxor",
        Bor = 12 "bor",
        Band = 13 "band",
        Bxor = 14 "bxor",
        Equal = 15 "eq",
        NotEqual = 16 "ne",
        Less = 17 "lt",
        AtMost = 18 "le",
        Greater = 19 "gt",
        AtLeast = 20 "ge",
        Cast = 21 "identity",
        Negate = 22 "ainv",
        Abs = 23 "abs",
        Reciprocal = 24 "minv",
        Not = 25 "lnot",
        Sqrt = 26 "sqrt",
        Exp = 27 "exp",
        Log = 28 "log",
        Row = 29 "rowindex",
        Column = 30 "colindex",
        Position = 31 "position",
    }
}

impl FunctionOp {
    /// Whether it takes no `y`.
    #[inline(always)]
    pub const fn is_unary(self) -> bool {
        self as u32 >= Self::Cast as u32
    }

    /// Which of an entry's row, column and position it gives, if it reads no value.
    #[inline(always)]
    pub const fn coordinate(self) -> Option<u32> {
        (self as u32).checked_sub(Self::Row as u32)
    }
}

/// A built-in function on one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinFunction {
    /// The operator.
    pub op: FunctionOp,
    /// The type of its arguments.
    pub domain: Type,
    /// The type of its result.
    pub output: Type,
}

impl BuiltinFunction {
    /// The result of a function that reads values.
    #[inline(always)]
    pub fn apply(self, x: Bits, y: Bits) -> Bits {
        let of = self.domain;
        let compare = |outcomes| Rule { bound: y, outcomes }.keeps_value(of, x).into();
        let narrow = f32::from_bits(x as u32);
        let wide = f64::from_bits(x);
        let sign = of.constant(0, -0.0);
        match self.op {
            FunctionOp::Equal => compare(Rule::EQUAL),
            FunctionOp::NotEqual => compare(!Rule::EQUAL),
            FunctionOp::Less => compare(Rule::LESS),
            FunctionOp::AtMost => compare(Rule::LESS | Rule::EQUAL),
            FunctionOp::Greater => compare(Rule::GREATER),
            FunctionOp::AtLeast => compare(Rule::GREATER | Rule::EQUAL),
            FunctionOp::Cast => cast(of, self.output, x),
            FunctionOp::Negate if of.is_float() => x ^ sign,
            FunctionOp::Abs if !of.is_signed() || of.sign_extend(x) >= 0 => x & !sign,
            FunctionOp::Negate | FunctionOp::Abs => arithmetic::minus(of, 0, x),
            FunctionOp::Reciprocal => arithmetic::div(of, of.one(), x),
            FunctionOp::Not => cast(Type::Bool, of, (!of.is_nonzero(x)).into()),
            FunctionOp::Sqrt if of == Type::F32 => GpuFloat::sqrt(narrow).to_bits().into(),
            FunctionOp::Sqrt => GpuFloat::sqrt(wide).to_bits(),
            FunctionOp::Exp if of == Type::F32 => GpuFloat::exp(narrow).to_bits().into(),
            FunctionOp::Exp => GpuFloat::exp(wide).to_bits(),
            FunctionOp::Log if of == Type::F32 => GpuFloat::ln(narrow).to_bits().into(),
            FunctionOp::Log => GpuFloat::ln(wide).to_bits(),
            op => MultiplyOp::from_code(op as u32).apply(of, x, y),
        }
    }
}
