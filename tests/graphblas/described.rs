//! Types and operators that are described at run time.

use warpblas::algebra::Type;
use warpblas::untyped::{AnyType, AnyValue, Calls, Function, Matrix, Monoid, Semiring};
use warpblas::untyped::{Destination, FunctionDescription, MonoidDescription, Output};
use warpblas::{Engine, Format, Mask};

on_every_backend!(
    a_described_type_goes_through_each_call,
    described_and_built_in_operators_pair_up,
    wrong_descriptions_are_refused
);

fn function(description: FunctionDescription) -> Function {
    Function::described(Box::leak(Box::new(description)))
}

fn monoid(description: MonoidDescription) -> Monoid {
    Monoid::described(Box::leak(Box::new(description)))
}

/// Applies a function to each pair of bytes.
fn bytewise(of_bytes: impl Fn(u8, u8) -> u8) -> impl Fn(&[u8], &[u8], &mut [u8]) {
    move |x, y, result| (0..result.len()).for_each(|at| result[at] = of_bytes(x[at], y[at]))
}

/// The bytes of all entries, row after row.
fn bytes(matrix: warpblas::Result<Matrix>) -> Vec<u8> {
    let matrix = matrix.unwrap();
    let [rows, columns] = matrix.shape();
    let entries =
        (0..rows * columns).filter_map(|at| matrix.get([at / columns, at % columns]).unwrap());
    entries.flat_map(|value| value.bytes().to_vec()).collect()
}

/// A value is three numbers, which add and multiply each by itself, modulo a number in the context.
fn a_described_type_goes_through_each_call(engine: &Engine) {
    let calls = Calls(engine);
    let all = || Output::from(Mask::NONE);
    let triple = AnyType::described(3).unwrap();
    let modulus = 11;
    let zero = AnyValue::from_bytes(triple, &[0; 3]).unwrap();
    let plus = monoid(MonoidDescription::new(zero, bytewise(move |x, y| (x + y) % modulus)));
    let product = bytewise(move |x, y| x * y % modulus);
    let times = function(FunctionDescription::binary([triple; 2], triple, product));
    let semiring = Semiring::of(plus, times).unwrap();
    let total = |x: &[u8], result: &mut [u8]| result[0] = x.iter().sum();
    let total = function(FunctionDescription::unary(triple, Type::U8.into(), total));

    let full = Matrix::from_bytes(triple, [2, 2], &[1, 1, 0, 2, 0, 1, 3, 0, 1, 4, 1, 0]).unwrap();
    let x = &Matrix::from_bytes(triple, [1, 2], &[1, 2, 3, 1, 2, 3]).unwrap();
    for &format in Format::ALL {
        let a = &calls.to_format(&full, format).unwrap();
        assert_eq!(a.any_type(), triple);
        assert_eq!(bytes(calls.transpose(all(), a)), [1, 1, 0, 3, 0, 1, 2, 0, 1, 4, 1, 0]);
        assert_eq!(bytes(calls.apply(all(), a, total)), [2, 3, 4, 5]);
        let squares = [1, 1, 0, 4, 0, 1, 9, 0, 1, 5, 1, 0];
        assert_eq!(bytes(calls.ewise_add(all(), [a, a], times)), squares);
        assert_eq!(calls.reduce(a, plus).unwrap().bytes(), [10, 2, 2]);
        assert_eq!(bytes(calls.reduce_to_vector(all(), a, plus)), [3, 1, 1, 7, 1, 1]);
        assert_eq!(
            bytes(calls.mxm(all(), [a, a], semiring)),
            [7, 1, 1, 10, 0, 0, 4, 0, 0, 0, 1, 1]
        );
        assert_eq!(calls.mxm_reduce(Mask::NONE, [a, a], semiring).unwrap().bytes(), [10, 2, 2]);
        assert_eq!(bytes(calls.mxv(all(), [a, x], semiring)), [3, 2, 3, 7, 2, 3]);
        assert_eq!(bytes(calls.vxm(all(), [x, a], semiring)), [4, 2, 3, 6, 2, 3]);
        let destination =
            Some(Destination { matrix: a, accumulator: Some(times), replaces: false });
        let accumulated = calls.transpose(Output { mask: Mask::NONE, destination }, a);
        assert_eq!(bytes(accumulated), [1, 1, 0, 6, 0, 1, 6, 0, 1, 5, 1, 0]);
    }
}

fn described_and_built_in_operators_pair_up(engine: &Engine) {
    let byte = AnyType::from(Type::U8);
    let named_monoid = |name: &str, of| Monoid::new(name.parse().unwrap(), of).unwrap();
    let named = |name| Function::binary(name, Type::U8).unwrap();
    let greatest = monoid(MonoidDescription::new(0_u8.into(), bytewise(u8::max)));
    let apart = function(FunctionDescription::binary([byte; 2], byte, bytewise(u8::abs_diff)));
    // Any byte but 0 is true.
    let differs = FunctionDescription::binary([byte; 2], Type::Bool.into(), bytewise(|x, y| x ^ y));

    // The operands are cast to the multiply's domain.
    let a = Matrix::from_bytes(Type::I8, [2, 2], &[1, 5, 3, 9]).unwrap();
    for (monoid, multiply, expected) in [
        (named_monoid("plus", Type::U8), apart, [2, 8, 8, 2]),
        (named_monoid("lxor", Type::Bool), function(differs), [1, 0, 0, 1]),
        (greatest, named("plus"), [8, 14, 12, 18]),
        (greatest, named("first"), [5, 5, 9, 9]),
        (named_monoid("min", Type::U8), named("second"), [1, 5, 1, 5]),
        (named_monoid("plus", Type::Bool), named("lt"), [0, 1, 0, 1]),
    ] {
        let semiring = Semiring::of(monoid, multiply).unwrap();
        assert_eq!(bytes(Calls(engine).mxm(Mask::NONE.into(), [&a, &a], semiring)), expected);
    }
}

fn wrong_descriptions_are_refused(engine: &Engine) {
    let [one, other] = [(); 2].map(|()| AnyType::described(1).unwrap());
    let of_one = function(FunctionDescription::binary([one; 2], one, bytewise(u8::max)));
    let plus = Monoid::new("plus".parse().unwrap(), Type::U8).unwrap();
    let a = &Matrix::from_bytes(other, [1, 1], &[7]).unwrap();
    for (refusal, cause) in [
        (AnyType::described(0).err(), "1 to 256 bytes, not 0"),
        (AnyType::described(257).err(), "1 to 256 bytes, not 257"),
        (Calls(engine).ewise_mult(Mask::NONE.into(), [a, a], of_one).err(), "takes described type"),
        (Calls(engine).reduce(a, plus).err(), "takes u8"),
        (a.typed::<u8>().err(), "described type"),
        (Semiring::of(plus, of_one).err(), "but the monoid takes u8"),
        (Semiring::of(plus, Function::unary("abs", Type::U8).unwrap()).err(), "of two values"),
    ] {
        let refusal = refusal.expect(cause).to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
