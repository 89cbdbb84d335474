//! The specialisation constants: what the host fixes for a launch, and the driver compiles in.

use warpblas_simt::spec::Table;

use crate::algebra::{BuiltinFunction, BuiltinMonoid, BuiltinSemiring};

/// A specialisation constant. Its number is the `N` of `SPEC_N` in the PTX.
#[derive(Clone, Copy)]
pub enum Constant {
    /// A `MonoidOp`.
    Monoid = 0,
    /// The monoid's `Type`.
    Output = 1,
    /// The `Operator` that multiplies.
    Multiply = 2,
    /// The `Type` that operands are cast to.
    Domain = 3,
    /// The `Type` that A, or the only matrix, stores. A reduction needs it only if that is a half.
    TypeA = 4,
    /// The `Type` that B stores.
    TypeB = 5,
    /// The `Type` that the mask stores, unless it is structural.
    TypeMask = 6,
    /// The `Form` of A, or of the only matrix.
    FormA = 7,
    /// The `Form` of B.
    FormB = 8,
    /// The `Form` of the mask.
    FormMask = 9,
    /// 1 if the mask's values decide, 0 if it is structural.
    MaskByValue = 10,
    /// A `Sink`.
    Sink = 11,
    /// 1 if the entries come from a bucket's list, 0 if straight from the mask.
    Listed = 12,
    /// How many lanes share a short row: a power of two.
    Group = 13,
    /// 1 to ask for dense rows before they are needed.
    Prefetch = 14,
    /// The bytes in a value that is only moved, never computed with.
    ValueSize = 15,
    /// A choice that each kernel defines for itself.
    Mode = 16,
    /// 1 if only the mask's columns in a window count.
    Windowed = 17,
    /// A warp with few entries spaces them `1 << Spacing` lanes apart, so that each group has some.
    Spacing = 18,
    /// 1 if each warp takes one part of one pair.
    Split = 19,
    /// A `Masking`, for the kernels that look their mask up.
    Masking = 20,
    /// 1 if A's value is the multiply's second argument, as when `A·x` is computed as `x·Aᵀ`.
    Flipped = 21,
    /// The `Operator` of an element-wise operation.
    Function = 22,
    /// 1 if the operands of a dot product have 2³² − 1 columns.
    Widest = 23,
    /// Unless it is 0, the longest row of B that the sieve asks the caches to keep.
    Cached = 24,
    /// The `Triangle` that a pattern is taken to lie in.
    Triangle = 25,
    /// How many values of a head one lane holds.
    Span = 26,
    /// How many of those move in one access.
    Piece = 27,
}

/// Reads a [`Constant`]'s value.
macro_rules! constant {
    ($name:ident) => {
        warpblas_simt::spec::constant::<{ $crate::constants::Constant::$name as usize }>()
    };
}
pub(crate) use constant;

/// A launch's constants, as the host builds them. Those that are not set are 0.
#[derive(Clone, Copy, Default)]
pub struct Constants(pub Table);

impl Constants {
    /// Sets one constant.
    #[must_use]
    pub fn with(mut self, constant: Constant, value: u32) -> Self {
        self.0[constant as usize] = value;
        self
    }

    /// Sets the constants that describe a monoid.
    #[must_use]
    pub fn with_monoid(self, monoid: BuiltinMonoid) -> Self {
        self.with(Constant::Monoid, monoid.op as u32).with(Constant::Output, monoid.of as u32)
    }

    /// Sets the constants that describe a function.
    #[must_use]
    pub fn with_function(self, function: BuiltinFunction) -> Self {
        self.with(Constant::Function, function.op as u32)
            .with(Constant::Domain, function.domain as u32)
            .with(Constant::Output, function.output as u32)
    }

    /// Sets the constants that describe a semiring. The type of an operand whose values are never
    /// read is left out, so that it causes no recompiling.
    #[must_use]
    pub fn with_semiring(self, semiring: BuiltinSemiring) -> Self {
        let BuiltinSemiring { multiply, domain, a, b, .. } = semiring;
        self.with_monoid(semiring.addition())
            .with(Constant::Multiply, multiply as u32)
            .with(Constant::Domain, domain as u32)
            .with(Constant::TypeA, if multiply.reads_a() { a as u32 } else { 0 })
            .with(Constant::TypeB, if multiply.reads_b() { b as u32 } else { 0 })
    }
}
