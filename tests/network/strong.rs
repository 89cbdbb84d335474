//! Strong components: against the oracle, and on the shapes that make simple methods quadratic.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use warpblas::graph::{Direction, EdgeList, Network, strong_components};
use warpblas::{Backend, Engine};

use crate::oracle;
use crate::scene::{Merge, POSITIVE, on_scenes, scenes};
use crate::seeded::for_all;
use crate::work::counted;

on_every_backend!(
    strong_components_agree,
    many_small_rings_agree_however_soon_each_step_gives_up,
    a_fan_out_and_in_is_all_single_vertices,
    deep_shapes_take_few_passes,
    an_empty_graph_has_no_strong_components,
);

fn directed(engine: &Engine, vertices: u32, arcs: Vec<[u32; 2]>) -> Network {
    let arcs = EdgeList::new(vertices as usize, arcs).unwrap();
    Network::new(engine, &arcs, Direction::Directed).unwrap()
}

#[track_caller]
fn assert_roots(engine: &Engine, network: &Network, roots: &[usize]) {
    let found = strong_components(engine, network).unwrap();
    for (vertex, root) in found.smallest_vertices().unwrap().to_entries().unwrap() {
        assert_eq!(root as usize, roots[vertex], "the root of {vertex}");
    }
    let mut sizes = BTreeMap::<usize, usize>::new();
    roots.iter().for_each(|&root| *sizes.entry(root).or_default() += 1);
    let mut in_order = Vec::from_iter(sizes);
    in_order.sort_by_key(|&(_, size)| Reverse(size));
    let numbers: BTreeMap<usize, u64> = in_order.iter().map(|it| it.0).zip(0..).collect();
    let found = found.numbered().unwrap();
    assert_eq!(found.count, numbers.len());
    assert!(found.numbers.iter().eq(roots.iter().map(|root| numbers[root]).enumerate()));
}

fn strong_components_agree(engine: &Engine) {
    on_scenes(engine, scenes(150, POSITIVE), Merge::Least, |_, engine, network, expected| {
        assert_roots(engine, network, &expected.strong_roots());
    });
}

const TUNINGS: [&[(&str, u32)]; 4] = [
    &[],
    &[("strong_depth", 0), ("frontier_rounds", 2), ("strong_burst", 1), ("block", 32)],
    &[("strong_burst", 2), ("strong_passes", 5)],
    &[("strong_passes", 0)],
];

fn many_small_rings_agree_however_soon_each_step_gives_up(engine: &Engine) {
    // Short arcs close many cycles, and leave many arcs between components.
    let graphs = (4..120_u32, 1..8_u32, 1..4_usize).prop_flat_map(|(size, reach, density)| {
        let arc = (0..size, 0..=2 * reach)
            .prop_map(move |(from, step)| [from, (from + step + size * reach - reach) % size]);
        (Just(size), vec(arc, density * size as usize), select(&TUNINGS[..]))
    });
    for_all(48, graphs, |(size, arcs, tuning)| {
        let engine = tuning.iter().fold(engine.clone(), |it, &(name, to)| it.with_tuning(name, to));
        let weighed = arcs.iter().map(|&[u, v]| (u as usize, v as usize, 1.0));
        let expected = oracle::Network::new(size as usize, weighed, true, f64::min);
        assert_roots(&engine, &directed(&engine, size, arcs), &expected.strong_roots());
    });
}

/// networkx 2831.
fn a_fan_out_and_in_is_all_single_vertices(engine: &Engine) {
    let arcs = (2..50_002).flat_map(|middle| [[0, middle], [middle, 1]]).collect();
    let network = directed(engine, 50_002, arcs);
    let call = || strong_components(engine, &network).unwrap().numbered().unwrap().count;
    let (count, work) = counted(call);
    assert_eq!(count, 50_002);
    assert!(work.steps <= 50_002 + 100_000, "{work:?}");
}

/// A name, the arcs among a square number of vertices, and the root of each vertex.
type Shape = (&'static str, fn(u32) -> Vec<[u32; 2]>, fn(usize) -> usize);

const DEEP_SHAPES: [Shape; 6] = [
    ("a path", |size| (1..size).map(|at| [at - 1, at]).collect(), |at| at),
    ("a path backwards", |size| (1..size).map(|at| [at, at - 1]).collect(), |at| at),
    ("a ring backwards", |size| (0..size).map(|at| [(at + 1) % size, at]).collect(), |_| 0),
    ("a chain of rings", chain_of_rings, |at| at / 4 * 4),
    ("a grid that leads one way", |size| grid(size, |_| false), |at| at),
    ("a grid of one-way streets", |size| grid(size, |street| street % 2 == 1), |_| 0),
];

fn chain_of_rings(size: u32) -> Vec<[u32; 2]> {
    let closing = (0..size).step_by(4).map(|first| [first + 3, first]);
    (1..size).map(|at| [at - 1, at]).chain(closing).collect()
}

/// Rows lead right and columns lead up, but for the streets that are turned round. The side is even.
fn grid(size: u32, is_turned: fn(u32) -> bool) -> Vec<[u32; 2]> {
    let side = size.isqrt();
    let arc = |street, [u, v]: [u32; 2]| if is_turned(street) { [v, u] } else { [u, v] };
    let across = (0..size).filter(|at| at % side > 0).map(|at| arc(at / side, [at - 1, at]));
    across.chain((side..size).map(|at| arc(at % side, [at, at - side]))).collect()
}

fn deep_shapes_take_few_passes(engine: &Engine) {
    for (name, arcs, root) in DEEP_SHAPES {
        let [small, large] = [10 * 10, 32 * 32].map(|size| {
            let network = directed(engine, size, arcs(size));
            let roots: Vec<usize> = (0..size as usize).map(root).collect();
            counted(|| assert_roots(engine, &network, &roots)).1
        });
        match engine.usage().backend {
            Backend::Cpu => assert!(large.steps <= 12 * small.steps, "{name}: {large:?}"),
            // A pass that moved each label by one arc would need a thousand for a path, and again for each vertex.
            _ => assert!(large.rounds <= 200, "{name}: {small:?}, then {large:?}"),
        }
    }
}

fn an_empty_graph_has_no_strong_components(engine: &Engine) {
    assert_roots(engine, &directed(engine, 0, Vec::new()), &[]);
}

#[test]
fn the_cpu_finishes_what_the_passes_leave_and_says_so() {
    let engine = Engine::new(Backend::Emulator).unwrap().with_tuning("strong_passes", 3);
    let network = directed(&engine, 400, chain_of_rings(400));
    let roots: Vec<usize> = (0..400).map(|at| at / 4 * 4).collect();
    let ((), work) = counted(|| assert_roots(&engine, &network, &roots));
    assert_eq!(work.rounds, 3);
    assert!(engine.usage().cpu_steps.contains(&"strong components"));
}
