//! Operators, with their types as data.

use warpblas_kernels::algebra::{BuiltinFunction, BuiltinSemiring, Operator, Takes};

use super::{AnyValue, Calls, FunctionDescription, MonoidDescription};
use crate::algebra::{ErasedFunction, ErasedMonoid, ErasedSemiring};
use crate::algebra::{MonoidName, RawFunction, RawMonoid, RawSemiring, SemiringName, Type};
use crate::storage::{Array, Element, HostMatrix, Pattern};
use crate::{Engine, Error, Result};

/// A monoid on one type.
#[derive(Clone, Copy, Debug)]
pub struct Monoid(pub(crate) RawMonoid);

impl Monoid {
    /// Fails if it is not defined on that type.
    pub fn new(name: MonoidName, of: Type) -> Result<Self> {
        name.on_type(of).map(Self)
    }

    /// The built-in monoid that combines terms as the function does, if there is one.
    pub fn of(function: Function) -> Option<Self> {
        let RawFunction::Builtin(BuiltinFunction { op, domain, .. }) = function.raw else {
            return None;
        };
        let name = match (op, domain) {
            (Operator::Equal, Type::Bool) => "lxnor",
            (Operator::NotEqual | Operator::Minus, Type::Bool) => "lxor",
            _ => op.name(),
        };
        Self::new(name.parse().ok()?, domain).ok()
    }

    /// A monoid that runs on the CPU, whatever the back end.
    pub fn described(description: &'static MonoidDescription) -> Self {
        Self(RawMonoid::User(ErasedMonoid {
            element: description.element,
            identity: &*description.identity,
            fold: &*description.fold,
            kernels: None,
        }))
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

    /// The semiring of a monoid and a function of two values. It runs on the CPU if either does.
    /// Fails unless the function gives the monoid's type, or if a described one gives halves to a built-in monoid.
    pub fn of(Monoid(monoid): Monoid, multiply: Function) -> Result<Self> {
        let ([Some(first), Some(second)], true) = (multiply.domains, multiply.takes_two()) else {
            return Err(Error::invalid("a multiply must be a function of two values"));
        };
        let operands = [first, second];
        let terms = multiply.gives(operands);
        let sums = monoid.element();
        if terms != sums {
            let reason = format!("the multiply gives {terms}, but the monoid takes {sums}");
            return Err(Error::invalid(reason));
        }
        let on_cpu = || {
            let multiply = multiply.raw.as_loop();
            RawSemiring::User(ErasedSemiring { monoid, multiply, operands, kernels: None })
        };
        match built_in(monoid, multiply) {
            Some(semiring) => Ok(Self(RawSemiring::Builtin(semiring))),
            None if matches!(monoid, RawMonoid::Builtin(it) if it.of.is_half()) => {
                Err(Error::invalid(format!(
                    "{sums} is summed in f32, so a described multiply must give f32, under a monoid on f32"
                )))
            }
            None => Ok(Self(on_cpu())),
        }
    }

    /// The type of its results, if that is built in.
    pub fn output(self) -> Option<Type> {
        self.0.monoid().element().scalar
    }
}

/// The built-in semiring that has these parts, if there is one.
fn built_in(monoid: RawMonoid, multiply: Function) -> Option<BuiltinSemiring> {
    let RawMonoid::Builtin(addition) = monoid else { return None };
    let domain = multiply.domains[0]?.scalar?;
    let multiply = multiply.operator()?;
    let semiring = BuiltinSemiring { monoid: addition.op, multiply, domain, a: domain, b: domain };
    (semiring.addition() == addition).then_some(semiring)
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
    /// An entry's row, or its index in a vector, as an `i64`, whatever the type of its value.
    pub const ROW: Self = Self::of_place(Operator::RowIndex);

    /// The same for its column.
    pub const COLUMN: Self = Self::of_place(Operator::ColumnIndex);

    /// A function of one value, or of an entry's place. Fails if it is not defined on that type.
    pub fn unary(name: &str, domain: Type) -> Result<Self> {
        Ok(Self::on(RawFunction::unary_named(name, domain)?, domain))
    }

    /// A function of two values. Fails if it is not defined on that type.
    pub fn binary(name: &str, domain: Type) -> Result<Self> {
        Ok(Self::on(RawFunction::binary_named(name, domain)?, domain))
    }

    /// A function that runs on the CPU, whatever the back end.
    ///
    /// ```
    /// use warpblas::algebra::Type;
    /// use warpblas::untyped::{Function, FunctionDescription};
    ///
    /// let key = 0x5a;
    /// let scramble = move |x: &[u8], result: &mut [u8]| result[0] = x[0] ^ key;
    /// let description = FunctionDescription::unary(Type::U8.into(), Type::U8.into(), scramble);
    /// let function = Function::described(Box::leak(Box::new(description)));
    /// assert_eq!(function.output(), Some(Type::U8));
    /// ```
    pub fn described(description: &'static FunctionDescription) -> Self {
        Self::from(RawFunction::User(ErasedFunction {
            operands: description.operands,
            output: description.output,
            each: &*description.each,
            kernels: None,
        }))
    }

    /// The type of its results, if that is built in and does not depend on the operands.
    pub fn output(self) -> Option<Type> {
        let [first, second] = self.domains;
        self.raw.output([first?, second?]).scalar
    }

    /// Its result for two values, computed on the CPU.
    pub fn of_values(self, values: [AnyValue; 2]) -> Result<AnyValue> {
        let alone = |it: AnyValue| HostMatrix::with_values(Pattern::full([1, 1]), it.0);
        let operands = values.map(|it| Array::from(alone(it)).into());
        Calls(&Engine::on_cpu()).intersection(operands, self)?.values().map(AnyValue)
    }

    pub(super) fn domains(self) -> [Option<Element>; 2] {
        self.domains
    }

    /// The type of its results for operands of these types.
    pub(super) fn gives(self, [a, b]: [Element; 2]) -> Element {
        self.raw.output([self.domains[0].unwrap_or(a), self.domains[1].unwrap_or(b)])
    }

    /// Whether it takes two values of this type as they are, and gives one.
    pub(super) fn is_closed(self, of: Element) -> bool {
        self.gives([of; 2]) == of && self.domains.into_iter().flatten().all(|it| it == of)
    }

    /// Fails unless it can merge two values of this type into one.
    pub(super) fn check_merges(self, of: Element) -> Result<()> {
        if self.takes_two() && self.is_closed(of) {
            return Ok(());
        }
        Err(Error::invalid(format!("the function must take two values of {of}, and give one")))
    }

    fn takes_two(self) -> bool {
        self.operator().is_none_or(|op| op.takes() == Takes::Binary)
    }

    /// The same for a vector, whose index is stored as a column.
    pub(super) fn on_a_vector(self) -> Self {
        Self { raw: self.raw.on_a_vector(), ..self }
    }

    /// Its row of the table, if it is built in.
    fn operator(self) -> Option<Operator> {
        match self.raw {
            RawFunction::First => Some(Operator::First),
            RawFunction::Second => Some(Operator::Second),
            RawFunction::Builtin(function) => Some(function.op),
            RawFunction::User(_) => None,
        }
    }

    const fn of_place(op: Operator) -> Self {
        Self { raw: RawFunction::of_place(op, Type::I64), domains: [None; 2] }
    }

    fn on(raw: RawFunction, domain: Type) -> Self {
        Self { raw, domains: [Some(Element::of_type(domain)); 2] }
    }
}
