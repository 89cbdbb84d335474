//! Building, transposing, selecting, reducing by row and relabelling.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use warpblas::algebra::{CustomMonoid, MonoidName, Plus, Scalar, UserMonoid, UserValue};
use warpblas::{Backend, Engine, Format, Mask, Matrix, Repeats, Select};

use crate::backends::engine;
use crate::oracle::{self, Value};
use crate::setup::check;

on_every_backend!(
    build_merges_repeats,
    build_names_the_first_repeat,
    transpose_agrees_with_the_oracle,
    a_transposed_bitmap_is_written_whole,
    select_by_place_agrees_with_the_oracle,
    select_by_value_compares_as_rust_does,
    reduce_to_vector_agrees_with_the_oracle,
    a_float_hub_row_sums_to_the_same_bits,
    relabelling_orders_rows_by_length,
    user_values_are_moved_but_not_compared,
    bad_shapes_are_refused,
);

const HUGE: usize = 4_000_000_000;

#[derive(Clone, Debug)]
struct Input {
    shape: (usize, usize),
    /// With repeats.
    triplets: Vec<(usize, usize, i16)>,
    format: Format,
    iso: bool,
}

/// The counts straddle a warp, a warp's part of a sort tile, and a tile. The first row is a hub.
fn inputs(square: bool) -> impl Strategy<Value = Input> {
    let side = || select(vec![1, 2, 31, 33, 70, 257, 700, 70_000, HUGE]);
    let count = select(vec![0, 1, 31, 33, 100, 383, 385, 1000, 3072, 3073, 7000]);
    let shape = (side(), side()).prop_map(move |(m, n)| (m, if square { m } else { n }));
    (shape, count).prop_flat_map(|(shape, count)| {
        let triplet = (prop_oneof![1 => Just(0), 2 => 0..shape.0], 0..shape.1, -3..4_i16);
        (vec(triplet, count), select(Format::ALL), prop::bool::weighted(0.25))
            .prop_map(move |(triplets, format, iso)| Input { shape, triplets, format, iso })
    })
}

impl Input {
    fn merged(&self, monoid: &str) -> oracle::Matrix {
        let triplets = self.triplets.iter().map(|&(i, j, value)| (i, j, value.into()));
        oracle::Matrix::build(self.shape, oracle::Type::I16, triplets, Some(monoid)).unwrap()
    }

    /// The matrix, in the format if its shape allows, and the oracle's copy.
    fn matrices(&self) -> (Matrix<i16>, oracle::Matrix) {
        let (rows, columns) = self.shape;
        let mut entries = self.merged("any").entries;
        let format = match self.format {
            _ if rows == HUGE => Format::Hypersparse,
            Format::Bitmap | Format::Full if rows * columns > 30_000 => Format::Sparse,
            format => format,
        };
        for at in (0..rows * columns).take_while(|_| format == Format::Full) {
            entries.entry((at / columns, at % columns)).or_insert(Value::I16(at as i16));
        }
        let matrix = if self.iso {
            Matrix::iso_from_positions(rows, columns, entries.into_keys(), 3)
        } else {
            let triplets = entries.into_iter().map(|((i, j), value)| (i, j, value.whole() as i16));
            Matrix::from_triplets(rows, columns, triplets)
        };
        let matrix = matrix.unwrap().to_format(format).unwrap();
        let copy = as_oracle(&matrix);
        (matrix, copy)
    }
}

/// Also checks that the entries come in order, and are as many as the matrix says.
fn as_oracle(matrix: &Matrix<i16>) -> oracle::Matrix {
    assert!(matrix.iter().is_sorted_by(|a, b| (a.0, a.1) < (b.0, b.1)));
    assert_eq!(matrix.iter().count(), matrix.entries());
    let triplets = matrix.iter().map(|(i, j, value)| (i, j, value.into()));
    let shape = (matrix.rows(), matrix.columns());
    oracle::Matrix::build(shape, oracle::Type::I16, triplets, None).unwrap()
}

fn build_merges_repeats(engine: &Engine) {
    check(engine, 80, (inputs(false), select(vec!["plus", "min"])), |(input, name)| {
        let (rows, columns) = input.shape;
        let monoid = name.parse::<MonoidName>().unwrap();
        let repeats = Repeats::merge(monoid.on().unwrap());
        let built = engine.build(rows, columns, input.triplets.clone(), repeats).unwrap();
        assert_eq!(as_oracle(&built.download().unwrap()), input.merged(name));
    });
}

fn build_names_the_first_repeat(engine: &Engine) {
    let triplets = [(2, 1, 1), (0, 0, 2), (2, 1, 3), (0, 0, 4)];
    let error = engine.build(3, 3, triplets, Repeats::ERROR).unwrap_err();
    assert_eq!(error.to_string(), "entries 0 and 2 are both at (2, 1)");
    let built = engine.build(3, 3, triplets.into_iter().take(2), Repeats::ERROR).unwrap();
    assert!(built.download().unwrap().iter().eq([(0, 0, 2), (2, 1, 1)]));
}

fn transpose_agrees_with_the_oracle(engine: &Engine) {
    check(engine, 120, inputs(false), |input| {
        let (matrix, expected) = input.matrices();
        let transposed = engine.transpose(&matrix).unwrap();
        assert_eq!(as_oracle(&transposed), expected.transpose());
        assert_eq!(transposed.is_iso(), matrix.is_iso());
        if matches!(matrix.format(), Format::Bitmap | Format::Full) {
            assert_eq!(transposed.format(), matrix.format());
        }
    });
}

fn a_transposed_bitmap_is_written_whole(engine: &Engine) {
    let triplets = (0..45).map(|i| (i, i * 7 % 37, 5_i16));
    let bitmap =
        Matrix::from_triplets(45, 37, triplets).unwrap().to_format(Format::Bitmap).unwrap();
    // The emulator refuses to download a gap that was never written.
    let transposed = engine.transpose(&bitmap).unwrap();
    assert_eq!(as_oracle(&transposed), as_oracle(&bitmap).transpose());
}

fn select_by_place_agrees_with_the_oracle(engine: &Engine) {
    let tests = select(vec![Select::Lower, Select::Upper, Select::OffDiagonal, Select::Less(1)]);
    check(engine, 120, (inputs(false), tests), |(input, test)| {
        let (matrix, all) = input.matrices();
        let expected = all.select(|i, j, value| match test {
            Select::Lower => j < i,
            Select::Upper => j > i,
            Select::OffDiagonal => j != i,
            _ => value.whole() < 1,
        });
        assert_eq!(as_oracle(&engine.select(&matrix, test).unwrap()), expected);
    });
}

fn select_by_value_compares_as_rust_does(engine: &Engine) {
    fn every_test<T: Scalar>(engine: &Engine, values: &[T]) {
        use Ordering::{Equal, Greater, Less};
        let row = Matrix::from_dense(1, values.len(), values.to_vec()).unwrap();
        for &bound in values {
            for (test, passing) in [
                (Select::Equal(bound), &[Some(Equal)][..]),
                (Select::NotEqual(bound), &[Some(Less), Some(Greater), None]),
                (Select::Less(bound), &[Some(Less)]),
                (Select::AtMost(bound), &[Some(Less), Some(Equal)]),
                (Select::Greater(bound), &[Some(Greater)]),
                (Select::AtLeast(bound), &[Some(Greater), Some(Equal)]),
            ] {
                let passes = |&j: &usize| passing.contains(&values[j].partial_cmp(&bound));
                let kept = engine.select(&row, test).unwrap();
                let expected = (0..values.len()).filter(passes);
                assert!(kept.iter().map(|(_, j, _)| j).eq(expected), "{test:?}");
            }
        }
    }
    every_test(engine, &[false, true]);
    every_test(engine, &[i8::MIN, -1, i8::MAX]);
    every_test(engine, &[0, u64::MAX - 1, u64::MAX]);
    every_test(engine, &[-1.5, -0.0, 0.0, f32::NAN]);
    every_test(engine, &[f64::NEG_INFINITY, 1.0, 1.0 + f64::EPSILON]);
}

fn reduce_to_vector_agrees_with_the_oracle(engine: &Engine) {
    check(engine, 120, (inputs(false), select(vec!["plus", "any"])), |(input, name)| {
        let (matrix, all) = input.matrices();
        let monoid = name.parse::<MonoidName>().unwrap().on().unwrap();
        let sums = engine.reduce_to_vector(Mask::NONE, &matrix, monoid).unwrap();
        let column = sums.to_entries().unwrap().into_iter().map(|(row, sum)| (row, 0, sum));
        let sums = as_oracle(&Matrix::from_triplets(sums.size(), 1, column).unwrap());
        let (expected, terms) = all.reduce_rows(name);
        if name == "any" {
            assert!(sums.entries.keys().eq(terms.keys()));
            assert!(sums.entries.iter().all(|(at, sum)| terms[at].contains(sum)));
        } else {
            assert_eq!(sums, expected);
        }
    });
}

fn a_float_hub_row_sums_to_the_same_bits(engine: &Engine) {
    let term = |j: usize| 1.0 / (j + 1) as f32;
    let triplets = (0..20_000).map(|j| (1, j, term(j))).chain([(0, 0, 2.0), (2, 0, 3.0)]);
    let matrix = Matrix::from_triplets(3, 20_000, triplets).unwrap();
    // Many warps leave more pieces of the row than one step of the second pass takes.
    let engine = engine.with_tuning("warps", 1000);
    let by_row =
        || engine.reduce_to_vector(Mask::NONE, &matrix, Plus).unwrap().to_dense(0.0).unwrap();
    let sums = by_row();
    let exact: f64 = (0..20_000).map(|j| f64::from(term(j))).sum();
    assert!((f64::from(sums[1]) - exact).abs() < 1e-4);
    assert_eq!((sums[0], sums[2]), (2.0, 3.0));
    assert_eq!(by_row(), sums);
}

fn relabelling_orders_rows_by_length(engine: &Engine) {
    check(engine, 60, inputs(true), |input| {
        let (matrix, before) = input.matrices();
        let side = input.shape.0;
        let (relabelled, labels) =
            engine.relabel_by_degree(&engine.upload(&matrix).unwrap()).unwrap();
        let new = |old| labels.new_index(old).unwrap();
        let moved = before.entries.iter().map(|(&(i, j), &value)| ((new(i), new(j)), value));
        let expected = oracle::Matrix { entries: moved.collect(), ..before };
        assert_eq!(as_oracle(&relabelled.download().unwrap()), expected);

        let ends = (0..side.min(500)).chain(side.saturating_sub(8000).max(500)..side);
        let olds: Vec<usize> = ends.clone().map(|new| labels.old_index(new).unwrap()).collect();
        assert!(olds.iter().map(|&old| new(old)).eq(ends));
        assert!(olds.is_sorted_by_key(|&old| (before.row(old).count(), old)));
        assert_eq!((labels.new_index(side), labels.old_index(side)), (None, None));
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Tallies([u32; 3]);

impl UserValue for Tallies {}

impl UserMonoid for Tallies {
    type Value = Self;
    const IDENTITY: Self = Self([0; 3]);

    fn add(a: Self, b: Self) -> Self {
        Self([0, 1, 2].map(|part| a.0[part] + b.0[part]))
    }
}

fn user_values_are_moved_but_not_compared(engine: &Engine) {
    let values = (0..6).map(|at| Tallies([at, 1, 2 * at])).collect();
    let full = Matrix::from_dense(2, 3, values).unwrap();
    for matrix in [full.to_format(Format::Sparse).unwrap(), full] {
        let lower = engine.select(&engine.transpose(&matrix).unwrap(), Select::Lower).unwrap();
        let expected = [(1, 0, [1, 1, 2]), (2, 0, [2, 1, 4]), (2, 1, [5, 1, 10])];
        assert!(lower.iter().map(|(i, j, value)| (i, j, value.0)).eq(expected));
        let error = engine.select(&matrix, Select::Equal(Tallies::IDENTITY)).unwrap_err();
        assert!(error.to_string().contains("no order"), "{error}");
    }
}

#[test]
fn a_users_monoid_merges_repeats_and_reduces_rows() {
    for engine in [Backend::Cpu, Backend::Emulator].map(engine) {
        let monoid = CustomMonoid::<Tallies>::new();
        let triplets = (0..300).map(|at| (at % 2, at % 100, Tallies([1, at as u32, 0])));
        let built = engine.build(2, 100, triplets, Repeats::merge(monoid)).unwrap();
        assert_eq!(built.download().unwrap().get(1, 1), Some(Tallies([3, 303, 0])));
        let sums = engine.reduce_to_vector(Mask::NONE, &built, monoid).unwrap();
        assert_eq!(sums.get(1).unwrap(), Some(Tallies([150, 22_500, 0])));
    }
}

fn bad_shapes_are_refused(engine: &Engine) {
    let outside = engine.build(2, 3, [(0, 0, 1), (2, 0, 1)], Repeats::ERROR).unwrap_err();
    assert_eq!(outside.to_string(), "entry 1, at (2, 0), is outside this 2 × 3 matrix");
    let oblong = engine.relabel_by_degree(&Matrix::iso_full(2, 3, 1).unwrap()).unwrap_err();
    assert!(oblong.to_string().contains("2 × 3"), "{oblong}");
}

#[test]
fn a_matrix_without_rows_or_columns_passes_through_every_operation() {
    for engine in [Backend::Cpu, Backend::Emulator].map(engine) {
        for (rows, columns) in [(0, 0), (0, 5), (5, 0)] {
            let built =
                engine.build(rows, columns, [], Repeats::ERROR).unwrap().download().unwrap();
            for matrix in [built, Matrix::<i16>::from_dense(rows, columns, vec![]).unwrap()] {
                assert_eq!(engine.transpose(&matrix).unwrap().rows(), columns);
                assert_eq!(engine.select(&matrix, Select::Upper).unwrap(), matrix);
                let sums = engine.reduce_to_vector(Mask::NONE, &matrix, Plus).unwrap();
                assert_eq!((sums.size(), sums.entries().unwrap()), (rows, 0));
                assert_eq!(engine.relabel_by_degree(&matrix).is_ok(), rows == columns);
            }
        }
    }
}
