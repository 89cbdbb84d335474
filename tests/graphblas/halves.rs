//! `f16` and `bf16`: each result is computed in `f32`, and rounded once.
//!
//! The sums here are of small whole numbers. They are exact in `f32`, in any order, and far beyond where a
//! half could count. So each has one right answer.

use std::collections::BTreeMap;

use warpblas::algebra::*;
use warpblas::untyped::{self, Calls, FunctionDescription};
use warpblas::{Backend, BindSecond, Engine, Format, Mask, Matrix, Repeats, Select, Vector};

type Entries = BTreeMap<(usize, usize), f64>;

/// What the tests know of a half, by rules of their own.
trait Half: Float + bytemuck::Pod {
    const DIGITS: i32;
    /// The least value above zero is 2 to this power.
    const LEAST_POWER: i32;
    const GREATEST: f64;

    /// For a value that the type has.
    fn exactly(value: f64) -> Self;
    fn real(self) -> f64;

    fn nearest(value: f64) -> f64 {
        let power = (value.to_bits() >> 52 & 0x7ff) as i32 - 1023;
        let step = 2.0_f64.powi((power + 1 - Self::DIGITS).max(Self::LEAST_POWER));
        let rounded = (value / step).round_ties_even() * step;
        if rounded.abs() > Self::GREATEST { rounded * f64::INFINITY } else { rounded }
    }
}

impl Half for f16 {
    const DIGITS: i32 = 11;
    const LEAST_POWER: i32 = -24;
    const GREATEST: f64 = 65504.0;

    fn exactly(value: f64) -> Self {
        Self::from_f64(value)
    }

    fn real(self) -> f64 {
        self.to_f64()
    }
}

impl Half for bf16 {
    const DIGITS: i32 = 8;
    const LEAST_POWER: i32 = -133;
    const GREATEST: f64 = 255.0 * (1_u128 << 120) as f64;

    fn exactly(value: f64) -> Self {
        Self::from_f32(value as f32)
    }

    fn real(self) -> f64 {
        self.to_f64()
    }
}

/// Makes tests on every back end, for both types, from each `fn name<H: Half>(&Engine)`.
macro_rules! on_both_types {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            fn f16(engine: &warpblas::Engine) {
                super::$name::<super::f16>(engine);
            }

            fn bf16(engine: &warpblas::Engine) {
                super::$name::<super::bf16>(engine);
            }

            on_every_backend!(f16, bf16);
        }
    )*};
}

on_both_types!(
    products_round_once,
    products_with_a_vector_round_once,
    operands_are_cast_to_the_half_first,
    other_semirings_keep_their_types,
    reductions_round_once,
    ones_are_counted_in_full,
    repeats_round_once,
    every_value_widens_exactly,
    floats_round_once_at_every_tie,
    integers_round_once,
    functions_round_once,
    values_select_and_mask,
);
on_every_backend!(only_a_built_in_monoid_widens_halves, tiles_carry_their_sums_in_f32);

/// Values from 1 to 13, at about this share of the places.
fn drawn([rows, columns]: [usize; 2], share: f64, seed: u64) -> Entries {
    let mut random = fastrand::Rng::with_seed(seed);
    let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let entry = |place| (random.f64() < share).then(|| (place, random.u8(1..14).into()));
    places.filter_map(entry).collect()
}

fn stored<H: Half>([rows, columns]: [usize; 2], entries: &Entries, format: Format) -> Matrix<H> {
    let triplets = entries.iter().map(|(&(row, column), &value)| (row, column, H::exactly(value)));
    Matrix::from_triplets(rows, columns, triplets).unwrap().to_format(format).unwrap()
}

/// Each format, with a share of entries that it can hold.
const LAYOUTS: [(Format, f64); 4] =
    [(Format::Sparse, 0.5), (Format::Hypersparse, 0.5), (Format::Bitmap, 0.7), (Format::Full, 1.0)];

fn found<H: Half>(matrix: &Matrix<H>) -> Entries {
    matrix.iter().map(|(row, column, value)| ((row, column), value.real())).collect()
}

/// As one row.
fn found_in<H: Half>(vector: &Vector<H>) -> Entries {
    let entries = vector.to_entries().unwrap();
    entries.into_iter().map(|(at, value)| ((0, at), value.real())).collect()
}

fn summed(terms: impl IntoIterator<Item = ((usize, usize), f64)>) -> Entries {
    let mut sums = Entries::new();
    for (place, term) in terms {
        *sums.entry(place).or_default() += term;
    }
    sums
}

fn product(a: &Entries, b: &Entries) -> Entries {
    summed(a.iter().flat_map(|(&(i, k), x)| {
        b.range((k, 0)..(k + 1, 0)).map(move |(&(_, j), y)| ((i, j), x * y))
    }))
}

fn flipped(entries: &Entries) -> Entries {
    entries.iter().map(|(&(row, column), &value)| ((column, row), value)).collect()
}

fn rounded<H: Half>(entries: &Entries) -> Entries {
    entries.iter().map(|(&place, &value)| (place, H::nearest(value))).collect()
}

fn products_round_once<H: Half>(engine: &Engine) {
    let allowed = Entries::from([(0, 1), (1, 0), (2, 2), (3, 4)].map(|place| (place, 1.0)));
    let mask = stored::<H>([4, 5], &allowed, Format::Sparse);
    let pairs = [[0, 0], [1, 2], [0, 3], [3, 0], [3, 3]];
    for [(format_a, share_a), (format_b, share_b)] in pairs.map(|it| it.map(|at| LAYOUTS[at])) {
        let of_a = drawn([4, 302], share_a, 1);
        let of_b = drawn([302, 5], share_b, 2);
        let a = stored::<H>([4, 302], &of_a, format_a);
        let b = stored::<H>([302, 5], &of_b, format_b);
        let mut sums = product(&of_a, &of_b);
        let whole = engine.mxm(Mask::NONE, &a, &b, PlusTimes).unwrap();
        assert_eq!(found(&whole), rounded::<H>(&sums), "{format_a} by {format_b}");

        sums.retain(|place, _| allowed.contains_key(place));
        let masked = engine.mxm(mask.nonzeros(), &a, &b, PlusTimes).unwrap();
        assert_eq!(found(&masked), rounded::<H>(&sums), "{format_a} by {format_b}");
        let total = engine.mxm_reduce(mask.structure(), &a, &b, PlusTimes).unwrap();
        assert_eq!(total.real(), H::nearest(sums.values().sum()), "{format_a} by {format_b}");
    }
}

fn products_with_a_vector_round_once<H: Half>(engine: &Engine) {
    for ((format, share), share_of_x) in LAYOUTS.into_iter().zip([1.0, 0.5, 0.5, 1.0]) {
        let of_a = drawn([700, 6], share, 3);
        let of_x = drawn([1, 700], share_of_x, 4);
        let entries = of_x.iter().map(|(&(_, at), &value)| (at, H::exactly(value)));
        let x = Vector::from_entries(700, entries).unwrap();
        let sums = rounded::<H>(&product(&of_x, &of_a));

        let a = stored::<H>([700, 6], &of_a, format);
        assert_eq!(found_in(&engine.vxm(Mask::NONE, &x, &a, PlusTimes).unwrap()), sums, "{format}");
        let a = stored::<H>([6, 700], &flipped(&of_a), format);
        assert_eq!(found_in(&engine.mxv(Mask::NONE, &a, &x, PlusTimes).unwrap()), sums, "{format}");
    }
}

fn operands_are_cast_to_the_half_first<H: Half>(engine: &Engine) {
    // A half has only the first of these.
    let a = Matrix::from_dense(1, 2, vec![1.0_f32, 1.0001]).unwrap();
    let b = Matrix::from_dense(2, 1, vec![-100_i8, 100]).unwrap();
    let c = engine.mxm(Mask::NONE, &a, &b, PlusTimes.of::<H>()).unwrap();
    assert_eq!(c.get(0, 0).unwrap().real(), 0.0);

    let halves = Matrix::from_dense(1, 2, vec![H::exactly(4096.0), H::exactly(1.0)]).unwrap();
    let c = engine.mxm(Mask::NONE, &halves, &b, PlusTimes.of::<f32>()).unwrap();
    assert_eq!(c.get(0, 0), Some(-409_500.0));
}

fn other_semirings_keep_their_types<H: Half>(engine: &Engine) {
    let a = Matrix::from_dense(1, 3, [5.0, f64::NAN, -2.0].map(H::exactly).to_vec()).unwrap();
    let (none, b) = (Mask::NONE, a.transposed());
    assert_eq!(engine.mxm_reduce(none, &a, b, MinPlus).unwrap().real(), -4.0);
    assert_eq!(engine.mxm_reduce(none, &a, b, AnyPair).unwrap().real(), 1.0);
    assert_eq!(engine.mxm_reduce(none, &a, b, Pairing::new(Plus, Equal)).unwrap().real(), 2.0);
    assert!(engine.mxm_reduce(none, &a, b, Pairing::new(Lor, NotEqual)).unwrap());
    assert_eq!(engine.mxm_reduce(none, &a, b, Pairing::new(Max, SecondI)).unwrap(), 2);
}

fn reductions_round_once<H: Half>(engine: &Engine) {
    for (format, share) in LAYOUTS {
        let entries = drawn([3, 2900], share, 5);
        let by_row = rounded::<H>(&summed(entries.iter().map(|(&(i, _), &it)| ((0, i), it))));
        let wide = stored::<H>([3, 2900], &entries, format);
        let tall = stored::<H>([2900, 3], &flipped(&entries), format);
        assert_eq!(engine.reduce(&wide, Plus).unwrap().real(), H::nearest(entries.values().sum()));
        assert_eq!(engine.reduce(&wide, Max).unwrap().real(), 13.0);
        assert_eq!(found_in(&engine.reduce_to_vector(Mask::NONE, &wide, Plus).unwrap()), by_row);
        let by_column = engine.reduce_to_vector(Mask::NONE, tall.transposed(), Plus).unwrap();
        assert_eq!(found_in(&by_column), by_row, "{format}");

        let of_short_rows = summed(entries.iter().map(|(&(_, j), &it)| ((0, j), it)));
        let sums = engine.reduce_to_vector(Mask::NONE, &tall, Plus).unwrap();
        assert_eq!(found_in(&sums), of_short_rows, "{format}");
    }
    let nothing = stored::<H>([2, 2], &Entries::new(), Format::Sparse);
    assert_eq!(engine.reduce(&nothing, Min).unwrap().real(), f64::INFINITY);
}

fn ones_are_counted_in_full<H: Half>(engine: &Engine) {
    const COUNT: usize = 4096;
    let one = H::exactly(1.0);
    let count = Entries::from([((0, 0), COUNT as f64)]);
    let columns = [
        Matrix::from_dense(COUNT, 1, vec![one; COUNT]),
        Matrix::iso_full(COUNT, 1, one),
        Matrix::iso_from_positions(COUNT, 1, (0..COUNT).map(|row| (row, 0)), one),
    ];
    for a in columns.map(Result::unwrap) {
        let row = a.transposed();
        assert_eq!(engine.reduce(&a, Plus).unwrap().real(), COUNT as f64);
        assert_eq!(found_in(&engine.reduce_to_vector(Mask::NONE, row, Plus).unwrap()), count);
        assert_eq!(found(&engine.mxm(Mask::NONE, row, &a, PlusTimes).unwrap()), count);
        assert_eq!(found(&engine.mxm(Mask::NONE, row, &a, PlusPair).unwrap()), count);
    }
}

fn repeats_round_once<H: Half>(engine: &Engine) {
    let terms = || (0..9001).map(|at| ((at % 2, at % 3 / 2), 1.0));
    let triplets = terms().map(|((row, column), value)| (row, column, H::exactly(value)));
    let built = engine.build(2, 2, triplets, Repeats::merge(Plus)).unwrap();
    assert_eq!(found(&built.download().unwrap()), rounded::<H>(&summed(terms())));
}

fn cast<From: Scalar, To: Scalar>(engine: &Engine, values: &[From]) -> Vec<To> {
    let row = Matrix::from_dense(1, values.len(), values.to_vec()).unwrap();
    engine.apply(Mask::NONE, &row, Cast::<To>::new()).unwrap().into_dense().unwrap()
}

/// It tells the zeros apart, and takes all NaNs for one.
#[track_caller]
fn assert_same(found: f64, expected: f64, given: impl std::fmt::Debug) {
    let is_same = found.to_bits() == expected.to_bits() || (found.is_nan() && expected.is_nan());
    assert!(is_same, "{given:?} gave {found}, not {expected}");
}

fn every_value<H: Half>() -> Vec<H> {
    (0..=u16::MAX).map(bytemuck::cast).collect()
}

fn every_value_widens_exactly<H: Half>(engine: &Engine) {
    let values = every_value::<H>();
    let singles = cast::<H, f32>(engine, &values);
    let doubles = cast::<H, f64>(engine, &values);
    let shorts = cast::<H, i16>(engine, &values);
    let truths = cast::<H, bool>(engine, &values);
    let halves = cast::<H, f16>(engine, &values);
    let brains = cast::<H, bf16>(engine, &values);
    for (at, value) in values.iter().map(|it| it.real()).enumerate() {
        assert_same(singles[at].into(), value, value);
        assert_same(doubles[at], value, value);
        assert_eq!((shorts[at], truths[at]), (value as i16, value != 0.0));
        assert_same(halves[at].real(), f16::nearest(value), value);
        assert_same(brains[at].real(), bf16::nearest(value), value);
    }
}

fn floats_round_once_at_every_tie<H: Half>(engine: &Engine) {
    let values = every_value::<H>();
    let middles = values.windows(2).map(|pair| (pair[0].real() + pair[1].real()) / 2.0);
    let mut ties: Vec<f64> = middles.filter(|it| it.is_finite()).collect();
    // The last is the tie between the greatest value and infinity.
    let last_step = 2.0_f64.powi(H::GREATEST.log2() as i32 + 1 - H::DIGITS);
    ties.extend([0.0, f64::NAN, -f64::INFINITY, 1e300, -1e-300, H::GREATEST + last_step / 2.0]);

    let doubles: Vec<_> = ties.iter().flat_map(|&it| [it.next_down(), it, it.next_up()]).collect();
    for (found, &given) in cast::<f64, H>(engine, &doubles).into_iter().zip(&doubles) {
        assert_same(found.real(), H::nearest(given), given);
    }
    let around = |it: f32| [it.next_down(), it, it.next_up()];
    let mut singles: Vec<_> = ties.iter().flat_map(|&it| around(it as f32)).collect();
    // Rounding would make infinity of the first of these NaNs, and zero of the second.
    singles.extend([0x7f80_0001, u32::MAX].map(f32::from_bits));
    for (found, &given) in cast::<f32, H>(engine, &singles).into_iter().zip(&singles) {
        assert_same(found.real(), H::nearest(given.into()), given);
    }
}

fn integers_round_once<H: Half>(engine: &Engine) {
    // Each of these powers of two is even, so its tie with the next value rounds down.
    for power in H::DIGITS + 1..63 {
        let below = 1_i64 << power;
        let step = below >> (H::DIGITS - 1);
        let tie = below + step / 2;
        let expected = [below, below, below + step, -below - step].map(|it| H::nearest(it as f64));
        let found = cast::<i64, H>(engine, &[tie - 1, tie, tie + 1, -tie - 1]);
        assert_eq!(found.into_iter().map(H::real).collect::<Vec<_>>(), expected, "2^{power}");
    }
    assert_eq!(cast::<u64, H>(engine, &[u64::MAX])[0].real(), H::nearest(u64::MAX as f64));
    assert_eq!(cast::<i8, H>(engine, &[i8::MIN])[0].real(), -128.0);
    assert_eq!(cast::<bool, H>(engine, &[true])[0].real(), 1.0);
}

fn functions_round_once<H: Half>(engine: &Engine) {
    let mut random = fastrand::Rng::with_seed(6);
    let mut draw = || (0..1001).map(|_| bytemuck::cast(random.u16(..))).collect::<Vec<H>>();
    let [xs, ys] = [draw(), draw()];
    let [a, b] = [&xs, &ys].map(|it| Matrix::from_dense(1, it.len(), it.clone()).unwrap());
    let check = |name: &str, found: warpblas::Result<Matrix<H>>, right: fn(f64, f64) -> f64| {
        for (at, found) in found.unwrap().into_dense().unwrap().into_iter().enumerate() {
            let [x, y] = [xs[at].real(), ys[at].real()];
            assert_same(found.real(), H::nearest(right(x, y)), (name, x, y));
        }
    };
    let none = Mask::NONE;
    check("plus", engine.ewise_add(none, &a, &b, Plus), |x, y| x + y);
    check("times", engine.ewise_mult(none, &a, &b, Times), |x, y| x * y);
    check("div", engine.ewise_mult(none, &a, &b, Div), |x, y| x / y);
    check("negate", engine.apply(none, &a, Negate), |x, _| -x);
    check("sqrt", engine.apply(none, &a, Sqrt), |x, _| x.sqrt());
    check("one", engine.apply(none, &a, One), |_, _| 1.0);
    check("minus", engine.apply(none, &a, BindSecond(Minus, H::exactly(3.0))), |x, _| x - 3.0);
    check("pow", engine.apply(none, &a, BindSecond(Pow, H::exactly(2.0))), |x, _| x * x);

    let is_less = engine.ewise_mult(none, &a, &b, Less).unwrap().into_dense().unwrap();
    assert!(is_less.into_iter().eq(xs.iter().zip(&ys).map(|(x, y)| x.real() < y.real())));
}

fn values_select_and_mask<H: Half>(engine: &Engine) {
    let values = [-2.0, -0.0, 0.0, 0.5, f64::NAN].map(H::exactly);
    let a = Matrix::from_dense(1, 5, values.to_vec()).unwrap();
    let columns = |it: Matrix<H>| it.iter().map(|(_, column, _)| column).collect::<Vec<_>>();
    assert_eq!(columns(engine.select(&a, Select::AtMost(values[1])).unwrap()), [0, 1, 2]);
    assert_eq!(columns(engine.apply(a.nonzeros(), &a, Abs).unwrap()), [0, 3, 4]);
    let one = Matrix::from_dense(1, 1, vec![values[3]]).unwrap();
    assert_eq!(columns(engine.mxm(a.nonzeros(), &one, &a, PlusTimes).unwrap()), [0, 3, 4]);
}

fn only_a_built_in_monoid_widens_halves(engine: &Engine) {
    let row = Matrix::from_dense(1, 4097, vec![f16::ONE; 4097]).unwrap().into();
    let plus = |of| untyped::Monoid::new("plus".parse().unwrap(), of).unwrap();
    let sum = |of| Calls(engine).reduce(&row, plus(of)).unwrap().cast::<f64>().unwrap();
    assert_eq!([Type::F16, Type::F32, Type::F64].map(sum), [4096.0, 4097.0, 4097.0]);

    let half = Type::F16.into();
    let first = |x: &[u8], _: &[u8], result: &mut [u8]| result.copy_from_slice(x);
    let first = Box::leak(Box::new(FunctionDescription::binary([half; 2], half, first)));
    let refused = untyped::Semiring::of(plus(Type::F16), untyped::Function::described(first));
    assert!(refused.unwrap_err().to_string().contains("f16 is summed in f32"));
}

fn tiles_carry_their_sums_in_f32(backend: Backend) {
    let engine = Engine::builder().backend(backend).memory_limit(1 << 17).build().unwrap();
    let entries = drawn([40, 2500], 1.0, 7);
    let a = stored::<bf16>([40, 2500], &entries, Format::Full);
    assert_eq!(engine.reduce(&a, Plus).unwrap().real(), bf16::nearest(entries.values().sum()));
    let by_row = summed(entries.iter().map(|(&(row, _), &value)| ((0, row), value)));
    let sums = engine.reduce_to_vector(Mask::NONE, &a, Plus).unwrap();
    assert_eq!(found_in(&sums), rounded::<bf16>(&by_row));
}
