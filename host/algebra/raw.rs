//! Monoids, semirings and functions with their types erased, as the back ends take them.

use warpblas_kernels::algebra::{
    BuiltinFunction, BuiltinMonoid, BuiltinSemiring, Coordinate, MonoidOp, Operator, Type,
};
use warpblas_kernels::list::{FunctionKernels, MonoidKernels, SemiringKernels};
use warpblas_kernels::operators::Atomic;

use super::traits::sealed::{LowerBinary, LowerMonoid, LowerSemiring};
use crate::Result;
use crate::device::Ptx;
use crate::storage::{Element, Values};

/// Adds an array of terms to one sum, and says whether that is now terminal.
pub(crate) type AddEach = fn(sum: &mut [u8], terms: &[u8]) -> bool;

/// Multiplies two arrays, element by element.
pub(crate) type MultiplyEach = fn(a: &[u8], b: &[u8], terms: &mut [u8]);

#[derive(Clone, Copy, Debug)]
pub(crate) enum RawMonoid {
    Builtin(BuiltinMonoid),
    User(ErasedMonoid),
}

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "a call holds one, and a box is not `Copy`")]
pub(crate) enum RawSemiring {
    Builtin(BuiltinSemiring),
    User(ErasedSemiring),
}

/// A function of two values, or of one, which is then given twice.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RawFunction {
    /// The first value, of any type.
    First,
    /// The second value, of any type.
    Second,
    Builtin(BuiltinFunction),
    User(ErasedFunction),
}

/// A user's function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ErasedFunction {
    pub(crate) operands: [Element; 2],
    pub(crate) output: Element,
    pub(crate) each: MultiplyEach,
    pub(crate) kernels: fn() -> FunctionKernels,
    pub(crate) ptx: Option<Ptx>,
}

/// A user's monoid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ErasedMonoid {
    pub(crate) element: Element,
    pub(crate) identity: fn() -> Vec<u8>,
    pub(crate) fold: AddEach,
    pub(crate) kernels: fn() -> MonoidKernels,
    pub(crate) ptx: Option<Ptx>,
}

/// A user's semiring.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ErasedSemiring {
    pub(crate) monoid: ErasedMonoid,
    pub(crate) multiply: MultiplyEach,
    pub(crate) operands: [Element; 2],
    pub(crate) kernels: fn() -> SemiringKernels,
    pub(crate) ptx: Option<Ptx>,
}

impl RawMonoid {
    pub(crate) fn of<T>(monoid: &impl LowerMonoid<T>) -> Self {
        monoid.lower()
    }

    /// The type of the terms and the result.
    pub(crate) fn element(&self) -> Element {
        match self {
            Self::Builtin(monoid) => Element::of_type(monoid.of),
            Self::User(monoid) => monoid.element,
        }
    }

    /// Whether it can run on a GPU.
    pub(crate) fn has_ptx(&self) -> bool {
        !matches!(self, Self::User(ErasedMonoid { ptx: None, .. }))
    }

    /// The atomic that computes it exactly, if there is one.
    pub(crate) fn atomic(&self) -> Option<Atomic> {
        if let Self::Builtin(builtin) = *self { Atomic::of(builtin) } else { None }
    }

    /// The result for no terms.
    pub(crate) fn of_nothing(&self) -> Result<Values> {
        Values::from_bytes(self.element(), &self.identity())
    }

    /// The bytes of the result for no terms.
    pub(crate) fn identity(&self) -> Vec<u8> {
        match *self {
            Self::Builtin(BuiltinMonoid { op, of }) => {
                op.identity(of).to_le_bytes()[..of.size()].to_vec()
            }
            Self::User(monoid) => (monoid.identity)(),
        }
    }
}

impl RawSemiring {
    pub(crate) fn of<A, B>(semiring: &impl LowerSemiring<A, B>) -> Self {
        semiring.lower()
    }

    /// plus_pair in `u64`, for operands of any type.
    pub(crate) const COUNTING: Self = Self::of_pair(MonoidOp::Plus, Type::U64);

    /// any_pair in `bool`, for operands of any type.
    pub(crate) const EXISTENCE: Self = Self::of_pair(MonoidOp::Any, Type::Bool);

    const fn of_pair(monoid: MonoidOp, domain: Type) -> Self {
        let multiply = Operator::Pair;
        let a = Type::Bool;
        let b = Type::Bool;
        Self::Builtin(BuiltinSemiring { monoid, multiply, domain, a, b })
    }

    /// The type that it takes A's values to be, and B's, if the terms depend on them.
    pub(crate) fn operands(&self) -> [Option<Element>; 2] {
        match *self {
            Self::Builtin(BuiltinSemiring { multiply, a, b, .. }) => {
                [(a, multiply.reads_a()), (b, multiply.reads_b())]
                    .map(|(of, is_read)| is_read.then(|| Element::of_type(of)))
            }
            Self::User(user) => user.operands.map(Some),
        }
    }

    /// Whether the terms depend on A's values, and on B's.
    pub(crate) fn reads(&self) -> [bool; 2] {
        self.operands().map(|element| element.is_some())
    }

    /// What combines the terms. Its element is the result's.
    pub(crate) fn monoid(&self) -> RawMonoid {
        match self {
            Self::Builtin(semiring) => RawMonoid::Builtin(semiring.addition()),
            Self::User(semiring) => RawMonoid::User(semiring.monoid),
        }
    }
}

impl RawFunction {
    pub(crate) fn of<A, B>(function: &impl LowerBinary<A, B>) -> Self {
        function.lower()
    }

    /// A built-in operator on arguments of one type.
    pub(crate) const fn builtin(op: Operator, domain: Type) -> Self {
        match op {
            Operator::First => Self::First,
            Operator::Second | Operator::Any => Self::Second,
            _ if op.is_positional() => Self::of_place(op, op.output(domain)),
            _ => Self::Builtin(BuiltinFunction { op, domain, output: op.output(domain) }),
        }
    }

    /// The function that converts a value.
    pub(crate) const fn cast(from: Type, to: Type) -> Self {
        Self::Builtin(BuiltinFunction { op: Operator::Identity, domain: from, output: to })
    }

    /// Whether it gives its one argument as it is.
    pub(crate) fn is_identity(&self) -> bool {
        matches!(self, Self::Builtin(it) if it.op == Operator::Identity && it.domain == it.output)
    }

    /// The same for a vector, whose index is stored as a column.
    pub(crate) fn on_a_vector(self) -> Self {
        match self {
            Self::Builtin(it) if it.op == Operator::RowIndex => {
                Self::of_place(Operator::ColumnIndex, it.output)
            }
            other => other,
        }
    }

    /// The function that gives an entry's row, column or position.
    pub(crate) const fn of_place(op: Operator, output: Type) -> Self {
        Self::Builtin(BuiltinFunction { op, domain: Type::Bool, output })
    }

    /// Which of an entry's row, column and position it gives, if it reads no value.
    pub(crate) fn coordinate(&self) -> Option<Coordinate> {
        if let Self::Builtin(function) = self { function.op.coordinate() } else { None }
    }

    /// The type that it takes each argument to be, if it computes with it.
    pub(crate) fn operands(&self) -> [Option<Element>; 2] {
        match *self {
            Self::User(user) => user.operands.map(Some),
            Self::Builtin(it) if it.op.coordinate().is_none() => {
                [Some(Element::of_type(it.domain)); 2]
            }
            _ => [None; 2],
        }
    }

    /// The type of its result for arguments of these types.
    pub(crate) fn output(&self, [a, b]: [Element; 2]) -> Element {
        match *self {
            Self::First => a,
            Self::Second => b,
            Self::Builtin(function) => Element::of_type(function.output),
            Self::User(user) => user.output,
        }
    }

    /// Whether it can run on a GPU.
    pub(crate) fn has_ptx(&self) -> bool {
        !matches!(self, Self::User(ErasedFunction { ptx: None, .. }))
    }
}
