//! Spanning forests against the oracle, edge for edge.

use warpblas::Engine;
use warpblas::graph::{
    Algorithm, Direction, EdgeList, Figure, Listing, Network, SpanningForest, spanning_forest,
};

use crate::oracle;
use crate::scene::{Merge, on_scenes, scenes};
use crate::work::counted;

on_every_backend!(
    lightest_forests_agree,
    heaviest_forests_agree_and_keep_the_greatest_of_repeats,
    an_edge_of_weight_zero_is_in_the_forest,
    a_graph_with_no_edges_has_an_empty_forest,
    paths_grids_and_stars_cost_linear_work,
);

/// With ties, both zeros, and neighbours that differ only in their last bit.
const WEIGHTS: &[f64] = &[
    -1e300,
    -1.5,
    -0.0,
    0.0,
    5e-324,
    1e-9,
    1.0,
    1.0 + f64::EPSILON,
    1.0 + 2.0 * f64::EPSILON,
    7.0,
];

type Edge = (usize, usize, f64);

fn edges_of(engine: &Engine, network: &Network, settings: &SpanningForest) -> Vec<Edge> {
    let forest = spanning_forest(engine, network, settings).unwrap();
    let edges: Vec<Edge> = forest.edges().unwrap().iter().collect();
    assert_eq!(forest.len(), edges.len());
    edges
}

fn listed(vertices: usize, edges: &[Edge], direction: Direction) -> Network {
    let ends = EdgeList::from_pairs(vertices, edges.iter().map(|&(u, v, _)| (u, v))).unwrap();
    let mut listing = Listing::new(ends, direction);
    listing.weights = Some(edges.iter().map(|edge| edge.2).collect());
    Network::from_listing(listing)
}

fn lightest_forests_agree(engine: &Engine) {
    on_scenes(engine, scenes(300, WEIGHTS), Merge::Least, |_, engine, network, expected| {
        let found = edges_of(engine, network, &SpanningForest::MINIMUM);
        assert_eq!(found, expected.forest(|weight| -weight));
    });
}

fn heaviest_forests_agree_and_keep_the_greatest_of_repeats(engine: &Engine) {
    on_scenes(engine, scenes(100, WEIGHTS), Merge::Least, |scene, engine, _, _| {
        let weight = |at: usize| scene.weights.as_ref().map_or(1.0, |weights| weights[at]);
        let edges: Vec<Edge> =
            scene.edges.iter().enumerate().map(|(at, (u, v))| (u, v, weight(at))).collect();
        let vertices = scene.edges.vertices();
        let direction = if scene.is_directed { Direction::Directed } else { Direction::Undirected };
        let found =
            edges_of(engine, &listed(vertices, &edges, direction), &SpanningForest::MAXIMUM);
        let expected = oracle::Network::new(vertices, edges, false, f64::max);
        assert_eq!(found, expected.forest(|weight| weight));
    });
}

/// scipy 18892.
fn an_edge_of_weight_zero_is_in_the_forest(engine: &Engine) {
    let network = listed(3, &[(0, 1, 0.0), (1, 2, 1e-9), (0, 2, 5.0)], Direction::Undirected);
    assert_eq!(edges_of(engine, &network, &SpanningForest::MINIMUM), [(0, 1, 0.0), (1, 2, 1e-9)]);
    let found = SpanningForest::MINIMUM.run(engine, &network).unwrap();
    assert_eq!(found.get("edges"), Some(Figure::Count(2)));
    assert_eq!(found.get("weight"), Some(Figure::Real(1e-9)));
}

fn a_graph_with_no_edges_has_an_empty_forest(engine: &Engine) {
    for network in
        [listed(0, &[], Direction::Directed), listed(2, &[(1, 1, -3.0)], Direction::Undirected)]
    {
        let found = SpanningForest::MAXIMUM.run(engine, &network).unwrap();
        assert_eq!(found.get("edges"), Some(Figure::Count(0)));
        assert_eq!(found.get("weight"), Some(Figure::Real(0.0)));
    }
}

fn paths_grids_and_stars_cost_linear_work(engine: &Engine) {
    const VERTICES: usize = 40 * 40;
    let path = || (1..VERTICES).map(|at| (at - 1, at));
    let grid = path().chain((40..VERTICES).map(|at| (at - 40, at)));
    let star = (1..VERTICES).map(|leaf| (0, leaf));
    for ends in [Vec::from_iter(path()), grid.collect(), star.collect()] {
        // On a path, each round then only pairs the trees off.
        let weighed = |&(u, v): &(usize, usize)| (u, v, v.trailing_zeros().into());
        let edges: Vec<Edge> = ends.iter().map(weighed).collect();
        let network = listed(VERTICES, &edges, Direction::Undirected);
        let (found, work) = counted(|| edges_of(engine, &network, &SpanningForest::MINIMUM));
        assert_eq!(found.len(), VERTICES - 1);
        assert!(work.steps <= 6 * edges.len() as u64 && work.rounds <= 12, "{work:?}");
    }
}
