//! Every column of `graphs.tsv`, from the folder in `WARPBLAS_DATA`.

use std::fs;

use warpblas::Backend;
use warpblas::graph::{self, Graph};
use warpblas::io::GraphReader;

use crate::backends::engine;
use crate::data::data;

fn reproduce(backend: Backend, most_edges: usize) {
    let engine = engine(backend);
    let table = fs::read_to_string(data("graphs.tsv")).unwrap();
    let is_small =
        |row: &&str| row.split('\t').nth(2).unwrap().parse::<usize>().unwrap() <= most_edges;
    let rows: Vec<&str> = table.lines().skip(1).filter(is_small).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let file = row.split('\t').next().unwrap();
        let loaded = GraphReader::new().open(data("graphs").join(file)).unwrap();
        let graph = Graph::new(engine, &loaded.edges).unwrap();
        let triangles = graph::count_triangles(engine, &graph).unwrap();
        let truss = graph::largest_truss(engine, &graph).unwrap();
        let clustering = graph::clustering(engine, &graph).unwrap();
        let found = format!(
            "{file}\t{}\t{}\t{triangles}\t{}\t{}\t{:.6}\t{:.6}",
            graph.vertices(),
            graph.edges(),
            truss.k,
            truss.edges.len(),
            clustering.average,
            clustering.transitivity,
        );
        assert_eq!(found, row);
        let numbers = graph::truss_numbers(engine, &graph).unwrap();
        let deepest = numbers.iter().filter(|edge| edge.2 >= truss.k).map(|edge| edge.2);
        assert_eq!(deepest.collect::<Vec<_>>(), vec![truss.k; truss.edges.len()], "{file}");
    }
}

#[test]
#[ignore = "needs the test data"]
fn real_data_is_reproduced_by_the_cpu() {
    reproduce(Backend::Cpu, usize::MAX);
}

#[test]
#[ignore = "needs the test data"]
fn real_data_in_small_files_is_reproduced_by_the_emulator() {
    reproduce(Backend::Emulator, 5000);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU, and the test data"]
fn real_data_is_reproduced_by_the_gpu() {
    reproduce(Backend::Gpu, usize::MAX);
}
