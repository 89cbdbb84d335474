//! Built-in values and operators, with their types as data.

use warpblas_kernels::algebra::{Bits, BuiltinSemiring, FunctionOp, cast};

use crate::algebra::{MonoidName, RawFunction, RawMonoid, Scalar, SemiringName, Type, loops::load};
use crate::error::parse_choice;
use crate::storage::{Element, Values};
use crate::{Error, Result};

/// A value of a built-in type.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub(super) Type, pub(super) Bits);

impl<T: Scalar> From<T> for Number {
    fn from(value: T) -> Self {
        Self(T::SCALAR, value.to_bits())
    }
}

impl Number {
    pub(super) fn of(value: Values) -> Self {
        Self(value.element().scalar.expect("the operator is built in"), load(value.bytes()))
    }

    /// Fails unless the bytes are those of one value.
    pub fn from_bytes(of: Type, bytes: &[u8]) -> Result<Self> {
        match bytes.len() == of.size() {
            true => Values::from_bytes(Element::of_type(of), bytes).map(Self::of),
            false => Err(Error::invalid(format!("{} bytes are not one {of}", bytes.len()))),
        }
    }

    /// Its type.
    pub fn value_type(self) -> Type {
        self.0
    }

    /// The value, converted as a semiring converts its operands.
    pub fn cast<T: Scalar>(self) -> T {
        T::from_bits(cast(self.0, T::SCALAR, self.1))
    }

    pub(super) fn values(self, of: Type) -> Values {
        Values::from_bits(of, cast(self.0, of, self.1))
    }
}

/// A built-in monoid on one type.
#[derive(Clone, Copy, Debug)]
pub struct Monoid(pub(super) RawMonoid);

impl Monoid {
    /// Fails if it is not defined on that type.
    pub fn new(name: MonoidName, of: Type) -> Result<Self> {
        name.on_type(of).map(Self)
    }
}

/// A built-in semiring that casts its operands to one type.
#[derive(Clone, Copy, Debug)]
pub struct Semiring(pub(super) BuiltinSemiring);

impl Semiring {
    /// Fails if it is not defined on that type.
    pub fn new(name: SemiringName, domain: Type) -> Result<Self> {
        name.on_type(domain).map(Self)
    }

    /// The type of its results.
    pub fn output(self) -> Type {
        self.0.output()
    }
}

/// A built-in function that casts its arguments to one type.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub(super) raw: RawFunction,
    pub(super) domain: Type,
    output: Type,
}

impl Function {
    /// A function of one value, or of an entry's place. Fails if it is not defined on that type.
    pub fn unary(name: &str, domain: Type) -> Result<Self> {
        Self::named(if name == "one" { FunctionOp::Pair } else { parse(name, true)? }, domain)
    }

    /// A function of two values. Fails if it is not defined on that type.
    pub fn binary(name: &str, domain: Type) -> Result<Self> {
        Self::named(if name == "any" { FunctionOp::Second } else { parse(name, false)? }, domain)
    }

    /// The type of its results.
    pub fn output(self) -> Type {
        self.output
    }

    fn named(op: FunctionOp, domain: Type) -> Result<Self> {
        use FunctionOp::*;
        let refusal = |types| Error::invalid(format!("{op} takes {types}, and not {domain}"));
        let output = match op {
            Row | Column => Type::I64,
            Equal | NotEqual | Less | AtMost | Greater | AtLeast => Type::Bool,
            _ => domain,
        };
        let raw = match op {
            Bor | Band | Bxor if !domain.is_unsigned() => return Err(refusal("unsigned integers")),
            Sqrt | Exp | Log if !domain.is_float() => return Err(refusal("floats")),
            First => RawFunction::First,
            Second => RawFunction::Second,
            Row | Column => RawFunction::of_place(op, output),
            _ => RawFunction::builtin(op, domain, output),
        };
        Ok(Self { raw, domain, output })
    }
}

fn parse(name: &str, is_unary: bool) -> Result<FunctionOp> {
    let suits = |op: &FunctionOp| op.is_unary() == is_unary && *op != FunctionOp::Position;
    let choices: Vec<_> = FunctionOp::ALL.iter().copied().filter(suits).collect();
    let what = if is_unary { "function of one value" } else { "function of two values" };
    parse_choice(what, name, &choices)
}
