//! A small graph with every kind of row, and tables of any type on it.

use std::cell::RefCell;

use warpblas::algebra::{Type, bf16, f16};
use warpblas::untyped::layers::{Pass, Step};
use warpblas::untyped::{Calls, Matrix};
use warpblas::{Adjacency, Engine};

use crate::plain::{Edges, Table};

/// The heads, the width of a key and that of a value, and the type. Between them they have every size of piece,
/// of span and of group, and heads that are wider than a group holds.
pub const FORMS: [([usize; 3], Type); 14] = [
    ([1, 1, 1], Type::F32),
    ([3, 7, 5], Type::F32),
    ([2, 16, 8], Type::F32),
    ([1, 132, 12], Type::F32),
    ([1, 131, 150], Type::F32),
    ([2, 260, 264], Type::F32),
    ([1, 3, 259], Type::F64),
    ([2, 8, 12], Type::F64),
    ([2, 8, 24], Type::F16),
    ([3, 4, 12], Type::F16),
    ([1, 6, 9], Type::F16),
    ([1, 264, 16], Type::BF16),
    ([2, 20, 140], Type::BF16),
    ([2, 3, 2], Type::BF16),
];

pub fn pass(step: Step, ([heads, key_width, width], of): ([usize; 3], Type)) -> Pass {
    Pass { heads, key_width, width, ..Pass::new(step, of) }
}

pub struct Scene {
    pub engine: Engine,
    pub edges: Edges,
    pub adjacency: Adjacency,
    random: RefCell<fastrand::Rng>,
}

impl Scene {
    /// Target 2 and source 1 are hubs, target 0 and source 6 have no edges, and some edges are repeated.
    pub fn on(engine: &Engine) -> Self {
        let sources = vec![5, 1, 0, 1, 3, 2, 1, 4, 1, 1, 0, 5, 1, 3, 1, 2, 1, 4, 0];
        let targets = vec![2, 4, 2, 2, 1, 2, 3, 2, 2, 4, 3, 2, 4, 2, 3, 2, 3, 2, 3];
        Self::of(engine, Edges { sources, targets, counts: [7, 5] })
    }

    pub fn of(engine: &Engine, edges: Edges) -> Self {
        // One warp to a block is the quickest to emulate, and a row of over five edges is cut.
        let numbers = [("block", 32), ("layer_block", 32), ("layer_longest", 5)];
        let engine =
            numbers.into_iter().fold(engine.clone(), |it, (name, to)| it.with_tuning(name, to));
        let adjacency = engine.adjacency(&edges.sources, &edges.targets, edges.counts).unwrap();
        Self { engine, edges, adjacency, random: fastrand::Rng::with_seed(1).into() }
    }

    /// Eighths from −1 to 1. Every type holds them and their products, and maxima often tie.
    pub fn drawn(&self, rows: usize, heads: usize, width: usize) -> Table {
        Table::zeros(rows, heads, width)
            .map(|_, _| f64::from(self.random.borrow_mut().i8(-8..=8)) / 8.0)
    }

    pub fn run<const N: usize>(&self, pass: Pass, read: &[&Matrix]) -> [Matrix; N] {
        let written = Calls(&self.engine).pass(pass, &self.adjacency, read).unwrap();
        written.try_into().unwrap_or_else(|_| panic!("{pass:?} writes other arrays"))
    }
}

pub fn matrix(table: &Table, of: Type) -> Matrix {
    let bytes = |&value: &f64| match of {
        Type::F16 => f16::from_f64(value).to_ne_bytes().to_vec(),
        Type::BF16 => bf16::from_f64(value).to_ne_bytes().to_vec(),
        Type::F32 => (value as f32).to_ne_bytes().to_vec(),
        _ => value.to_ne_bytes().to_vec(),
    };
    let columns = table.heads * table.width;
    let bytes: Vec<u8> = table.values.iter().flat_map(bytes).collect();
    Matrix::from_bytes(of, [table.values.len() / columns, columns], &bytes).unwrap()
}

pub fn values_of(matrix: &Matrix) -> Vec<f64> {
    let matrix = matrix.to_host().unwrap();
    let [rows, columns] = matrix.shape();
    let value = |at| matrix.get([at / columns, at % columns]).unwrap().unwrap().cast().unwrap();
    (0..rows * columns).map(value).collect()
}

/// The error is beside the largest value, and is what the features' type allows.
#[track_caller]
pub fn assert_close(pass: &Pass, found: &Matrix, expected: &Table) {
    let tolerance = match pass.features {
        Type::F16 => 4e-3,
        Type::BF16 => 3e-2,
        Type::F32 => 1e-5,
        _ => 1e-13,
    };
    let found = values_of(found);
    assert_eq!(found.len(), expected.values.len(), "{pass:?}");
    let largest = expected.values.iter().fold(0.5, |largest, value| value.abs().max(largest));
    for (at, (found, expected)) in found.iter().zip(&expected.values).enumerate() {
        let is_close = (found - expected).abs() <= tolerance * largest;
        assert!(is_close, "value {at} is {found}, not {expected}, in {pass:?}");
    }
}
