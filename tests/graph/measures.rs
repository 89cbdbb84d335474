//! Each measure against the oracle, on graphs with hubs, cliques, loops and repeats.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use warpblas::Engine;
use warpblas::graph::{self, EdgeList, Graph, Truss};

use crate::oracle;
use crate::setup::{check, complete};

on_every_backend!(
    the_upper_triangle_is_ordered_by_degree,
    triangles_agree_with_the_oracle,
    clustering_agrees_with_the_oracle,
    trusses_agree_with_the_oracle,
    jaccard_agrees_with_the_oracle,
);

/// With 5000 vertices, those in few edges are numbered apart.
fn edge_lists(most_edges: usize) -> impl Strategy<Value = EdgeList> {
    select(vec![1_u32, 4, 20, 60, 300, 5000]).prop_flat_map(move |vertices| {
        let end = move || prop_oneof![1 => Just(vertices / 2), 4 => 0..vertices];
        let count = select(vec![0, 1, 33, most_edges / 8, most_edges]);
        let edges = count.prop_flat_map(move |count| vec([end(), end()], count));
        (edges, vec(0..vertices, 0..12)).prop_map(move |(mut edges, clique)| {
            let within = complete(clique.len() as u32).into_iter();
            edges.extend(within.map(|ends| ends.map(|member| clique[member as usize])));
            EdgeList::new(vertices as usize, edges).unwrap()
        })
    })
}

pub fn oracle_of(list: &EdgeList) -> oracle::Graph {
    oracle::Graph::new(list.vertices(), list.edges().iter().map(|&[u, v]| (u as usize, v as usize)))
}

fn on_graphs(engine: &Engine, most_edges: usize, test: fn(&Engine, &Graph, &oracle::Graph)) {
    check(engine, 48, edge_lists(most_edges), |list| {
        test(engine, &Graph::new(engine, &list).unwrap(), &oracle_of(&list));
    });
}

fn the_upper_triangle_is_ordered_by_degree(engine: &Engine) {
    check(engine, 48, edge_lists(7000), |list| {
        let graph = Graph::from_resident(engine, &engine.upload_edges(&list).unwrap()).unwrap();
        let expected = oracle_of(&list);
        let order = graph.vertices_by_row().unwrap();
        assert_eq!((graph.vertices(), graph.edges()), (list.vertices(), expected.edges().len()));
        let rank = |&vertex: &usize| (expected.neighbours[vertex].len(), vertex);
        assert!(order.is_sorted_by(|a, b| rank(a) < rank(b)));

        let upper = graph.upper().download().unwrap();
        assert!(upper.is_iso() && upper.rows() == order.len());
        assert!(upper.iter().all(|(i, j, _)| i < j) && upper.iter().is_sorted());
        let edges = upper.iter().map(|(i, j, _)| (order[i], order[j]));
        assert_eq!(oracle::Graph::new(list.vertices(), edges), expected);
    });
}

pub fn assert_triangles(engine: &Engine, graph: &Graph, expected: &oracle::Graph) {
    assert_eq!(graph::count_triangles(engine, graph).unwrap(), expected.triangles());
    let by_vertex = graph::triangles_by_vertex(engine, graph).unwrap();
    assert!(by_vertex.iter().eq(expected.triangles_by_vertex().into_iter().enumerate()));
    let by_edge = graph::triangles_by_edge(engine, graph).unwrap();
    assert!(by_edge.iter().map(|(u, v, count)| ((u, v), count)).eq(expected.triangles_by_edge()));
}

fn triangles_agree_with_the_oracle(engine: &Engine) {
    on_graphs(engine, 2000, assert_triangles);
}

pub fn assert_clustering(engine: &Engine, graph: &Graph, expected: &oracle::Graph) {
    let found = graph::clustering(engine, graph).unwrap();
    assert!(found.local.iter().eq(expected.clustering().into_iter().enumerate()));
    assert!((found.average - expected.average_clustering()).abs() < 1e-12);
    assert_eq!(found.transitivity, expected.transitivity());
}

fn clustering_agrees_with_the_oracle(engine: &Engine) {
    on_graphs(engine, 800, assert_clustering);
}

pub fn assert_trusses(engine: &Engine, graph: &Graph, expected: &oracle::Graph) {
    let edges = |truss: Truss| truss.edges.iter().map(|(u, v, ())| (u, v)).collect::<Vec<_>>();
    let largest = graph::largest_truss(engine, graph).unwrap();
    let k = expected.largest_truss();
    assert_eq!((largest.k, edges(largest)), (k, expected.truss(k).edges()));
    for k in [2 + k / 2, k.max(1) + 1] {
        assert_eq!(edges(graph::ktruss(engine, graph, k).unwrap()), expected.truss(k).edges());
    }
    let numbers = graph::truss_numbers(engine, graph).unwrap();
    assert!(numbers.iter().map(|(u, v, k)| ((u, v), k)).eq(expected.truss_numbers()));
}

fn trusses_agree_with_the_oracle(engine: &Engine) {
    on_graphs(engine, 400, assert_trusses);
}

pub fn assert_jaccard(engine: &Engine, graph: &Graph, expected: &oracle::Graph) {
    let edges = expected.edges();
    let scores = edges.iter().map(|&(u, v)| (u, v, expected.jaccard(u, v)));
    assert!(graph::jaccard(engine, graph).unwrap().iter().eq(scores));

    // Pairs of these include edges, others, both orders, repeats and a vertex with itself.
    let ends = edges.iter().step_by(edges.len() / 5 + 1).flat_map(|&(u, v)| [u, v]).chain([0]);
    let pairs: Vec<_> = ends.clone().flat_map(|u| ends.clone().map(move |v| (u, v))).collect();
    let scores: Vec<f64> = pairs.iter().map(|&(u, v)| expected.jaccard(u, v)).collect();
    assert_eq!(graph::jaccard_of_pairs(engine, graph, &pairs).unwrap(), scores);
}

fn jaccard_agrees_with_the_oracle(engine: &Engine) {
    on_graphs(engine, 800, assert_jaccard);
}

#[test]
fn top_is_the_start_of_a_stable_sort() {
    let scores: Vec<_> = (0..100).map(|at| (at, at, (at * 37 % 11) as f64)).collect();
    let mut sorted = scores.clone();
    sorted.sort_by(|a, b| b.2.total_cmp(&a.2));
    for n in [0, 1, 3, 12, 50, 100, usize::MAX] {
        assert_eq!(graph::top(scores.iter().copied(), n), sorted[..n.min(100)]);
    }
}
