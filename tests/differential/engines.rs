//! What an engine refuses, and the work that it does not start.

use warpblas::algebra::{Plus, PlusTimes};
use warpblas::{Backend, Engine, Matrix};

use crate::backends::engine;

on_every_backend!(
    mismatched_shapes_are_both_named,
    another_engines_matrix_comes_by_way_of_the_host
);

fn ones(rows: usize, columns: usize) -> Matrix<i32> {
    Matrix::from_dense(rows, columns, vec![1; rows * columns]).unwrap()
}

fn mismatched_shapes_are_both_named(backend: Backend) {
    let engine = engine(backend);
    let a = ones(2, 3);
    let b = ones(4, 3);
    let mask = ones(4, 2);
    let refusals = [
        (engine.mxm(mask.structure(), &a, &b, PlusTimes).err(), ["2 × 3", "4 × 3"]),
        (engine.mxm(mask.structure(), a.transposed(), &b, PlusTimes).err(), ["3 × 2", "4 × 3"]),
        (
            engine.mxm_reduce(mask.structure(), &a, b.transposed(), PlusTimes).err(),
            ["4 × 2", "2 × 4"],
        ),
    ];
    for (error, shapes) in refusals {
        let message = error.unwrap().to_string();
        assert!(shapes.iter().all(|shape| message.contains(shape)), "{message}");
    }
}

fn another_engines_matrix_comes_by_way_of_the_host(backend: Backend) {
    let owner = engine(backend);
    let other = Engine::new(Backend::Emulator).unwrap();
    let host = ones(2, 2);
    let kept = owner.upload(&host).unwrap();
    assert_eq!(owner.clone().reduce(&kept, Plus).unwrap(), 4);
    assert_eq!(other.reduce(&kept, Plus).unwrap(), 4);
    let square = other.mxm(kept.structure(), &kept, &host, PlusTimes).unwrap();
    assert_eq!(
        owner.mxm_reduce(host.structure(), &square, kept.transposed(), PlusTimes).unwrap(),
        16
    );
    drop(square);
    other.release_memory().unwrap();
    assert_eq!(other.usage().device_bytes, 0);
}

#[test]
fn public_types_can_be_cloned_shown_and_shared_between_threads() {
    use warpblas::{algebra, graph, io};

    fn usable<T: Clone + std::fmt::Debug + Send + Sync>() {}
    macro_rules! all_usable {
        ($($public:ty),*) => { $(usable::<$public>();)* };
    }
    all_usable! {
        Engine, warpblas::EngineBuilder, Matrix<u8>, warpblas::Resident<u8>, warpblas::Mask,
        warpblas::Transposed<Matrix<u8>>, warpblas::Repeats<u8>, warpblas::Relabelling,
        warpblas::Usage, warpblas::Measurement, algebra::NamedSemiring<u8, u8>, graph::EdgeList,
        graph::Graph, graph::ResidentEdges, graph::Clustering, graph::Truss, io::LoadedGraph
    }
    let _: Box<dyn std::error::Error + Send + Sync> =
        Matrix::from_dense(1, 2, vec![0]).unwrap_err().into();
}

#[test]
fn an_empty_inner_dimension_launches_nothing() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    let a = ones(3, 0);
    let mask = ones(3, 3);
    let product = || engine.mxm(mask.structure(), &a, a.transposed(), PlusTimes);
    let (c, measured) = engine.profile(product).unwrap();
    assert_eq!((c.entries(), measured.kernels.len(), engine.usage().peak_device_bytes), (0, 0, 0));
}
