//! Safe functions that launch the kernels in `kernels`.

use fused::attention::{Attention, BLOCK, ROWS, SHARED_BYTES, WIDTH};
use fused::squares::{PER_WARP, Squares};
use warpblas::launch::Shape;
use warpblas::{Engine, Resident, Result, Vector};

#[cfg(feature = "cuda")]
const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/fused.ptx"));
/// The emulator needs none.
#[cfg(not(feature = "cuda"))]
const PTX: &str = "";

/// The square of each entry, and the sum of each row's squares.
pub fn squares(engine: &Engine, matrix: &Resident<f32>) -> Result<(Resident<f32>, Vector<f32>)> {
    let mut launcher = engine.launcher()?;
    let squares = launcher.new_values(matrix)?;
    let sums = launcher.new_vector(matrix.rows())?;
    let args = Squares {
        matrix: launcher.sparse(matrix)?,
        squares: squares.values(),
        sums: sums.values(),
    };
    let shape = Shape::new(args.matrix.entries().div_ceil(4 * PER_WARP), 4 * 32);
    // SAFETY: build.rs builds the PTX from these kernels. There is a square for each entry, and a sum for
    // each row.
    unsafe { launcher.run::<Squares>(PTX, shape, &args)? };
    Ok((squares.finish()?, sums.finish()?))
}

/// The new features of each vertex, which are zero if it has no neighbours.
///
/// # Panics
/// Unless the graph is square, and each vertex has [`WIDTH`] features.
pub fn attend(
    engine: &Engine,
    graph: &Resident<bool>,
    features: &Resident<f32>,
) -> Result<Resident<f32>> {
    let vertices = graph.rows();
    assert_eq!([graph.columns(), features.rows(), features.columns()], [vertices, vertices, WIDTH]);
    let mut launcher = engine.launcher()?;
    let attended = launcher.new_matrix(vertices, WIDTH)?;
    let graph = launcher.sparse(graph)?;
    let features = launcher.dense(features)?;
    let mut shape = Shape::new(graph.rows().div_ceil(ROWS), BLOCK);
    shape.shared_bytes = SHARED_BYTES;
    // SAFETY: build.rs builds the PTX from these kernels, and the shapes have just been checked.
    unsafe {
        launcher.run::<Attention>(
            PTX,
            shape,
            &Attention { graph, features, attended: attended.values() },
        )?
    };
    attended.finish()
}
