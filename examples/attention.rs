//! A graph-attention layer: each vertex takes a mean of its neighbours' features, weighted by a softmax
//! of their likeness to its own. Nothing leaves the device.

use warpblas::algebra::{Div, Exp, Max, Minus, Plus, PlusTimes};
use warpblas::{BindSecond, Engine, Mask, Matrix, PerRow, Resident, Result};

/// The new features, which are missing for a vertex with no neighbours.
pub fn attend(
    engine: &Engine,
    graph: &Resident<bool>,
    features: &Resident<f32>,
) -> Result<Resident<f32>> {
    let all = Mask::NONE;
    let scores = engine.mxm(graph.structure(), features, features.transposed(), PlusTimes)?;
    let highest = engine.reduce_to_vector(all, &scores, Max)?;
    let lowered = engine.apply(all, &scores, BindSecond(Minus, PerRow(&highest)))?;
    let powers = engine.apply(all, &lowered, Exp)?;
    let sums = engine.reduce_to_vector(all, &powers, Plus)?;
    let weights = engine.apply(all, &powers, BindSecond(Div, PerRow(&sums)))?;
    engine.mxm(all, &weights, features, PlusTimes)
}

fn main() -> Result<()> {
    let engine = Engine::auto()?;
    let path = Matrix::iso_from_positions(3, 3, [(0, 1), (1, 0), (1, 2), (2, 1)], true)?;
    let features = Matrix::from_dense(3, 2, vec![1.0, 0.0, 1.0, 1.0, 0.0, 1.0])?;
    let next = attend(&engine, &engine.upload(&path)?, &engine.upload(&features)?)?
        .download()?
        .into_dense()?;
    println!("{next:?}");
    assert_eq!(next, [1.0, 1.0, 0.5, 0.5, 1.0, 1.0]);
    Ok(())
}
