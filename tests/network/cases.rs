//! Inputs that other libraries have got wrong, bad arguments, and limits.

use std::sync::{Arc, Mutex};

use warpblas::algebra::{Min, Plus};
use warpblas::graph::{self, Direction, EdgeList, Generator, Network, PageRank, Score};
use warpblas::{Backend, Engine, Error, Matrix, Repeats};

use Direction::{Directed, Undirected};

on_every_backend!(
    a_walk_restarts_where_it_is_told_to,
    a_cycle_of_zero_is_not_negative,
    the_lighter_of_two_edges_counts,
    an_edge_listed_both_ways_is_one_neighbour,
    a_loop_is_no_neighbour,
    a_negative_cycle_counts_only_if_it_is_reached,
    a_network_may_have_no_vertices,
    billions_of_isolated_vertices_cost_nothing,
    bad_arguments_are_named,
);

fn plain(engine: &Engine, vertices: usize, direction: Direction, edges: &[[u32; 2]]) -> Network {
    Network::new(engine, &EdgeList::new(vertices, edges.to_vec()).unwrap(), direction).unwrap()
}

fn weighted(
    engine: &Engine,
    direction: Direction,
    edges: &[(usize, usize, f64)],
) -> warpblas::Result<Network> {
    let list = EdgeList::from_pairs(6, edges.iter().map(|it| (it.0, it.1)))?;
    let weights = edges.iter().map(|it| it.2);
    Network::weighted(engine, &list, direction, &weights.collect::<Vec<_>>(), Repeats::merge(Min))
}

fn distances(
    engine: &Engine,
    direction: Direction,
    edges: &[(usize, usize, f64)],
    source: usize,
) -> warpblas::Result<Vec<(usize, f64)>> {
    graph::shortest_paths(engine, &weighted(engine, direction, edges)?, source)?.to_entries()
}

fn a_walk_restarts_where_it_is_told_to(engine: &Engine) {
    let mut settings = PageRank::default();
    settings.restart = vec![1, 1];
    let ranks =
        graph::pagerank::<f64>(engine, &plain(engine, 3, Directed, &[[0, 1], [1, 2]]), &settings)
            .unwrap();
    let found: Vec<_> =
        ranks.values().unwrap().iter().map(|(_, rank)| format!("{rank:.6}")).collect();
    assert_eq!(found, ["0.000000", "0.540541", "0.459459"]);
}

fn a_cycle_of_zero_is_not_negative(engine: &Engine) {
    let found =
        distances(engine, Directed, &[(1, 2, 4.0), (2, 3, -3.0), (3, 2, 3.0), (3, 4, 1.0)], 1);
    assert_eq!(found.unwrap(), [(1, 0.0), (2, 4.0), (3, 1.0), (4, 2.0)]);
}

fn the_lighter_of_two_edges_counts(engine: &Engine) {
    let found = distances(engine, Undirected, &[(1, 2, 3.0), (1, 2, 9.0), (2, 3, 0.0)], 3);
    assert_eq!(found.unwrap(), [(1, 3.0), (2, 0.0), (3, 0.0)]);
}

fn an_edge_listed_both_ways_is_one_neighbour(engine: &Engine) {
    for direction in [Directed, Undirected] {
        let cores =
            graph::core_numbers(engine, &plain(engine, 3, direction, &[[0, 1], [1, 0], [1, 2]]))
                .unwrap();
        assert!(cores.iter().eq([(0, 1), (1, 1), (2, 1)]));
    }
}

fn a_loop_is_no_neighbour(engine: &Engine) {
    let star = plain(engine, 5, Undirected, &[[1, 3], [2, 3], [4, 3], [3, 3]]);
    let found = graph::recommend(engine, &star, Score::AdamicAdar, 10, Some(&[1])).unwrap();
    assert_eq!(found, [(1, 2, 1.0 / 3_f64.ln()), (1, 4, 1.0 / 3_f64.ln())]);
}

fn a_negative_cycle_counts_only_if_it_is_reached(engine: &Engine) {
    let cycles: [(_, &[_]); 3] = [
        (Directed, &[(2, 3, 1.0), (3, 2, -1.5)]),
        (Directed, &[(2, 2, -1.0)]),
        (Undirected, &[(2, 3, -1.0)]),
    ];
    for (direction, cycle) in cycles {
        let edges = [&[(0, 1, 1.0), (4, 2, 1.0)], cycle].concat();
        assert_eq!(distances(engine, direction, &edges, 0).unwrap(), [(0, 0.0), (1, 1.0)]);
        assert!(matches!(distances(engine, direction, &edges, 4), Err(Error::NegativeCycle)));
    }
}

fn a_network_may_have_no_vertices(engine: &Engine) {
    let none = &plain(engine, 0, Undirected, &[]);
    let ranks = graph::pagerank::<f64>(engine, none, &PageRank::default()).unwrap();
    assert!(ranks.converged && ranks.values().unwrap().is_empty());
    let parts = graph::components(engine, none).unwrap().numbered().unwrap();
    assert_eq!((parts.count, parts.largest()), (0, 0));
    assert!(graph::core_numbers(engine, none).unwrap().is_empty());
    assert_eq!(graph::recommend(engine, none, Score::AdamicAdar, 3, None).unwrap(), []);
}

fn billions_of_isolated_vertices_cost_nothing(engine: &Engine) {
    const MANY: usize = 4_000_000_000;
    let path = &plain(engine, MANY, Undirected, &[[9, 3_999_999_999], [9, 5]]);
    assert_eq!(
        graph::bfs(engine, path, 5).unwrap().parents().unwrap().get(MANY - 1).unwrap(),
        Some(9)
    );
    assert_eq!(graph::shortest_paths(engine, path, 6).unwrap().to_entries().unwrap(), [(6, 0.0)]);
    let parts = graph::components(engine, path).unwrap().numbered().unwrap();
    assert_eq!((parts.count, parts.numbers.get(MANY - 2)), (MANY - 2, Some(MANY as u64 - 3)));
    let ranks =
        graph::pagerank::<f64>(engine, path, &PageRank::default()).unwrap().values().unwrap();
    assert!(
        (ranks.get(0).unwrap() * MANY as f64 - 1.0).abs() < 1e-6 && ranks.get(9) > ranks.get(5)
    );
    assert_eq!(
        graph::recommend(engine, path, Score::Common, 1, None).unwrap(),
        [(5, MANY - 1, 1.0), (MANY - 1, 5, 1.0)]
    );
}

#[track_caller]
fn says<T>(result: warpblas::Result<T>, words: &str) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn bad_arguments_are_named(engine: &Engine) {
    let pair = &plain(engine, 2, Directed, &[[0, 1]]);
    let edges = &EdgeList::new(2, vec![[0, 1], [1, 0]]).unwrap();
    says(graph::bfs(engine, pair, 2), "vertex 2 is outside");
    says(graph::shortest_paths(engine, pair, usize::MAX), "is outside");
    says(graph::recommend(engine, pair, Score::Common, 1, Some(&[0, 7])), "vertex 7 is outside");
    says(
        Network::weighted(engine, edges, Directed, &[1.0], Repeats::ERROR),
        "1 weights for 2 edges",
    );
    says(
        Network::weighted(engine, edges, Directed, &[1.0, f64::NAN], Repeats::ERROR),
        "edge 1 is NaN",
    );
    says(
        Network::weighted(engine, edges, Undirected, &[1.0, 2.0], Repeats::ERROR),
        "both at (0, 1)",
    );
    says(
        Network::weighted(engine, edges, Undirected, &[f64::MAX; 2], Repeats::merge(Plus)),
        "scale them",
    );
    says(
        Network::from_matrix(engine, &Matrix::from_dense(1, 2, vec![1, 2]).unwrap(), Directed),
        "must be square",
    );

    let rank = |network: &Network, change: fn(&mut PageRank)| {
        let mut settings = PageRank::default();
        change(&mut settings);
        graph::pagerank::<f64>(engine, network, &settings)
    };
    says(rank(pair, |it| it.damping = f64::NAN), "damping");
    says(rank(pair, |it| it.tolerance = -1.0), "tolerance");
    says(rank(pair, |it| it.restart = vec![2, 0]), "vertex 2 is outside");
    says(
        rank(&weighted(engine, Directed, &[(0, 1, 1e-320)]).unwrap(), |_| {}),
        "too large or too small",
    );
    let hidden =
        Network::weighted(engine, edges, Undirected, &[-1.0, 2.0], Repeats::merge(Plus)).unwrap();
    says(rank(&hidden, |_| {}), "negative weight");
}

#[test]
fn what_does_not_fit_is_tiled_or_runs_on_the_cpu_and_says_so() {
    let edges = Generator::Kron(9).edges(1).unwrap();
    let cpu = Engine::new(Backend::Cpu).unwrap();
    let run = |engine: &Engine| {
        let network = &Network::new(engine, &edges, Undirected).unwrap();
        let mut settings = PageRank::default();
        settings.rounds = Some(2);
        let ranks = graph::pagerank::<f64>(engine, network, &settings).unwrap().values().unwrap();
        (
            graph::bfs(engine, network, 1).unwrap().distances().unwrap().to_entries().unwrap(),
            Vec::from_iter(ranks.iter().map(|(_, rank)| format!("{rank:.9}"))),
            Vec::from_iter(graph::core_numbers(engine, network).unwrap().iter()),
            graph::recommend(engine, network, Score::Jaccard, 2, Some(&[1, 2, 3])).unwrap(),
        )
    };
    let small =
        Engine::builder().backend(Backend::Emulator).memory_limit(32 << 10).build().unwrap();
    assert!(run(&small) == run(&cpu));
    let usage = small.usage();
    assert!(
        usage.tiles > 0
            && usage.cpu_steps.contains(&"search")
            && usage.cpu_steps.contains(&"cores"),
        "{usage:?}"
    );

    let tiny = Engine::builder().backend(Backend::Emulator).memory_limit(64).build().unwrap();
    assert!(run(&tiny) == run(&cpu));

    let roomy = Engine::new(Backend::Emulator).unwrap();
    assert!(run(&roomy) == run(&cpu) && roomy.usage().cpu_steps.is_empty());
}

#[test]
fn recommending_says_its_work_first_and_holds_one_block_at_a_time() {
    const LEAVES: u32 = 600;
    let heard = Arc::new(Mutex::new(Vec::new()));
    let engine = Engine::new(Backend::Emulator).unwrap();
    let log = Arc::clone(&heard);
    let engine = engine
        .with_tuning("recommend_entries", 6000)
        .on_progress(move |it| log.lock().unwrap().push((it.done, it.total)));
    let star = plain(
        &engine,
        LEAVES as usize + 1,
        Undirected,
        &Vec::from_iter((1..=LEAVES).map(|leaf| [0, leaf])),
    );
    assert_eq!(
        graph::recommend(&engine, &star, Score::Common, 2, None).unwrap().len(),
        2 * LEAVES as usize
    );

    let heard = heard.lock().unwrap();
    let paths = u64::from(LEAVES * LEAVES);
    assert_eq!((heard[0], heard[heard.len() - 1]), ((0, Some(paths)), (paths, Some(paths))));
    assert!(engine.usage().peak_device_bytes < paths);
}

#[test]
fn interleaved_components_are_counted_over_many_tasks() {
    // Each multiple of 1000 is alone. The others join the one that is 1000 further on.
    let vertices = 150_500;
    let pairs = (0..vertices - 1000).filter(|u| u % 1000 != 0).map(|u| (u, u + 1000));
    let engine = Engine::new(Backend::Cpu).unwrap();
    let edges = EdgeList::from_pairs(vertices, pairs).unwrap();
    let network = Network::new(&engine, &edges, Undirected).unwrap();
    let found = graph::components(&engine, &network).unwrap().numbered().unwrap();
    assert_eq!(found.sizes, [vec![151; 499], vec![150; 500]].concat());
    assert_eq!(found.count, 999 + 151);
    let number = |vertex: usize| (vertex % 1000).checked_sub(1).unwrap_or(999 + vertex / 1000);
    assert!(found.numbers.iter().all(|(vertex, found)| found == number(vertex) as u64));
}
