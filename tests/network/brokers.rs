//! Betweenness, closeness and harmonic centrality, against the oracle and against known values.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use warpblas::algebra::Min;
use warpblas::graph::{
    self, Algorithm, Betweenness, Closeness, Direction, EdgeList, Figure, Generator, Harmonic,
    Network,
};
use warpblas::{Backend, Engine, Repeats};

use crate::oracle::AllPairs;
use crate::scene::{Merge, POSITIVE, Scene, on_scenes, scenes};
use crate::work::counted;

on_every_backend!(
    betweenness_agrees,
    closeness_and_harmonic_agree,
    rounded_lengths_tie,
    a_length_too_small_to_add_still_counts,
    a_chain_of_diamonds_is_finite_and_right,
    counts_in_one_level_may_differ_past_any_float,
    one_long_arc_may_skip_to_where_counts_are_scaled,
    work_is_linear,
    progress_counts_the_sources,
    an_empty_graph_has_no_scores,
);

/// Few and small, so that many paths tie.
const LENGTHS: &[f64] = &[0.5, 1.0, 1.0, 1.5, 2.0, 40.0, 1e6];

const TUNINGS: [&[(&str, u32)]; 3] = [
    &[],
    &[
        ("source_lanes", 8),
        ("source_piece", 4),
        ("source_levels", 3),
        ("source_wide", 1),
        ("source_cells", 2000),
    ],
    &[("source_piece", 8), ("source_threads", 1), ("source_wide", 4), ("source_cells", 4000)],
];

fn tuned(engine: &Engine, scene: &Scene) -> Engine {
    let tuning = TUNINGS[(scene.edges.len() + scene.picked.len()) % TUNINGS.len()];
    tuning.iter().fold(engine.clone(), |engine, &(name, to)| engine.with_tuning(name, to))
}

/// The picked vertices, or all, unless those would take the emulator long.
fn chosen(engine: &Engine, scene: &Scene) -> Option<Vec<usize>> {
    let vertices = scene.edges.vertices();
    let is_slow = engine.usage().backend == Backend::Emulator && scene.edges.len() > 30;
    match scene.picked.len() {
        3 => Some(scene.picked.clone()),
        _ => is_slow.then(|| (0..vertices).step_by(vertices.div_ceil(20)).collect()),
    }
}

fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= 1e-11 * expected + 1e-15,
            "at {at}: {found}, not {expected}"
        );
    }
}

fn from_sources(sources: Option<Vec<usize>>, by_lengths: bool) -> Betweenness {
    let mut settings = Betweenness::default();
    settings.sources = sources;
    settings.by_lengths = by_lengths;
    settings
}

fn scores(engine: &Engine, network: &Network, settings: &Betweenness) -> Vec<f64> {
    graph::betweenness(engine, network, settings).unwrap().to_dense(0.0).unwrap()
}

/// The sum of these sources' dependencies on each vertex.
fn dependencies(
    engine: &Engine,
    network: &Network,
    sources: &[usize],
    by_lengths: bool,
) -> Vec<f64> {
    let n = network.vertices() as f64;
    let factor = (n - 1.0) * (n - 2.0) * sources.len() as f64 / n;
    let settings = from_sources(Some(sources.to_vec()), by_lengths);
    scores(engine, network, &settings).iter().map(|score| score * factor).collect()
}

fn with_lengths(
    engine: &Engine,
    edges: &[[u32; 2]],
    lengths: &[f64],
    direction: Direction,
) -> Network {
    let vertices = edges.as_flattened().iter().max().unwrap() + 1;
    let edges = EdgeList::new(vertices as usize, edges.to_vec()).unwrap();
    Network::weighted(engine, &edges, direction, lengths, Repeats::merge(Min)).unwrap()
}

/// With lengths of 2, so that both ways to search give the same paths.
fn evenly(engine: &Engine, edges: &[[u32; 2]], direction: Direction) -> Network {
    with_lengths(engine, edges, &vec![2.0; edges.len()], direction)
}

fn betweenness_agrees(engine: &Engine) {
    on_scenes(engine, scenes(50, LENGTHS), Merge::Least, |scene, engine, network, expected| {
        let sources = chosen(engine, scene);
        let set: BTreeSet<usize> = match &sources {
            Some(sources) => sources.iter().copied().collect(),
            None => (0..expected.vertices).collect(),
        };
        for by_lengths in [false, true] {
            let found =
                scores(&tuned(engine, scene), network, &from_sources(sources.clone(), by_lengths));
            assert_close(&found, &AllPairs::new(expected, by_lengths).betweenness(&set));
        }
    });
}

fn closeness_and_harmonic_agree(engine: &Engine) {
    on_scenes(engine, scenes(50, POSITIVE), Merge::Least, |scene, engine, network, expected| {
        let engine = &tuned(engine, scene);
        let by_lengths = scene.picked[0] % 3 == 0;
        let vertices = chosen(engine, scene);
        let asked: BTreeSet<usize> = vertices
            .clone()
            .unwrap_or_else(|| (0..expected.vertices).collect())
            .into_iter()
            .collect();
        let mut closeness = Closeness::default();
        closeness.vertices = vertices.clone();
        closeness.by_lengths = by_lengths;
        let mut harmonic = Harmonic::default();
        harmonic.vertices = vertices;
        harmonic.by_lengths = by_lengths;
        let pairs = AllPairs::new(expected, by_lengths);
        let check = |algorithm: &dyn Algorithm, name: &str, score: fn(&AllPairs, usize) -> f64| {
            let findings = algorithm.run(engine, network).unwrap();
            assert_eq!(findings.get("sources"), Some(Figure::Count(asked.len() as u64)));
            let table = findings.table.unwrap();
            assert_eq!(table.columns()[0].name, name);
            assert!(table.rows().flat_map(|row| row.vertices()).eq(asked.iter().copied()));
            let found: Vec<f64> =
                table.rows().flat_map(|row| table.figures(row)).map(Figure::to_f64).collect();
            assert_close(
                &found,
                &asked.iter().map(|&vertex| score(&pairs, vertex)).collect::<Vec<_>>(),
            );
        };
        check(&closeness, "closeness", AllPairs::closeness);
        check(&harmonic, "harmonic", AllPairs::harmonic);
    });
}

/// NetworkX's issue 5171. Of the three pairs of others, 1, 0.5, 0.5 and 0 pass through each vertex.
fn rounded_lengths_tie(engine: &Engine) {
    let edges = [[0, 1], [1, 3], [0, 2], [2, 3]];
    let network = with_lengths(engine, &edges, &[0.1, 0.2, 0.15, 0.15], Direction::Undirected);
    let found = scores(engine, &network, &from_sources(None, true));
    assert_close(&found, &[1.0, 0.5, 0.5, 0.0].map(|pairs| pairs / 3.0));

    let apart =
        with_lengths(engine, &edges, &[0.1, 0.2, 0.15, 0.15 + 1e-11], Direction::Undirected);
    assert_close(&dependencies(engine, &apart, &[0], true), &[0.0, 1.0, 0.0, 0.0]);
}

fn a_length_too_small_to_add_still_counts(engine: &Engine) {
    let edges = [[0, 1], [1, 2], [2, 3], [3, 4]];
    let path = with_lengths(engine, &edges, &[1.0, 1e-30, 1e-30, 1.0], Direction::Undirected);
    assert_close(&dependencies(engine, &path, &[0, 4], true), &[0.0, 4.0, 4.0, 4.0, 0.0]);
}

/// From the joint 0 to the last, by way of `width` vertices between each two. The joints are `width + 1` apart.
fn diamonds(count: u32, width: u32) -> Vec<[u32; 2]> {
    let diamond = |joint: u32| {
        (1..=width).flat_map(move |side| [[joint, joint + side], [joint + side, joint + width + 1]])
    };
    (0..count).flat_map(|number| diamond(number * (width + 1))).collect()
}

/// A bypass of two arcs ties with 2⁴⁴⁰ paths through diamonds, so next to none go by it.
fn one_long_arc_may_skip_to_where_counts_are_scaled(engine: &Engine) {
    let engine = &engine.with_tuning("source_thin", 0);
    let engine = &engine.with_tuning("block", 32).with_tuning("source_threads", 32);
    let last = 110 * 17;
    let bypass = last + 1;
    let mut edges = diamonds(110, 16);
    let mut lengths = vec![1.0; edges.len()];
    edges.extend([[0, bypass], [bypass, last]]);
    lengths.extend([1.0, 219.0]);
    let network = with_lengths(engine, &edges, &lengths, Direction::Directed);
    let found = dependencies(engine, &network, &[0], true);
    assert!(found[bypass as usize] < 1e-100, "{}", found[bypass as usize]);
    assert_close(&found[17..18], &[f64::from(last - 17)]);
}

/// igraph's issue 46, and a chain whose paths outnumber any `f64`.
fn a_chain_of_diamonds_is_finite_and_right(engine: &Engine) {
    let engine = &engine.with_tuning("source_thin", 0);
    let is_emulated = engine.usage().backend == Backend::Emulator;
    if !is_emulated {
        let chain = evenly(engine, &diamonds(130, 2), Direction::Undirected);
        let greatest =
            scores(engine, &chain, &Betweenness::default()).into_iter().fold(0.0, f64::max);
        assert_close(&[greatest * 390.0 * 389.0 / 2.0], &[38026.0]);
    }
    let engine = &engine.with_tuning("block", 32).with_tuning("source_threads", 32);
    let chain = evenly(engine, &diamonds(1100, 2), Direction::Undirected);
    let beyond = |vertex: usize| match vertex % 3 {
        _ if vertex == 0 => 0.0,
        0 => (3300 - vertex) as f64,
        _ => (3300 - vertex / 3 * 3 - 2) as f64 / 2.0,
    };
    let expected: Vec<f64> = (0..=3300).map(beyond).collect();
    assert_close(&dependencies(engine, &chain, &[0], false), &expected);
    if !is_emulated {
        assert_close(&dependencies(engine, &chain, &[0], true), &expected);
    }
}

/// A path runs beside a chain with 2¹¹⁰⁰ ways, and the two meet again. So the path's own vertices depend on it
/// alone, and the end all but wholly on the chain.
fn counts_in_one_level_may_differ_past_any_float(engine: &Engine) {
    let engine = &engine.with_tuning("source_thin", 0).with_tuning("source_piece", 8);
    let engine = &engine.with_tuning("block", 32).with_tuning("source_threads", 32);
    let last = 275 * 17;
    let mut edges = diamonds(275, 16);
    edges.push([0, last + 1]);
    edges.extend((last + 1..last + 550).map(|vertex| [vertex, vertex + 1]));
    let end = last + 551;
    edges.extend([[last, end], [end - 1, end]]);
    let beyond = |vertex: u32| match vertex % 17 {
        _ if vertex == 0 || vertex == end => 0.0,
        _ if vertex > last => f64::from(end - 1 - vertex),
        0 => f64::from(last - vertex + 1),
        _ => f64::from(last - vertex / 17 * 17 - 15) / 16.0,
    };
    let expected: Vec<f64> = (0..=end).map(beyond).collect();
    for (direction, by_lengths) in [(Direction::Directed, false), (Direction::Undirected, true)] {
        let found = dependencies(engine, &evenly(engine, &edges, direction), &[0], by_lengths);
        assert_close(&found, &expected);
    }

    // Sixteen lanes, which come to need their scales at different levels.
    let sources: Vec<usize> = (0..9).map(|number| number * 500).collect();
    let [found, on_one_thread] = [engine, &on_cpu(1)].map(|engine| {
        dependencies(engine, &evenly(engine, &edges, Direction::Undirected), &sources, false)
    });
    assert_close(&found, &on_one_thread);
}

/// Steps on the CPU, and on a device launches and pieces.
fn work_is_linear(engine: &Engine) {
    let engine = &engine.with_tuning("block", 32).with_tuning("source_threads", 32);
    let path = |size: u32| (1..size).map(|at| [at - 1, at]).collect::<Vec<_>>();
    let star = |size: u32| (1..size).map(|leaf| [0, leaf]).collect();
    let grid = |size: u32| {
        let side = size.isqrt();
        let across = (0..side * side).filter(|at| (at + 1) % side > 0).map(|at| [at, at + 1]);
        across.chain((0..side * (side - 1)).map(|at| [at, at + side])).collect()
    };
    let small = if engine.usage().backend == Backend::Emulator { 36 } else { 2500 };
    for shape in [path, star, grid] {
        for by_lengths in [false, true] {
            let [less, more] = [small, 10 * small].map(|size| {
                let edges = shape(size);
                let lengths: Vec<f64> = edges
                    .iter()
                    .map(|&[u, v]| graph::drawn_weight(u as usize, v as usize).into())
                    .collect();
                let network = with_lengths(engine, &edges, &lengths, Direction::Undirected);
                let engine = &engine.with_tuning("source_thin", 0);
                counted(|| dependencies(engine, &network, &[1, 2], by_lengths)).1
            });
            assert!(
                more.steps <= 15 * less.steps && more.rounds <= 15 * less.rounds,
                "{less:?}, {more:?}"
            );
        }
    }
}

fn progress_counts_the_sources(engine: &Engine) {
    let mesh =
        Network::new(engine, &Generator::Mesh(4).edges(1).unwrap(), Direction::Undirected).unwrap();
    let told = Arc::new(Mutex::new(Vec::new()));
    let list = Arc::clone(&told);
    let engine =
        &engine.on_progress(move |it| list.lock().unwrap().push((it.unit, it.done, it.total)));
    for algorithm in [&Betweenness::default() as &dyn Algorithm, &Closeness::default()] {
        algorithm.run(engine, &mesh).unwrap();
        let told = std::mem::take(&mut *told.lock().unwrap());
        assert!(told.is_sorted());
        assert_eq!(
            [told[0], told[told.len() - 1]],
            [("sources", 0, Some(16)), ("sources", 16, Some(16))]
        );
    }
}

fn an_empty_graph_has_no_scores(engine: &Engine) {
    let algorithms: [&dyn Algorithm; 3] =
        [&Betweenness::default(), &Closeness::default(), &Harmonic::default()];
    for vertices in [0, 1, 4_000_000_000] {
        let edges = EdgeList::new(vertices, Vec::new()).unwrap();
        let network = Network::new(engine, &edges, Direction::Directed).unwrap();
        for algorithm in algorithms {
            let table = algorithm.run(engine, &network).unwrap().table.unwrap();
            assert_eq!(table.len(), vertices);
            assert!(
                table
                    .top(1)
                    .into_iter()
                    .flat_map(|row| table.figures(row))
                    .all(|it| it.to_f64() == 0.0)
            );
            assert_eq!(algorithm.long_run(engine, &network).unwrap(), None);
        }
    }
}

fn on_cpu(threads: usize) -> Engine {
    Engine::builder().backend(Backend::Cpu).threads(threads).build().unwrap()
}

/// Each vertex has an arc to a middle of its own, and on to one end. So a middle shows whether that was drawn.
#[test]
fn samples_are_distinct_seeded_and_even() {
    let engine = &on_cpu(1);
    let edges: Vec<_> = (0..10).flat_map(|at| [[at, at + 10], [at + 10, 20]]).collect();
    let network = evenly(engine, &edges, Direction::Directed);
    let sampled = |samples: usize, seed: u64| {
        let mut settings = Betweenness::default();
        settings.samples = Some(samples);
        settings.seed = seed;
        scores(engine, &network, &settings)
    };
    assert_eq!(sampled(7, 5), sampled(7, 5));
    assert_eq!(sampled(usize::MAX, 5), scores(engine, &network, &Betweenness::default()));
    let mut draws = [0; 10];
    for seed in 0..300 {
        for (draws, &score) in draws.iter_mut().zip(&sampled(7, seed)[10..20]) {
            assert_close(&[score], &[if score > 0.0 { 3.0 / (20.0 * 19.0) } else { 0.0 }]);
            *draws += u32::from(score > 0.0);
        }
    }
    assert!(draws.iter().all(|draws| (70..130).contains(draws)), "{draws:?}");
}

/// With two sources, eight threads share the wide levels.
#[test]
fn threads_do_not_change_the_cpus_result() {
    let edges = Generator::Kron(13).edges(1).unwrap();
    for (direction, count) in [(Direction::Undirected, 2), (Direction::Directed, 9)] {
        let settings =
            from_sources(Some(edges.iter().take(count).map(|edge| edge.0).collect()), false);
        let [one, many] = [on_cpu(1), on_cpu(8)].map(|engine| {
            scores(&engine, &Network::new(&engine, &edges, direction).unwrap(), &settings)
        });
        assert!(one == many && one.iter().any(|&score| score > 0.0));
    }
}

#[test]
fn bad_settings_and_lengths_are_named() {
    let engine = &on_cpu(1);
    let path =
        |length| with_lengths(engine, &[[0, 1], [1, 2]], &[1.0, length], Direction::Directed);
    let refuses = |algorithm: &dyn Algorithm, length: f64, words: &str| {
        let message = algorithm.run(engine, &path(length)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    refuses(&from_sources(None, true), 0.0, "only positive lengths");
    refuses(&from_sources(None, true), -2.0, "the length -2");
    refuses(&from_sources(Some(vec![3]), false), 1.0, "vertex 3 is outside");
    refuses(&from_sources(Some(Vec::new()), false), 1.0, "at least one source");
    let mut settings = Betweenness::default();
    settings.samples = Some(0);
    refuses(&settings, 1.0, "at least one source");
    settings.sources = Some(vec![0]);
    refuses(&settings, 1.0, "not both");
    let mut settings = Harmonic::default();
    settings.by_lengths = true;
    refuses(&settings, -2.0, "the length -2");
}

#[test]
fn a_very_long_run_is_foreseen() {
    let engine = &on_cpu(1);
    let star = EdgeList::new(200_000, (1..200_000).map(|leaf| [0, leaf]).collect()).unwrap();
    let star = Network::new(engine, &star, Direction::Undirected).unwrap();
    let mut settings = Betweenness::default();
    assert!(settings.long_run(engine, &star).unwrap().is_some_and(|time| time.as_secs() > 60));
    settings.samples = Some(100);
    assert_eq!(settings.long_run(engine, &star).unwrap(), None);
}

#[test]
fn a_small_card_takes_smaller_batches_and_then_none() {
    let edges = Generator::Mesh(8).edges(1).unwrap();
    let settings = from_sources(Some((0..20).collect()), false);
    let on = |engine: &Engine| {
        scores(engine, &Network::new(engine, &edges, Direction::Undirected).unwrap(), &settings)
    };
    let expected = on(&on_cpu(1));
    for (limit, fits) in [(100_000, true), (30_000, false)] {
        let engine =
            Engine::builder().backend(Backend::Emulator).memory_limit(limit).build().unwrap();
        assert_close(&on(&engine), &expected);
        assert_eq!(engine.usage().cpu_steps.contains(&"betweenness"), !fits);
    }
}

#[test]
fn the_cpu_takes_over_a_deep_and_thin_search() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    let engine = &engine.with_tuning("block", 32).with_tuning("source_threads", 32);
    let edges: Vec<_> = (0..1500).map(|at| [at, at + 1]).collect();
    let found = dependencies(engine, &evenly(engine, &edges, Direction::Directed), &[0], false);
    assert_close(&found[1..], &(0..1500).rev().map(f64::from).collect::<Vec<_>>());
    assert!(engine.usage().cpu_steps.contains(&"betweenness"));
}
