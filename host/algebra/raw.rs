//! Monoids, semirings and functions with their types erased, as the back ends take them.

use std::fmt;

use warpblas_kernels::algebra::{
    BuiltinFunction, BuiltinMonoid, BuiltinSemiring, Coordinate, MonoidOp, Operator, Type,
};
use warpblas_kernels::list::{FunctionKernels, MonoidKernels, SemiringKernels};
use warpblas_kernels::operators::Atomic;

use super::traits::sealed::{LowerBinary, LowerMonoid, LowerSemiring};
use crate::Result;
use crate::device::Ptx;
use crate::storage::{Element, Values};

/// Adds an array of terms, the second argument, to one sum, and says whether that is now terminal.
pub(crate) type AddEach = &'static (dyn Fn(&mut [u8], &[u8]) -> bool + Sync);

/// Multiplies two arrays into a third, element by element. The first two may be longer.
pub(crate) type MultiplyEach = &'static (dyn Fn(&[u8], &[u8], &mut [u8]) + Sync);

/// Where an operator can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Anywhere,
    /// The CPU and the emulator. To demand a GPU is an error.
    WithoutPtx,
    /// The CPU, whatever the back end.
    CpuOnly,
}

/// The kernels of an operator that is written in Rust.
#[derive(Clone, Copy)]
pub(crate) struct UserKernels<K> {
    pub(crate) table: fn() -> K,
    pub(crate) ptx: Option<Ptx>,
}

impl Reach {
    fn of<K>(kernels: &Option<UserKernels<K>>) -> Self {
        match kernels {
            Some(UserKernels { ptx: Some(_), .. }) => Self::Anywhere,
            Some(_) => Self::WithoutPtx,
            None => Self::CpuOnly,
        }
    }
}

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

/// A user's function. Like the next two, it has no kernels if it was described at run time.
#[derive(Clone, Copy)]
pub(crate) struct ErasedFunction {
    pub(crate) operands: [Element; 2],
    pub(crate) output: Element,
    pub(crate) each: MultiplyEach,
    pub(crate) kernels: Option<UserKernels<FunctionKernels>>,
}

/// A user's monoid.
#[derive(Clone, Copy)]
pub(crate) struct ErasedMonoid {
    pub(crate) element: Element,
    pub(crate) identity: &'static (dyn Fn() -> Vec<u8> + Sync),
    pub(crate) fold: AddEach,
    pub(crate) kernels: Option<UserKernels<MonoidKernels>>,
}

/// A semiring of which the monoid, the multiply or both are a user's.
#[derive(Clone, Copy)]
pub(crate) struct ErasedSemiring {
    pub(crate) monoid: RawMonoid,
    pub(crate) multiply: MultiplyEach,
    pub(crate) operands: [Element; 2],
    pub(crate) kernels: Option<UserKernels<SemiringKernels>>,
}

macro_rules! debug_by_name {
    ($($name:ident),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
debug_by_name!(ErasedFunction, ErasedMonoid, ErasedSemiring);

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

    pub(crate) fn reach(&self) -> Reach {
        if let Self::User(user) = self { Reach::of(&user.kernels) } else { Reach::Anywhere }
    }

    /// The same monoid, with `f32` for a half. No kernel or loop folds in a half.
    pub(crate) fn widened(self) -> Self {
        match self {
            Self::Builtin(it) => Self::Builtin(BuiltinMonoid { of: it.of.computed_in(), ..it }),
            user => user,
        }
    }

    /// Whether it widens terms of this type as it reads them. A built-in one on `f32` does that to halves.
    pub(crate) fn widens(&self, terms: Element) -> bool {
        let Self::Builtin(BuiltinMonoid { of, .. }) = *self else { return false };
        terms.half().is_some_and(|half| half.computed_in() == of)
    }

    /// Fails unless a reduction can read terms of this type.
    pub(crate) fn check_terms(&self, terms: Element) -> Result<()> {
        if self.widens(terms) { Ok(()) } else { terms.check("the monoid", self.element()) }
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

    pub(crate) fn reach(&self) -> Reach {
        if let Self::User(user) = self { Reach::of(&user.kernels) } else { Reach::Anywhere }
    }

    /// What combines the terms. Its element is the result's.
    pub(crate) fn monoid(&self) -> RawMonoid {
        match self {
            Self::Builtin(semiring) => RawMonoid::Builtin(semiring.addition()),
            Self::User(semiring) => semiring.monoid,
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

    pub(crate) fn reach(&self) -> Reach {
        if let Self::User(user) = self { Reach::of(&user.kernels) } else { Reach::Anywhere }
    }
}
