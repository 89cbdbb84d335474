//! Decides whether a result is one that the semantics allow.

use crate::explore::Verdict;
use crate::oracle::{self, Terms, Type, Value};

/// A result's entries, by row and then by column.
pub type Entries = Vec<((usize, usize), Value)>;

pub fn entries(monoid: &str, found: &Entries, expected: &Terms) -> Verdict {
    if let Some((at, value)) = found.iter().find(|(at, _)| !expected.contains_key(at)) {
        return Err(format!("there should be no entry at {at:?}, but it is {value:?}"));
    }
    let mut found = found.iter();
    for (at, terms) in expected {
        let Some((_, value)) = found.next().filter(|(place, _)| place == at) else {
            return Err(format!("the entry at {at:?} is missing or out of order"));
        };
        sum(monoid, *value, terms).map_err(|why| format!("at {at:?}: {why}"))?;
    }
    found.next().map_or(Ok(()), |(at, _)| Err(format!("the entry at {at:?} is repeated")))
}

/// Whether `found` is a sum of `terms` in some order.
pub fn sum(monoid: &str, found: Value, terms: &[Value]) -> Verdict {
    let expected = oracle::sum(monoid, found.type_of(), terms.iter().copied());
    let allowed = match monoid {
        _ if terms.len() <= 1 => is_identical(found, expected),
        "any" => terms.iter().any(|&term| is_identical(found, term)),
        "plus" | "times" if found.type_of().is_float() => is_close(monoid, found, expected, terms),
        // The least of -0 and +0 may be either.
        _ => found.same_as(expected),
    };
    let count = terms.len();
    let first = &terms[..terms.len().min(8)];
    allowed.then_some(()).ok_or_else(|| {
        format!("found {found:?}, expected {expected:?}, from {count} terms that start {first:?}")
    })
}

/// Tells -0 from +0, but not one NaN from another.
fn is_identical(a: Value, b: Value) -> bool {
    a.same_as(b) && (a.real() != 0.0 || a.real().to_bits() == b.real().to_bits())
}

/// Both results are within `n·ε/2` of the exact one, relative to the terms' total magnitude.
fn is_close(monoid: &str, found: Value, expected: Value, terms: &[Value]) -> bool {
    let (epsilon, least, most) = match found.type_of() {
        Type::F32 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (f64::EPSILON, f64::MIN_POSITIVE, f64::MAX),
    };
    let sizes = terms.iter().map(|term| term.real().abs());
    let sizes = sizes.filter(|&size| size.is_finite() && size != 0.0);
    let (magnitude, in_range) = if monoid == "plus" {
        let magnitude: f64 = sizes.sum();
        (magnitude, magnitude < most / 2.0)
    } else {
        let large: f64 = sizes.clone().filter(|&size| size > 1.0).product();
        let small: f64 = sizes.filter(|&size| size < 1.0).product();
        (expected.real().abs(), large < most / 2.0 && small > least * 2.0)
    };
    if !in_range {
        // The order decides whether it overflows or underflows, so only a NaN term is sure to show.
        return found.real().is_nan() || !terms.iter().any(|term| term.real().is_nan());
    }
    let all_minus_zero = terms.iter().all(|term| term.real().to_bits() == (-0f64).to_bits());
    if !expected.real().is_finite() || all_minus_zero {
        return is_identical(found, expected);
    }
    (found.real() - expected.real()).abs() <= terms.len() as f64 * epsilon * (magnitude + least)
}

/// Calls `run` again if the oracle allows several results, and demands the same bits.
pub fn repeated<R>(
    monoid: &str,
    of: Type,
    run: impl Fn() -> warpblas::Result<R>,
    values: impl Fn(&R) -> Vec<Value>,
) -> Result<R, String> {
    let run = || run().map_err(|error| error.to_string());
    let bits = |result: &R| -> Vec<_> {
        values(result).iter().map(|value| (value.whole(), value.real().to_bits())).collect()
    };
    let first = run()?;
    if (monoid == "any" || of.is_float()) && bits(&first) != bits(&run()?) {
        return Err("a second call gave other bits".into());
    }
    Ok(first)
}

#[test]
fn wrong_sums_are_rejected() {
    use Value::{F32, I8};
    let terms = [F32(1.0), F32(1e-7), F32(1e-7)];
    assert!(sum("plus", F32(1.0 + 1e-7), &terms).is_ok());
    assert!(sum("plus", F32(1.000_001), &terms).is_err());
    assert!(sum("plus", F32(f32::NAN), &terms).is_err());
    assert!(sum("plus", F32(0.0), &[F32(-0.0); 2]).is_err());
    assert!(sum("times", F32(6.001), &[F32(2.0), F32(3.0)]).is_err());
    assert!(sum("any", I8(2), &[I8(1), I8(2)]).is_ok());
    assert!(sum("any", I8(3), &[I8(1), I8(2)]).is_err());
}
