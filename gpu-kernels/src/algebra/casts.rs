//! Casts between the built-in types. Each rounds at most once.
//!
//! Kernels hold a copy of a cast wherever they use one, so there are three, each within the next:
//! [`cast_computed`] knows no halves, [`cast_operand`] also reads them, and [`cast`] also makes them.

use warpblas_simt::math::{narrow_bf16, narrow_f16, widen_bf16, widen_f16};

use super::{Bits, Type};

/// Rust's `as`; to bool, whether the value is nonzero.
#[inline(always)]
pub fn cast(from: Type, to: Type, bits: Bits) -> Bits {
    if from == to {
        return bits;
    }
    if !to.is_half() {
        return cast_operand(from, to, bits);
    }
    let value = rounded_to_odd(from.computed_in(), widen(from, bits));
    Bits::from(if to == Type::F16 { narrow_f16(value) } else { narrow_bf16(value) })
}

/// [`cast`] to a type that is no half.
#[inline(always)]
pub(crate) fn cast_operand(from: Type, to: Type, bits: Bits) -> Bits {
    cast_computed(from.computed_in(), to, widen(from, bits))
}

/// The same value in [`Type::computed_in`].
#[inline(always)]
pub(crate) fn widen(of: Type, bits: Bits) -> Bits {
    let half = if of == Type::F16 { widen_f16(bits as u16) } else { widen_bf16(bits as u16) };
    if of.is_half() { half.to_bits().into() } else { bits }
}

/// [`cast`] between types that are no halves.
#[inline(always)]
pub(super) fn cast_computed(from: Type, to: Type, bits: Bits) -> Bits {
    if from == to {
        return bits;
    }
    if to == Type::Bool {
        return from.is_nonzero(bits).into();
    }
    if from.is_float() {
        let narrow = f64::from(f32::from_bits(bits as u32));
        return from_float(to, if from == Type::F32 { narrow } else { f64::from_bits(bits) });
    }
    let signed = from.sign_extend(bits);
    match (to, from.is_signed()) {
        (Type::F32, true) => (signed as f32).to_bits().into(),
        (Type::F32, false) => (bits as f32).to_bits().into(),
        (Type::F64, true) => (signed as f64).to_bits(),
        (Type::F64, false) => (bits as f64).to_bits(),
        (_, true) => to.wrap(signed as Bits),
        (_, false) => to.wrap(bits),
    }
}

#[inline(always)]
fn from_float(to: Type, value: f64) -> Bits {
    match to {
        Type::F32 => (value as f32).to_bits().into(),
        Type::F64 => value.to_bits(),
        _ if to.is_signed() => {
            let greatest = to.greatest() as i64;
            to.wrap((value as i64).min(greatest).max(!greatest) as Bits)
        }
        _ => (value as u64).min(to.greatest()),
    }
}

/// The value, cut towards zero to an `f32` whose last bit is set if anything was cut.
///
/// That rounds to the same half as the value does. The nearest `f32` might not, as it may be a tie
/// between two halves where the value is none.
#[inline(always)]
fn rounded_to_odd(of: Type, bits: Bits) -> f32 {
    if of == Type::F32 {
        return f32::from_bits(bits as u32);
    }
    let value = if of == Type::F64 { f64::from_bits(bits) } else { integer_to_odd(of, bits) };
    let nearest = value as f32;
    let is_above = f64::from(nearest).abs() > value.abs();
    let is_below = f64::from(nearest).abs() < value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(is_above)) | u32::from(is_above | is_below))
}

/// An integer as an `f64`, in which one bit stands for all those that do not fit.
#[inline(always)]
fn integer_to_odd(of: Type, bits: Bits) -> f64 {
    const SPARE: u64 = u64::MAX >> f64::MANTISSA_DIGITS;
    let is_negative = of.is_signed() && of.sign_extend(bits) < 0;
    let magnitude = if is_negative { of.sign_extend(bits).unsigned_abs() } else { bits };
    let fits = magnitude >> f64::MANTISSA_DIGITS == 0;
    let kept = if fits { magnitude } else { (magnitude | ((magnitude & SPARE) + SPARE)) & !SPARE };
    if is_negative { -(kept as f64) } else { kept as f64 }
}
