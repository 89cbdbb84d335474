//! The table of built-in types.

use half::{bf16, f16};

use super::table::{from_row, named_codes, row_has};

/// Hands the built-in types to the macro `$then`, after its own arguments.
///
/// A row is the variant of [`Type`], the Rust type, which is also the name, and its kind. `$then` needs
/// `f16` and `bf16` in scope to use the Rust types.
#[doc(hidden)]
#[macro_export]
macro_rules! type_table {
    ([$($then:tt)*] $($argument:tt)*) => {
        $($then)*! {
            $($argument)*
            Bool bool Logical,
            I8 i8 Signed,
            I16 i16 Signed,
            I32 i32 Signed,
            I64 i64 Signed,
            U8 u8 Unsigned,
            U16 u16 Unsigned,
            U32 u32 Unsigned,
            U64 u64 Unsigned,
            F32 f32 Float,
            F64 f64 Float,
            F16 f16 Half,
            BF16 bf16 Half,
        }
    };
}

/// A built-in value's bytes, zero-extended. A bool is 0 or 1.
pub type Bits = u64;

enum Kind {
    Logical,
    Signed,
    Unsigned,
    Float,
    /// A float that is stored in 16 bits, and computed with as an `f32`.
    Half,
}

struct Row {
    kind: Kind,
    size: usize,
}

macro_rules! define_types {
    ($($variant:ident $rust:ident $kind:ident,)*) => {
        named_codes! {
            /// A built-in value type.
            ///
            /// ```
            /// use warpblas_kernels::algebra::Type;
            /// assert_eq!((Type::I16.name(), Type::I16.size()), ("i16", 2));
            /// ```
            Type {
                $(#[doc = concat!("`", stringify!($rust), "`")] $variant stringify!($rust),)*
            }
        }

        const ROWS: &[Row] = &[$(Row { kind: Kind::$kind, size: size_of::<$rust>() }),*];
    };
}
type_table!([define_types]);

/// The types on which an operator is defined.
#[derive(Clone, Copy)]
pub(super) enum Domains {
    /// Every type, a user's too, as the operator never computes with a value.
    Value,
    /// Every built-in type.
    Scalar,
    Logical,
    Integer,
    Float,
}

impl Domains {
    pub(super) const fn contain(self, of: Type) -> bool {
        match self {
            Self::Value | Self::Scalar => true,
            Self::Logical => matches!(of, Type::Bool),
            Self::Integer => of.is_signed() || of.is_unsigned(),
            Self::Float => of.is_float(),
        }
    }
}

/// The type of an operator's result.
#[derive(Clone, Copy)]
pub(super) enum Output {
    /// That of its arguments.
    Same,
    Bool,
    I64,
}

impl Type {
    /// The bytes that one value takes.
    #[inline(always)]
    pub const fn size(self) -> usize {
        1 << from_row!(ROWS[self], 2 bits, |row| row.size.ilog2())
    }

    /// Whether this is one of `i8` to `i64`.
    #[inline(always)]
    pub const fn is_signed(self) -> bool {
        row_has!(ROWS[self], |row| matches!(row.kind, Kind::Signed))
    }

    /// Whether this is one of `u8` to `u64`.
    #[inline(always)]
    pub const fn is_unsigned(self) -> bool {
        row_has!(ROWS[self], |row| matches!(row.kind, Kind::Unsigned))
    }

    /// Whether this is `f16`, `bf16`, `f32` or `f64`.
    #[inline(always)]
    pub const fn is_float(self) -> bool {
        row_has!(ROWS[self], |row| matches!(row.kind, Kind::Float | Kind::Half))
    }

    /// Whether this is `f16` or `bf16`.
    #[inline(always)]
    pub const fn is_half(self) -> bool {
        row_has!(ROWS[self], |row| matches!(row.kind, Kind::Half))
    }

    /// The type in which its values are multiplied and summed: `f32` for a half, and otherwise itself.
    #[inline(always)]
    pub const fn computed_in(self) -> Self {
        if self.is_half() { Self::F32 } else { self }
    }

    #[inline(always)]
    const fn spare_bits(self) -> u32 {
        64 - 8 * self.size() as u32
    }

    /// Drops the bits that the type has no room for.
    #[inline(always)]
    pub(crate) const fn wrap(self, bits: Bits) -> Bits {
        bits & (u64::MAX >> self.spare_bits())
    }

    #[inline(always)]
    pub(crate) const fn sign_extend(self, bits: Bits) -> i64 {
        (bits << self.spare_bits()) as i64 >> self.spare_bits()
    }

    /// Picks the constant that suits the type, which is one that is computed in.
    #[inline(always)]
    pub(crate) const fn constant(self, integer: Bits, float: f32) -> Bits {
        debug_assert!(!self.is_half(), "halves are widened first");
        match self {
            Self::F32 => float.to_bits() as Bits,
            Self::F64 => (float as f64).to_bits(),
            _ => integer,
        }
    }

    #[inline(always)]
    pub(crate) const fn one(self) -> Bits {
        self.constant(1, 1.0)
    }

    #[inline(always)]
    pub(crate) const fn greatest(self) -> Bits {
        let all = if matches!(self, Self::Bool) { 1 } else { self.wrap(u64::MAX) };
        self.constant(all >> self.is_signed() as u32, f32::INFINITY)
    }

    #[inline(always)]
    pub(crate) const fn least(self) -> Bits {
        self.constant((self.is_signed() as Bits) << (63 - self.spare_bits()), f32::NEG_INFINITY)
    }

    /// The sign bit of a float type, and 0 for the rest.
    #[inline(always)]
    pub(crate) const fn float_sign(self) -> Bits {
        (self.is_float() as Bits) << (63 - self.spare_bits())
    }

    /// The cast to bool: NaN is true, and −0 is false.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn is_nonzero(self, bits: Bits) -> bool {
        bits & !self.float_sign() != 0
    }
}
