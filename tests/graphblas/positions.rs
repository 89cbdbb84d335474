//! The calls that go by position: `select` with offsets, `resize`, the Kronecker product, and
//! `assign` to one row or column.

use std::collections::BTreeMap;

use warpblas::algebra::{Binary, Minus, Second, Times};
use warpblas::{Backend, Engine, Mask, Matrix, Select, Update, Vector};

use crate::explore::Verdict;
use crate::native::Native;
use crate::oracle::{Type, binary};
use crate::scene::{Read, Scene, Side, judge_exactly};
use crate::series::Series;

on_every_backend!(
    selections_by_position_agree,
    a_vector_is_selected_by_its_index,
    resizing_agrees,
    kronecker_products_agree,
    a_large_kronecker_product_agrees,
    rows_and_columns_are_assigned_under_a_vectors_mask
);

type ByPosition = (fn(i64) -> Select<i16>, fn(i64, i64, i64) -> bool);

/// Each test, and whether it keeps row `i` and column `j` for the number `k`.
const TESTS: [ByPosition; 8] = [
    (Select::OnOrBelow, |i, j, k| j - i <= k),
    (Select::OnOrAbove, |i, j, k| j - i >= k),
    (Select::On, |i, j, k| j - i == k),
    (Select::Off, |i, j, k| j - i != k),
    (Select::RowAtMost, |i, _, k| i <= k),
    (Select::RowGreater, |i, _, k| i > k),
    (Select::ColumnAtMost, |_, j, k| j <= k),
    (Select::ColumnGreater, |_, j, k| j > k),
];

fn selections_by_position_agree(backend: Backend) {
    Scene::explore(backend, &[0, 1, 2, 3, 4, 5, 6, 7], (25, 24), |scene, number| {
        let (test, keeps) = TESTS[number];
        let (rows, columns) = (scene.side(), scene.side());
        let a = scene.matrix(Type::I16, &rows, &columns);
        let mask = scene.mask(&rows, &columns);
        let [i, j] = [&rows, &columns].map(|it| *scene.rng.choice(&it.used).unwrap_or(&0) as i64);
        let k = scene.rng.choice([j - i, j - i, i, j, 0, -1, i64::MIN, i64::MAX]).unwrap();
        let expected =
            a.model.select(|i, j, _| keeps(i as i64, j as i64, k) && mask.allows((i, j)));
        let way = scene.rng.u8(..);
        let engine = &scene.engine;
        let unused = &a;
        let found = mask.with(engine, |mask| {
            passed!(engine, way, a: i16, unused: i16 => { let _ = unused; engine.select_masked(mask, a, test(k)) })
        });
        judge_exactly(found, (rows.size, columns.size), expected.entries)
    });
}

fn a_vector_is_selected_by_its_index(engine: &Engine) {
    let vector = Vector::from_dense(vec![5, 6, 7]).unwrap();
    let kept = |test| engine.select(&vector, test).unwrap().to_dense(0).unwrap();
    assert_eq!([kept(Select::RowAtMost(1)), kept(Select::ColumnAtMost(1))], [[5, 6, 0]; 2]);
    assert_eq!([kept(Select::RowGreater(1)), kept(Select::ColumnGreater(1))], [[0, 0, 7]; 2]);
}

fn resizes<T: Native>(scene: &mut Scene) -> Verdict {
    let (rows, columns) = (scene.side(), scene.side());
    let a = scene.matrix(T::OF, &rows, &columns);
    let [height, width] = [&rows, &columns].map(|side| {
        let inside = *scene.rng.choice(&side.used).unwrap_or(&0);
        scene.rng.choice([0, inside, inside, side.size, 100, u32::MAX as usize]).unwrap()
    });
    let found = a.resident::<T>(&scene.engine).and_then(|mut resized| {
        scene.engine.resize(&mut resized, height, width)?;
        resized.read()
    });
    let expected = a.model.select(|i, j, _| i < height && j < width);
    judge_exactly(found, (height, width), expected.entries)
}

fn resizing_agrees(backend: Backend) {
    Scene::explore(backend, &[true, false], (50, 24), |scene, is_built_in| match is_built_in {
        true => resizes::<f32>(scene),
        false => resizes::<Series<u32, 3>>(scene),
    });
}

/// A side short enough that its product with another is within the limit.
fn factor_side(scene: &mut Scene) -> Side {
    std::iter::repeat_with(|| scene.side()).find(|side| side.size < 1 << 16).unwrap()
}

fn kronecker<T: Native>(
    scene: &mut Scene,
    name: &str,
    op: impl Binary<T, T, Output = T> + Copy,
) -> Verdict {
    let [a_rows, a_columns, b_rows, b_columns] = [(); 4].map(|()| factor_side(scene));
    let a = scene.matrix(T::OF, &a_rows, &a_columns);
    let b = scene.matrix(T::OF, &b_rows, &b_columns);
    let times = |outer: &Side, inner: &Side| {
        let blocks = outer.used.iter().map(|block| block * inner.size);
        let used = blocks.flat_map(|start| inner.used.iter().map(move |at| start + at)).collect();
        Side { size: outer.size * inner.size, used }
    };
    let (rows, columns) = (times(&a_rows, &b_rows), times(&a_columns, &b_columns));
    let mask = scene.mask(&rows, &columns);
    let mut expected = BTreeMap::new();
    for (&(i, j), &x) in &a.model.entries {
        for (&(k, l), &y) in &b.model.entries {
            expected.insert((i * b_rows.size + k, j * b_columns.size + l), binary(name, x, y));
        }
    }
    expected.retain(|&place, _| mask.allows(place));
    let way = scene.rng.u8(..);
    let engine = &scene.engine;
    let found = mask
        .with(engine, |mask| passed!(engine, way, a: T, b: T => engine.kronecker(mask, a, b, op)));
    judge_exactly(found, (rows.size, columns.size), expected)
}

fn kronecker_products_agree(backend: Backend) {
    Scene::explore(backend, &[0, 1, 2], (50, 8), |scene, kind| match kind {
        0 => kronecker::<f64>(scene, "minus", Minus),
        1 => kronecker::<u8>(scene, "times", Times),
        _ => kronecker::<Series<u8, 3>>(scene, "second", Second),
    });
}

/// It has several of the CPU's tasks, which start within rows.
fn a_large_kronecker_product_agrees(engine: &Engine) {
    let triangle = |side: usize, unit: u64| {
        let places = (0..side).flat_map(|i| (0..=i).map(move |j| (i, j)));
        let entries = places.map(|(i, j)| (i, j, unit * (i * side + j) as u64));
        Matrix::from_triplets(side, side, entries).unwrap()
    };
    let (a, b) = (triangle(25, 1000), triangle(29, 1));
    let c = engine.kronecker(Mask::NONE, &a, &b, warpblas::algebra::Plus).unwrap();
    assert_eq!(c.entries(), a.entries() * b.entries());
    let expected = |i: usize, j: usize| Some(a.get(i / 29, j / 29)? + b.get(i % 29, j % 29)?);
    assert!(c.iter().all(|(i, j, value)| expected(i, j) == Some(value)));

    let wide = Matrix::iso_full(1, 1 << 16, 1_u64).unwrap();
    let refusal = engine.kronecker(Mask::NONE, &wide, &wide, Times).unwrap_err();
    assert!(refusal.to_string().contains("past the limit"), "{refusal}");
}

/// The oracle sees a column's call as a row's, on the transpose.
fn assigns_to_a_line(scene: &mut Scene, is_column: bool) -> Verdict {
    let (lines, along) = (scene.side(), scene.side());
    let Some(&line) = scene.rng.choice(&lines.used) else { return Ok(()) };
    let old = scene.matrix(Type::I32, &lines, &along);
    let mask = scene.mask(&Side::packed(1), &along);
    let mut indices = along.used.clone();
    scene.rng.shuffle(&mut indices);
    indices.truncate(scene.rng.usize(..=indices.len()));
    let new = scene.row(Type::I32, &Side::packed(indices.len()));
    let accumulates = scene.rng.bool();
    let replaces = scene.rng.bool();

    let mut expected = old.model.select(|i, _, _| i != line);
    for &j in &along.used {
        let before = old.model.entries.get(&(line, j)).copied();
        let number = indices.iter().position(|&index| index == j);
        let value = match (before, number.and_then(|at| new.model.entries.get(&(0, at)))) {
            _ if !mask.allows((0, j)) => before.filter(|_| !replaces),
            (Some(before), Some(&new)) if accumulates => Some(binary("minus", before, new)),
            (_, Some(&new)) => Some(new),
            (_, None) => before.filter(|_| accumulates || number.is_none()),
        };
        expected.entries.extend(value.map(|value| ((line, j), value)));
    }
    // A full matrix has entries outside the indices in use.
    let is_unused = |j: usize| !along.used.contains(&j);
    let stays = |j: usize| !replaces || mask.allows((0, j));
    expected
        .entries
        .extend(old.model.select(|i, j, _| i == line && is_unused(j) && stays(j)).entries);

    let (old, expected) =
        if is_column { (old.transpose(), expected.transpose()) } else { (old, expected) };
    let engine = &scene.engine;
    let found = mask.with(engine, |mask| {
        let mut update: Update<i32> =
            if is_column { mask.at_column(&indices, line) } else { mask.at_row(line, &indices) };
        update = if accumulates { update.accumulate(Minus) } else { update };
        update = if replaces { update.replace() } else { update };
        let mut out = old.resident::<i32>(engine)?;
        engine.assign(&mut out, update, &new.vector::<i32>(engine)?)?;
        out.read()
    });
    judge_exactly(found, (expected.rows, expected.columns), expected.entries)
}

fn rows_and_columns_are_assigned_under_a_vectors_mask(backend: Backend) {
    Scene::explore(backend, &[false, true], (70, 20), assigns_to_a_line);
}
