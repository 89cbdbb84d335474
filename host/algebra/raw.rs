//! Monoids and semirings with their types erased, as the back ends take them.

use warpblas_kernels::algebra::{BuiltinMonoid, BuiltinSemiring, MonoidOp, MultiplyOp, Type};
use warpblas_kernels::list::{MonoidKernels, SemiringKernels};
use warpblas_kernels::operators::Atomic;

use super::traits::sealed::{LowerMonoid, LowerSemiring};
use crate::Result;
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
pub(crate) enum RawSemiring {
    Builtin(BuiltinSemiring),
    User(ErasedSemiring),
}

/// A user's monoid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ErasedMonoid {
    pub(crate) element: Element,
    pub(crate) identity: fn() -> Vec<u8>,
    pub(crate) fold: AddEach,
    pub(crate) kernels: fn() -> MonoidKernels,
    pub(crate) ptx: Option<&'static str>,
}

/// A user's semiring.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ErasedSemiring {
    pub(crate) monoid: ErasedMonoid,
    pub(crate) multiply: MultiplyEach,
    pub(crate) operands: [Element; 2],
    pub(crate) kernels: fn() -> SemiringKernels,
    pub(crate) ptx: Option<&'static str>,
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
        let (multiply, a, b) = (MultiplyOp::Pair, Type::Bool, Type::Bool);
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
