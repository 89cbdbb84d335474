//! Every monoid and multiply, by name.

use super::{Type, Value};

pub const MONOIDS: [&str; 12] =
    ["plus", "times", "min", "max", "any", "lor", "land", "lxor", "lxnor", "bor", "band", "bxor"];

pub const MULTIPLIES: [&str; 29] = [
    "times", "plus", "minus", "div", "min", "max", "first", "second", "pair", "lor", "land",
    "lxor", "bor", "band", "bxor", "firsti", "firstj", "secondi", "secondj", "any", "lxnor", "pow",
    "eq", "ne", "lt", "le", "gt", "ge", "bxnor",
];

pub fn is_positional(multiply: &str) -> bool {
    matches!(multiply, "firsti" | "firstj" | "secondi" | "secondj")
}

/// Whether this monoid makes sense for this type.
pub fn accepts(monoid: &str, of: Type) -> bool {
    match monoid {
        "lor" | "land" | "lxor" | "lxnor" => of == Type::Bool,
        "bor" | "band" | "bxor" => of.is_integer(),
        _ => true,
    }
}

/// Whether this multiply is defined on this type.
pub fn multiplies(multiply: &str, of: Type) -> bool {
    match multiply {
        "lxnor" => of == Type::Bool,
        "bor" | "band" | "bxor" | "bxnor" => of.is_integer(),
        _ => true,
    }
}

/// The sum of no terms.
pub fn identity(monoid: &str, of: Type) -> Value {
    match monoid {
        "plus" | "any" | "lor" | "lxor" | "bor" | "bxor" => of.of_whole(0),
        "times" | "land" | "lxnor" => of.of_whole(1),
        "band" => of.of_whole(-1),
        "min" => of.highest(),
        "max" => of.lowest(),
        _ => panic!("there is no monoid {monoid}"),
    }
}

/// Here `any` keeps its first term; a back end may keep another.
pub fn add(monoid: &str, a: Value, b: Value) -> Value {
    binary(if monoid == "any" { "first" } else { monoid }, a, b)
}

/// Adds the terms from first to last.
pub fn sum(monoid: &str, of: Type, terms: impl IntoIterator<Item = Value>) -> Value {
    terms.into_iter().reduce(|a, b| add(monoid, a, b)).unwrap_or(identity(monoid, of))
}

/// The product of `a` at (i, k) and `b` at (k, j), which have one type.
pub fn multiply(name: &str, a: Value, b: Value, [i, k, j]: [usize; 3]) -> Value {
    match name {
        "firsti" => Value::I64(i as i64),
        "firstj" | "secondi" => Value::I64(k as i64),
        "secondj" => Value::I64(j as i64),
        _ if COMPARISONS.contains(&name) => compare(name, a, b),
        _ => binary(name, a, b),
    }
}

pub const COMPARISONS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];

pub fn compare(name: &str, a: Value, b: Value) -> Value {
    let order = if a.type_of().is_float() {
        a.real().partial_cmp(&b.real())
    } else {
        a.whole().partial_cmp(&b.whole())
    };
    Value::Bool(order.map_or(name == "ne", |order| match name {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }))
}

pub fn unary(name: &str, a: Value) -> Value {
    let of = a.type_of();
    match name {
        "identity" => a,
        "one" => of.of_whole(1),
        "not" => Value::Bool(!a.is_true()).cast(of),
        "reciprocal" => binary("div", of.of_whole(1), a),
        "negate" if of.is_float() => of.of_real(-a.real()),
        "negate" => of.of_whole(-a.whole()),
        "abs" if of.is_float() => of.of_real(a.real().abs()),
        "abs" => of.of_whole(a.whole().abs()),
        "bnot" => of.of_whole(!a.whole()),
        "sqrt" => of.of_real(a.real().sqrt()),
        _ => panic!("there is no function {name}"),
    }
}

pub fn binary(name: &str, a: Value, b: Value) -> Value {
    let of = a.type_of();
    assert_eq!(of, b.type_of());
    let p = a.is_true();
    let q = b.is_true();
    match (name, of) {
        ("first", _) | ("div", Type::Bool) => a,
        ("second" | "any", _) => b,
        ("pow", Type::F32 | Type::F64) => of.of_real(real_power(a.real(), b.real())),
        ("pow", _) => of.of_whole(
            whole_power(a.whole(), b.whole()).clamp(of.lowest().whole(), of.highest().whole()),
        ),
        ("pair", _) => of.of_whole(1),
        ("lor", _) | ("plus" | "max", Type::Bool) => Value::Bool(p || q).cast(of),
        ("land", _) | ("times" | "min", Type::Bool) => Value::Bool(p && q).cast(of),
        ("lxor", _) | ("minus", Type::Bool) => Value::Bool(p != q).cast(of),
        ("lxnor", _) => Value::Bool(p == q).cast(of),
        // One operation in f64, rounded to f32, is exactly that operation in f32.
        (_, Type::F32 | Type::F64) => of.of_real(on_reals(name, a.real(), b.real())),
        _ => of.of_whole(on_integers(name, a.whole(), b.whole(), of)),
    }
}

/// The last bit of a power of two `f64`s is the C library's, which a back end need not share.
fn real_power(x: f64, y: f64) -> f64 {
    if x.is_nan() || y.is_nan() { f64::NAN } else { x.powf(y) }
}

/// Cut towards zero. It saturates far beyond any type's range.
fn whole_power(x: i128, y: i128) -> i128 {
    let sign = if x < 0 && y % 2 != 0 { -1 } else { 1 };
    sign * match x.abs() {
        0 if y < 0 => i128::MAX,
        2.. if y < 0 => 0,
        magnitude => magnitude.saturating_pow(y.clamp(0, 200) as u32),
    }
}

fn on_reals(name: &str, x: f64, y: f64) -> f64 {
    match name {
        "plus" => x + y,
        "minus" => x - y,
        "times" => x * y,
        "div" => x / y,
        "min" => x.min(y),
        "max" => x.max(y),
        _ => panic!("there is no {name} on floats"),
    }
}

/// The caller wraps the result to its type.
fn on_integers(name: &str, x: i128, y: i128, of: Type) -> i128 {
    match name {
        "plus" => x + y,
        "minus" => x - y,
        "times" => x.wrapping_mul(y),
        "div" if y != 0 => x / y,
        "div" if x > 0 => of.highest().whole(),
        "div" if x < 0 => of.lowest().whole(),
        "div" => 0,
        "min" => x.min(y),
        "max" => x.max(y),
        "bor" => x | y,
        "band" => x & y,
        "bxor" => x ^ y,
        "bxnor" => !(x ^ y),
        _ => panic!("there is no {name} on integers"),
    }
}
