//! One graph in several forms: each gives the same answers, and is made once.

use std::sync::Arc;

use warpblas::graph::{
    self, Direction, EdgeList, Generator, Graph, Listing, Network, PageRank, Weighing,
};
use warpblas::{Backend, Engine};

use crate::scene::{Merge, POSITIVE, on_scenes, scenes};

on_every_backend!(
    every_measure_takes_a_network_a_listing_or_a_graph,
    a_listing_merges_weights_as_each_measure_takes_them,
);

fn every_measure_takes_a_network_a_listing_or_a_graph(engine: &Engine) {
    on_scenes(engine, scenes(60, POSITIVE), Merge::Least, |scene, engine, network, expected| {
        let direction = if scene.is_directed { Direction::Directed } else { Direction::Undirected };
        let mut listing = Listing::new(scene.edges.clone(), direction);
        listing.weights.clone_from(&scene.weights);
        let listed = Network::from_listing(listing);
        assert_eq!(listed.edges(), network.edges());
        let source = scene.picked[0];
        let distances = graph::shortest_paths(engine, &listed, source).unwrap().to_entries().ok();
        assert_eq!(distances, expected.distances(source).map(Vec::from_iter));

        let simple = expected.simple();
        for network in [network, &listed] {
            let counts = graph::triangles_by_edge(engine, network).unwrap();
            let counts = counts.iter().map(|(u, v, count)| ((u, v), count));
            assert!(counts.eq(simple.triangles_by_edge()));
        }
        let shared = Arc::new(Graph::new(engine, &scene.edges).unwrap());
        let cores = graph::core_numbers(engine, &shared).unwrap();
        assert!(cores.iter().eq(simple.core_numbers().into_iter().enumerate()));
    });
}

fn a_listing_merges_weights_as_each_measure_takes_them(engine: &Engine) {
    let edges = EdgeList::new(3, vec![[0, 1], [0, 1], [0, 2]]).unwrap();
    let mut listing = Listing::new(edges, Direction::Directed);
    listing.weights = Some(vec![1.0, 2.0, 1.0]);
    for (merged_as, strength) in [(None, 3.0), (Some(Weighing::Lengths), 1.0)] {
        listing.merged_as = merged_as;
        let network = Network::from_listing(listing.clone());
        let mut settings = PageRank::default();
        settings.restart = vec![0];
        let ranks = graph::pagerank::<f64>(engine, &network, &settings).unwrap().values().unwrap();
        assert!((ranks.get(1).unwrap() / ranks.get(2).unwrap() - strength).abs() < 1e-6);
        assert_eq!(graph::shortest_paths(engine, &network, 0).unwrap().get(1).unwrap(), Some(1.0));
    }

    listing.weights = Some(vec![1.0]);
    let network = Network::from_listing(listing);
    assert_eq!(graph::bfs(engine, &network, 0).unwrap().reached().unwrap(), 3);
    let refusal = graph::shortest_paths(engine, &network, 0).unwrap_err();
    assert!(refusal.to_string().contains("1 weights for 3 edges"));
}

fn listed_mesh() -> Network {
    let mut edges = Generator::Mesh(4).edges(1).unwrap().into_edges();
    edges.push([3, 3]);
    Network::from_listing(Listing::new(EdgeList::new(16, edges).unwrap(), Direction::Directed))
}

#[test]
fn each_form_is_made_once() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    let network = listed_mesh();
    let forms = || {
        network.simple(&engine)?;
        network.adjacency(&engine)
    };
    let launches = || engine.profile(forms).unwrap().1.kernels.len();
    assert!(launches() > 0);
    assert_eq!(launches(), 0);

    let components = || graph::components(&engine, &network.clone());
    let [first, second] = [(); 2].map(|()| engine.profile(components).unwrap().1.kernels.len());
    assert!(second < first, "the symmetric matrix was made again");
}

#[test]
fn the_forms_follow_the_engine_that_last_asked() {
    let [first, second] = [(); 2].map(|()| Engine::new(Backend::Emulator).unwrap());
    let holds_some = || [&first, &second].map(|engine| engine.usage().device_bytes > 0);
    let network = listed_mesh();
    assert_eq!(graph::count_triangles(&first, &network).unwrap(), 18);
    assert_eq!(holds_some(), [true, false]);
    assert_eq!(graph::count_triangles(&second, &network).unwrap(), 18);
    assert_eq!(holds_some(), [false, true]);
    drop(network);
    assert_eq!(holds_some(), [false, false]);
}
