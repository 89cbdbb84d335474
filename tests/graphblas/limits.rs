//! What is refused, and what is split to fit.

use warpblas::algebra::*;
use warpblas::{Backend, BindSecond, Engine, Error, Mask, Matrix, PerRow, Result, Vector};

on_every_backend!(
    bad_arguments_are_named_and_change_nothing,
    a_result_that_no_memory_holds_is_refused_with_its_size
);

fn bad_arguments_are_named_and_change_nothing(engine: &Engine) {
    let a = Matrix::from_dense(2, 3, vec![1; 6]).unwrap();
    let none = Mask::NONE;
    let two = Vector::from_dense(vec![1, 2]).unwrap();
    let three = Vector::<i32>::new(3).unwrap();
    let mut out = two.clone();
    let backwards = std::ops::Range { start: 2, end: 1 };
    let refusals = [
        (engine.mxv(none, &a, &two, PlusTimes).err(), "2 × 3 matrix and a vector of size 2"),
        (engine.vxm(none, &three, &a, PlusTimes).err(), "2 × 3 matrix and a vector of size 3"),
        (engine.vxm(two.structure(), &two, &a, PlusTimes).err(), "mask is 1 × 2"),
        (engine.resize(&mut two.clone(), 2, 2).err(), "a vector is one row"),
        (engine.mxm(!two.structure(), &a, a.transposed(), PlusTimes).err(), "mask is 1 × 2"),
        (engine.mxm(none, &a, &a, PlusTimes).err(), "inner dimensions"),
        (engine.ewise_add(none, &two, &three, Plus).err(), "1 × 2, and 1 × 3"),
        (engine.ewise_mult(none, &a, a.transposed(), Plus).err(), "2 × 3, and 3 × 2"),
        (engine.apply(three.structure(), &two, Abs).err(), "mask is 1 × 3"),
        (engine.apply(none, &a, BindSecond(Plus, PerRow(&three))).err(), "each of 2 rows"),
        (engine.extract(none, &a, &[2], ..).err(), "index 2"),
        (engine.extract(none, &a, .., 1..4).err(), "1..4"),
        (engine.extract(none, &a, backwards, ..).err(), "backwards"),
        (engine.extract_row(none, &a, usize::MAX, ..).err(), "outside"),
        (engine.diag(&two, i64::MIN).err(), "past the limit"),
        (engine.transpose(&two).err(), "one row"),
        (engine.assign(&mut out, none, &three).err(), "1 × 3 values to 1 × 2 places"),
        (engine.assign(&mut out, none.at_indices(&[1, 1]), &two).err(), "index 1 twice"),
        (engine.assign(&mut out, three.structure(), 7).err(), "mask is 1 × 3"),
        (Vector::<u8>::new(1 << 32).err(), "past the limit"),
    ];
    for (error, words) in refusals {
        let message = error.expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(out.to_dense(0).unwrap(), [1, 2]);
}

fn a_result_that_no_memory_holds_is_refused_with_its_size(engine: &Engine) {
    let side = 1 << 19;
    let column = Matrix::from_triplets(side, 1, (0..side).map(|i| (i, 0, i as f64))).unwrap();
    let error = engine.mxm(Mask::NONE, &column, column.transposed(), PlusTimes).unwrap_err();
    assert!(
        matches!(error, Error::TooLarge { .. })
            && error.to_string().contains("274877906944 entries"),
        "{error}"
    );

    let corner = Matrix::from_triplets(1 << 30, 1 << 30, [(0, 0, 1.0)]).unwrap();
    let mut out = corner.clone();
    let wide = Matrix::iso_full(1, 1 << 30, 1.0).unwrap();
    for error in [
        engine.to_full(&corner, 0.0).err(),
        engine.assign(&mut out, !corner.structure(), 2.0).err(),
        engine.assign(&mut out, Mask::NONE.at(1..1 << 30, ..), 2.0).err(),
        engine.mxm(Mask::NONE, &column, &wide, PlusTimes).err(),
    ] {
        assert!(matches!(error, Some(Error::TooLarge { .. })), "{error:?}");
    }
    assert_eq!(out, corner);
}

#[test]
fn a_memory_limit_splits_each_operation_by_rows() {
    const LIMIT: u64 = 100_000;
    let entries = |rows: usize| {
        (0..rows)
            .flat_map(|i| (0..4).map(move |step| (i, (i + 7 * step) % 40, (i % 5 + step) as i64)))
    };
    let a = Matrix::from_triplets(3000, 40, entries(3000)).unwrap();
    let b = Matrix::from_triplets(40, 40, entries(40)).unwrap();
    let x = Vector::from_dense((0..40).collect()).unwrap();
    let dense = Matrix::from_dense(40, 3, (0..120).collect()).unwrap();
    let column = |engine: &Engine, vector| engine.diag(&vector, 0)?.download();
    type Operation<'a> = &'a dyn Fn(&Engine) -> Result<Matrix<i64>>;
    let operations: [Operation; 6] = [
        &|engine| engine.mxm(!a.structure(), &a, &b, PlusTimes),
        &|engine| engine.mxm(Mask::NONE, &a, &dense, Pairing::new(Max, FirstI)),
        &|engine| column(engine, engine.mxv(Mask::NONE, &a, &x, PlusTimes)?),
        &|engine| engine.ewise_add(Mask::NONE, &a, &a, Plus),
        &|engine| engine.apply(Mask::NONE, &a, RowIndex),
        &|engine| column(engine, engine.reduce_to_vector(Mask::NONE, &a, Plus)?),
    ];
    for (number, operation) in operations.into_iter().enumerate() {
        let engine =
            Engine::builder().backend(Backend::Emulator).memory_limit(LIMIT).build().unwrap();
        assert_eq!(
            operation(&engine).unwrap(),
            operation(crate::backends::engine(Backend::Cpu)).unwrap()
        );
        let usage = engine.usage();
        assert!(
            usage.tiles > 1 && usage.peak_device_bytes <= LIMIT,
            "operation {number}: {usage:?}"
        );
    }
}
