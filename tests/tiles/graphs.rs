//! The graph measures under a limit, and on several devices.

use warpblas::graph::{self, Generator, Graph};
use warpblas::{Backend, Engine};

use crate::cases::emulated;

/// Checks the measures that each kind of tile serves: totals, tallies and stored products.
fn measures_as_the_cpu_does(engine: &Engine, generator: Generator) {
    let edges = generator.edges(1).unwrap();
    let [tiled, whole] = [engine, &Engine::new(Backend::Cpu).unwrap()].map(|engine| {
        let graph = Graph::new(engine, &edges).unwrap();
        (
            graph::count_triangles(engine, &graph).unwrap(),
            graph::triangles_by_edge(engine, &graph).unwrap().iter().collect::<Vec<_>>(),
            graph::jaccard(engine, &graph).unwrap().iter().collect::<Vec<_>>(),
        )
    });
    assert!(tiled == whole);
    assert!(engine.usage().tiles > 6);
}

#[test]
fn measures_do_not_depend_on_the_limit_or_the_devices() {
    for (devices, limit) in [(1, 5000), (1, 20_000), (3, 8000), (2, 1 << 30)] {
        let engine = emulated(devices, limit);
        measures_as_the_cpu_does(&engine, Generator::Kron(7));
        assert!(engine.usage().peak_device_bytes <= limit);
    }
}

#[test]
fn kron_12_is_counted_in_128_kib() {
    let edges = Generator::Kron(12).edges(1).unwrap();
    let engine = emulated(1, 128 << 10);
    let [tiled, whole] = [&engine, &Engine::new(Backend::Cpu).unwrap()].map(|engine| {
        graph::count_triangles(engine, &Graph::new(engine, &edges).unwrap()).unwrap()
    });
    let usage = engine.usage();
    assert_eq!(tiled, whole);
    assert!((2..100).contains(&usage.tiles) && usage.peak_device_bytes <= 128 << 10, "{usage:?}");
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn a_gpu_measures_in_tiles() {
    let engine = Engine::builder().backend(Backend::Gpu).memory_limit(4 << 20).build().unwrap();
    measures_as_the_cpu_does(&engine, Generator::Kron(16));
}
