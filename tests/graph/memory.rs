//! What preparation and the measures hold on a device, and what they do when it is too small.

use warpblas::graph::{EdgeList, Generator, Graph, jaccard_of_pairs};
use warpblas::{Backend, Engine, Error};

use crate::measures::{
    assert_clustering, assert_jaccard, assert_triangles, assert_trusses, oracle_of,
};

fn edges(scale: u32) -> EdgeList {
    Generator::Urand(scale).edges(1).unwrap()
}

#[test]
fn preparation_peaks_at_about_20_bytes_an_edge() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    let edges = edges(10);
    let graph = Graph::new(&engine, &edges).unwrap();
    let usage = engine.usage();
    let listed = edges.edges().len() as u64;
    assert!((16 * listed..21 * listed).contains(&usage.peak_device_bytes), "{usage:?}");
    assert!(usage.device_bytes < 6 * listed, "{usage:?}");
    drop(graph);
    assert_eq!(engine.usage().device_bytes, 0);
}

#[test]
fn every_measure_works_under_a_memory_limit() {
    let edges = edges(7);
    let expected = oracle_of(&edges);
    // Too little for any step, too little to prepare, and just enough to.
    for limit in [8 << 10, 24 << 10, 44 << 10] {
        let engine =
            Engine::builder().backend(Backend::Emulator).memory_limit(limit).build().unwrap();
        let graph = Graph::new(&engine, &edges).unwrap();
        for assert in [assert_triangles, assert_clustering, assert_trusses, assert_jaccard] {
            assert(&engine, &graph, &expected);
        }
        assert!(engine.usage().peak_device_bytes <= limit);
    }
}

#[test]
fn the_least_limit_that_scoring_pairs_names_is_enough() {
    let emulator = |limit| Engine::builder().backend(Backend::Emulator).memory_limit(limit).build();
    for seed in 0..40 {
        let edges = Generator::Kron(6).edges(seed).unwrap();
        let mut random = fastrand::Rng::with_seed(seed);
        let pairs: Vec<_> = (0..5).map(|_| (random.usize(..64), random.usize(..64))).collect();
        let scores =
            |engine: Engine| jaccard_of_pairs(&engine, &Graph::new(&engine, &edges)?, &pairs);
        let expected = scores(Engine::new(Backend::Cpu).unwrap()).unwrap();
        match scores(emulator(1).unwrap()) {
            Err(Error::MemoryLimitTooSmall { least, .. }) => {
                assert_eq!(scores(emulator(least).unwrap()).unwrap(), expected, "seed {seed}");
            }
            other => panic!("one byte is too little, but: {other:?}"),
        }
    }
}
