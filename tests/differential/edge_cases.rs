//! Inputs that other libraries have got wrong, and results that are used again.

use warpblas::algebra::{Any, AnyPair, LorLand, Min, Plus, PlusPair, PlusTimes};
use warpblas::{Backend, Format, Matrix};

use crate::backends::engine;
use crate::values::FORMATS;

on_every_backend!(
    no_entries_give_an_empty_result,
    an_empty_inner_dimension_gives_the_right_shape,
    all_formats_give_the_same_result,
    many_matches_do_not_lose_the_entry,
    a_stored_zero_allows_only_structurally,
    three_entries_fit_in_huge_dimensions,
    a_result_serves_as_mask_and_operand,
    managed_resident_and_host_operands_mix,
);

fn listed<T: warpblas::algebra::Value>(c: warpblas::Result<Matrix<T>>) -> Vec<(usize, usize, T)> {
    c.unwrap().iter().collect()
}

fn counting() -> Matrix<i32> {
    Matrix::from_dense(2, 2, vec![1, 2, 3, 4]).unwrap()
}

const SQUARED: [(usize, usize, i32); 4] = [(0, 0, 7), (0, 1, 10), (1, 0, 15), (1, 1, 22)];

fn no_entries_give_an_empty_result(backend: Backend) {
    let engine = engine(backend);
    let full = counting();
    for format in [Format::Hypersparse, Format::Sparse, Format::Bitmap] {
        let none = Matrix::<i32>::from_triplets(2, 2, []).unwrap().to_format(format).unwrap();
        for [mask, a, b] in [[&none, &full, &full], [&full, &none, &full], [&full, &full, &none]] {
            assert_eq!(engine.mxm(mask.structure(), a, b, PlusTimes).unwrap(), none);
            assert_eq!(engine.mxm_reduce(mask.structure(), a, b, PlusTimes).unwrap(), 0);
        }
        assert_eq!(engine.reduce(&none, Min).unwrap(), i32::MAX);
        assert_eq!(engine.reduce(&none, Any).unwrap(), 0);
    }
}

fn an_empty_inner_dimension_gives_the_right_shape(backend: Backend) {
    let [a, b] = [(3, 0), (0, 5)].map(|(m, n)| Matrix::<f32>::from_dense(m, n, vec![]).unwrap());
    let mask = Matrix::iso_full(3, 5, true).unwrap();
    let c = engine(backend).mxm(mask.structure(), &a, &b, PlusTimes).unwrap();
    assert_eq!((c.rows(), c.columns(), c.entries()), (3, 5, 0));
}

fn all_formats_give_the_same_result(backend: Backend) {
    for format in FORMATS {
        let a = counting().to_format(format).unwrap();
        assert_eq!(listed(engine(backend).mxm(a.structure(), &a, &a, PlusTimes)), SQUARED);
    }
}

fn many_matches_do_not_lose_the_entry(backend: Backend) {
    let engine = engine(backend);
    let mask = Matrix::iso_full(1, 1, true).unwrap();
    for format in [Format::Sparse, Format::Full] {
        let row = Matrix::from_dense(1, 256, vec![true; 256]).unwrap().to_format(format).unwrap();
        let mask = mask.structure();
        let column = row.transposed();
        assert_eq!(listed(engine.mxm(mask, &row, column, PlusTimes)), [(0, 0, true)]);
        assert_eq!(listed(engine.mxm(mask, &row, column, LorLand)), [(0, 0, true)]);
        assert_eq!(listed(engine.mxm(mask, &row, column, PlusPair.of::<u8>())), [(0, 0, 0)]);
    }
}

fn a_stored_zero_allows_only_structurally(backend: Backend) {
    let engine = engine(backend);
    let a = counting();
    let mask = Matrix::from_triplets(2, 2, [(0, 0, 0.0), (0, 1, -0.0), (1, 0, f32::NAN)]).unwrap();
    assert_eq!(listed(engine.mxm(mask.structure(), &a, &a, PlusTimes)), SQUARED[..3]);
    assert_eq!(listed(engine.mxm(mask.nonzeros(), &a, &a, PlusTimes)), SQUARED[2..3]);
}

fn three_entries_fit_in_huge_dimensions(backend: Backend) {
    let engine = engine(backend);
    let size = 4_000_000_000;
    let middle = 3_000_000_000;
    let last = size - 1;
    let a = Matrix::from_triplets(size, size, [(0, middle, 2), (middle, last, 3), (0, last, 5)])
        .unwrap();
    let mask = a.structure();
    assert_eq!(listed(engine.mxm(mask, &a, &a, PlusTimes)), [(0, last, 6)]);
    assert_eq!(listed(engine.mxm(mask, &a, a.transposed(), PlusTimes)), [(0, middle, 15)]);
    assert_eq!(listed(engine.mxm(mask, a.transposed(), &a, PlusTimes)), [(middle, last, 10)]);
    assert_eq!(engine.reduce(&a, Plus).unwrap(), 10);
}

/// Removing zombies empties some rows that a hypersparse matrix still lists.
fn a_result_serves_as_mask_and_operand(backend: Backend) {
    let engine = engine(backend);
    let size = 40;
    let upper = (0..size).flat_map(|i| (i + 1..size).map(move |j| (i, j)));
    let upper = Matrix::iso_from_positions(size, size, upper, 1).unwrap();
    for format in [Format::Sparse, Format::Hypersparse] {
        let upper = engine.upload(&upper.to_format(format).unwrap()).unwrap();
        let two = engine.mxm(upper.structure(), &upper, &upper, AnyPair).unwrap();
        assert!(two.is_iso());
        let four = engine.mxm(two.nonzeros(), &two, &two, PlusTimes).unwrap();
        // k is at least 2 from both i and j.
        let expected =
            (0..size).flat_map(|i| (i + 4..size).map(move |j| (i, j, (j - i - 3) as i32)));
        assert_eq!(listed(four.download()), expected.collect::<Vec<_>>());
    }
}

fn managed_resident_and_host_operands_mix(backend: Backend) {
    let engine = engine(backend);
    for format in FORMATS {
        let host = counting().to_format(format).unwrap();
        let plain = engine.upload(&host).unwrap();
        let managed = engine.upload_managed(&host).unwrap();
        assert_eq!(managed.download().unwrap(), host);
        assert_eq!(listed(engine.mxm(plain.structure(), &host, &managed, PlusTimes)), SQUARED);
        let kept = engine.mxm(managed.structure(), &managed, &host, PlusTimes).unwrap();
        assert_eq!(listed(kept.download()), SQUARED);
    }
}
