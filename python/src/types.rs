//! The library's value types, as NumPy names and casts them.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use warpblas::Error;
use warpblas::algebra::Type;

/// Evaluates `$body` with `$T` naming the Rust type of a [`Type`].
macro_rules! with_type {
    ($of:expr, $T:ident => $body:expr) => {
        with_type!(@ $of, $T, $body, Bool bool, I8 i8, I16 i16, I32 i32, I64 i64,
            U8 u8, U16 u16, U32 u32, U64 u64, F32 f32, F64 f64,
            F16 warpblas::algebra::f16, BF16 warpblas::algebra::bf16)
    };
    (@ $of:expr, $T:ident, $body:expr, $($variant:ident $rust:ty),*) => {
        match $of {
            $(warpblas::algebra::Type::$variant => {
                type $T = $rust;
                $body
            })*
            other => Err(pyo3::exceptions::PyTypeError::new_err(format!("NumPy has no {other}"))),
        }
    };
}
pub(crate) use with_type;

/// In NumPy's order: its `same_kind` rule allows a cast within a kind, or to a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
}

pub fn kind_of(of: Type) -> Kind {
    match of {
        Type::Bool => Kind::Bool,
        _ if of.is_float() => Kind::Float,
        _ if of.is_signed() => Kind::Signed,
        _ => Kind::Unsigned,
    }
}

pub fn type_named(name: &str) -> PyResult<Type> {
    let found = Type::ALL.iter().copied().find(|it| it.name() == name);
    found.ok_or_else(|| PyValueError::new_err(format!("there is no type {name}")))
}

/// The type in which NumPy gets values of a type. It has no bfloat16.
pub fn in_numpy(of: Type) -> Type {
    if of == Type::BF16 { Type::F32 } else { of }
}

pub fn numpy_name(of: Type) -> String {
    let bits = 8 * of.size();
    match kind_of(of) {
        Kind::Bool => "bool".into(),
        Kind::Unsigned => format!("uint{bits}"),
        Kind::Signed => format!("int{bits}"),
        Kind::Float if of == Type::BF16 => "bfloat16".into(),
        Kind::Float => format!("float{bits}"),
    }
}

/// The exception for an operator that is unknown, or not defined on a type. It names types as NumPy
/// does, to which `i8` would mean 64 bits.
pub fn wrong_operator(error: Error) -> PyErr {
    let translated = |piece: &str| {
        let word = piece.trim_end_matches([',', ' ']);
        match Type::ALL.iter().find(|it| it.name() == word) {
            Some(&of) => piece.replacen(word, &numpy_name(of), 1),
            None => piece.to_owned(),
        }
    };
    let message: String = error.to_string().split_inclusive(' ').map(translated).collect();
    PyValueError::new_err(message)
}

/// Refuses to write values into an output of an earlier kind.
pub fn check_cast(from: Type, to: Type) -> PyResult<()> {
    if kind_of(from) <= kind_of(to) {
        return Ok(());
    }
    let [from, to] = [from, to].map(numpy_name);
    Err(PyTypeError::new_err(format!(
        "cannot write {from} values into an output of {to}, as NumPy's same_kind rule forbids that \
         cast; make the output {from}, or cast on purpose, as apply(x, \"identity\", \
         dtype=\"{to}\") does"
    )))
}
