//! Shortest paths on weights that are skewed, or whose sums are rounded.

use std::collections::BTreeSet;

use fastrand::Rng;
use warpblas::algebra::Min;
use warpblas::graph::{Direction, EdgeList, Network, shortest_paths};
use warpblas::{Backend, Engine, Error, Repeats};

use crate::oracle;
use crate::work::{Work, counted};

on_every_backend!(
    one_heavy_edge_costs_nothing,
    skewed_weights_on_a_ladder_cost_linear_work,
    skewed_weights_on_a_grid_cost_little_more,
    a_light_part_among_heavy_edges_costs_linear_work,
    a_negative_arc_on_a_ladder_costs_linear_work,
    whole_negative_weights_stay_on_a_device,
    a_cycle_that_sums_to_zero_is_not_negative_however_it_rounds,
    a_slightly_negative_cycle_is_found_however_far_away,
    the_verdict_on_decimals_is_that_on_whole_numbers,
);

type Edge = (usize, usize, f64);

/// Draws the weight of an edge from its first end.
type Draw = fn(&mut Rng, usize) -> f64;

const TWO_TO_53: f64 = (1_u64 << 53) as f64;

fn even(random: &mut Rng, _: usize) -> f64 {
    random.u32(1..100).into()
}

/// An even weight, which with some chance is multiplied.
fn mixed(random: &mut Rng, chance: f64, factor: f64) -> f64 {
    even(random, 0) * if random.f64() < chance { factor } else { 1.0 }
}

const SKEWS: [(&str, Draw); 9] = [
    ("a tenth heavy", |random, _| mixed(random, 0.1, 1e13)),
    ("most heavy", |random, _| mixed(random, 0.9, 1e13)),
    ("a fifth tiny", |random, _| mixed(random, 0.2, 1e-30)),
    ("zeros", |random, _| mixed(random, 0.4, 0.0)),
    ("bridges", |random, from| even(random, 0) * if from % 300 >= 298 { 1e9 } else { 1.0 }),
    ("a long tail", |random, _| (1.0 - random.f64()).powi(-4)),
    ("2^-200 to 2^200", |random, _| (400.0 * random.f64() - 200.0).exp2()),
    ("rising from 2^-200", |random, from| even(random, 0) * (from as f64 * 0.08 - 200.0).exp2()),
    ("falling from 1", |random, from| even(random, 0) * (from as f64 * -0.006).exp2()),
];

/// Joins each vertex to those that are `strides` further.
fn lattice(vertices: usize, strides: [usize; 2], draw: Draw) -> Vec<Edge> {
    let mut random = Rng::with_seed(22);
    let ends = (0..vertices).flat_map(|from| strides.map(|stride| (from, from + stride)));
    ends.filter(|it| it.1 < vertices)
        .map(|(from, to)| (from, to, draw(&mut random, from)))
        .collect()
}

fn ladder(vertices: usize, draw: Draw) -> Vec<Edge> {
    lattice(vertices, [1, 2], draw)
}

fn vertices_of(edges: &[Edge]) -> usize {
    edges.iter().map(|edge| edge.0.max(edge.1) + 1).max().unwrap()
}

/// The distances from vertex 0, or `None` for a negative cycle.
fn distances(engine: &Engine, direction: Direction, edges: &[Edge]) -> Option<Vec<f64>> {
    let ends = edges.iter().map(|edge| (edge.0, edge.1));
    let list = EdgeList::from_pairs(vertices_of(edges), ends).unwrap();
    let weights: Vec<f64> = edges.iter().map(|edge| edge.2).collect();
    let network = Network::weighted(engine, &list, direction, &weights, Repeats::merge(Min));
    match shortest_paths(engine, &network.unwrap(), 0) {
        Err(Error::NegativeCycle) => None,
        found => Some(found.unwrap().to_dense(f64::INFINITY).unwrap()),
    }
}

/// Dijkstra's method, as the oracle is too slow for long paths.
fn expected(edges: &[Edge]) -> Vec<f64> {
    let mut neighbours = vec![Vec::new(); vertices_of(edges)];
    for &(from, to, weight) in edges {
        neighbours[from].push((to, weight));
        neighbours[to].push((from, weight));
    }
    let mut found = vec![f64::INFINITY; neighbours.len()];
    let mut waiting = BTreeSet::from([(0, 0)]);
    while let Some((bits, vertex)) = waiting.pop_first() {
        if found[vertex].is_infinite() {
            found[vertex] = f64::from_bits(bits);
            let further = |&(to, weight): &(usize, f64)| (f64::to_bits(found[vertex] + weight), to);
            waiting.extend(neighbours[vertex].iter().map(further));
        }
    }
    found
}

/// Checks the distances too. A device is made to look so small that these graphs are large for it.
fn work_on(engine: &Engine, edges: &[Edge]) -> Work {
    let engine = &engine
        .with_tuning("distance_arcs", 16)
        .with_tuning("frontier_threads", 64)
        .with_tuning("block", 32);
    let (found, work) = counted(|| distances(engine, Direction::Undirected, edges));
    assert!(found == Some(expected(edges)));
    work
}

#[track_caller]
fn assert_within(factor: f64, work: Work, base: Work, name: &str) {
    let is_within = |work: u64, base: u64| work as f64 <= factor * base as f64;
    assert!(
        is_within(work.steps, base.steps) && is_within(work.rounds, base.rounds),
        "{name}: {work:?} is over {factor} times {base:?}"
    );
}

fn one_heavy_edge_costs_nothing(engine: &Engine) {
    for mut edges in [ladder(5000, even), lattice(5000, [1, 70], even)] {
        let without = work_on(engine, &edges);
        edges.push((0, 5000, 1e15));
        assert_within(1.3, work_on(engine, &edges), without, "one heavy edge");
    }
}

fn skewed_weights_on_a_ladder_cost_linear_work(engine: &Engine) {
    let tenth = work_on(engine, &ladder(500, even));
    let plain = work_on(engine, &ladder(5000, even));
    assert_within(15.0, plain, tenth, "even");
    for (name, draw) in SKEWS {
        assert_within(2.0, work_on(engine, &ladder(5000, draw)), plain, name);
    }
}

fn skewed_weights_on_a_grid_cost_little_more(engine: &Engine) {
    let plain = work_on(engine, &lattice(5000, [1, 70], even));
    for (name, draw) in SKEWS {
        assert_within(8.0, work_on(engine, &lattice(5000, [1, 70], draw)), plain, name);
    }
}

/// The heavy edges give a step that is far too long for the ladder, and their ends wait all the while.
fn a_light_part_among_heavy_edges_costs_linear_work(engine: &Engine) {
    for leaves in [5000, 100_000] {
        let work = |weight: f64| {
            let mut edges = ladder(5000, even);
            edges.extend((0..leaves).map(|leaf| (0, 5000 + leaf, weight + (leaf % 99) as f64)));
            work_on(engine, &edges)
        };
        assert_within(4.0, work(1e15), work(1.0), "heavy leaves");
    }
}

fn a_negative_arc_on_a_ladder_costs_linear_work(engine: &Engine) {
    let work = |vertices: usize| {
        let edges = ladder(vertices, even);
        let mut expected = expected(&edges);
        expected.push(-0.1);
        let back = edges.iter().map(|&(from, to, weight)| (to, from, weight));
        let arcs: Vec<_> = back.chain(edges.clone()).chain([(0, vertices, -0.1)]).collect();
        let (found, work) = counted(|| distances(engine, Direction::Directed, &arcs));
        assert!(found == Some(expected));
        work
    };
    assert_within(15.0, work(5000), work(500), "a negative arc");
}

fn whole_negative_weights_stay_on_a_device(engine: &Engine) {
    let arcs = [(0, 1, 4.0), (1, 2, -3.0), (2, 1, 3.0), (2, 3, -2.0)];
    let (found, work) = counted(|| distances(engine, Direction::Directed, &arcs));
    assert_eq!(found.unwrap(), [0.0, 4.0, 1.0, -1.0]);
    assert_eq!(work.rounds > 0, engine.usage().backend != Backend::Cpu);
}

/// An arc from the source to a cycle.
fn lasso(approach: f64, cycle: &[f64]) -> Vec<Edge> {
    let arc = |(at, &weight): (usize, &f64)| (1 + at, 1 + (at + 1) % cycle.len(), weight);
    cycle.iter().enumerate().map(arc).chain([(0, 1, approach)]).collect()
}

const APPROACHES: [f64; 8] = [0.0, 0.3, 1.0, -7.1, 1e15, -TWO_TO_53, 1e60, 1e300];

fn a_cycle_that_sums_to_zero_is_not_negative_however_it_rounds(engine: &Engine) {
    let found = distances(engine, Direction::Directed, &lasso(0.3, &[7.7, -7.7]));
    assert_eq!(found.unwrap(), [0.0, 0.3, 8.0]);

    let cycles: [&[f64]; 8] = [
        &[7.7, -7.7],
        &[0.3, 0.6, -0.9],
        &[-0.1, -0.2, 0.3],
        &[1e15, 0.3, -1e15, -0.3],
        &[TWO_TO_53, 1.0, -TWO_TO_53, -1.0],
        &[1e23, 2e23, -3e23],
        &[1e300, 5e-324, -1e300, -5e-324],
        &[0.0, -0.0, 1.0, -1.0],
    ];
    for approach in APPROACHES {
        for cycle in cycles {
            let mut expected = vec![0.0, approach];
            for weight in &cycle[..cycle.len() - 1] {
                expected.push(expected[expected.len() - 1] + weight);
            }
            let found = distances(engine, Direction::Directed, &lasso(approach, cycle));
            assert_eq!(found, Some(expected), "{approach} to {cycle:?}");
        }
    }
}

fn a_slightly_negative_cycle_is_found_however_far_away(engine: &Engine) {
    let cycles: [&[f64]; 8] = [
        &[1.0, -2.0],
        &[0.3, 0.6, -0.900_000_000_000_001],
        &[1e-200, -2e-200],
        &[0.0, -5e-324],
        &[1e15, -1e-15, -1e15],
        &[TWO_TO_53 - 1.0, -TWO_TO_53],
        &[TWO_TO_53, 1.0, -TWO_TO_53, -2.0],
        // The two half units make up for one unit in the last place, and no more.
        &[0.7, -0.7_f64.next_up().next_up()],
    ];
    for approach in APPROACHES {
        for cycle in cycles {
            let found = distances(engine, Direction::Directed, &lasso(approach, cycle));
            assert_eq!(found, None, "{approach} to {cycle:?}");
        }
        let within_rounding = lasso(approach, &[0.7, -0.7_f64.next_up()]);
        assert!(distances(engine, Direction::Directed, &within_rounding).is_some());
    }
}

/// Arcs weigh the difference of their ends' heights and little else, so many cycles sum to 0 or to ±1.
fn the_verdict_on_decimals_is_that_on_whole_numbers(engine: &Engine) {
    let cpu = crate::backends::engine(Backend::Cpu);
    let mut random = Rng::with_seed(22);
    let mut negative = 0;
    for _ in 0..60 {
        let heights: Vec<i32> = (0..random.usize(2..30)).map(|_| random.i32(0..5000)).collect();
        let mut arcs = Vec::new();
        for _ in 0..3 * heights.len() {
            let from = random.usize(..heights.len());
            let to = (from + random.usize(1..heights.len())) % heights.len();
            let extra = match random.u32(..40) {
                0 => -1,
                1..20 => 0,
                _ => 1,
            };
            arcs.push((from, to, f64::from(heights[to] - heights[from] + extra)));
        }
        let vertices = vertices_of(&arcs);
        let exact = oracle::Network::new(vertices, arcs.clone(), true, f64::min).distances(0);
        negative += usize::from(exact.is_none());

        for divisor in [1.0, 8.0, 10.0, 1000.0] {
            let divided: Vec<_> = arcs.iter().map(|arc| (arc.0, arc.1, arc.2 / divisor)).collect();
            let found = distances(engine, Direction::Directed, &divided);
            assert_eq!(found, distances(cpu, Direction::Directed, &divided));
            let whole = |found: Vec<f64>| {
                let scaled = found.into_iter().map(|distance| (distance * divisor).round());
                scaled.enumerate().filter(|it| it.1.is_finite()).collect()
            };
            assert_eq!(found.map(whole), exact, "{divided:?}");
        }
    }
    assert!((10..50).contains(&negative), "{negative} of the graphs have a negative cycle");
}
