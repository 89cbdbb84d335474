//! The Rust types for the oracle's.

use warpblas::{Matrix, Result};

use crate::oracle::{self, Type, Value};
use crate::values::Storage;

/// A Rust type that stands for one of the oracle's.
pub trait Native: warpblas::algebra::Value {
    const OF: Type;
    fn from_value(value: Value) -> Self;
    fn to_value(self) -> Value;
}

macro_rules! natives {
    ($($variant:ident $rust:ty),*) => {
        $(impl Native for $rust {
            const OF: Type = Type::$variant;

            fn from_value(value: Value) -> Self {
                let Value::$variant(value) = value else { panic!("{value:?} has another type") };
                value
            }

            fn to_value(self) -> Value {
                self.into()
            }
        })*

        /// Evaluates `$body` with `$T` as the Rust type for `$of`.
        macro_rules! with_type {
            ($of:expr, $T:ident => $body:expr) => {
                match $of {
                    $(crate::oracle::Type::$variant => {
                        type $T = $rust;
                        $body
                    })*
                }
            };
        }
        pub(crate) use with_type;
    };
}
natives!(Bool bool, I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64, F32 f32, F64 f64);

pub fn store<T: Native>(matrix: &oracle::Matrix, storage: Storage) -> Result<Matrix<T>> {
    let oracle::Matrix { rows, columns, ref entries, .. } = *matrix;
    let stored = match entries.values().next().filter(|_| storage.iso) {
        Some(&value) => {
            Matrix::iso_from_positions(rows, columns, entries.keys().copied(), T::from_value(value))
        }
        None => {
            let triplets = entries.iter().map(|(&(i, j), &value)| (i, j, T::from_value(value)));
            Matrix::from_triplets(rows, columns, triplets)
        }
    };
    stored?.to_format(storage.format)
}
