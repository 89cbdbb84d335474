//! Eigenvector, Katz, HITS and degrees.

use proptest::prelude::*;
use warpblas::algebra::Plus;
use warpblas::graph::{
    self, Algorithm, DegreeCentrality, Direction, EdgeList, Eigenvector, Generator, Hits, Katz,
    Network, PerVertex,
};
use warpblas::{Backend, Engine, Error, Repeats};

use crate::oracle::Spectral;
use crate::scene::{Merge, POSITIVE, Scene, on_scenes, scenes};

on_every_backend!(
    eigenvectors_agree,
    hubs_and_authorities_agree,
    katz_agrees_or_diverges,
    degrees_agree,
    katz_diverges_on_a_clique_and_gives_an_alpha,
    the_unit_of_the_weights_changes_no_score,
    a_graph_of_no_vertices_has_no_scores,
    billions_of_isolated_vertices_cost_nothing,
);

/// The oracle squares dense matrices, and the emulator takes its time over a round.
fn small_scenes(engine: &Engine) -> impl Strategy<Value = Scene> + use<> {
    let most = if engine.usage().backend == Backend::Emulator { 9 } else { 40 };
    let is_small = move |scene: &Scene| {
        let vertices = scene.edges.vertices();
        vertices <= most || (200..=200 * most).contains(&vertices)
    };
    scenes(9, &[0.0, 0.5, 1.0, 2.0, 3.0]).prop_filter("small", is_small)
}

/// A choice that is independent of whether the network has weights.
fn takes_weights(scene: &Scene) -> bool {
    scene.picked.len() > 1
}

fn values(scores: &PerVertex<f64>) -> Vec<f64> {
    scores.iter().map(|it| it.1).collect()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

fn network(engine: &Engine, edges: Vec<[u32; 2]>, direction: Direction) -> Network {
    let vertices = edges.as_flattened().iter().max().map_or(0, |&last| last as usize + 1);
    Network::new(engine, &EdgeList::new(vertices, edges).unwrap(), direction).unwrap()
}

fn path(vertices: u32) -> Vec<[u32; 2]> {
    (1..vertices).map(|at| [at - 1, at]).collect()
}

fn eigenvectors_agree(engine: &Engine) {
    on_scenes(engine, small_scenes(engine), Merge::Sum, |scene, engine, network, expected| {
        let mut settings = Eigenvector::default();
        settings.weighted = takes_weights(scene);
        settings.until.most_rounds = 200;
        let expected = Spectral::new(expected, settings.weighted);
        let found = graph::eigenvector(engine, network, &settings).unwrap();
        let limit = expected.eigenvector(24);
        match found.converged {
            true => assert!(distance(&values(&found.scores), &limit) < 1e-6),
            false => assert!(distance(&expected.eigenvector(5), &limit) > 1e-6),
        }
    });
}

fn hubs_and_authorities_agree(engine: &Engine) {
    on_scenes(engine, small_scenes(engine), Merge::Sum, |scene, engine, network, expected| {
        let mut settings = Hits::default();
        settings.weighted = takes_weights(scene);
        let expected = Spectral::new(expected, settings.weighted);
        let found = graph::hits(engine, network, &settings).unwrap();
        let [hubs, authorities] = expected.hits(24);
        if found.converged {
            assert!(distance(&values(&found.scores.hubs), &hubs) < 1e-6);
            assert!(distance(&values(&found.scores.authorities), &authorities) < 1e-6);
        } else {
            assert!(distance(&expected.hits(12)[1], &authorities) > 1e-9);
        }
    });
}

fn katz_agrees_or_diverges(engine: &Engine) {
    on_scenes(engine, small_scenes(engine), Merge::Sum, |scene, engine, network, expected| {
        let mut settings = Katz::default();
        settings.weighted = takes_weights(scene);
        let expected = Spectral::new(expected, settings.weighted);
        let eigenvalue = expected.leading_eigenvalue();
        if eigenvalue > 0.0 {
            settings.alpha = 1e30 / eigenvalue;
            let found = graph::katz(engine, network, &settings);
            let Err(Error::Diverges { alpha, .. }) = found else { panic!("{found:?}") };
            assert!((0.4..0.9).contains(&(alpha * eigenvalue)), "{alpha} for {eigenvalue}");
        }
        // Without a cycle, any alpha converges.
        settings.alpha = if eigenvalue > 0.0 { 0.5 / eigenvalue } else { 3.0 };
        let found = graph::katz(engine, network, &settings).unwrap();
        assert!(found.converged);
        assert!(distance(&values(&found.scores), &expected.katz(settings.alpha)) < 1e-6);
    });
}

fn degrees_agree(engine: &Engine) {
    on_scenes(engine, scenes(150, POSITIVE), Merge::Sum, |scene, engine, network, expected| {
        let mut settings = DegreeCentrality::default();
        settings.weighted = takes_weights(scene);
        let mut ends = vec![vec![0.0; 1 + usize::from(scene.is_directed)]; expected.vertices];
        for ((u, v), weight) in expected.arcs_and_loops() {
            if scene.is_directed || u <= v {
                let weight = if settings.weighted { weight } else { 1.0 };
                ends[v][0] += weight;
                *ends[u].last_mut().unwrap() += weight;
            }
        }
        let table = settings.run(engine, network).unwrap().table.unwrap();
        let row = |row| table.figures(row).map(|it| it.to_f64()).collect::<Vec<_>>();
        assert_eq!(table.rows().map(row).collect::<Vec<_>>(), ends);
    });
}

fn katz_diverges_on_a_clique_and_gives_an_alpha(engine: &Engine) {
    let pairs = (0..12).flat_map(|u| (0..12).map(move |v| [u, v])).filter(|[u, v]| u != v);
    for direction in [Direction::Undirected, Direction::Directed] {
        let clique = network(engine, pairs.clone().collect(), direction);
        let mut settings = Katz::default();
        settings.until.most_rounds = 150;
        let found = graph::katz(engine, &clique, &settings);
        let Err(Error::Diverges { alpha, .. }) = found else { panic!("{found:?}") };
        assert_eq!(alpha, 0.077);
        settings.alpha = alpha;
        let found = graph::katz(engine, &clique, &settings).unwrap();
        assert!(found.converged);
        assert!(distance(&values(&found.scores), &[12f64.sqrt().recip(); 12]) < 1e-12);
    }
}

/// A shift of 1, as NetworkX has, would stop at once under tiny weights, and swing for ever under huge ones.
fn the_unit_of_the_weights_changes_no_score(engine: &Engine) {
    let edges = EdgeList::new(3, path(3)).unwrap();
    for weight in [1e-200, 1e200] {
        let add = Repeats::merge(Plus);
        let path = Network::weighted(engine, &edges, Direction::Undirected, &[weight; 2], add);
        let path = path.unwrap();
        let mut settings = Eigenvector::default();
        settings.weighted = true;
        let found = graph::eigenvector(engine, &path, &settings).unwrap();
        assert!(found.converged);
        assert!(distance(&values(&found.scores), &[0.5, 0.5f64.sqrt(), 0.5]) < 1e-8);
        let found = graph::hits(engine, &path, &Hits::default()).unwrap();
        assert!(found.converged);
        assert!(distance(&values(&found.scores.hubs), &[0.25, 0.5, 0.25]) < 1e-8);
    }
}

fn a_graph_of_no_vertices_has_no_scores(engine: &Engine) {
    let algorithms: [&dyn Algorithm; 4] =
        [&Eigenvector::default(), &Katz::default(), &Hits::default(), &DegreeCentrality::default()];
    for direction in [Direction::Undirected, Direction::Directed] {
        for algorithm in algorithms {
            let found = algorithm.run(engine, &network(engine, Vec::new(), direction)).unwrap();
            assert!(found.unconverged.is_none() && found.table.unwrap().is_empty());
        }
    }
}

fn billions_of_isolated_vertices_cost_nothing(engine: &Engine) {
    let pair = network(engine, vec![[9, 3_999_999_999]], Direction::Undirected);
    let scores = graph::eigenvector(engine, &pair, &Eigenvector::default()).unwrap().scores;
    assert!(scores.get(0) == Some(0.0) && (scores.get(9).unwrap() - 0.5f64.sqrt()).abs() < 1e-9);
    let hubs = graph::hits(engine, &pair, &Hits::default()).unwrap().scores.hubs;
    assert_eq!([hubs.get(0), hubs.get(9)], [Some(0.0), Some(0.5)]);
    let scores = graph::katz(engine, &pair, &Katz::default()).unwrap().scores;
    let [isolated, paired] = [0, 9].map(|vertex| scores.get(vertex).unwrap() * 4e9f64.sqrt());
    assert!((isolated - 1.0).abs() < 1e-8 && (paired - 1.0 / 0.9).abs() < 1e-8);
}

#[test]
fn every_step_is_on_the_device_unless_it_is_too_small() {
    let edges = Generator::Kron(6).edges(1).unwrap();
    let run = |engine: &Engine| -> Vec<f64> {
        let network = Network::new(engine, &edges, Direction::Directed).unwrap();
        let mut hits = Hits::default();
        hits.until.most_rounds = 2;
        let mut katz = Katz::default();
        katz.alpha = 1e-6;
        let algorithms: [&dyn Algorithm; 3] = [&hits, &katz, &DegreeCentrality::default()];
        let tables = algorithms.map(|it| it.run(engine, &network).unwrap().table.unwrap());
        let rows = tables.iter().flat_map(|table| table.rows().map(|row| table.figures(row)));
        rows.flatten().map(|figure| figure.to_f64()).collect()
    };
    let expected = run(crate::backends::engine(Backend::Cpu));
    for (limit, fits) in [(64, false), (4 << 10, false), (1 << 30, true)] {
        let engine = Engine::builder().backend(Backend::Emulator).memory_limit(limit);
        let engine = engine.build().unwrap();
        assert!(distance(&run(&engine), &expected) < 1e-12);
        assert_eq!(engine.usage().cpu_steps.is_empty(), fits, "{:?}", engine.usage());
    }
}

#[test]
fn arcs_that_form_no_cycle_have_no_eigenvector() {
    let engine = crate::backends::engine(Backend::Cpu);
    for vertices in [2, 3, 30] {
        let chain = network(engine, path(vertices), Direction::Directed);
        let found = Eigenvector::default().run(engine, &chain).unwrap();
        assert!(found.unconverged.is_some(), "{vertices}");
    }
}

/// Without momentum, it would take over 10,000 rounds.
#[test]
fn a_long_path_converges() {
    let engine = crate::backends::engine(Backend::Cpu);
    let path = network(engine, path(150), Direction::Undirected);
    let found = graph::eigenvector(engine, &path, &Eigenvector::default()).unwrap();
    let sine = |at: u32| (f64::from(at) * std::f64::consts::PI / 151.0).sin() / 75.5f64.sqrt();
    assert!(found.converged);
    assert!(distance(&values(&found.scores), &Vec::from_iter((1..=150).map(sine))) < 1e-5);
}

#[test]
fn a_slow_katz_series_is_unconverged_and_not_divergent() {
    let engine = crate::backends::engine(Backend::Cpu);
    let cycle = network(engine, vec![[0, 1], [1, 2], [2, 0]], Direction::Directed);
    let mut settings = Katz::default();
    settings.alpha = 0.9999;
    assert_eq!(settings.run(engine, &cycle).unwrap().unconverged.unwrap().rounds, 1000);
    settings.alpha = 1.0;
    assert!(matches!(settings.run(engine, &cycle), Err(Error::Diverges { .. })));
}

/// The chain's walks soon dwarf the cycle's, which then change the total by less than the tolerance.
#[test]
fn a_divergent_part_is_not_hidden_by_a_larger_one() {
    let engine = crate::backends::engine(Backend::Cpu);
    let edges = EdgeList::new(5, vec![[0, 1], [1, 2], [3, 4], [4, 3]]).unwrap();
    let weights = [1e12, 1e12, 11.0, 11.0];
    let add = Repeats::merge(Plus);
    let network = Network::weighted(engine, &edges, Direction::Directed, &weights, add).unwrap();
    let mut settings = Katz::default();
    settings.weighted = true;
    assert!(matches!(settings.run(engine, &network), Err(Error::Diverges { .. })));
}
