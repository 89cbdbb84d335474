//! Every built-in function, on every type that it takes.

use warpblas::algebra::*;
use warpblas::{Backend, Engine, Mask, Matrix, Unary, Vector};

use crate::explore::Verdict;
use crate::native::{Native, with_type};
use crate::oracle::{self, Value, binary, compare, unary};
use crate::scene::{Read, Scene, Side, judge_exactly};

on_every_backend!(
    every_function_agrees,
    exp_and_log_are_within_two_units,
    real_powers_are_within_one_unit,
    typed_comparisons_multiply
);

/// Two full vectors, with the oracle's values.
struct Arguments<'a, T> {
    engine: &'a Engine,
    values: Vec<[Value; 2]>,
    vectors: [Vector<T>; 2],
}

impl<'a, T: Native> Arguments<'a, T> {
    fn new(scene: &'a mut Scene) -> Self {
        let mut values: Vec<_> = Side::packed(scene.most)
            .used
            .iter()
            .map(|_| [scene.value(T::OF), scene.value(T::OF)])
            .collect();
        values.push([values[0][0]; 2]);
        let vector = |side: usize| {
            Vector::from_dense(values.iter().map(|it| T::from_value(it[side])).collect()).unwrap()
        };
        Self { engine: &scene.engine, vectors: [vector(0), vector(1)], values }
    }

    fn judge<U: Native>(
        &self,
        name: &str,
        found: warpblas::Result<Vector<U>>,
        right: &dyn Fn(Value, Value) -> Value,
    ) -> Verdict {
        let expected = self.values.iter().enumerate().map(|(at, &[x, y])| ((0, at), right(x, y)));
        judge_exactly(found.and_then(|it| it.read()), (1, self.values.len()), expected)
            .map_err(|why| format!("{name}: {why}"))
    }

    fn binary(&self, name: &str, op: impl Binary<T, T, Output: Native>) -> Verdict {
        let right = if oracle::COMPARISONS.contains(&name) { compare } else { binary };
        self.judge(
            name,
            self.engine.ewise_mult(Mask::NONE, &self.vectors[0], &self.vectors[1], op),
            &|x, y| right(name, x, y),
        )
    }

    fn unary(&self, name: &str, op: impl Unary<T, Output: Native>) -> Verdict {
        self.judge(name, self.engine.apply(Mask::NONE, &self.vectors[0], op), &|x, _| {
            unary(name, x)
        })
    }
}

macro_rules! each {
    ($arguments:expr, $kind:ident: $($name:literal $op:expr),*) => {{
        let arguments = &$arguments;
        $(arguments.$kind($name, $op)?;)*
    }};
}

fn on_any_type<T: Native + Scalar>(scene: &mut Scene) -> Verdict {
    let it = Arguments::<T>::new(scene);
    each!(it, binary: "times" Times, "plus" Plus, "minus" Minus, "div" Div, "min" Min, "max" Max, "pair" Pair,
        "first" First, "second" Second, "any" Any, "lor" Lor, "land" Land, "lxor" Lxor,
        "eq" Equal, "ne" NotEqual, "lt" Less, "le" AtMost, "gt" Greater, "ge" AtLeast);
    each!(it, unary: "negate" Negate, "abs" Abs, "reciprocal" Reciprocal, "not" Lnot, "one" One, "identity" Identity);
    if T::OF != oracle::Type::F64 {
        it.binary("pow", Pow)?;
    }
    oracle::Type::ALL.into_iter().try_for_each(|to| {
        with_type!(to, U => it.judge(to.name(), it.engine.apply(Mask::NONE, &it.vectors[0], Cast::<U>::new()), &|x, _| x.cast(to)))
    })
}

fn on_integers<T: Native + Integer>(scene: &mut Scene) -> Verdict {
    let it = Arguments::<T>::new(scene);
    each!(it, binary: "bor" Bor, "band" Band, "bxor" Bxor, "bxnor" Bxnor);
    it.unary("bnot", Bnot)
}

fn every_function_agrees(backend: Backend) {
    Scene::explore(backend, &oracle::Type::ALL, (4, 200), |scene, of| {
        match of {
            oracle::Type::Bool => each!(Arguments::<bool>::new(scene), binary: "lxnor" Lxnor),
            oracle::Type::U8 => on_integers::<u8>(scene)?,
            oracle::Type::I16 => on_integers::<i16>(scene)?,
            oracle::Type::I64 => on_integers::<i64>(scene)?,
            oracle::Type::F32 => each!(Arguments::<f32>::new(scene), unary: "sqrt" Sqrt),
            oracle::Type::F64 => each!(Arguments::<f64>::new(scene), unary: "sqrt" Sqrt),
            _ => {}
        }
        with_type!(of, T => on_any_type::<T>(scene))
    });
}

/// Over all exponents, the range in which `exp` is finite, and the special values. The bits are also
/// those of the CPU back end.
fn exp_and_log_are_within_two_units(engine: &Engine) {
    macro_rules! check {
        ($float:ident, $bits:ident, $range:literal) => {
            let mut rng = fastrand::Rng::with_seed(1);
            let mut xs = vec![
                0.0,
                -0.0,
                1.0,
                $float::NAN,
                $float::INFINITY,
                $float::NEG_INFINITY,
                $float::MAX,
                $float::from_bits(1),
            ];
            xs.extend((0..5000).flat_map(|_| {
                [
                    $float::from_bits(rng.$bits(..)),
                    (rng.$float() - 0.5) * $range,
                    0.5 + rng.$float(),
                ]
            }));
            let both = |engine: &Engine| {
                let vector = Vector::from_dense(xs.clone()).unwrap();
                [engine.apply(Mask::NONE, &vector, Exp), engine.apply(Mask::NONE, &vector, Log)]
                    .map(|it| it.unwrap().to_dense(0.0).unwrap())
            };
            let on_cpu = both(crate::backends::engine(Backend::Cpu));
            for ((found, on_cpu), right) in both(engine).iter().zip(on_cpu).zip([f64::exp, f64::ln])
            {
                for ((&x, &found), on_cpu) in xs.iter().zip(found).zip(on_cpu) {
                    let right = right(x.into()) as $float;
                    let is_close =
                        found.to_bits().abs_diff(right.to_bits()) <= 2 && found == on_cpu;
                    assert!(
                        is_close || (found.is_nan() && right.is_nan()),
                        "at {x:e}: {found:e}, not {right:e}"
                    );
                }
            }
        };
    }
    check!(f32, u32, 220.0);
    check!(f64, u64, 1520.0);
}

/// Every pair of special values, and results over the whole range. The bits are also those of the CPU
/// back end.
fn real_powers_are_within_one_unit(engine: &Engine) {
    let sizes = [0.0, 0.5, 1.0, 2.0, 3.0, 1e300, f64::from_bits(1), f64::INFINITY, f64::NAN];
    let special = || sizes.into_iter().flat_map(|size| [size, -size]);
    let mut pairs: Vec<_> = special().flat_map(|x| special().map(move |y| (x, y))).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        pairs.push((f64::from_bits(rng.u64(..)), rng.f64() * 2.0 - 1.0));
        pairs.push((0.5 + rng.f64(), rng.f64() * 4000.0 - 2000.0));
        pairs.push((rng.f64() * -9.0, rng.i8(..).into()));
    }
    let (xs, ys) = pairs.iter().copied().unzip();
    let [xs, ys] = [xs, ys].map(|values| Vector::<f64>::from_dense(values).unwrap());
    let powers = |engine: &Engine| {
        engine.ewise_mult(Mask::NONE, &xs, &ys, Pow).unwrap().to_dense(0.0).unwrap()
    };
    let on_cpu = powers(crate::backends::engine(Backend::Cpu));
    for (((x, y), found), on_cpu) in pairs.into_iter().zip(powers(engine)).zip(on_cpu) {
        let right = binary("pow", x.into(), y.into()).real();
        let is_close = found.to_bits().abs_diff(right.to_bits()) <= 1 && found == on_cpu;
        assert!(
            is_close || (found.is_nan() && right.is_nan()),
            "{x:e} to the {y:e}: {found:e}, not {right:e}"
        );
    }
}

/// The monoid decides the type of the result.
fn typed_comparisons_multiply(engine: &Engine) {
    let a = Matrix::from_dense(2, 3, vec![1.0_f32, 2.0, 3.0, 1.0, 5.0, f32::NAN]).unwrap();
    let any_less = engine.mxm(Mask::NONE, &a, a.transposed(), Pairing::new(Lor, Less)).unwrap();
    assert_eq!(any_less.into_dense().unwrap(), [false, true, false, false]);
    let matches = engine.mxm(Mask::NONE, &a, a.transposed(), Pairing::new(Plus, Equal)).unwrap();
    assert_eq!(matches.into_dense().unwrap(), [3.0, 1.0, 1.0, 2.0]);
}
