//! Inputs that the CPU cuts into several tasks, or for which it has loops of their own.

use std::collections::BTreeSet;

use fastrand::Rng;
use warpblas::algebra::{Div, Max, Minus, Plus, PlusPair, PlusTimes, Scalar};
use warpblas::{Backend, Engine, Format, Mask, Matrix, Select, Vector};

use crate::backends::engine;
use crate::judge;
use crate::native::{Native, store};
use crate::oracle::{self, Semiring, Terms, Type, Value, binary, masked_product, product_terms};
use crate::scene::{Read, judge_exactly};
use crate::values::Storage;

const ALL: Mask = Mask::NONE;

/// Row `i` has up to `length(i)` entries, in the `reach` columns from `i` on, which wrap around.
fn drawn(
    of: Type,
    (rows, columns): (usize, usize),
    reach: usize,
    length: impl Fn(usize) -> usize,
) -> oracle::Matrix {
    let mut rng = Rng::with_seed((rows + reach + length(1)) as u64);
    let mut entries = Vec::new();
    for i in 0..rows {
        for _ in 0..length(i) {
            let value = Value::F64(f64::from(rng.i8(-9..9)) / 3.0).cast(of);
            entries.push(((i, (i + rng.usize(..reach)) % columns), value));
        }
    }
    oracle::Matrix { rows, columns, of, entries: entries.into_iter().collect() }
}

fn sparse<T: Native>(model: &oracle::Matrix) -> Matrix<T> {
    store(model, Storage::of(Format::Sparse)).unwrap()
}

fn bitmap(
    engine: &Engine,
    entries: impl Iterator<Item = (usize, f64)>,
    size: usize,
) -> Vector<f64> {
    engine.to_format(&Vector::from_entries(size, entries).unwrap(), Format::Bitmap).unwrap()
}

fn as_row(terms: Terms) -> Terms {
    terms.into_iter().map(|((i, _), terms)| ((0, i), terms)).collect()
}

#[test]
fn unions_of_many_tasks_agree() {
    let shape = (9000, 9000);
    let a = drawn(Type::I32, shape, 12, |i| if i % 5 == 0 { 0 } else { 9 });
    let mut nearly_a = a.clone();
    let (_, last) = nearly_a.entries.pop_last().unwrap();
    nearly_a.entries.insert((8999, 5000), last);
    for b in [&drawn(Type::I32, shape, 30, |i| i % 23), &nearly_a, &a] {
        let mut expected = a.entries.clone();
        for (&place, &y) in &b.entries {
            expected.entry(place).and_modify(|x| *x = binary("minus", *x, y)).or_insert(y);
        }
        let found = engine(Backend::Cpu).ewise_add(ALL, &sparse::<i32>(&a), &sparse(b), Minus);
        judge_exactly(found.unwrap().read(), shape, expected).unwrap();
    }
}

#[test]
fn column_sums_of_many_parts_agree_on_any_number_of_threads() {
    let engines =
        [1, 3].map(|it| Engine::builder().backend(Backend::Cpu).threads(it).build().unwrap());
    // Parts that span few columns each, and parts that have to be joined.
    for reach in [40, 100_000] {
        let model = drawn(Type::F32, (40_000, 100_001), reach, |i| 4 + i % 9);
        let a = sparse::<f32>(&model);
        let terms = as_row(model.transpose().reduce_rows("plus").1);
        let [one, other] = engines.each_ref().map(|engine| {
            engine.reduce_to_vector(ALL, a.transposed(), Plus).unwrap().read().unwrap().entries
        });
        judge::entries("plus", &one, &terms).unwrap();
        assert!(one == other);
        let highest = engines[1].reduce_to_vector(ALL, a.transposed(), Max).unwrap();
        judge::entries("max", &highest.read().unwrap().entries, &terms).unwrap();
    }
}

#[test]
fn a_column_whose_terms_cancel_keeps_its_entry() {
    // Column 1 cancels within a part, 2 between parts, and 3 has only zeros.
    let rows = 140_000;
    let others = [(0, 1, 5), (1, 1, -5), (0, 2, 7), (rows - 1, 2, -7), (9, 3, 0)];
    let a = Matrix::from_triplets(rows, 40, (0..rows).map(|i| (i, 0, 1)).chain(others)).unwrap();
    let sums = engine(Backend::Cpu).reduce_to_vector(ALL, a.transposed(), Plus).unwrap();
    assert_eq!(sums.to_entries().unwrap(), [(0, rows as i32), (1, 0), (2, 0), (3, 0)]);
}

#[test]
fn row_sums_of_many_tasks_agree() {
    let model = drawn(Type::F64, (9000, 500), 500, |i| [0, 1, 5, 45][i % 4]);
    let sums = engine(Backend::Cpu).reduce_to_vector(ALL, &sparse::<f64>(&model), Plus).unwrap();
    judge::entries("plus", &sums.read().unwrap().entries, &as_row(model.reduce_rows("plus").1))
        .unwrap();
}

fn times_dense<A: Native + Scalar, B: Native + Scalar>(length: usize, width: usize) {
    let a = drawn(A::OF, (600, 70), 70, |i| if i % 7 == 0 { 0 } else { length });
    let places = (0..70 * width).map(|at| (at / width, at % width, Value::I32(at as i32 % 11 - 3)));
    let b = oracle::Matrix::build((70, width), B::OF, places, None).unwrap();
    let terms =
        product_terms(&a, &b, Semiring { monoid: "plus", multiply: "times", domain: Type::F64 });
    let b = store::<B>(&b, Storage::of(Format::Full)).unwrap();
    let found = engine(Backend::Cpu).mxm(ALL, &sparse::<A>(&a), &b, PlusTimes.of::<f64>());
    judge::entries("plus", &found.unwrap().read().unwrap().entries, &terms).unwrap();
}

#[test]
fn dense_products_agree_at_each_width_and_with_casts() {
    for width in (1..10).chain([29]) {
        times_dense::<f64, f64>(3, width);
        times_dense::<f32, i16>(3, width);
    }
    times_dense::<f32, f64>(30, 1);
    times_dense::<f64, f32>(30, 1);
}

#[test]
fn the_gaps_of_a_vector_give_no_terms() {
    let cpu = engine(Backend::Cpu);
    let x = bitmap(cpu, [(0, 2.0), (1, -0.0)].into_iter(), 3);
    let rows: [&[(usize, f64)]; 5] = [
        &[(0, 3.0), (2, f64::INFINITY)],
        &[(1, 1.0), (2, 1.0)],
        &[(2, 1.0)],
        &[(0, f64::NAN), (2, 1.0)],
        &[(0, 4.0), (2, 1.0)],
    ];
    let entries =
        rows.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |&(j, it)| (i, j, it)));
    let a = Matrix::from_triplets(5, 3, entries).unwrap();
    let terms = [(0, 6.0), (1, -0.0), (3, f64::NAN), (4, 8.0)]
        .map(|(i, it)| ((0, i), vec![Value::F64(it)]));
    let found = cpu.mxv(ALL, &a, &x, PlusTimes).unwrap().read().unwrap();
    judge::entries("plus", &found.entries, &terms.into()).unwrap();

    let zero = bitmap(cpu, [(1, -0.0)].into_iter(), 3);
    assert!(cpu.reduce(&zero, Plus).unwrap().is_sign_negative());
}

#[test]
fn a_function_leaves_nothing_in_the_gaps_of_a_bitmap() {
    let cpu = engine(Backend::Cpu);
    let size = 35_003;
    let of_x = || (0..size).filter(|at| at % 3 != 0 || *at < 3000).map(|at| (at, at as f64));
    let x = bitmap(cpu, of_x(), size);
    let y = bitmap(cpu, (0..size).filter(|at| at % 1100 != 7).map(|at| (at, 2.0)), size);
    let halves = cpu.ewise_mult(ALL, &x, &y, Div).unwrap();
    let expected: Vec<_> =
        of_x().filter(|(at, _)| at % 1100 != 7).map(|(at, x)| (at, x / 2.0)).collect();
    assert!(halves.to_entries().unwrap() == expected);
    assert_eq!(cpu.reduce(&halves, Plus).unwrap(), expected.iter().map(|it| it.1).sum::<f64>());
}

#[test]
fn masked_products_of_short_rows_agree() {
    let cpu = engine(Backend::Cpu);
    let model = drawn(Type::I64, (6000, 6000), 14, |i| [2, 3, 0, 8, 3, 25, 1][i % 7]);
    let u = sparse::<i64>(&model);
    let expected = |multiply| {
        let semiring = Semiring { monoid: "plus", multiply, domain: Type::I64 };
        masked_product(&model, true, &model, &model.transpose(), semiring).0
    };
    let total = cpu.mxm_reduce(u.structure(), &u, u.transposed(), PlusPair).unwrap();
    assert_eq!(total.to_value(), expected("pair").reduce("plus"));
    let found = cpu.mxm(u.structure(), &u, u.transposed(), PlusTimes).unwrap();
    judge_exactly(found.read(), (6000, 6000), expected("times").entries).unwrap();
}

#[test]
fn selections_of_many_tasks_agree() {
    let shape = (301, 299);
    let model = drawn(Type::I16, shape, 299, |i| if i % 9 == 0 { 0 } else { 250 });
    for format in [Format::Hypersparse, Format::Sparse, Format::Bitmap] {
        let a = store::<i16>(&model, Storage::of(format)).unwrap();
        let positive = engine(Backend::Cpu).select(&a, Select::Greater(0));
        let expected = model.select(|_, _, value| value.whole() > 0);
        judge_exactly(positive.unwrap().read(), shape, expected.entries).unwrap();
        let upper = engine(Backend::Cpu).select(&a, Select::Upper);
        judge_exactly(upper.unwrap().read(), shape, model.select(|i, j, _| i < j).entries).unwrap();
    }
}

#[test]
fn a_mask_by_value_picks_the_rows_of_many_tasks() {
    let cpu = engine(Backend::Cpu);
    let rows = 40_003;
    let model = drawn(Type::F64, (rows, 50), 50, |i| i % 3);
    let mask = bitmap(
        cpu,
        (0..rows).step_by(3).map(|i| (i + i % 2, (i % 5) as f64)).filter(|it| it.0 < rows),
        rows,
    );
    let inside: BTreeSet<_> =
        mask.to_entries().unwrap().into_iter().filter(|it| it.1 != 0.0).map(|it| it.0).collect();
    let a = sparse::<f64>(&model);
    let ones = Vector::from_dense(vec![1.0; 50]).unwrap();
    for (mask, is_inside) in [(mask.nonzeros(), true), (!mask.nonzeros(), false)] {
        let allowed = model.select(|i, _, _| inside.contains(&i) == is_inside);
        let found = cpu.mxv(mask, &a, &ones, PlusTimes).unwrap().read().unwrap();
        judge::entries("plus", &found.entries, &as_row(allowed.reduce_rows("plus").1)).unwrap();
    }
}
