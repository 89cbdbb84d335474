//! Lowering and names.

use warpblas_kernels::algebra::{BuiltinSemiring, MonoidOp, Operator};

use super::*;

fn builtin<A, B>(semiring: impl Semiring<A, B>) -> BuiltinSemiring {
    match RawSemiring::of(&semiring) {
        RawSemiring::Builtin(semiring) => semiring,
        RawSemiring::User(_) => panic!("not built in"),
    }
}

#[test]
fn typed_and_named_semirings_lower_alike() -> crate::Result<()> {
    let typed = builtin::<bool, f32>(MinPlus.of::<u64>());
    let monoid = MonoidOp::Min;
    let multiply = Operator::Plus;
    let domain = Type::U64;
    let a = Type::Bool;
    let b = Type::F32;
    assert_eq!(typed, BuiltinSemiring { monoid, multiply, domain, a, b });
    assert_eq!(typed, builtin::<bool, f32>("min_plus".parse::<SemiringName>()?.on::<u64, u64>()?));
    assert_eq!(builtin::<u8, u8>(AnySecondI).output(), Type::I64);
    Ok(())
}

#[test]
fn senseless_names_say_what_would_do() {
    for (name, cause) in [
        ("plus", "write MONOID_MULTIPLY"),
        ("minus_plus", "`minus` is not a monoid; choose one of plus, times"),
        ("plus_abs", "`abs` is not a multiply"),
        ("lor_land", "not defined on f32, only on bool"),
        ("plus_band", "only on i8, i16, i32, i64, u8, u16, u32, u64"),
        ("lor_firsti", "not defined on any type"),
        ("min_firsti", "gives i64, not f32"),
    ] {
        let refusal = name.parse().and_then(SemiringName::on::<f32, f32>).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
