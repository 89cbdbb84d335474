//! Random networks of several shapes, with the settings that send small ones down each path.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use warpblas::algebra::{Min, Plus};
use warpblas::graph::{Direction, EdgeList, Network};
use warpblas::{Backend, Engine, Repeats};

use crate::{oracle, seeded::for_all};

const TUNINGS: [&[(&str, u32)]; 4] = [
    &[],
    &[
        ("search_sparing", 0),
        ("distance_arcs", 0),
        ("recommend_entries", 300),
        ("frontier_threads", 1),
    ],
    &[("search_sparing", 1 << 20), ("distance_arcs", 1), ("order_from", 0), ("frontier_rounds", 4)],
    &[("negative_rounds", 0), ("order_from", 0), ("frontier_rounds", 2), ("block", 32)],
];

#[derive(Clone, Debug)]
pub struct Scene {
    pub edges: EdgeList,
    pub weights: Option<Vec<f64>>,
    pub is_directed: bool,
    /// Some vertices, of which the first is the source.
    pub picked: Vec<usize>,
    tuning: &'static [(&'static str, u32)],
}

/// Whole numbers and halves, so that no order of adding rounds.
pub const POSITIVE: &[f64] = &[0.0, 0.5, 1.0, 2.0, 3.0, 7.0, 40.0, 255.0, 1e6];
pub const SIGNED: &[f64] = &[-1.5, 0.0, 2.0, 3.0, 4.0, 5.0, 7.0, 9.0, 11.0, 40.0, 41.0, 255.0];

fn shapes(size: u32) -> impl Strategy<Value = Vec<[u32; 2]>> {
    let end = move || prop_oneof![1 => Just(size / 2), 5 => 0..size];
    let random = select(vec![0, 1, size / 2, size, 6 * size])
        .prop_flat_map(move |count| vec([end(), end()], count as usize));
    let side = size.isqrt();
    let grid = (0..size - side).flat_map(|at| [[at, at + 1], [at, at + side]]).collect();
    let two_stars = (2..size)
        .map(|leaf| [leaf % 2, leaf])
        .chain((3..size).map(|leaf| [leaf - 2, leaf]))
        .collect();
    prop_oneof![
        6 => random,
        1 => Just((1..size.min(60)).map(|at| [at - 1, at]).collect()),
        1 => Just((1..size).map(|leaf| [0, leaf]).collect()),
        1 => Just(grid),
        1 => Just(two_stars),
    ]
}

/// With ids 200 apart, the vertices in no edge are left out.
pub fn scenes(most: u32, weights: &'static [f64]) -> impl Strategy<Value = Scene> {
    (select(vec![1, 2, 9, 40, 70, most]), select(vec![1, 1, 1, 200])).prop_flat_map(
        move |(size, gap)| {
            let vertices = (size * gap) as usize;
            let vertex = move |at: u32| (at * gap) as usize;
            let picked = vec(
                prop_oneof![2 => Just(0), 5 => (0..size).prop_map(vertex), 1 => 0..vertices],
                1..4,
            );
            let weighed = shapes(size).prop_flat_map(move |edges| {
                (proptest::option::weighted(0.7, vec(select(weights), edges.len())), Just(edges))
            });
            (weighed, any::<bool>(), picked, select(&TUNINGS[..])).prop_map(
                move |((weights, edges), is_directed, picked, tuning)| {
                    let edges = EdgeList::from_pairs(
                        vertices,
                        edges.iter().map(|&[u, v]| (vertex(u), vertex(v))),
                    )
                    .unwrap();
                    Scene { edges, weights, is_directed, picked, tuning }
                },
            )
        },
    )
}

/// What becomes of the weights of a repeated edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Merge {
    Sum,
    Least,
}

/// Gives `test` the scene, a tuned engine, and both forms of the network.
pub fn on_scenes(
    engine: &Engine,
    scenes: impl Strategy<Value = Scene>,
    merge: Merge,
    test: impl Fn(&Scene, &Engine, &Network, &oracle::Network),
) {
    for_all(if engine.usage().backend == Backend::Emulator { 48 } else { 128 }, scenes, |scene| {
        let engine = &scene
            .tuning
            .iter()
            .fold(engine.clone(), |engine, &(name, to)| engine.with_tuning(name, to));
        let direction = if scene.is_directed { Direction::Directed } else { Direction::Undirected };
        let (network, merge): (_, fn(f64, f64) -> f64) = match &scene.weights {
            Some(weights) if merge == Merge::Sum => (
                Network::weighted(engine, &scene.edges, direction, weights, Repeats::merge(Plus)),
                |a, b| a + b,
            ),
            Some(weights) => (
                Network::weighted(engine, &scene.edges, direction, weights, Repeats::merge(Min)),
                f64::min,
            ),
            None => (Network::new(engine, &scene.edges, direction), f64::min),
        };
        let edges = scene
            .edges
            .iter()
            .enumerate()
            .map(|(at, (u, v))| (u, v, scene.weights.as_ref().map_or(1.0, |it| it[at])));
        test(
            &scene,
            engine,
            &network.unwrap(),
            &oracle::Network::new(scene.edges.vertices(), edges, scene.is_directed, merge),
        );
    });
}
