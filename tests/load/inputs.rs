//! The matrices that the tests load an engine with.

use warpblas::algebra::Value;
use warpblas::graph::{Generator, Graph};
use warpblas::{Backend, Engine, Matrix};

/// The upper triangle of a skewed graph on `2^scale` vertices, with seeded values.
pub fn skewed<T: Value>(scale: u32, value: fn(&mut fastrand::Rng) -> T) -> Matrix<T> {
    let cpu = Engine::new(Backend::Cpu).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let graph = Graph::new(&cpu, &Generator::Kron(scale).edges(1).unwrap()).unwrap();
    let upper = graph.upper().download().unwrap();
    let entries = upper.iter().map(|(i, j, _)| (i, j, value(&mut random)));
    Matrix::from_triplets(upper.rows(), upper.columns(), entries).unwrap()
}
