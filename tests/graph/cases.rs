//! Graphs that are easy to get wrong, and calls that must be refused.

use warpblas::graph::{self, EdgeList, Generator, Graph};
use warpblas::{Backend, Engine};

use crate::backends::engine;
use crate::measures::{assert_trusses, oracle_of};
use crate::setup::{complete, graph_of};

on_every_backend!(
    a_loop_adds_no_triangle,
    the_complete_graph_on_four_is_a_4_truss_and_no_more,
    jaccard_counts_each_neighbour_once,
    trailing_isolated_vertices_have_results,
    a_graph_without_edges_measures_zero,
    three_edges_among_billions_of_vertices_are_measured,
    a_bad_k_or_pair_is_refused,
    another_engine_measures_a_graph_too,
    progress_shows_the_edges_dwindle,
    a_mesh_peels_down_to_the_cliques_in_it,
);

const KITE: [[u32; 2]; 4] = [[0, 1], [0, 2], [1, 2], [2, 3]];

fn by_vertex(engine: &Engine, graph: &Graph) -> Vec<u64> {
    graph::triangles_by_vertex(engine, graph).unwrap().iter().map(|(_, count)| count).collect()
}

fn a_loop_adds_no_triangle(engine: &Engine) {
    assert_eq!(by_vertex(engine, &graph_of(engine, 3, &[[0, 1], [1, 2], [2, 0], [1, 1]])), [1; 3]);
}

fn the_complete_graph_on_four_is_a_4_truss_and_no_more(engine: &Engine) {
    let graph = graph_of(engine, 4, &complete(4));
    let sizes = [4, 5, u64::MAX].map(|k| graph::ktruss(engine, &graph, k).unwrap().edges.len());
    assert_eq!(sizes, [6, 0, 0]);
}

fn jaccard_counts_each_neighbour_once(engine: &Engine) {
    let scores = graph::jaccard(engine, &graph_of(engine, 4, &KITE)).unwrap();
    assert!(scores.iter().map(|(_, _, score)| score).eq([1.0 / 3.0, 0.25, 0.25, 0.0]));
}

fn trailing_isolated_vertices_have_results(engine: &Engine) {
    assert_eq!(by_vertex(engine, &graph_of(engine, 6, &KITE)), [1, 1, 1, 0, 0, 0]);
}

fn a_graph_without_edges_measures_zero(engine: &Engine) {
    for vertices in [0, 3, 100] {
        let graph = graph_of(engine, vertices, &[]);
        let found = graph::clustering(engine, &graph).unwrap();
        assert_eq!((found.local.len(), found.average, found.transitivity), (vertices, 0.0, 0.0));
        assert_eq!(graph::count_triangles(engine, &graph).unwrap(), 0);
        assert_eq!(graph::largest_truss(engine, &graph).unwrap().k, 0);
        assert!(graph::jaccard(engine, &graph).unwrap().is_empty());
        assert_eq!(graph::jaccard_of_pairs(engine, &graph, &[]).unwrap(), []);
    }
}

fn three_edges_among_billions_of_vertices_are_measured(engine: &Engine) {
    let last = u32::MAX - 1;
    let graph = graph_of(engine, u32::MAX as usize, &[[last, 7], [7, 0], [0, last]]);
    let last = last as usize;
    let found = graph::clustering(engine, &graph).unwrap();
    assert!(found.local.stored().eq([(0, 1.0), (7, 1.0), (last, 1.0)]));
    assert_eq!([8, last, last + 1].map(|at| found.local.get(at)), [Some(0.0), Some(1.0), None]);
    assert_eq!(found.average, 3.0 / f64::from(u32::MAX));
    let truss = graph::largest_truss(engine, &graph).unwrap();
    assert!(truss.edges.iter().eq([(0, 7, ()), (0, last, ()), (7, last, ())]));
    let scores = graph::jaccard_of_pairs(engine, &graph, &[(last, 0), (7, 8)]).unwrap();
    assert_eq!(scores, [1.0 / 3.0, 0.0]);
}

fn a_bad_k_or_pair_is_refused(engine: &Engine) {
    let graph = graph_of(engine, 4, &KITE);
    assert!(graph::ktruss(engine, &graph, 1).unwrap_err().to_string().contains("at least 2"));
    let error = graph::jaccard_of_pairs(engine, &graph, &[(0, 1), (4, 0)]).unwrap_err();
    assert_eq!(error.to_string(), "pair 1, (4, 0), is outside this graph of 4 vertices");
}

fn another_engine_measures_a_graph_too(engine: &Engine) {
    let graph = graph_of(engine, 4, &KITE);
    let other = Engine::new(Backend::Emulator).unwrap();
    let edges = engine.upload_edges(&EdgeList::new(4, KITE.to_vec()).unwrap()).unwrap();
    assert_eq!(Graph::from_resident(&other, &edges).unwrap().edges(), KITE.len());
    let [ours, theirs] = [engine, &other].map(|it| graph::count_triangles(it, &graph).unwrap());
    assert_eq!(ours, theirs);
}

fn progress_shows_the_edges_dwindle(engine: &Engine) {
    let graph = Graph::new(engine, &Generator::Mesh(6).edges(1).unwrap()).unwrap();
    let (sender, heard) = std::sync::mpsc::channel();
    let engine = engine.on_progress(move |it| sender.send((it.k, it.done)).unwrap());
    assert!(graph::ktruss(&engine, &graph, 4).unwrap().edges.is_empty());
    let left: Vec<_> = heard.try_iter().collect();
    assert_eq!(left[0], (Some(4), graph.edges() as u64));
    assert!(left.len() > 2 && left.is_sorted_by(|a, b| a > b), "{left:?}");
}

fn a_mesh_peels_down_to_the_cliques_in_it(engine: &Engine) {
    let mut edges = Generator::Mesh(10).edges(1).unwrap().into_edges();
    // Each shares edges with the mesh of 32 × 32, near its middle, which goes last.
    for clique in [[495, 496, 527, 528], [400, 401, 433, 700]] {
        edges.extend(complete(4).iter().map(|ends| ends.map(|member| clique[member as usize])));
    }
    let list = EdgeList::new(1024, edges).unwrap();
    assert_trusses(engine, &Graph::new(engine, &list).unwrap(), &oracle_of(&list));
}

#[test]
fn a_pair_outside_the_graph_is_refused_before_it_is_narrowed() {
    let error = EdgeList::from_pairs(4, [(0, 1), (1 << 32, 2)]).unwrap_err();
    assert_eq!(error.to_string(), "edge 1, [4294967296, 2], is outside this graph of 4 vertices");
    assert!(matches!(EdgeList::from_pairs(1 << 32, []), Err(warpblas::Error::TooLarge { .. })));
}

fn count_past_31_bits(backend: Backend) {
    let engine = engine(backend);
    let edges = complete(2346);
    let count = graph::count_triangles(engine, &graph_of(engine, 2346, &edges));
    assert_eq!(count.unwrap(), 2_149_201_880);
}

#[test]
fn the_cpu_counts_past_31_bits() {
    count_past_31_bits(Backend::Cpu);
}

#[test]
#[ignore = "takes the emulator a minute"]
fn the_slow_emulator_counts_past_31_bits() {
    count_past_31_bits(Backend::Emulator);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn the_gpu_counts_past_31_bits() {
    count_past_31_bits(Backend::Gpu);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn the_gpu_prepares_a_large_graph_as_the_cpu_does() {
    let edges = Generator::Kron(16).edges(1).unwrap();
    let [on_gpu, on_cpu] = [Backend::Gpu, Backend::Cpu].map(engine).map(|engine| {
        let graph = Graph::new(engine, &edges).unwrap();
        (graph::support(engine, &graph).unwrap().download().unwrap(), by_vertex(engine, &graph))
    });
    assert!(on_gpu == on_cpu);
}

#[test]
fn counts_on_the_cpu_carry_out_of_each_threads_low_byte() {
    let engine = Engine::builder().backend(Backend::Cpu).threads(2).build().unwrap();
    let graph = graph_of(&engine, 560, &complete(560));
    assert!(graph::triangles_by_edge(&engine, &graph).unwrap().iter().all(|edge| edge.2 == 558));
    assert_eq!(by_vertex(&engine, &graph), [559 * 558 / 2; 560]);
}
