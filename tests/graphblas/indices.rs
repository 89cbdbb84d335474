//! Each way to take or replace a part, what it costs, and the indices that are refused.

use std::collections::BTreeMap;

use warpblas::algebra::Plus;
use warpblas::{Backend, Engine, Error, Format, Mask, Matrix, Resident, Subscript, Vector};

use crate::scene::tuned;
use crate::trace::Trace;

on_every_backend!(
    long_lists_take_hubs_and_short_rows,
    a_large_part_of_a_full_matrix_keeps_its_order,
    rows_are_replaced_in_either_format,
    bad_vectors_of_indices_are_named,
    the_same_list_may_name_rows_and_columns,
);

type Entries = BTreeMap<(usize, usize), u32>;

/// A square of this side, in which row 0 is full and the others have up to three entries.
fn skewed(side: usize) -> Entries {
    let mut rng = fastrand::Rng::with_seed(side as u64);
    let hub = (0..side).map(|column| (0, column));
    let rest = (3..3 * side).map(|at| (at / 3, rng.usize(..side)));
    hub.chain(rest).zip(1..).collect()
}

/// The entries, with their rows and columns `step` apart.
fn stored(engine: &Engine, entries: &Entries, side: usize, step: usize) -> Resident<u32> {
    let triplets = entries.iter().map(|(&(i, j), &value)| (i * step, j * step, value));
    engine.upload(&Matrix::from_triplets(side * step, side * step, triplets).unwrap()).unwrap()
}

fn listed(matrix: &Resident<u32>) -> Vec<((usize, usize), u32)> {
    matrix.download().unwrap().iter().map(|(i, j, value)| ((i, j), value)).collect()
}

/// The part, by a look-up for each of its places.
fn part_of(entries: &Entries, rows: &[usize], columns: &[usize]) -> Vec<((usize, usize), u32)> {
    let places = (0..rows.len()).flat_map(|i| (0..columns.len()).map(move |j| (i, j)));
    places.filter_map(|(i, j)| Some(((i, j), *entries.get(&(rows[i], columns[j]))?))).collect()
}

fn long_lists_take_hubs_and_short_rows(backend: Backend) {
    const SIDE: usize = 600;
    let engine = &tuned(&Engine::new(backend).unwrap(), &[("list_upload_from", 100)]);
    let entries = skewed(SIDE);
    let mut rng = fastrand::Rng::with_seed(1);
    let rows: Vec<_> =
        (0..150).map(|at| if at % 70 == 5 { 0 } else { rng.usize(..SIDE) }).collect();
    let ascending: Vec<_> = (0..SIDE).step_by(2).collect();
    let mut shuffled = ascending.clone();
    rng.shuffle(&mut shuffled);
    let repeated: Vec<_> = (0..300).map(|_| rng.usize(..SIDE)).collect();
    // The step, the columns, and whether that takes marks, a radix sort and a sort of each row.
    let cases = [
        (1, &ascending, [true, false, false]),
        (1, &shuffled, [true, false, true]),
        (1, &repeated, [true, true, true]),
        (1 << 22, &ascending, [false, false, false]),
        (1 << 22, &shuffled, [false, true, true]),
    ];
    for (step, columns, ways) in cases {
        let a = stored(engine, &entries, SIDE, step);
        let spread = |list: &[usize]| list.iter().map(|at| at * step).collect::<Vec<_>>();
        let mut part = None;
        let trace = Trace::of(engine, || {
            part = Some(engine.extract(Mask::NONE, &a, &spread(&rows), &spread(columns)).unwrap());
        });
        assert_eq!(listed(&part.unwrap()), part_of(&entries, &rows, columns));
        if backend != Backend::Cpu {
            assert_eq!(
                ["list_mark", "sort_scatter", "rows_merge"].map(|it| trace.launched(it)),
                ways
            );
        }
    }
}

/// Rows of the part cross the CPU's tasks.
fn a_large_part_of_a_full_matrix_keeps_its_order(engine: &Engine) {
    let a = Matrix::from_dense(10, 300, (0..3000).collect()).unwrap();
    let rows: Vec<_> = (0..70).map(|at| at * 7 % 10).collect();
    let reversed: Vec<_> = (20..290).rev().collect();
    for (columns, meant) in
        [((&reversed).into(), reversed.clone()), (Subscript::from(20..290), (20..290).collect())]
    {
        let part = engine.extract(Mask::NONE, &a, &rows, columns).unwrap();
        let expected = rows.iter().flat_map(|i| meant.iter().map(move |j| (i * 300 + j) as u32));
        assert!(part.into_dense().unwrap().into_iter().eq(expected));
    }
}

fn rows_are_replaced_in_either_format(backend: Backend) {
    const SIDE: usize = 300;
    let engine = &Engine::new(backend).unwrap();
    let entries = skewed(SIDE);
    let rows = [SIDE - 1, 7, 0, 8];
    let sources = [0, 1, 2, 3];
    let mut expected = entries.clone();
    expected.retain(|(row, _), _| !rows.contains(row));
    let all: Vec<_> = (0..SIDE).collect();
    expected.extend(
        part_of(&entries, &sources, &all).into_iter().map(|((i, j), it)| ((rows[i], j), it)),
    );
    for (step, format) in [(1, Format::Sparse), (1 << 23, Format::Hypersparse)] {
        let mut a = stored(engine, &entries, SIDE, step);
        let new = engine.extract(Mask::NONE, &a, &sources.map(|at| at * step), ..).unwrap();
        let trace = Trace::of(engine, || {
            engine.assign(&mut a, Mask::NONE.at(&rows.map(|at| at * step), ..), &new).unwrap();
        });
        assert_eq!(listed(&a), listed(&stored(engine, &expected, SIDE, step)));
        assert_eq!(a.format(), format);
        assert!(backend == Backend::Cpu || trace.launched("splice_runs"));
        assert!(!trace.launched("combine"), "{trace:?}");
    }
}

fn bad_vectors_of_indices_are_named(engine: &Engine) {
    let eager = &tuned(engine, &[("list_upload_from", 0)]);
    let a = stored(engine, &skewed(4), 4, 1);
    let on_device =
        |list: Vec<i64>| engine.upload_vector(&Vector::from_dense(list).unwrap()).unwrap();
    let rows = |rows: Subscript| eager.extract(Mask::NONE, &a, rows, ..).err();
    let assigned = |rows: Subscript| {
        let three = Matrix::iso_full(3, 4, 1).unwrap();
        eager.assign(&mut a.clone(), Mask::NONE.at(rows, ..), &three).err()
    };
    let refusals = [
        (rows((&on_device(vec![0, 4, 9])).into()), "index 4 is outside a side of size 4"),
        (rows((&on_device(vec![1 << 32, 0])).into()), "index 4294967296 is outside"),
        (rows((&on_device(vec![3, -2])).into()), "index -2 is negative"),
        (rows((&Vector::iso_full(2, -1_i8).unwrap()).into()), "index -1 is negative"),
        (rows((&Vector::iso_full(1, u64::MAX).unwrap()).into()), "18446744073709551615 is outside"),
        (rows(Subscript::signed(&[0, -3])), "index -3 is negative"),
        (rows((&[0, 1 << 32]).into()), "index 4294967296 is outside"),
        (rows((&Vector::iso_full(2, 1.0).unwrap()).into()), "integers or bool, not f64"),
        (rows((&Vector::from_entries(2, [(1, 0)]).unwrap()).into()), "no gaps"),
        (rows((&Vector::iso_full(3, true).unwrap()).into()), "size 4, not 1 × 3"),
        (rows(a.structure().into()), "size 4, not 4 × 4"),
        (assigned((&on_device(vec![2, 0, 2])).into()), "index 2 twice"),
        (assigned((&[1, 3, 3]).into()), "index 3 twice"),
    ];
    for (error, words) in refusals {
        let message = error.expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}

fn the_same_list_may_name_rows_and_columns(engine: &Engine) {
    let entries = skewed(9);
    let list = [5, 0, 8];
    let square = engine.extract(Mask::NONE, &stored(engine, &entries, 9, 1), &list, &list).unwrap();
    assert_eq!(listed(&square), part_of(&entries, &list, &list));
    let tall = Matrix::iso_full(9, 8, 1).unwrap();
    assert!(engine.extract(Mask::NONE, &tall, &list, &list).is_err());

    let flags = Vector::from_entries(9, [(0, false), (3, true), (4, true)]).unwrap();
    let a = stored(engine, &entries, 9, 1);
    let part = engine.extract(Mask::NONE, &a, !flags.nonzeros(), &flags).unwrap();
    assert_eq!(listed(&part), part_of(&entries, &[0, 1, 2, 5, 6, 7, 8], &[3, 4]));
}

/// The most bytes that a call holds beside a matrix of this side, and the bytes of that matrix.
fn memory_of(side: usize, call: impl Fn(&Engine, &Resident<u32>)) -> [u64; 2] {
    let engine = &Engine::new(Backend::Emulator).unwrap();
    let a = stored(engine, &skewed(side), side, 1);
    let before = engine.usage().device_bytes;
    call(engine, &a);
    [engine.usage().peak_device_bytes - before, before]
}

#[test]
fn a_few_rows_take_memory_for_themselves_and_one_copy_to_assign() {
    let extract = |engine: &Engine, a: &Resident<u32>| {
        engine.extract(Mask::NONE, a, &[9, 4, 77], &[5, 3, 900]).unwrap();
        engine.extract(Mask::NONE, a, 10..20, ..).unwrap();
    };
    let [taken, _] = memory_of(20_000, extract);
    assert!(taken < 2000, "{taken}");
    let assign = |engine: &Engine, a: &Resident<u32>| {
        let update = (!a.structure()).accumulate(Plus).at(&[9, 4, 77], &[5, 3]);
        engine.assign(&mut a.clone(), update, 1).unwrap();
    };
    let [taken, matrix] = memory_of(3000, assign);
    assert!(taken < matrix + 2000, "{taken} beside {matrix}");
}

#[test]
fn indices_on_a_device_are_not_downloaded() {
    let engine = &Engine::new(Backend::Emulator).unwrap();
    let mut a = stored(engine, &skewed(500), 500, 1);
    let list = Vector::from_dense((0..300_i32).rev().collect()).unwrap();
    let list = engine.upload_vector(&list).unwrap();
    let trace = Trace::of(engine, || {
        let part = engine.extract(Mask::NONE, &a, &list, &list).unwrap();
        engine.assign(&mut a, Mask::NONE.accumulate(Plus).at(&list, &list), &part).unwrap();
    });
    assert!(trace.launched("list_narrow") && trace.largest("bytes") <= 16, "{trace:?}");
}

#[test]
fn a_part_that_a_device_cannot_hold_is_left_to_the_cpu() {
    let engine = Engine::builder().backend(Backend::Emulator).memory_limit(20_000).build().unwrap();
    let entries = skewed(300);
    let a = stored(&engine, &entries, 300, 1);
    let hubs = engine.upload_vector(&Vector::from_dense(vec![0; 40]).unwrap()).unwrap();
    let columns: Vec<_> = (0..300).rev().collect();
    let part = engine.extract(Mask::NONE, &a, &hubs, &columns).unwrap();
    assert_eq!(listed(&part), part_of(&entries, &[0; 40], &columns));
}

#[test]
fn repeats_past_any_memory_are_refused() {
    let side = 1 << 20;
    let hub = Matrix::iso_from_positions(1, side, (0..side).map(|at| (0, at)), 1).unwrap();
    let part = crate::backends::engine(Backend::Cpu).extract(Mask::NONE, &hub, &vec![0; side], ..);
    assert!(matches!(part, Err(Error::TooLarge { .. })));
}
