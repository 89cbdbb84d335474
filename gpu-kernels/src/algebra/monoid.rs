//! The table of built-in monoids.

use super::casts::cast_computed;
use super::table::{named_codes, row_has};
use super::types::{Domains, Output};
use super::{Bits, Type, arithmetic};

/// Hands the built-in monoids to the macro `$then`, after its own arguments.
///
/// A row is the operator, its name, the types on which it is a monoid, and the type in which a
/// semiring combines the results of a comparison: as `bool`, or as 0 and 1 of the operands' type.
#[doc(hidden)]
#[macro_export]
macro_rules! monoid_table {
    ([$($then:tt)*] $($argument:tt)*) => {
        $($then)*! {
            $($argument)*
            Plus "plus" (Scalar) Same,
            Times "times" (Scalar) Same,
            Min "min" (Scalar) Same,
            Max "max" (Scalar) Same,
            Any "any" (Scalar) Bool,
            Lor "lor" (Logical) Bool,
            Land "land" (Logical) Bool,
            Lxor "lxor" (Logical) Bool,
            Lxnor "lxnor" (Logical) Bool,
            Bor "bor" (Integer) Same,
            Band "band" (Integer) Same,
            Bxor "bxor" (Integer) Same,
        }
    };
}

struct Row {
    domains: Domains,
    of_comparisons: Output,
}

macro_rules! define_monoids {
    ($($op:ident $name:literal ($domains:ident) $of_comparisons:ident,)*) => {
        named_codes! {
            /// How a built-in monoid combines two terms.
            MonoidOp { $(#[doc = $name] $op $name,)* }
        }

        const ROWS: &[Row] =
            &[$(Row { domains: Domains::$domains, of_comparisons: Output::$of_comparisons }),*];
    };
}
monoid_table!([define_monoids]);

impl MonoidOp {
    /// Whether the monoid is defined on a type.
    pub const fn accepts(self, of: Type) -> bool {
        ROWS[self as usize].domains.contain(of)
    }

    /// The type in which it combines comparisons of values of type `of`.
    #[inline(always)]
    pub const fn of_comparisons(self, of: Type) -> Type {
        let keeps_bool = row_has!(ROWS[self], |row| matches!(row.of_comparisons, Output::Bool));
        if keeps_bool { Type::Bool } else { of }
    }

    /// The result for no terms. To start a fold, use [`Self::neutral`].
    #[inline(always)]
    pub const fn identity(self, of: Type) -> Bits {
        match self {
            Self::Times | Self::Land | Self::Lxnor => of.one(),
            Self::Min => of.greatest(),
            Self::Band => of.wrap(Bits::MAX),
            Self::Max => of.least(),
            _ => 0,
        }
    }

    /// The value that leaves every term as it is. The identity does not do that for floats: it
    /// would turn a sum of −0 into +0, and the least of NaNs into infinity.
    #[inline(always)]
    pub const fn neutral(self, of: Type) -> Bits {
        match self {
            Self::Plus => of.constant(0, -0.0),
            Self::Min | Self::Max => of.constant(self.identity(of), f32::NAN),
            _ => self.identity(of),
        }
    }

    /// Combines two terms. `any` keeps the one with the greater bits, which gives it a neutral value.
    #[inline(always)]
    pub fn apply(self, of: Type, a: Bits, b: Bits) -> Bits {
        match self {
            Self::Plus => arithmetic::plus(of, a, b),
            Self::Times => arithmetic::times(of, a, b),
            Self::Min => arithmetic::min(of, a, b),
            Self::Max => arithmetic::max(of, a, b),
            Self::Any => a.max(b),
            Self::Lor | Self::Bor => a | b,
            Self::Land | Self::Band => a & b,
            Self::Lxor | Self::Bxor => a ^ b,
            Self::Lxnor => a ^ b ^ 1,
        }
    }

    /// Whether a fold of one term or more may stop at `value`.
    #[inline(always)]
    pub const fn is_terminal(self, of: Type, value: Bits) -> bool {
        match self {
            Self::Any => true,
            Self::Plus => matches!(of, Type::Bool) && value == 1,
            Self::Times => !of.is_float() && value == 0,
            Self::Min | Self::Land => value == of.least(),
            Self::Max | Self::Lor => value == of.greatest(),
            Self::Band => value == 0,
            Self::Bor => value == of.wrap(Bits::MAX),
            Self::Lxor | Self::Lxnor | Self::Bxor => false,
        }
    }

    /// Whether combining a value with itself gives that value.
    #[inline(always)]
    pub const fn is_idempotent(self, of: Type) -> bool {
        match self {
            Self::Plus | Self::Times => matches!(of, Type::Bool),
            Self::Lxor | Self::Lxnor | Self::Bxor => false,
            _ => true,
        }
    }

    /// The fold of `count` ones, for a `count` of 1 or more: what the `pair` multiply needs.
    #[inline(always)]
    pub fn of_ones(self, of: Type, count: u64) -> Bits {
        match self {
            Self::Plus => cast_computed(Type::U64, of, count),
            Self::Lxor | Self::Bxor => count & 1,
            _ => of.one(),
        }
    }
}

/// A built-in monoid on one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinMonoid {
    /// The operator.
    pub op: MonoidOp,
    /// The type of its terms and its result.
    pub of: Type,
}
