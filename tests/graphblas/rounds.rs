//! What one more round of the examples' loops costs a device.

use warpblas::algebra::{Div, Max, PlusTimes, Times};
use warpblas::{Backend, BindSecond, Engine, Mask, Matrix, Result, Vector};

use crate::trace::Trace;

#[path = "../../examples/bfs.rs"]
#[allow(dead_code, reason = "its `main` is for users")]
mod bfs;
#[path = "../../examples/pagerank.rs"]
#[allow(dead_code, reason = "its `main` is for users")]
mod pagerank;

const VERTICES: usize = 1000;

/// Layers of 1 and of 20 vertices in turn, each joined to the next, so that rounds push and pull in turn.
fn layers(count: usize) -> Matrix<bool> {
    let layer =
        |number: usize| 20 * number..20 * number + if number.is_multiple_of(2) { 1 } else { 20 };
    let arcs = (1..count)
        .flat_map(|next| layer(next - 1).flat_map(move |i| layer(next).map(move |j| (i, j))));
    Matrix::iso_from_positions(VERTICES, VERTICES, arcs, true).unwrap()
}

/// Fails unless a run of `more` rounds more has as many uploads and transposes, and a wait more for each.
fn each_round_only_waits_once([short, long]: &[Trace; 2], more: usize) {
    let transposes = |trace: &Trace| {
        trace
            .kernels
            .iter()
            .filter(|&&name| name == "entry_keys" || name.starts_with("transpose"))
            .count()
    };
    assert_eq!([transposes(short), transposes(long)], [1, 1]);
    assert!(short.events("upload") > 0);
    assert_eq!(long.events("upload"), short.events("upload"));
    assert_eq!(long.events("wait"), short.events("wait") + more);
}

#[test]
fn a_round_of_the_search_uploads_nothing_and_waits_once() {
    let traces = [5, 11].map(|count| {
        let engine = Engine::new(Backend::Emulator).unwrap();
        Trace::of(&engine, || {
            let level = bfs::levels(&engine, &engine.upload(&layers(count)).unwrap(), 0).unwrap();
            assert_eq!(level.get(20 * (count - 1)).unwrap(), Some(count as u32 - 1));
        })
    });
    assert!(traces[1].launched("push_sort_few") && traces[1].launched("pull_rows"));
    each_round_only_waits_once(&traces, 6);
}

#[test]
fn a_round_of_pagerank_uploads_nothing_and_waits_once() {
    let traces = [2, 5].map(|rounds| {
        let engine = Engine::new(Backend::Emulator).unwrap();
        Trace::of(&engine, || {
            drop(pagerank::ranks(&engine, &engine.upload(&layers(20)).unwrap(), rounds).unwrap())
        })
    });
    each_round_only_waits_once(&traces, 3);
}

/// Rounds of the power method, on a matrix of f32 whose first rows are `empty`. The scale is the greatest
/// square, so that every value is a power of two or a short sum of them, and exact.
fn power(engine: &Engine, empty: usize, rounds: usize) -> Result<Vec<(usize, f64)>> {
    let row = |i: usize| [(i, 7 * i % VERTICES, 1.0_f32), (i, (7 * i + 1) % VERTICES, 3.0)];
    let entries = (empty..VERTICES).flat_map(row);
    let s = engine.upload(&Matrix::from_triplets(VERTICES, VERTICES, entries)?)?;
    let mut x = Vector::from_dense((0..VERTICES).map(|at| f64::from(at % 50 != 3)).collect())?;
    for _ in 0..rounds {
        let y = engine.mxv(Mask::NONE, &s, &x, PlusTimes.of::<f64>())?;
        let scale = engine.reduce(&engine.ewise_mult(Mask::NONE, &y, &y, Times)?, Max)?;
        x = engine.apply(Mask::NONE, &y, BindSecond(Div, scale))?;
    }
    x.to_entries()
}

fn a_round_of_the_power_method_waits_once(backend: Backend) {
    let round = ["pull_entries", "pull_add_carries", "combine_quads"];
    let rest = ["reduce", "reduce", "combine_quads"];
    let count = ["scan_sum_ranges", "scan_rows"];
    // The trial for skew launches both forms of the product, until its verdict is known.
    let sampled = [("pull_sampled", 600), ("pull_sampled_from", 0)];
    // With gaps, the bits must be cleared and counted.
    for (empty, cut, counting) in [(0, &[][..], &[][..]), (3, &["pull_cut"][..], &count[..])] {
        let [short, long] = [2, 3].map(|rounds| {
            let engine = crate::scene::tuned(&Engine::new(backend).unwrap(), &sampled);
            let expected = power(crate::backends::engine(Backend::Cpu), empty, rounds).unwrap();
            Trace::of(&engine, || assert_eq!(power(&engine, empty, rounds).unwrap(), expected))
        });
        assert_eq!(long.kernels[short.kernels.len()..], [cut, &round, counting, &rest].concat());
        assert_eq!(long.events("wait"), short.events("wait") + 1);
        assert_eq!(long.events("upload"), short.events("upload"));
    }
}

#[test]
fn a_round_of_the_power_method_waits_once_on_the_emulator() {
    a_round_of_the_power_method_waits_once(Backend::Emulator);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn a_round_of_the_power_method_waits_once_on_the_gpu() {
    a_round_of_the_power_method_waits_once(Backend::Gpu);
}
