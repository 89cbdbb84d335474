//! The text form of one value of any built-in type.

use std::io::Write;

use warpblas_kernels::algebra::{Bits, Scalar, Type, cast};

use crate::io::number::whole;
use crate::storage::with_scalar;

/// The C name of each type, as a `%%GraphBLAS type` line gives it.
pub(in crate::io) fn c_name(of: Type) -> String {
    match of {
        Type::Bool => "bool".into(),
        Type::F16 => "float16_t".into(),
        Type::BF16 => "bfloat16_t".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        _ => format!("{}int{}_t", if of.is_signed() { "" } else { "u" }, 8 * of.size()),
    }
}

/// `None` unless the text is a number that the type holds. Floats may round, but not to 0 or ∞.
pub(super) fn parse(text: &str, of: Type) -> Option<Bits> {
    if !of.is_float() {
        let truth = || ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
        return integer(
            whole(text).or_else(|| Some(truth().filter(|_| of == Type::Bool)? as i128))?,
            of,
        );
    }
    let (bits, value) = float(text, of).or_else(|| float(&text.replace(['d', 'D'], "e"), of))?;
    let has_digits = || {
        text.bytes()
            .take_while(|byte| !byte.is_ascii_alphabetic())
            .any(|byte| matches!(byte, b'1'..=b'9'))
    };
    (!(value == 0.0 || value.is_infinite()) || !has_digits()).then_some(bits)
}

fn float(text: &str, of: Type) -> Option<(Bits, f64)> {
    match of {
        Type::F32 => text.parse::<f32>().ok().map(|value| (value.to_bits().into(), value.into())),
        _ => {
            let bits = cast(Type::F64, of, text.parse::<f64>().ok()?.to_bits());
            Some((bits, f64::from_bits(cast(of, Type::F64, bits))))
        }
    }
}

fn integer(value: i128, of: Type) -> Option<Bits> {
    let width = if of == Type::Bool { 1 } else { 8 * of.size() };
    let least = if of.is_signed() { -1 << (width - 1) } else { 0 };
    (least..least + (1 << width))
        .contains(&value)
        .then_some(value as u64 & (u64::MAX >> (64 - width)))
}

/// The negative of a float or signed value, if the type holds it.
pub(super) fn negate(bits: Bits, of: Type) -> Option<Bits> {
    let sign = 1 << (8 * of.size() - 1);
    if of.is_float() { Some(bits ^ sign) } else { (bits != sign).then(|| bits.wrapping_neg()) }
}

/// Appends the shortest text that [`parse`] turns back into these bytes. A half has the text of its `f32`.
pub(in crate::io) fn print(bytes: &[u8], of: Type, text: &mut Vec<u8>) {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    let bits = Bits::from_le_bytes(word);
    let written = match of {
        Type::Bool => write!(text, "{bits}"),
        _ if !of.is_float() => {
            with_scalar!(of, T => write!(text, "{}", <T as Scalar>::from_bits(bits)))
        }
        // Unlike `Display`, `Debug` uses an exponent for very large and small values.
        _ => with_scalar!(of, T => write!(text, "{:?}", <T as Scalar>::from_bits(bits))),
    };
    written.expect("a vector takes any write");
}
