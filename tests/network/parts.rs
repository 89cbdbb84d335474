//! The path to a target, neighbours, edges and subgraphs.

use std::collections::BTreeMap;

use warpblas::graph::{
    self, Algorithm, Bfs, Direction, EdgeList, Findings, Listing, Network, ShortestPaths,
};
use warpblas::io::GraphReader;
use warpblas::{Backend, Engine, Error};

use crate::scene::{Merge, POSITIVE, SIGNED, Scene, on_scenes, scenes};
use crate::{backends, oracle};

/// Sums of these are rounded, and some weights are lost in them.
const ROUNDED: &[f64] = &[0.0, 0.0, 1e-300, 0.1, 0.2, 0.3, 0.7, 1e17];
const ROUNDED_SIGNED: &[f64] = &[-0.3, 0.0, 0.1, 0.2, 0.3, 0.3, 0.6, 0.9, 0.9, 1.1, 2.5, 1e17];

on_every_backend!(
    paths_agree,
    paths_with_rounded_negative_weights_are_those_of_the_cpu,
    paths_leave_cycles_that_add_nothing,
    parts_agree,
);

/// The vertex and the distance in each row.
fn along(findings: Findings) -> Vec<(usize, f64)> {
    let table = findings.table.unwrap();
    assert!(table.is_path());
    let rows = table.rows().map(|row| row.vertices().zip(table.figures(row)));
    rows.flatten().map(|(vertex, distance)| (vertex, distance.to_f64())).collect()
}

/// Checks each way to the path, for each picked vertex as the target.
fn check_paths(
    scene: &Scene,
    engine: &Engine,
    network: &Network,
    expected: &oracle::Network,
    distances: Option<BTreeMap<usize, f64>>,
) {
    let source = scene.picked[0];
    let last_reached = distances.as_ref().and_then(|it| it.keys().last());
    for &target in scene.picked.last().into_iter().chain(last_reached) {
        let mut settings = ShortestPaths::default();
        settings.source = source;
        settings.target = Some(target);
        let whole_search = settings.run(engine, network);
        let eager = engine.with_tuning("path_nearby_share", 1);
        let found = graph::shortest_path(&eager, network, source, target);
        let Some(distances) = &distances else {
            assert!(matches!(whole_search, Err(Error::NegativeCycle)));
            assert!(matches!(found, Err(Error::NegativeCycle)));
            continue;
        };
        let path = expected.path(distances, source, target);
        assert_eq!(path.is_some(), distances.contains_key(&target));
        let steps = path.map(|it| Vec::from_iter(it.into_iter().map(|it| (it, distances[&it]))));
        let found = found.unwrap().map(|it| it.vertices.into_iter().zip(it.distances).collect());
        assert_eq!(found, steps);
        assert_eq!(along(whole_search.unwrap()), steps.unwrap_or_default());
    }
}

fn paths_agree(engine: &Engine) {
    for weights in [ROUNDED, SIGNED] {
        on_scenes(engine, scenes(70, weights), Merge::Least, |scene, engine, network, expected| {
            let source = scene.picked[0];
            check_paths(scene, engine, network, expected, expected.distances(source));

            let mut settings = Bfs::default();
            settings.source = source;
            settings.target = scene.picked.last().copied();
            let parents = expected.parents(source);
            let parent = |&vertex: &usize| (vertex != source).then(|| parents[&vertex] as usize);
            let reached = settings.target.filter(|it| parents.contains_key(it));
            let back = Vec::from_iter(std::iter::successors(reached, parent));
            let steps = back.into_iter().rev().zip((0..).map(f64::from));
            assert_eq!(along(settings.run(engine, network).unwrap()), Vec::from_iter(steps));
        });
    }
}

fn paths_with_rounded_negative_weights_are_those_of_the_cpu(engine: &Engine) {
    let scenes = scenes(70, ROUNDED_SIGNED);
    on_scenes(engine, scenes, Merge::Least, |scene, engine, network, expected| {
        let found = graph::shortest_paths(backends::engine(Backend::Cpu), network, scene.picked[0]);
        let distances = found.ok().map(|it| BTreeMap::from_iter(it.to_entries().unwrap()));
        check_paths(scene, engine, network, expected, distances);
    });
}

fn listed(vertices: usize, edges: &[(u32, u32, f64)], direction: Direction) -> Network {
    let ends = edges.iter().map(|&(u, v, _)| [u, v]).collect();
    let mut listing = Listing::new(EdgeList::new(vertices, ends).unwrap(), direction);
    listing.weights = Some(edges.iter().map(|edge| edge.2).collect());
    Network::from_listing(listing)
}

/// In each, the least vertex from which an arc fits leads round a cycle.
fn paths_leave_cycles_that_add_nothing(engine: &Engine) {
    for [there, back] in [[0.0, 0.0], [1e-20, 1e-20], [2.0, -2.0], [0.25, -0.25]] {
        let arcs = [(3, 1, 1.0), (1, 0, there), (0, 1, back), (1, 2, 1.0)];
        let network = listed(4, &arcs, Direction::Directed);
        let path = graph::shortest_path(engine, &network, 3, 2).unwrap().unwrap();
        assert_eq!((path.vertices, path.distances), (vec![3, 1, 2], vec![0.0, 1.0, 2.0]));
    }
}

#[test]
fn a_long_path_is_found_whole() {
    const VERTICES: u32 = 100_000;
    for weight in [0.0, 0.1] {
        let edges = Vec::from_iter((1..VERTICES).map(|at| (at - 1, at, weight)));
        let network = listed(VERTICES as usize, &edges, Direction::Undirected);
        let path = graph::shortest_path(backends::engine(Backend::Cpu), &network, 0, edges.len());
        assert!(path.unwrap().unwrap().vertices.into_iter().eq(0..VERTICES as usize));
    }
}

#[test]
fn small_questions_about_a_prepared_network_launch_nothing() {
    let engine = &Engine::new(Backend::Emulator).unwrap();
    let edges = Vec::from_iter((1..8000).map(|at| (at - 1, at, f64::from(at))));
    let network = &listed(8000, &edges, Direction::Directed);
    let ask = |vertex| {
        let path = graph::shortest_path(engine, network, vertex, vertex + 2)?;
        let part = graph::around(engine, network, vertex, 1)?;
        Ok((path.unwrap().vertices, graph::neighbors(engine, network, vertex)?, part.vertices))
    };
    ask(5).unwrap();
    let (found, measured) = engine.profile(|| ask(70)).unwrap();
    assert_eq!(found, (vec![70, 71, 72], vec![71], vec![69, 70, 71]));
    assert_eq!(measured.kernels.len(), 0);
}

fn arcs_of(listing: &Listing, merge: fn(f64, f64) -> f64) -> oracle::Network {
    let weight = |at: usize| listing.weights.as_ref().map_or(1.0, |weights| weights[at]);
    let edges = listing.edges.iter().enumerate().map(|(at, (u, v))| (u, v, weight(at)));
    let is_directed = listing.direction == Direction::Directed;
    oracle::Network::new(listing.edges.vertices(), edges, is_directed, merge)
}

fn parts_agree(engine: &Engine) {
    on_scenes(engine, scenes(150, POSITIVE), Merge::Sum, |scene, engine, merged, expected| {
        let direction = if scene.is_directed { Direction::Directed } else { Direction::Undirected };
        let mut listing = Listing::new(scene.edges.clone(), direction);
        listing.weights = scene.weights.clone();
        let least = &arcs_of(&listing, f64::min);
        let unmerged = &Network::from_listing(listing);

        let centre = scene.picked[0];
        let mut picked = scene.picked.clone();
        picked.sort_unstable();
        picked.dedup();
        for (network, as_lengths) in [(merged, expected), (unmerged, least)] {
            let found = graph::neighbors(engine, network, centre).unwrap();
            assert_eq!(found, expected.successors(centre));

            let around = |hops| {
                (graph::around(engine, network, centre, hops), expected.within(centre, hops))
            };
            let chosen = (graph::subgraph(engine, network, &scene.picked), picked.clone());
            for (part, vertices) in [chosen, around(0), around(1), around(3)] {
                let part = part.unwrap();
                assert_eq!(part.vertices, vertices);
                let edges = &graph::edges(engine, &part.network).unwrap();
                assert_eq!((edges.edges.vertices(), edges.direction), (vertices.len(), direction));
                assert_eq!(
                    arcs_of(edges, |a, b| a + b).arcs_and_loops(),
                    expected.among(&vertices)
                );
                assert_eq!(arcs_of(edges, f64::min).arcs_and_loops(), as_lengths.among(&vertices));
            }

            let edges = &graph::edges(engine, network).unwrap();
            assert!(edges.edges.iter().is_sorted());
            assert!(scene.is_directed || edges.edges.iter().all(|(u, v)| u <= v));
            assert_eq!(arcs_of(edges, |a, b| a + b).arcs_and_loops(), expected.arcs_and_loops());
            assert_eq!(network.edges(), merged.edges());
        }
    });
}

#[test]
fn a_subgraph_keeps_each_id_on_its_side() {
    let reader = GraphReader::new().bipartite(true);
    let labels = reader.read("-", "007,7\n010,9\n030,10\n".as_bytes()).unwrap().labels;
    let kept = labels.only(&[0, 2, 3, 5]).unwrap();
    let ids = Vec::from_iter((0..kept.vertices()).map(|it| kept.get(it).unwrap().to_string()));
    assert_eq!(ids, ["007", "030", "7", "10"]);
    assert_eq!((kept.second_side(), kept.find("30"), kept.find("10")), (Some(2), Some(1), Some(3)));
    for wrong in [&[1, 0][..], &[1, 1], &[6]] {
        assert!(matches!(labels.only(wrong), Err(Error::Invalid { .. })));
    }
}

#[test]
fn a_vertex_outside_the_network_is_an_error() {
    let engine = backends::engine(Backend::Cpu);
    let network = &listed(2, &[(0, 1, 1.0)], Direction::Directed);
    let errors = [
        graph::shortest_path(engine, network, 0, 2).err(),
        graph::shortest_path(engine, network, 2, 0).err(),
        graph::neighbors(engine, network, 2).err(),
        graph::around(engine, network, 2, 1).err(),
        graph::subgraph(engine, network, &[0, 2]).err(),
    ];
    for error in errors {
        assert!(error.unwrap().to_string().contains("vertex 2 is outside"));
    }
}
