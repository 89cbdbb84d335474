//! The element-wise operations, on every format and under every kind of mask.

use std::collections::BTreeMap;

use warpblas::algebra::*;
use warpblas::{Backend, BindFirst, BindSecond, Format, PerColumn, PerRow};

use crate::explore::Verdict;
use crate::judge;
use crate::native::{Native, with_type};
use crate::oracle::{self, Value, binary};
use crate::scene::{Read, Scene, Side, judge_exactly, judge_sums};
use crate::series::{PlusMinus, Series};
use crate::values::FORMATS;

on_every_backend!(
    unions_and_intersections_agree,
    bound_functions_agree,
    formats_change_nothing,
    reductions_to_vectors_agree
);

fn combines<T: Native>(
    scene: &mut Scene,
    is_union: bool,
    name: &str,
    op: impl Binary<T, T, Output = T> + Copy,
) -> Verdict {
    let is_vector = scene.rng.u8(..4) == 0;
    let (rows, columns) = (if is_vector { Side::packed(1) } else { scene.side() }, scene.side());
    let a = scene.matrix(T::OF, &rows, &columns);
    let b = scene.matrix(T::OF, &rows, &columns);
    let mask = scene.mask(&rows, &columns);
    let is_twice = scene.rng.u8(..8) == 0;
    let way = scene.rng.u8(..);
    let b = if is_twice { a.clone() } else { b };
    let mut expected = BTreeMap::new();
    for &place in
        a.model.entries.keys().chain(b.model.entries.keys()).filter(|&&place| mask.allows(place))
    {
        match (a.model.entries.get(&place), b.model.entries.get(&place)) {
            (Some(&x), Some(&y)) => expected.insert(place, binary(name, x, y)),
            (x, y) => x.or(y).filter(|_| is_union).and_then(|&lone| expected.insert(place, lone)),
        };
    }
    let engine = &scene.engine;
    let found = mask.with(engine, |mask| {
        macro_rules! call {
            ($a:expr, $b:expr) => {
                if is_union {
                    engine.ewise_add(mask, $a, $b, op)
                } else {
                    engine.ewise_mult(mask, $a, $b, op)
                }
            };
        }
        if is_vector {
            return call!(&a.vector::<T>(engine)?, &b.vector::<T>(engine)?)?.read();
        }
        if is_twice {
            let a = a.resident::<T>(engine)?;
            return call!(&a, &a)?.read();
        }
        passed!(engine, way, a: T, b: T => call!(a, b))
    });
    judge_exactly(found, (rows.size, columns.size), expected)
}

fn unions_and_intersections_agree(backend: Backend) {
    let topics: Vec<_> = (0..6).flat_map(|kind| [(kind, true), (kind, false)]).collect();
    Scene::explore(backend, &topics, (40, 40), |scene, (kind, is_union)| match kind {
        0 => combines::<f32>(scene, is_union, "minus", Minus),
        1 => combines::<i16>(scene, is_union, "max", Max),
        2 => combines::<bool>(scene, is_union, "lor", Lor),
        3 => combines::<u64>(scene, is_union, "pair", Pair),
        4 => combines::<Series<u8, 3>>(scene, is_union, "second", Second),
        _ if backend == Backend::Gpu => combines::<Series<u32, 3>>(scene, is_union, "first", First),
        _ => combines::<Series<u32, 3>>(
            scene,
            is_union,
            "plus",
            CustomMonoid::<PlusMinus<u32, 3>>::new(),
        ),
    });
}

/// `apply` with a scalar, a vector or the entries' places.
fn bound_functions_agree(backend: Backend) {
    Scene::explore(backend, &[0, 1, 2, 3, 4, 5, 6], (30, 40), |scene, kind| {
        let rows = scene.side();
        let columns = scene.side();
        let of = oracle::Type::I64;
        let a = scene.matrix(of, &rows, &columns);
        let mask = scene.mask(&rows, &columns);
        let scalar = scene.value(of);
        let by_row = scene.row(of, &rows);
        let by_column = scene.row(of, &columns);
        let way = scene.rng.u8(..);
        let entry = |(&(i, j), &x): (&(usize, usize), &Value)| {
            let value = match kind {
                0 => binary("minus", x, scalar),
                1 => binary("minus", scalar, x),
                2 => binary("minus", x, *by_row.model.entries.get(&(0, i))?),
                3 => binary("minus", *by_column.model.entries.get(&(0, j))?, x),
                4 => *by_column.model.entries.get(&(0, j))?,
                5 => Value::I64(i as i64),
                _ => Value::I64(j as i64),
            };
            mask.allows((i, j)).then_some(((i, j), value))
        };
        let engine = &scene.engine;
        let scalar = i64::from_value(scalar);
        let found = mask.with(engine, |mask| {
            let (rows, columns) = (by_row.vector::<i64>(engine)?, by_column.vector::<i64>(engine)?);
            let unused = &by_row;
            passed!(engine, way, a: i64, unused: i64 => match (kind, unused) {
                (0, _) => engine.apply(mask, a, BindSecond(Minus, scalar)),
                (1, _) => engine.apply(mask, a, BindFirst(Minus, scalar)),
                (2, _) => engine.apply(mask, a, BindSecond(Minus, PerRow(&rows))),
                (3, _) => engine.apply(mask, a, BindFirst(Minus, PerColumn(&columns))),
                (4, _) => engine.apply(mask, a, BindSecond(Second, PerColumn(&columns))),
                (5, _) => engine.apply(mask, a, RowIndex),
                _ => engine.apply(mask, a, ColumnIndex),
            })
        });
        judge_exactly(found, (rows.size, columns.size), a.model.entries.iter().filter_map(entry))
    });
}

fn formats_change_nothing(backend: Backend) {
    Scene::explore(backend, &FORMATS, (30, 30), |scene, format| {
        let shape @ (rows, columns) =
            (scene.rng.usize(..=scene.most), scene.rng.usize(..=scene.most));
        let a = scene.matrix(oracle::Type::U8, &Side::packed(rows), &Side::packed(columns));
        let fill = scene.value(oracle::Type::U8);
        let (engine, resident) =
            (&scene.engine, a.resident::<Series<u8, 3>>(&scene.engine).unwrap());
        let converted = engine.to_format(&resident, format);
        let entries = &a.model.entries;
        if format == Format::Full && entries.len() < rows * columns {
            assert!(converted.unwrap_err().to_string().contains("no gaps"));
        } else {
            assert_eq!(converted.as_ref().unwrap().format(), format);
            judge_exactly(converted.unwrap().read(), shape, entries.clone())?;
        }
        let full = engine.to_full(&resident, Native::from_value(fill)).unwrap();
        assert_eq!(full.format(), Format::Full);
        let places = (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j)));
        judge_exactly(full.read(), shape, places.map(|at| (at, *entries.get(&at).unwrap_or(&fill))))
    });
}

fn reductions_to_vectors_agree(backend: Backend) {
    use oracle::Type::{Bool, F32, F64, I16, U8};
    let topics =
        [("plus", F32), ("min", F64), ("max", F32), ("times", I16), ("any", U8), ("land", Bool)];
    Scene::explore(backend, &topics, (24, 60), |scene, (monoid, of)| {
        scene.monoid = monoid;
        let (rows, columns) = (scene.side(), scene.side());
        let a = scene.matrix(of, &rows, &columns);
        let mask = scene.mask(&Side::packed(1), &rows);
        let way = scene.rng.u8(..);
        let by_row =
            a.model.reduce_rows(monoid).1.into_iter().map(|((i, _), terms)| ((0, i), terms));
        let (terms, engine): (oracle::Terms, _) =
            (by_row.filter(|(place, _)| mask.allows(*place)).collect(), &scene.engine);
        with_type!(of, T => {
            let name = monoid.parse::<MonoidName>().unwrap().on::<T>().unwrap();
            let sums = || mask.with(engine, |mask| match way % 2 {
                0 => engine.reduce_to_vector(mask, &a.host::<T>()?, name),
                _ => engine.reduce_to_vector(mask, a.transpose().resident::<T>(engine)?.transposed(), name),
            });
            let found = judge_sums(monoid, of, (1, rows.size), &terms, || sums()?.read())?;
            // The vector has not been counted, and may have no entries.
            let total = engine.reduce(&sums().unwrap(), name).unwrap().to_value();
            judge::sum(monoid, total, &found.entries.iter().map(|entry| entry.1).collect::<Vec<_>>())
        })
    });
}
