//! The kernels against plain loops, on the emulator and, with `--features cuda -- --ignored`, on a GPU.

use std::collections::BTreeSet;

use fused::attention::WIDTH;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use warpblas::{Backend, Engine, Matrix};

/// The most by which a feature may differ from the exact one, for features from −2 to 2.
const BOUND: f64 = 1e-4;

type Rows = Vec<BTreeSet<usize>>;

/// Most rows are short, and a few are long.
fn graphs() -> impl Strategy<Value = (Rows, Vec<f32>)> {
    prop_oneof![1..40_usize, 70..90_usize, Just(300)].prop_flat_map(|size| {
        let row = |most: usize| btree_set(0..size, 0..=most.min(size));
        let full = Just((0..size).collect());
        (
            vec(prop_oneof![30 => row(2), 8 => row(12), 1 => row(70), 1 => full], size),
            vec(-2.0..2.0_f32, size * WIDTH),
        )
    })
}

fn attended(neighbours: &BTreeSet<usize>, vertex: usize, features: &[f32], k: usize) -> f64 {
    let at = |vertex: usize, k: usize| f64::from(features[vertex * WIDTH + k]);
    let weight = |other: usize| (0..WIDTH).map(|k| at(vertex, k) * at(other, k)).sum::<f64>().exp();
    let total: f64 = neighbours.iter().map(|&other| weight(other)).sum();
    neighbours.iter().map(|&other| weight(other) / total * at(other, k)).sum()
}

fn places(rows: &Rows) -> impl Iterator<Item = (usize, usize)> {
    rows.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |&j| (i, j)))
}

fn check_attention(engine: &Engine, rows: &Rows, features: &[f32]) -> warpblas::Result<()> {
    let size = rows.len();
    let graph = engine.upload(&Matrix::iso_from_positions(size, size, places(rows), true)?)?;
    let uploaded = engine.upload(&Matrix::from_dense(size, WIDTH, features.to_vec())?)?;
    for (vertex, k, found) in user_kernel::attend(engine, &graph, &uploaded)?.download()?.iter() {
        let right = attended(&rows[vertex], vertex, features, k);
        assert!(
            (f64::from(found) - right).abs() < BOUND,
            "({vertex}, {k}) is {found}, not {right}"
        );
    }
    Ok(())
}

/// Small whole numbers add up exactly, in any order.
fn check_squares(engine: &Engine, rows: &Rows) -> warpblas::Result<()> {
    let with = |power| {
        let entries = places(rows).map(|(i, j)| (i, j, (((i + j) % 5) as f32).powi(power)));
        Matrix::from_triplets(rows.len(), rows.len(), entries)
    };
    let (squares, sums) = user_kernel::squares(engine, &engine.upload(&with(1)?)?)?;
    let mut right = vec![0.0; rows.len()];
    with(2)?.iter().for_each(|(i, _, square)| right[i] += square);
    assert_eq!((squares.download()?, sums.to_dense(-1.0)?), (with(2)?, right));
    Ok(())
}

fn check(backend: Backend, cases: u32) {
    let engine = Engine::new(backend).unwrap();
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 2000,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&graphs(), |(rows, features)| {
        check_attention(&engine, &rows, &features)?;
        Ok(check_squares(&engine, &rows)?)
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn on_the_emulator() {
    check(Backend::Emulator, 24);
}

#[test]
#[ignore = "needs a GPU"]
fn on_the_gpu() {
    check(Backend::Gpu, 200);
}
