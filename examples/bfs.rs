//! Breadth-first search. A round uploads nothing, and waits only to learn whether it was the last.

use warpblas::algebra::{AnyPair, Max};
use warpblas::{Engine, Matrix, Resident, Result, Vector};

/// The distance of each vertex that can be reached.
pub fn levels(engine: &Engine, a: &Resident<bool>, source: usize) -> Result<Vector<u32>> {
    let mut level = Vector::<u32>::new(a.rows())?;
    let mut frontier = Vector::from_entries(a.rows(), [(source, true)])?;
    for depth in 0.. {
        if frontier.is_empty()? {
            break;
        }
        engine.assign(&mut level, frontier.structure(), depth)?;
        frontier = engine.vxm(!level.structure(), &frontier, a, AnyPair)?;
    }
    Ok(level)
}

fn main() -> Result<()> {
    // Each number leads to the next, and to its double.
    let steps =
        (1..1000).flat_map(|i| [(i, i + 1), (i + 1, 2 * i + 2)]).filter(|step| step.1 <= 1000);
    let engine = Engine::auto()?;
    let level =
        levels(&engine, &engine.upload(&Matrix::iso_from_positions(1001, 1001, steps, true)?)?, 1)?;
    println!(
        "{} numbers are reached, in up to {} steps",
        level.entries()?,
        engine.reduce(&level, Max)?
    );
    assert_eq!(level.get(512)?, Some(9));
    Ok(())
}
