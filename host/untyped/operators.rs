//! Operators, with their types as data.

use crate::Result;
use crate::algebra::{MonoidName, RawFunction, RawMonoid, RawSemiring, SemiringName, Type};
use crate::storage::Element;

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
        Ok(Self::on(RawFunction::unary_named(name, domain)?, domain))
    }

    /// A function of two values. Fails if it is not defined on that type.
    pub fn binary(name: &str, domain: Type) -> Result<Self> {
        Ok(Self::on(RawFunction::binary_named(name, domain)?, domain))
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

    fn on(raw: RawFunction, domain: Type) -> Self {
        Self { raw, domains: [Some(Element::of_type(domain)); 2] }
    }
}
