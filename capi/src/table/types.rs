//! The predefined types, and the suffixes that stand for them.

#![allow(clippy::upper_case_acronyms, reason = "they are pieces of the standard's names")]

use warpblas::algebra::Type as TypeName;

use crate::border::parameters::{ClassName, Type, Udt};
use crate::objects::{BuiltIn, Domain, Handle, Object};

pub type UDT = Udt;

macro_rules! types {
    ($($suffix:ident = $rust:ty, $variant:ident, $c_name:literal, $code:literal;)*) => {
        $(
            pub type $suffix = $rust;

            each!(T in [$suffix] {
                objects! { Type ["GrB_" T] as DOMAIN = Domain::built_in::<T>($code); }

                #[allow(non_local_definitions, reason = "only here is the object in scope")]
                impl BuiltIn for T {
                    const TYPE: TypeName = TypeName::$variant;
                    const C_NAME: &str = $c_name;

                    fn handle() -> Handle<Domain> {
                        Handle::Predefined(&DOMAIN)
                    }
                }
            });
        )*

        /// `None` for a type that the standard lacks.
        pub fn domain_of(of: TypeName) -> Option<Handle<Domain>> {
            match of {
                $(TypeName::$variant => Some($suffix::handle()),)*
                _ => None,
            }
        }
    };
}

// The suffix, the type in Rust, in the library and in C, and its `GrB_Type_Code`.
types! {
    BOOL = bool, Bool, "bool", 1;
    INT8 = i8, I8, "int8_t", 2;
    UINT8 = u8, U8, "uint8_t", 3;
    INT16 = i16, I16, "int16_t", 4;
    UINT16 = u16, U16, "uint16_t", 5;
    INT32 = i32, I32, "int32_t", 6;
    UINT32 = u32, U32, "uint32_t", 7;
    INT64 = i64, I64, "int64_t", 8;
    UINT64 = u64, U64, "uint64_t", 9;
    FP32 = f32, F32, "float", 10;
    FP64 = f64, F64, "double", 11;
}
