//! Built-in monoids and semirings chosen by name at run time.

use std::{fmt, marker::PhantomData, str::FromStr};

use warpblas_kernels::algebra::{BuiltinMonoid, BuiltinSemiring, MonoidOp, Operator, Takes};

use super::traits::sealed::{LowerMonoid, LowerSemiring};
use super::{Monoid, RawFunction, RawMonoid, RawSemiring, Scalar, Semiring, Type};
use crate::error::parse_choice;
use crate::{Error, Result};

/// A built-in monoid's name, such as `plus`.
///
/// ```
/// let name: warpblas::algebra::MonoidName = "bor".parse()?;
/// assert!(name.on::<u8>().is_ok() && name.on::<f32>().is_err());
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MonoidName(MonoidOp);

/// A built-in semiring's name: its monoid's and its multiply's, as in `min_plus`.
///
/// ```
/// use warpblas::algebra::SemiringName;
/// assert!("min_plus".parse::<SemiringName>()?.on::<f32, f32>().is_ok());
///
/// let name: SemiringName = "any_secondi".parse()?;
/// assert!(name.is_positional() && name.on::<f32, i64>().is_ok());
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SemiringName(MonoidName, Operator);

/// The [`Monoid`] that [`MonoidName::on`] gives.
///
/// ```
/// use warpblas::{Engine, Matrix, algebra::MonoidName};
///
/// let monoid = "times".parse::<MonoidName>()?.on::<i32>()?;
/// assert_eq!(Engine::auto()?.reduce(&Matrix::iso_full(1, 3, 2)?, monoid)?, 8);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NamedMonoid<T>(MonoidOp, PhantomData<T>);

/// The [`Semiring`] that [`SemiringName::on`] gives. It casts operands to `D`, and gives `O`.
///
/// ```
/// use warpblas::{Engine, Matrix, algebra::SemiringName};
///
/// let semiring = "max_secondi".parse::<SemiringName>()?.on::<bool, i64>()?;
/// let a = Matrix::iso_full(3, 3, true)?;
/// assert_eq!(Engine::auto()?.mxm_reduce(a.structure(), &a, &a, semiring)?, 2);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NamedSemiring<D, O>(SemiringName, PhantomData<(D, O)>);

impl MonoidName {
    /// The name of every monoid.
    pub fn names() -> Vec<&'static str> {
        MonoidOp::ALL.iter().map(|op| op.name()).collect()
    }

    /// The monoid on `T`.
    ///
    /// # Errors
    /// If it is not defined on `T`.
    pub fn on<T: Scalar>(self) -> Result<NamedMonoid<T>> {
        self.on_type(T::SCALAR).map(|_| NamedMonoid(self.0, PhantomData))
    }

    pub(crate) fn on_type(self, of: Type) -> Result<RawMonoid> {
        check_type(format_args!("the monoid {self}"), of, |of| self.0.accepts(of))?;
        Ok(RawMonoid::Builtin(BuiltinMonoid { op: self.0, of }))
    }
}

impl SemiringName {
    /// The name of every multiply.
    pub fn multiply_names() -> Vec<&'static str> {
        multiplies().into_iter().map(Operator::name).collect()
    }

    /// Whether the multiply gives a position, so that the result is `i64` whatever the operands.
    pub fn is_positional(self) -> bool {
        self.1.is_positional()
    }

    /// The semiring that casts its operands to `D` and gives `O`.
    ///
    /// # Errors
    /// If it is not defined on `D`, or `O` is not the type of its results. That is `i64` for a positional
    /// one, `bool` for a comparison under a logical monoid or `any`, and `D` for the rest.
    pub fn on<D: Scalar, O: Scalar>(self) -> Result<NamedSemiring<D, O>> {
        let domain = D::SCALAR;
        let output = self.on_type(D::SCALAR)?.output();
        if O::SCALAR != output {
            let reason = format!("{self} on {domain} gives {output}, not {}", O::SCALAR);
            return Err(Error::invalid(reason));
        }
        Ok(NamedSemiring(self, PhantomData))
    }

    /// The semiring that casts its operands to `domain`, for operands of that type.
    pub(crate) fn on_type(self, domain: Type) -> Result<BuiltinSemiring> {
        let Self(MonoidName(monoid), multiply) = self;
        let on = |of| self.builtin(of, of, of);
        let accepts = |of| multiply.accepts(of) && monoid.accepts(on(of).output());
        check_type(format_args!("the semiring {self}"), domain, accepts).map(|()| on(domain))
    }

    fn builtin(self, domain: Type, a: Type, b: Type) -> BuiltinSemiring {
        BuiltinSemiring { monoid: self.0.0, multiply: self.1, domain, a, b }
    }
}

fn multiplies() -> Vec<Operator> {
    taking([Takes::Binary, Takes::Term])
}

fn taking<const N: usize>(takes: [Takes; N]) -> Vec<Operator> {
    Operator::ALL.iter().copied().filter(|op| takes.contains(&op.takes())).collect()
}

impl RawFunction {
    /// The built-in function of one value, or of an entry's place, that has this name.
    pub(crate) fn unary_named(name: &str, domain: Type) -> Result<Self> {
        let choices = taking([Takes::Unary, Takes::Entry]);
        Self::checked(parse_choice("function of one value", name, &choices)?, domain)
    }

    /// The built-in function of two values that has this name.
    pub(crate) fn binary_named(name: &str, domain: Type) -> Result<Self> {
        let choices = taking([Takes::Binary]);
        Self::checked(parse_choice("function of two values", name, &choices)?, domain)
    }

    fn checked(op: Operator, domain: Type) -> Result<Self> {
        check_type(format_args!("{op}"), domain, |of| op.accepts(of))?;
        Ok(Self::builtin(op, domain))
    }
}

fn check_type(what: fmt::Arguments<'_>, of: Type, accepts: impl Fn(Type) -> bool) -> Result<()> {
    if accepts(of) {
        return Ok(());
    }
    let types: Vec<_> = Type::ALL.iter().filter(|&&of| accepts(of)).map(|of| of.name()).collect();
    Err(Error::invalid(match types.is_empty() {
        true => format!("{what} is not defined on any type: its monoid cannot take its terms"),
        false => format!("{what} is not defined on {of}, only on {}", types.join(", ")),
    }))
}

impl FromStr for MonoidName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_choice("monoid", name, MonoidOp::ALL).map(Self)
    }
}

impl FromStr for SemiringName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (monoid, multiply) = name.split_once('_').ok_or_else(|| {
            Error::invalid(format!(
                "`{name}` is not a semiring; write MONOID_MULTIPLY, such as plus_times"
            ))
        })?;
        Ok(Self(monoid.parse()?, parse_choice("multiply", multiply, &multiplies())?))
    }
}

impl fmt::Display for MonoidName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Display for SemiringName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}_{}", self.0, self.1)
    }
}

impl<T: Scalar> LowerMonoid<T> for NamedMonoid<T> {
    fn lower(&self) -> RawMonoid {
        RawMonoid::Builtin(BuiltinMonoid { op: self.0, of: T::SCALAR })
    }
}

impl<T: Scalar> Monoid<T> for NamedMonoid<T> {}

impl<D: Scalar, O: Scalar, A: Scalar, B: Scalar> LowerSemiring<A, B> for NamedSemiring<D, O> {
    fn lower(&self) -> RawSemiring {
        RawSemiring::Builtin(self.0.builtin(D::SCALAR, A::SCALAR, B::SCALAR))
    }
}

impl<D: Scalar, O: Scalar, A: Scalar, B: Scalar> Semiring<A, B> for NamedSemiring<D, O> {
    type Output = O;
}
