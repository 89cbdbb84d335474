//! Communities and modularity against their definitions.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use warpblas::algebra::Plus;
use warpblas::graph::{self, Communities, Direction, EdgeList, Generator, Method, Network};
use warpblas::{Backend, Engine, Repeats};

use crate::oracle::Ties;
use crate::scene::{Merge, POSITIVE, on_scenes, scenes};

on_every_backend!(
    leiden_is_connected_and_repeats,
    propagation_settles,
    modularity_agrees,
    long_rows_give_what_the_cpu_gives,
    known_cases_end_rightly,
);

fn settings(method: Method, seed: u64) -> Communities {
    let mut settings = Communities::default();
    settings.method = method;
    settings.seed = seed;
    settings
}

/// One warp to a block is the quickest to emulate, and cuts rows from 257 arcs.
fn quick(engine: &Engine) -> Engine {
    engine.with_tuning("community_block", 32).with_tuning("community_most_passes", 2)
}

fn divide(engine: &Engine, network: &Network, settings: &Communities) -> (Vec<u64>, f64) {
    let found = graph::communities(engine, network, settings).unwrap();
    assert_eq!(found.unconverged, None);
    (found.numbered().unwrap().numbers.iter().map(|it| it.1).collect(), found.modularity)
}

fn undirected(engine: &Engine, vertices: usize, edges: &[[u32; 2]]) -> Network {
    Network::new(engine, &EdgeList::new(vertices, edges.into()).unwrap(), Direction::Undirected)
        .unwrap()
}

fn cpu() -> &'static Engine {
    crate::backends::engine(Backend::Cpu)
}

fn assert_numbered_by_size(labels: &[u64]) {
    let mut sets = vec![Vec::new(); labels.iter().max().map_or(0, |&it| it as usize + 1)];
    for (vertex, &label) in labels.iter().enumerate() {
        sets[label as usize].push(vertex);
    }
    assert!(sets.iter().map(|set| (Reverse(set.len()), set[0])).is_sorted());
}

fn leiden_is_connected_and_repeats(engine: &Engine) {
    on_scenes(engine, scenes(100, POSITIVE), Merge::Sum, |scene, engine, network, expected| {
        let ties = Ties::new(expected, scene.is_directed);
        let mut settings = settings(Method::Leiden, scene.picked[0] as u64);
        settings.resolution = [1.0, 0.3, 2.5][scene.picked.len() - 1];
        let (labels, modularity) = divide(&quick(engine), network, &settings);
        assert!(ties.are_connected(&labels));
        assert_numbered_by_size(&labels);
        assert!((modularity - ties.modularity(&labels, settings.resolution)).abs() < 1e-12);
        let alone = Vec::from_iter(0..labels.len() as u64);
        assert!(modularity >= ties.modularity(&alone, settings.resolution) - 1e-12);
        // These weights add up exactly, so even another back end must give the same.
        assert_eq!(divide(&quick(cpu()), network, &settings), (labels, modularity));
    });
}

fn propagation_settles(engine: &Engine) {
    on_scenes(engine, scenes(100, POSITIVE), Merge::Sum, |scene, engine, network, expected| {
        let ties = Ties::new(expected, scene.is_directed);
        let settings = settings(Method::LabelPropagation, scene.picked[0] as u64);
        let (labels, modularity) = divide(&quick(engine), network, &settings);
        assert!(ties.are_settled(&labels));
        assert_numbered_by_size(&labels);
        assert!((modularity - ties.modularity(&labels, 1.0)).abs() < 1e-12);
        assert_eq!(divide(cpu(), network, &settings).0, labels);
    });
}

fn modularity_agrees(engine: &Engine) {
    on_scenes(engine, scenes(150, POSITIVE), Merge::Sum, |scene, engine, network, expected| {
        let labels = Vec::from_iter((0..expected.vertices as u64).map(|it| it * it % 7 * 1000));
        let found = graph::modularity(engine, network, &labels, 1.5).unwrap();
        assert!(
            (found - Ties::new(expected, scene.is_directed).modularity(&labels, 1.5)).abs() < 1e-12
        );
    });
}

/// Three hubs that each reach most of many pairs, so that rows are cut on more than one level.
fn long_rows_give_what_the_cpu_gives(engine: &Engine) {
    let spokes =
        (0..3).flat_map(|hub| (3..1100).filter(move |it| it % 5 != hub).map(move |it| (hub, it)));
    let edges =
        EdgeList::from_pairs(1100, spokes.chain((4..1100).step_by(2).map(|it| (it - 1, it))))
            .unwrap();
    let weights: Vec<f64> =
        edges.iter().map(|(u, v)| if u < 3 { 1 + v % 3 } else { 9 } as f64).collect();
    let networks = [
        Network::new(engine, &edges, Direction::Undirected),
        Network::weighted(engine, &edges, Direction::Undirected, &weights, Repeats::merge(Plus)),
    ];
    for network in networks.map(Result::unwrap) {
        for settings in Method::ALL.iter().map(|&method| settings(method, 3)) {
            assert_eq!(
                divide(&quick(engine), &network, &settings),
                divide(&quick(cpu()), &network, &settings)
            );
        }
    }
}

fn known_cases_end_rightly(engine: &Engine) {
    let engine = &engine.with_tuning("community_block", 32);
    let tied = [[0, 1], [0, 5], [1, 2], [1, 3], [1, 4], [1, 5], [2, 5], [2, 7], [3, 5], [4, 6]];
    let tied = undirected(engine, 8, &tied);
    let biclique = undirected(engine, 5, &[[0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4]]);
    let star = undirected(engine, 40, &Vec::from_iter((1..40).map(|leaf| [0, leaf])));
    for seed in 0..if engine.usage().backend == Backend::Emulator { 2 } else { 50 } {
        assert!((divide(engine, &tied, &settings(Method::Leiden, seed)).1 - 0.215).abs() < 1e-12);
        for network in [&biclique, &star] {
            let (labels, _) = divide(engine, network, &settings(Method::LabelPropagation, seed));
            assert!(labels.iter().all(|&it| it == 0));
        }
    }

    let looped = [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [2, 3], [0, 0]];
    let looped = undirected(engine, 6, &looped);
    assert_eq!(
        divide(engine, &looped, &Communities::default()),
        (vec![0, 0, 0, 1, 1, 1], 0.3671875)
    );
    assert_eq!(divide(engine, &undirected(engine, 0, &[]), &Communities::default()), (vec![], 0.0));
}

#[test]
fn ties_do_not_freeze_the_labels_of_a_path() {
    let path = undirected(cpu(), 3000, &Vec::from_iter((1..3000).map(|it| [it - 1, it])));
    let (_, modularity) = divide(cpu(), &path, &settings(Method::LabelPropagation, 1));
    // Pairs and triples would give about 0.6.
    assert!(modularity > 0.65, "{modularity}");
}

/// The ends of an edge may swap labels, and beside a heavy edge that is too little progress to go on for.
#[test]
fn a_light_edge_is_never_cut() {
    let edges = EdgeList::new(4, vec![[0, 1], [2, 3]]).unwrap();
    let network =
        Network::weighted(cpu(), &edges, Direction::Undirected, &[1e6, 1.0], Repeats::merge(Plus));
    let network = network.unwrap();
    let engine = cpu().with_tuning("community_most_passes", 1);
    for seed in 0..400 {
        assert_eq!(divide(&engine, &network, &settings(Method::Leiden, seed)).0, [0, 0, 1, 1]);
    }
}

#[test]
fn the_threads_change_nothing() {
    let edges = Generator::Kron(12).edges(1).unwrap();
    let weights: Vec<f64> = edges.drawn_weights().unwrap().iter().map(|it| it / 7.0).collect();
    let [one, five] = [1, 5].map(|threads| {
        let engine = Engine::builder().backend(Backend::Cpu).threads(threads).build().unwrap();
        let network =
            Network::weighted(&engine, &edges, Direction::Directed, &weights, Repeats::merge(Plus));
        divide(&quick(&engine), &network.unwrap(), &Communities::default())
    });
    assert_eq!(one, five);
}

#[test]
fn the_scale_of_the_weights_changes_nothing() {
    let edges = Generator::Mesh(6).edges(1).unwrap();
    let [tiny, plain, huge] = [1e-310, 1.0, 1e300].map(|scale| {
        let weights: Vec<f64> =
            edges.drawn_weights().unwrap().iter().map(|it| it * scale).collect();
        let network =
            Network::weighted(cpu(), &edges, Direction::Undirected, &weights, Repeats::merge(Plus));
        divide(cpu(), &network.unwrap(), &Communities::default()).1
    });
    assert!(plain > 0.5 && (tiny - plain).abs() < 1e-9 && (huge - plain).abs() < 1e-9);
}

/// A sweep costs at most the size of its level, and the levels shrink, so the sweeps bound the work.
#[test]
fn ten_times_a_path_a_grid_or_a_star_takes_few_more_sweeps() {
    let sweeps = |edges: Vec<[u32; 2]>, method| {
        let counted = Arc::new(AtomicU64::new(0));
        let counter = counted.clone();
        let engine = quick(cpu()).on_progress(move |it| counter.store(it.done, Relaxed));
        let vertices = edges.as_flattened().iter().max().unwrap() + 1;
        divide(&engine, &undirected(&engine, vertices as usize, &edges), &settings(method, 1));
        counted.load(Relaxed) + 1
    };
    type Shape = fn(u32) -> Vec<[u32; 2]>;
    let shapes: [Shape; 3] = [
        |size| (1..size).map(|it| [it - 1, it]).collect(),
        |size| (0..size).flat_map(|it| [[it, it + 1], [it, it + size.isqrt()]]).collect(),
        |size| (1..size).map(|it| [0, it]).collect(),
    ];
    for shape in shapes {
        for &method in Method::ALL {
            let [small, large] = [2_000, 20_000].map(|size| sweeps(shape(size), method));
            assert!(large <= 2 * small + 4, "{method}: {small} sweeps, and then {large}");
        }
    }
}
