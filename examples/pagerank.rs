//! PageRank. A round uploads nothing, and waits only to learn how far the ranks have moved.

use warpblas::algebra::{Abs, Cast, Div, Minus, Plus, PlusFirst, Times};
use warpblas::{BindFirst, Engine, Mask, Matrix, Resident, Result, Vector};

const DAMPING: f64 = 0.85;

/// The ranks after at most this many rounds. That of a vertex with no way out is not passed on.
pub fn ranks(engine: &Engine, a: &Resident<bool>, rounds: usize) -> Result<Vector<f64>> {
    let n = a.rows();
    let all = Mask::NONE;
    let degrees = engine.reduce_to_vector(all, &engine.apply(all, a, Cast::<f64>::new())?, Plus)?;
    let damped = engine.apply(all, &degrees, BindFirst(Div, DAMPING))?;
    let mut rank = Vector::iso_full(n, 1.0 / n as f64)?;
    for _ in 0..rounds {
        let shares = engine.ewise_mult(all, &rank, &damped, Times)?;
        let mut next = Vector::iso_full(n, (1.0 - DAMPING) / n as f64)?;
        engine.assign(&mut next, all.accumulate(Plus), &engine.vxm(all, &shares, a, PlusFirst)?)?;
        let moves = engine.apply(all, &engine.ewise_add(all, &next, &rank, Minus)?, Abs)?;
        rank = next;
        if engine.reduce(&moves, Plus)? < 1e-12 {
            break;
        }
    }
    Ok(rank)
}

fn main() -> Result<()> {
    let engine = Engine::auto()?;
    let links = Matrix::iso_from_positions(3, 3, [(0, 1), (0, 2), (1, 2), (2, 0)], true)?;
    let rank = ranks(&engine, &engine.upload(&links)?, 100)?.to_dense(0.0)?;
    println!("{rank:.4?}");
    assert!((rank[2] - 703.0 / 1769.0).abs() < 1e-9);
    Ok(())
}
