//! The CPU operations against loops over maps.

use std::collections::BTreeMap;

use super::*;
use crate::algebra::*;
use crate::ops::{mxm, reduce_rows::ReduceRows};
use crate::primitives::{reduce_on_cpu::reduce, transpose::on_cpu as transpose};
use crate::runtime::Op;
use crate::storage::Values;
use crate::{Format, Matrix};

type Cells<T> = BTreeMap<(usize, usize), T>;

const GAPPED: [Format; 3] = [Format::Hypersparse, Format::Sparse, Format::Bitmap];

/// `length(row)` draws in each row, from every `stride`th column, with values from -2 to 5.
fn drawn(
    [rows, columns]: [usize; 2],
    stride: usize,
    length: impl Fn(usize) -> usize,
) -> Matrix<i64> {
    let mut state = (rows * 31 + length(0)) as u64;
    let mut cells = Cells::new();
    for row in 0..rows {
        for _ in 0..length(row) {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let column = (state >> 33) as usize % columns * stride;
            cells.insert((row, column), (state >> 20 & 7) as i64 - 2);
        }
    }
    let triplets = cells.into_iter().map(|((i, j), value)| (i, j, value));
    Matrix::from_triplets(rows, columns * stride, triplets).unwrap()
}

/// Empty, short and hub rows, so that both passes and every kind of look-up run.
fn skewed(rows: usize, stride: usize) -> Matrix<i64> {
    drawn([rows, 2000], stride, |row| [0, 1, 7, 40, 150, 1500, 3][row % 7])
}

fn cells<T: Value>(matrix: &Matrix<T>) -> Cells<T> {
    matrix.iter().map(|(i, j, value)| ((i, j), value)).collect()
}

fn mapped<T: Value>(matrix: &Matrix<i64>, map: impl Fn(i64) -> T) -> Matrix<T> {
    let triplets = matrix.iter().map(|(i, j, value)| (i, j, map(value)));
    Matrix::from_triplets(matrix.rows(), matrix.columns(), triplets).unwrap()
}

fn scalar<T: Value>(values: Values) -> T {
    values.into_vec().unwrap()[0]
}

/// The `(k, A(i,k), B(j,k))` of each position that the mask allows by value.
fn terms([mask, a, b]: [&Matrix<i64>; 3]) -> Cells<Vec<(usize, i64, i64)>> {
    let a = cells(a);
    let shared = |i, j| {
        let row = a.range((i, 0)..(i + 1, 0));
        row.filter_map(|(&(_, k), &x)| Some((k, x, b.get(j, k)?))).collect::<Vec<_>>()
    };
    let allowed = mask.iter().filter(|entry| entry.2 != 0);
    allowed.map(|(i, j, _)| ((i, j), shared(i, j))).filter(|(_, terms)| !terms.is_empty()).collect()
}

fn product<A: Value, B: Value, S: Semiring<A, B>>(
    mask: &Matrix<i64>,
    a: &Matrix<A>,
    b: &Matrix<B>,
    semiring: S,
) -> (Cells<S::Output>, S::Output) {
    let mask = mask.raw();
    let a = a.raw();
    let b = b.raw();
    let semiring = &RawSemiring::of(&semiring);
    let product =
        Product { mask, structural: false, a, b, semiring, origin: [100, 200], window: None };
    (cells(&Matrix::from_raw(dot(&product).unwrap())), scalar(dot_total(&product).unwrap()))
}

struct Distance;

impl UserMonoid for Distance {
    type Value = i64;
    const IDENTITY: i64 = 0;
    fn add(a: i64, b: i64) -> i64 {
        a + b
    }
}

impl UserSemiring for Distance {
    type A = i64;
    type B = i64;
    type Monoid = Self;
    fn multiply(a: i64, b: i64) -> i64 {
        (a - 2 * b).abs()
    }
}

fn check_products([mask, a, b]: [&Matrix<i64>; 3]) {
    let terms = terms([mask, a, b]);
    assert!(!terms.is_empty());
    let sums = |term: fn([i64; 3], i64, i64) -> i64| {
        let sum = |(&(i, j), terms): (&(usize, usize), &Vec<_>)| {
            let term = |&(k, x, y)| term([i, k, j].map(|n: usize| n as i64), x, y);
            ((i, j), terms.iter().map(term).sum())
        };
        let sums: Cells<i64> = terms.iter().map(sum).collect();
        let total = sums.values().sum();
        (sums, total)
    };
    assert_eq!(product(mask, a, b, PlusPair), sums(|_, _, _| 1));
    assert_eq!(product(mask, a, b, PlusSecond), sums(|_, _, y| y));
    assert_eq!(product(mask, a, b, Pairing::new(Plus, Minus)), sums(|_, x, y| x - y));
    assert_eq!(product(mask, a, b, Pairing::new(Plus, FirstJ)), sums(|at, _, _| at[1]));
    assert_eq!(product(mask, a, b, Pairing::new(Plus, SecondJ)), sums(|at, _, _| at[2] + 200));
    let custom = CustomSemiring::<Distance>::new();
    assert_eq!(product(mask, a, b, custom), sums(|_, x, y| (x - 2 * y).abs()));
    assert_eq!(product(mask, a, b, AnyPair), (terms.keys().map(|&at| (at, 1)).collect(), 1));

    let (x, y) = (mapped(a, |x| x as f32), mapped(b, |y| y as i8));
    assert_eq!(product(mask, &x, &y, PlusTimes.of::<i64>()), sums(|_, x, y| x * y));
    let truths = terms.iter().map(|(&at, terms)| (at, terms.iter().any(|t| t.1 * t.2 != 0)));
    assert_eq!(product(mask, a, b, LorLand.of::<bool>()).0, truths.collect());
}

#[test]
fn products_agree_in_every_format_with_gaps() {
    let mask = drawn([15, 16], 1, |_| 20);
    let a = skewed(15, 1);
    let b = skewed(16, 1);
    for (x, y) in GAPPED.into_iter().flat_map(|x| GAPPED.map(|y| (x, y))) {
        check_products([
            &mask.to_format(y).unwrap(),
            &a.to_format(x).unwrap(),
            &b.to_format(y).unwrap(),
        ]);
    }
}

#[test]
fn full_and_iso_matrices_mix_with_the_rest() {
    let full = |rows| drawn([rows, 301], 1, |_| 5000).to_format(Format::Full).unwrap();
    let iso = |rows| Matrix::iso_full(rows, 301, 3).unwrap();
    let sparse = |rows| drawn([rows, 301], 1, |row| row * 50);
    let kinds: [&dyn Fn(usize) -> Matrix<i64>; 3] = [&full, &iso, &sparse];
    let mask = Matrix::iso_full(4, 5, 1).unwrap();
    for (a, b) in kinds.into_iter().flat_map(|a| kinds.map(|b| (a(4), b(5)))) {
        check_products([&mask, &a, &b]);
    }
    let floats = |rows| mapped(&full(rows), |x| x as f32).to_format(Format::Full).unwrap();
    let exact = product(&mask, &full(4), &full(5), PlusTimes.of::<f32>());
    assert_eq!(product(&mask, &floats(4), &floats(5), PlusTimes), exact);
}

#[test]
fn a_huge_inner_dimension_needs_no_huge_table() {
    for stride in [1 << 15, 2_000_003] {
        check_products([&drawn([15, 16], 1, |_| 20), &skewed(15, stride), &skewed(16, stride)]);
    }
}

#[test]
fn an_empty_inner_dimension_gives_no_entries_and_the_identity() {
    let mask = Matrix::iso_full(2, 2, 1).unwrap();
    let none = Matrix::from_dense(2, 0, vec![]).unwrap();
    assert_eq!(product(&mask, &none, &none, MinPlus), (Cells::new(), u8::MAX));
}

#[test]
fn results_do_not_depend_on_the_threads() {
    let mask = drawn([300, 300], 1, |_| 100);
    let a = mapped(&skewed(300, 1), |x| x as f32 / 7.0);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let any = product(&mask, &a, &a, Pairing::new(Any, Times));
            let whole = reduce(a.raw(), &RawMonoid::of::<f32>(&Plus)).unwrap();
            (product(&mask, &a, &a, PlusTimes), any, scalar::<f32>(whole))
        })
    };
    assert_eq!(on(1), on(5));
}

#[test]
fn tallies_count_each_term_at_its_three_entries() {
    let u = mapped(&drawn([400, 400], 1, |row| [0, 3, 20, 600][row % 4]), |_| 1i64);
    let mut expected = [(); 3].map(|()| cells(&mapped(&u, |_| 0u32)));
    for ((i, j), terms) in terms([&u; 3]) {
        for (k, ..) in terms {
            for (counts, at) in expected.iter_mut().zip([(i, j), (i, k), (j, k)]) {
                *counts.get_mut(&at).unwrap() += 1;
            }
        }
    }
    let [m, a, b] = expected.map(|counts| counts.into_values().collect::<Vec<_>>());
    let sums: Vec<_> = (0..m.len()).map(|at| m[at] + a[at] + b[at]).collect();
    let inputs = || [(); 3].map(|()| u.raw().clone());
    let counts = |tallies: Vec<crate::storage::Array>| -> Vec<Vec<u32>> {
        tallies.iter().map(|tally| tally.values().unwrap().into_vec().unwrap()).collect()
    };
    assert!(counts(mxm::Tally::<3>.on_cpu(inputs()).unwrap()) == [m, a, b]);
    assert!(counts(mxm::Tally::<1>.on_cpu(inputs()).unwrap()) == [sums]);
}

#[test]
fn reductions_and_transposes_agree_in_every_format() {
    let valued = skewed(300, 1);
    let iso = Matrix::iso_from_positions(300, 2000, cells(&valued).into_keys(), 3).unwrap();
    let full = Matrix::from_dense(2, 40_000, (0..80_000).collect()).unwrap();
    let gapped =
        GAPPED.map(|format| [&valued, &iso].map(|matrix| matrix.to_format(format).unwrap()));
    for matrix in gapped.iter().flatten().chain([&full]) {
        let mut sums = Cells::new();
        matrix.iter().for_each(|(i, _, value)| *sums.entry((i, 0)).or_insert(0) += value);
        let raw = matrix.raw();
        let plus = &RawMonoid::of::<i64>(&Plus);
        assert_eq!(scalar::<i64>(reduce(raw, plus).unwrap()), sums.values().sum::<i64>());
        assert_eq!(
            cells(&Matrix::from_raw(
                ReduceRows { monoid: *plus, each: None, may_be_dense: false }
                    .on_cpu([raw.clone()])
                    .unwrap()
                    .to_host()
                    .unwrap()
            )),
            sums
        );
        let swapped: Cells<i64> = matrix.iter().map(|(i, j, value)| ((j, i), value)).collect();
        let transposed = Matrix::<i64>::from_raw(transpose(raw).unwrap());
        assert!(transposed.iter().map(|(i, j, value)| ((i, j), value)).eq(swapped));
    }
}
