//! The Rust types that a matrix can hold.

use bytemuck::{NoUninit, Pod, Zeroable};

use super::{Bits, Type, bf16, f16};

mod sealed {
    pub trait Sealed {}
}

/// What a matrix can hold: the thirteen [`Scalar`] types, and every [`UserValue`].
///
/// Any bytes are a valid value, except in `bool`.
pub trait Value: sealed::Sealed + NoUninit + Zeroable + Send + Sync {
    /// The built-in type that this is, if any.
    const TYPE: Option<Type>;
}

/// Marks a plain struct of yours, of 1 to 256 bytes, as a [`Value`].
///
/// ```
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Interval(f32, f32);
///
/// impl warpblas_kernels::algebra::UserValue for Interval {}
/// ```
pub trait UserValue: Pod + Send + Sync {}

impl<T: UserValue> sealed::Sealed for T {}

impl<T: UserValue> Value for T {
    const TYPE: Option<Type> = {
        assert!(size_of::<T>() > 0, "a value needs at least one byte");
        assert!(size_of::<T>() <= 256, "a value has at most 256 bytes");
        assert!(align_of::<T>() <= 16, "device arrays are aligned to 16 bytes, no more");
        None
    };
}

/// `bool`, the 8- to 64-bit integers of both signs, `f16`, `bf16`, `f32` and `f64`.
pub trait Scalar: Value + PartialOrd + core::fmt::Debug + core::fmt::Display {
    /// This type, as a run-time value.
    const SCALAR: Type;

    /// The value's bytes, zero-extended.
    #[doc(hidden)]
    fn to_bits(self) -> Bits;

    /// The inverse of `to_bits`.
    #[doc(hidden)]
    fn from_bits(bits: Bits) -> Self;
}

/// The conversions between a Rust type of some kind and [`Bits`].
macro_rules! conversions {
    (Logical) => {
        conversions!(|value| value.into(), |bits| bits != 0);
    };
    (Signed) => {
        conversions!(|value| value.cast_unsigned().into(), |bits| bits as Self);
    };
    (Unsigned) => {
        conversions!(|value| value.into(), |bits| bits as Self);
    };
    (Float) => {
        conversions!(|value| Self::to_bits(value).into(), |bits| Self::from_bits(bits as _));
    };
    (Half) => {
        conversions!(Float);
    };
    (|$value:ident| $to:expr, |$bits:ident| $from:expr) => {
        #[inline(always)]
        fn to_bits(self) -> Bits {
            let $value = self;
            $to
        }

        #[inline(always)]
        fn from_bits($bits: Bits) -> Self {
            $from
        }
    };
}

macro_rules! scalars {
    ($($variant:ident $rust:ident $kind:ident,)*) => {$(
        impl sealed::Sealed for $rust {}

        impl Value for $rust {
            const TYPE: Option<Type> = Some(Type::$variant);
        }

        impl Scalar for $rust {
            const SCALAR: Type = Type::$variant;

            conversions!($kind);
        }
    )*};
}
crate::type_table!([scalars]);
