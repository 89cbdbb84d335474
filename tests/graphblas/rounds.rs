//! What one more round of the examples' loops costs a device.

use warpblas::{Backend, Engine, Matrix};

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
    assert!(traces[1].launched("push_scatter") && traces[1].launched("pull_rows"));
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
