//! Arithmetic on [`Bits`]. Integers wrap, and nothing traps. No type here is a half: see [`Type::computed_in`].

use warpblas_simt::GpuFloat;

use super::casts::cast_computed;
use super::{Bits, Operator, Type};
use crate::constants::constant;

/// Applies `$float` to operands of a float type, and evaluates `$other` for the rest.
macro_rules! by_kind {
    ($of:ident, |$a:ident, $b:ident| float: $float:expr, other: $other:expr) => {
        match $of {
            Type::F32 => {
                let ($a, $b) = (f32::from_bits($a as u32), f32::from_bits($b as u32));
                Bits::from(f32::to_bits($float))
            }
            Type::F64 => {
                let ($a, $b) = (f64::from_bits($a), f64::from_bits($b));
                f64::to_bits($float)
            }
            _ => $other,
        }
    };
}

/// Evaluates `$float` for a value of either float type.
macro_rules! of_float {
    ($of:ident, |$x:ident| $float:expr) => {
        if $of == Type::F32 {
            let $x = f32::from_bits($x as u32);
            Bits::from(f32::to_bits($float))
        } else {
            let $x = f64::from_bits($x);
            f64::to_bits($float)
        }
    };
}
pub(super) use of_float;

#[inline(always)]
pub(super) fn plus(of: Type, a: Bits, b: Bits) -> Bits {
    by_kind!(of, |a, b| float: a + b, other: match of {
        Type::Bool => a | b,
        _ => of.wrap(a.wrapping_add(b)),
    })
}

#[inline(always)]
pub(super) fn minus(of: Type, a: Bits, b: Bits) -> Bits {
    by_kind!(of, |a, b| float: a - b, other: match of {
        Type::Bool => a ^ b,
        _ => of.wrap(a.wrapping_sub(b)),
    })
}

#[inline(always)]
pub(super) fn times(of: Type, a: Bits, b: Bits) -> Bits {
    by_kind!(of, |a, b| float: a * b, other: of.wrap(a.wrapping_mul(b)))
}

#[inline(always)]
pub(super) fn div(of: Type, a: Bits, b: Bits) -> Bits {
    by_kind!(of, |a, b| float: a / b, other: {
        let (x, y) = (of.sign_extend(a), of.sign_extend(b));
        if of == Type::Bool || a == 0 {
            a
        } else if b == 0 {
            if of.is_signed() && x < 0 { of.least() } else { of.greatest() }
        } else if of.is_signed() {
            of.wrap(x.checked_div(y).unwrap_or(x) as Bits)
        } else {
            a / b
        }
    })
}

#[inline(always)]
fn integer_less(of: Type, a: Bits, b: Bits) -> bool {
    // Flipping the sign bit turns the signed order into the unsigned one.
    (a ^ of.least()) < (b ^ of.least())
}

/// Skips NaN. −0 is below +0, so that the order of the terms never shows in the result.
#[inline(always)]
pub(super) fn min(of: Type, a: Bits, b: Bits) -> Bits {
    by_kind!(of, |a, b|
        float: if a.is_nan() | (b < a) | ((b == a) & b.is_sign_negative()) { b } else { a },
        other: if integer_less(of, b, a) { b } else { a })
}

/// The mirror of [`min`].
#[inline(always)]
pub(super) fn max(of: Type, a: Bits, b: Bits) -> Bits {
    by_kind!(of, |a, b|
        float: if a.is_nan() | (b > a) | ((b == a) & b.is_sign_positive()) { b } else { a },
        other: if integer_less(of, a, b) { b } else { a })
}

/// 1 or 0, in the type.
#[inline(always)]
pub(super) fn truth(of: Type, is_true: bool) -> Bits {
    if is_true { of.one() } else { 0 }
}

#[inline(always)]
pub(super) fn less(of: Type, a: Bits, b: Bits) -> bool {
    match of {
        Type::F32 => f32::from_bits(a as u32) < f32::from_bits(b as u32),
        Type::F64 => f64::from_bits(a) < f64::from_bits(b),
        _ => integer_less(of, a, b),
    }
}

#[inline(always)]
pub(super) fn equal(of: Type, a: Bits, b: Bits) -> bool {
    match of {
        Type::F32 => f32::from_bits(a as u32) == f32::from_bits(b as u32),
        Type::F64 => f64::from_bits(a) == f64::from_bits(b),
        _ => a == b,
    }
}

#[inline(always)]
pub(super) fn negate(of: Type, x: Bits) -> Bits {
    if of.is_float() { x ^ of.float_sign() } else { minus(of, 0, x) }
}

#[inline(always)]
pub(super) fn abs(of: Type, x: Bits) -> Bits {
    if of.is_signed() && of.sign_extend(x) < 0 { minus(of, 0, x) } else { x & !of.float_sign() }
}

#[inline(always)]
pub(super) fn pow(of: Type, x: Bits, y: Bits) -> Bits {
    if !of.is_float() {
        return whole_pow(of, x, y);
    }
    let base = f64::from_bits(cast_computed(of, Type::F64, x));
    let exponent = f64::from_bits(cast_computed(of, Type::F64, y));
    cast_computed(Type::F64, of, real_pow(base, exponent).to_bits())
}

/// Whether a launch's constants name the operator. On the host, any may run.
///
/// The driver's linker gives a kernel the registers of every function that its PTX names, even if the
/// calls have folded away. So a large function that is not inlined asks this first, and folds away too.
#[inline(always)]
fn may_run(op: Operator) -> bool {
    !cfg!(target_arch = "nvptx64")
        || constant!(Multiply) == op as u32
        || constant!(Function) == op as u32
}

/// C's `pow`, except that 1 to the NaN and NaN to the 0 are NaN.
#[inline(never)]
fn real_pow(base: f64, exponent: f64) -> f64 {
    if !may_run(Operator::Pow) || base.is_nan() || exponent.is_nan() {
        return f64::NAN;
    }
    GpuFloat::powf(base, exponent)
}

/// The true power, cut towards zero and saturated. SuiteSparse goes through `f64`, which gives the same up
/// to 2⁵³ and rounds above.
#[inline(always)]
fn whole_pow(of: Type, x: Bits, y: Bits) -> Bits {
    let is_negative = |bits| of.is_signed() && of.sign_extend(bits) < 0;
    let magnitude = if is_negative(x) { of.sign_extend(x).unsigned_abs() } else { x };
    let power = if !is_negative(y) {
        saturating_pow(magnitude, y)
    } else if magnitude == 0 {
        u64::MAX
    } else {
        u64::from(magnitude == 1)
    };
    if is_negative(x) && y % 2 == 1 {
        of.wrap(power.min(of.greatest() + 1).wrapping_neg())
    } else {
        power.min(of.greatest())
    }
}

#[inline(never)]
fn saturating_pow(base: u64, exponent: u64) -> u64 {
    base.saturating_pow(exponent.min(u64::BITS.into()) as u32)
}
