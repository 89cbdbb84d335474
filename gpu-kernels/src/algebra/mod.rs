//! Value types and operators, written once for the GPU, the emulator and the CPU.

// A built-in value travels as `Bits`, and each operator takes its `Type` as an argument. Where that
// argument is a constant, for LLVM or for the driver's compiler, the operator folds to the one or
// two instructions that it names. So one copy of a kernel serves every type and semiring.

mod arithmetic;
mod function;
mod monoid;
mod multiply;
mod semiring;
mod types;
mod user;
mod value;

pub use types::Type;
pub use user::{UserBinary, UserMonoid, UserSemiring, UserUnary};
pub use value::{Scalar, UserValue, Value};

#[doc(hidden)]
pub use {
    arithmetic::cast,
    function::{BuiltinFunction, FunctionOp},
    monoid::{BuiltinMonoid, MonoidOp},
    multiply::MultiplyOp,
    semiring::BuiltinSemiring,
    types::Bits,
};

/// Declares an enum with a name for users and a code for specialisation constants.
macro_rules! named_codes {
    ($(#[$meta:meta])* $enum:ident { $($(#[$doc:meta])* $variant:ident = $code:literal $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u32)]
        #[non_exhaustive]
        pub enum $enum {
            $($(#[$doc])* $variant = $code,)*
        }

        impl $enum {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name that the command line uses.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The inverse of `as u32`. An unknown code gives the first variant.
            #[doc(hidden)]
            #[inline(always)]
            pub const fn from_code(code: u32) -> Self {
                match code {
                    $($code => Self::$variant,)*
                    _ => Self::ALL[0],
                }
            }
        }

        impl core::fmt::Display for $enum {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}
use named_codes;
