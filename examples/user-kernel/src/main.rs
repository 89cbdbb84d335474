//! Times the fused kernel beside the same layer by public calls, and compares their results.
//!
//! ```sh
//! cargo run --release --features cuda -- gpu kron:20
//! ```

use std::error::Error;

use fused::attention::WIDTH;
use warpblas::algebra::{Abs, Div, Exp, Max, Minus, Plus, PlusTimes};
use warpblas::graph::{Generator, Graph};
use warpblas::{BindSecond, Engine, Mask, Matrix, PerRow, Resident};

const ALL: Mask = Mask::NONE;

/// The most by which the two may differ, for features from 0.5 to 1.5.
const BOUND: f32 = 1e-4;

fn by_calls(
    engine: &Engine,
    graph: &Resident<bool>,
    x: &Resident<f32>,
) -> warpblas::Result<Resident<f32>> {
    let scores = engine.mxm(graph.structure(), x, x.transposed(), PlusTimes)?;
    let highest = engine.reduce_to_vector(ALL, &scores, Max)?;
    let lowered = engine.apply(ALL, &scores, BindSecond(Minus, PerRow(&highest)))?;
    let powers = engine.apply(ALL, &lowered, Exp)?;
    let sums = engine.reduce_to_vector(ALL, &powers, Plus)?;
    engine.mxm(ALL, &engine.apply(ALL, &powers, BindSecond(Div, PerRow(&sums)))?, x, PlusTimes)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [backend, generator] = &arguments[..] else {
        return Err("usage: user-kernel gpu|emulator GENERATOR".into());
    };
    let engine = Engine::new(backend.parse()?)?;
    let graph =
        Graph::new(&engine, &generator.parse::<Generator>()?.edges(1)?)?.adjacency(&engine)?;
    let varied = |at: usize| 0.5 + ((at as u32).wrapping_mul(2_654_435_761) >> 24) as f32 / 256.0;
    let values = (0..graph.rows() * WIDTH).map(varied).collect();
    let features = engine.upload(&Matrix::from_dense(graph.rows(), WIDTH, values)?)?;

    let mut results = Vec::new();
    for (name, layer) in
        [("fused", user_kernel::attend as fn(_, _, _) -> _), ("by calls", by_calls)]
    {
        let call = || layer(&engine, &graph, &features);
        results.push(call()?);
        let mut times =
            (0..10).map(|_| Ok(engine.time(call)?.1.time)).collect::<warpblas::Result<Vec<_>>>()?;
        times.sort();
        println!("{name:<9}{:>9.3} ms", (times[4] + times[5]).as_secs_f64() * 500.0);
    }
    let gaps = engine.apply(ALL, &engine.ewise_add(ALL, &results[0], &results[1], Minus)?, Abs)?;
    let widest = engine.reduce(&gaps, Max)?;
    let sum = engine.reduce(&gaps, Plus)?;
    println!("they differ by at most {widest:e}");
    if widest <= BOUND && !sum.is_nan() { Ok(()) } else { Err("that is too much".into()) }
}
