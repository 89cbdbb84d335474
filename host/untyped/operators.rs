//! Operators, with their types as data.

use warpblas_kernels::algebra::FunctionOp;

use crate::algebra::{MonoidName, RawFunction, RawMonoid, RawSemiring, SemiringName, Type};
use crate::error::parse_choice;
use crate::storage::Element;
use crate::{Error, Result};

/// A monoid on one type.
#[derive(Clone, Copy, Debug)]
pub struct Monoid(pub(crate) RawMonoid);

impl Monoid {
    /// Fails if it is not defined on that type.
    pub fn new(name: MonoidName, of: Type) -> Result<Self> {
        name.on_type(of).map(Self)
    }
}

/// A semiring, which casts its operands to its domains.
#[derive(Clone, Copy, Debug)]
pub struct Semiring(pub(crate) RawSemiring);

impl Semiring {
    /// Fails if it is not defined on that type.
    pub fn new(name: SemiringName, domain: Type) -> Result<Self> {
        name.on_type(domain).map(|builtin| Self(RawSemiring::Builtin(builtin)))
    }

    /// The type of its results, if that is built in.
    pub fn output(self) -> Option<Type> {
        self.0.monoid().element().scalar
    }
}

/// A function of one value or two, which casts its arguments to its domains.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub(super) raw: RawFunction,
    /// `None` for an argument that it takes as it is.
    domains: [Option<Element>; 2],
}

impl From<RawFunction> for Function {
    fn from(raw: RawFunction) -> Self {
        Self { raw, domains: raw.operands() }
    }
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

    /// The type of its results, if that is built in and does not depend on the operands.
    pub fn output(self) -> Option<Type> {
        let [first, second] = self.domains;
        self.raw.output([first?, second?]).scalar
    }

    pub(super) fn domains(self) -> [Option<Element>; 2] {
        self.domains
    }

    /// The type of its results for operands of these types.
    pub(super) fn gives(self, [a, b]: [Element; 2]) -> Element {
        self.raw.output([self.domains[0].unwrap_or(a), self.domains[1].unwrap_or(b)])
    }

    /// The same for a vector, whose index is stored as a column.
    pub(super) fn on_a_vector(self) -> Self {
        Self { raw: self.raw.on_a_vector(), ..self }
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
        Ok(Self { raw, domains: [Some(Element::of_type(domain)); 2] })
    }
}

fn parse(name: &str, is_unary: bool) -> Result<FunctionOp> {
    let suits = |op: &FunctionOp| op.is_unary() == is_unary && *op != FunctionOp::Position;
    let choices: Vec<_> = FunctionOp::ALL.iter().copied().filter(suits).collect();
    let what = if is_unary { "function of one value" } else { "function of two values" };
    parse_choice(what, name, &choices)
}
