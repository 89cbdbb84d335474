//! Each algorithm against the oracle.

use warpblas::graph::{self, Graph, Network, PageRank, Score};
use warpblas::{Engine, Error};

use crate::scene::{Merge, POSITIVE, SIGNED, on_scenes, scenes};

on_every_backend!(
    matrices_and_degrees_agree,
    searches_agree,
    shortest_paths_agree,
    ranks_agree,
    components_and_cores_agree,
    recommendations_agree,
);

fn matrices_and_degrees_agree(engine: &Engine) {
    on_scenes(engine, scenes(150, SIGNED), Merge::Sum, |scene, engine, network, expected| {
        let arcs = |network: &Network| -> Vec<_> {
            network
                .adjacency(engine)
                .unwrap()
                .download()
                .unwrap()
                .iter()
                .map(|(u, v, weight)| ((u, v), weight))
                .collect()
        };
        let all = expected.arcs_and_loops();
        assert_eq!(arcs(network), Vec::from_iter(all.clone()));
        assert_eq!(network.edges() * if scene.is_directed { 1 } else { 2 }, expected.arcs.len());
        let degree = |u: usize| (u, all.range((u, 0)..(u + 1, 0)).count() as u64);
        assert!(network.degrees(engine).unwrap().iter().eq((0..expected.vertices).map(degree)));

        let matrix = network.adjacency(engine).unwrap().download().unwrap();
        assert!(scene.weights.is_some() || matrix.is_iso() || matrix.entries() == 0);
        assert_eq!(
            arcs(&Network::from_matrix(engine, &matrix, graph::Direction::Directed).unwrap()),
            arcs(network)
        );

        let graph = Graph::from_matrix(engine, &matrix).unwrap();
        let simple = expected.simple().neighbours;
        let places =
            || simple.iter().enumerate().flat_map(|(u, near)| near.iter().map(move |&v| (u, v)));
        assert!(
            graph
                .adjacency(engine)
                .unwrap()
                .download()
                .unwrap()
                .iter()
                .eq(places().map(|(u, v)| (u, v, true)))
        );
        assert!(
            graph
                .degrees()
                .unwrap()
                .iter()
                .eq(simple.iter().map(|near| near.len() as u64).enumerate())
        );
        assert!(
            arcs(&Network::from_graph(engine, &graph).unwrap())
                .into_iter()
                .eq(places().map(|it| (it, 1.0)))
        );
    });
}

fn searches_agree(engine: &Engine) {
    on_scenes(engine, scenes(700, POSITIVE), Merge::Least, |scene, engine, network, expected| {
        let found = graph::bfs(engine, network, scene.picked[0]).unwrap();
        let levels = expected.levels(scene.picked[0]);
        assert_eq!(
            (found.reached().unwrap(), found.depth().ok()),
            (levels.len(), levels.values().copied().max())
        );
        assert_eq!(found.distances().unwrap().to_entries().unwrap(), Vec::from_iter(levels));
        assert_eq!(
            found.parents().unwrap().to_entries().unwrap(),
            Vec::from_iter(expected.parents(scene.picked[0]))
        );
    });
}

fn shortest_paths_agree(engine: &Engine) {
    for (most, weights) in [(400, POSITIVE), (150, SIGNED)] {
        on_scenes(
            engine,
            scenes(most, weights),
            Merge::Least,
            |scene, engine, network, expected| {
                let found = match graph::shortest_paths(engine, network, scene.picked[0]) {
                    Err(Error::NegativeCycle) => None,
                    found => Some(found.unwrap().to_entries().unwrap()),
                };
                assert_eq!(found, expected.distances(scene.picked[0]).map(Vec::from_iter));
            },
        );
    }
}

fn ranks_agree(engine: &Engine) {
    on_scenes(engine, scenes(150, POSITIVE), Merge::Sum, |scene, engine, network, expected| {
        let mut settings = PageRank::default();
        settings.damping = 0.6;
        settings.tolerance = 1e-3;
        settings.restart = scene.picked[1..].to_vec();
        let mut shares =
            vec![if settings.restart.is_empty() { 1.0 } else { 0.0 }; expected.vertices];
        for (at, &vertex) in settings.restart.iter().enumerate() {
            if scene.picked[0] % 2 == 0 {
                settings.restart_shares.push(0.5 + at as f64);
                shares[vertex] += 0.5 + at as f64;
            } else {
                shares[vertex] = 1.0;
            }
        }
        let rounds: Vec<_> = expected.ranks(0.6, shares).take(20).collect();
        let change =
            |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();

        let found = graph::pagerank::<f64>(engine, network, &settings).unwrap();
        let last =
            1 + rounds.windows(2).position(|pair| change(&pair[0], &pair[1]) < 1e-3).unwrap();
        assert_eq!((found.rounds, found.converged), (last as u64, true));
        let values: Vec<f64> = found.values().unwrap().iter().map(|it| it.1).collect();
        assert!(values.len() == expected.vertices && change(&values, &rounds[last]) < 1e-11);

        settings.rounds = Some(2);
        let found = graph::pagerank::<f32>(engine, network, &settings).unwrap();
        let values: Vec<f64> = found.values().unwrap().iter().map(|it| it.1.into()).collect();
        assert!(found.rounds == 2 && change(&values, &rounds[2]) < 1e-5);
    });
}

fn components_and_cores_agree(engine: &Engine) {
    on_scenes(engine, scenes(700, SIGNED), Merge::Least, |_, engine, network, expected| {
        let simple = expected.simple();
        let found = graph::components(engine, network).unwrap();
        let parts = simple.components();
        let numbered = found.numbered().unwrap();
        let smallest = found.smallest_vertices().unwrap();
        assert_eq!((numbered.count, numbered.largest()), (parts.len(), parts[0].len()));
        assert!(
            numbered
                .sizes
                .iter()
                .copied()
                .eq(parts.iter().map(|part| part.len()).filter(|&size| size > 1))
        );
        for (part, number) in parts.iter().zip(0..) {
            assert!(part.iter().all(|&vertex| numbered.numbers.get(vertex) == Some(number)));
            let first = part.first().map(|&it| it as u64);
            assert!(
                part.len() == 1
                    || part.iter().all(|&vertex| smallest.get(vertex).unwrap() == first)
            );
        }
        assert!(
            graph::core_numbers(engine, network)
                .unwrap()
                .iter()
                .eq(simple.core_numbers().into_iter().enumerate())
        );
    });
}

fn recommendations_agree(engine: &Engine) {
    on_scenes(engine, scenes(130, SIGNED), Merge::Least, |scene, engine, network, expected| {
        let simple = expected.simple();
        let choice = scene.edges.len() + scene.picked[0];
        let score = Score::ALL[choice % 3];
        let count = [1, 5, 40, usize::MAX][choice % 4];
        let chosen = (scene.picked.len() > 1).then_some(&scene.picked[..]);
        let mut best = Vec::new();
        for vertex in chosen.map_or_else(|| (0..expected.vertices).collect(), <[_]>::to_vec) {
            let weight = |&middle: &usize| 1.0 / (simple.neighbours[middle].len() as f64).ln();
            let scored =
                simple.at_distance_two(vertex).into_iter().map(|(other, shared)| match score {
                    Score::Jaccard => (vertex, other, simple.jaccard(vertex, other)),
                    Score::AdamicAdar => {
                        // In one order, so that the same degrees give the same sum.
                        let mut weights: Vec<f64> = shared.iter().map(weight).collect();
                        weights.sort_by(f64::total_cmp);
                        (vertex, other, weights.iter().sum())
                    }
                    _ => (vertex, other, shared.len() as f64),
                });
            let mut scored: Vec<_> = scored.collect();
            scored.sort_by(|a, b| b.2.total_cmp(&a.2));
            best.extend(scored.into_iter().take(count));
        }
        let found = graph::recommend(engine, network, score, count, chosen).unwrap();
        assert_eq!(found.len(), best.len());
        for (found, best) in found.iter().zip(best) {
            assert!(
                (found.0, found.1) == (best.0, best.1) && (found.2 - best.2).abs() < 1e-12,
                "{score}: {found:?}, not {best:?}"
            );
        }
    });
}
