//! A process that forks after a call. The tests have a program to themselves, and never run together.
#![cfg(unix)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use warpblas::graph::{Generator, Graph, clustering, count_triangles};
use warpblas::io::{GraphReader, MatrixFile, write_edge_list, write_matrix};
use warpblas::{Backend, Engine, Matrix};

/// Checks that `work` passes in a forked child, which the system ends if it hangs.
fn in_child(work: impl FnOnce()) {
    // SAFETY: the child runs only `work`, and ends without returning into the test harness.
    unsafe {
        let child = libc::fork();
        let mut status = -1;
        if child == 0 {
            libc::alarm(120);
            libc::_exit(catch_unwind(AssertUnwindSafe(work)).is_err().into());
        }
        libc::waitpid(child, &mut status, 0);
        assert_eq!(status, 0, "the child failed or hung");
    }
}

/// Goes through each part of the library that uses threads, on enough data to need them.
fn whole_job(engine: &Engine) -> (u64, usize) {
    let mut text = Vec::new();
    write_edge_list(&mut text, &Generator::Kron(13).edges(1).unwrap()).unwrap();
    let named = String::from_utf8(text.clone()).unwrap().replace('1', "a");
    let [edges, _] = [text, named.into_bytes()].map(|text| {
        GraphReader::new().header(false).read("edges", std::io::Cursor::new(text)).unwrap().edges
    });
    let graph = Graph::new(engine, &edges).unwrap();
    clustering(engine, &graph).unwrap();

    let mut text = Vec::new();
    write_matrix(&mut text, &graph.upper().download().unwrap()).unwrap();
    let upper: Matrix<bool> =
        MatrixFile::from_reader("upper", std::io::Cursor::new(text)).unwrap().read().unwrap();
    (count_triangles(engine, &graph).unwrap(), upper.entries())
}

#[test]
fn a_forked_child_and_its_own_child_compute_on_the_cpu() {
    let cpu = || Engine::builder().backend(Backend::Cpu);
    let engines = [cpu().build().unwrap(), cpu().threads(3).build().unwrap()];
    let expected = engines.each_ref().map(whole_job);
    in_child(|| {
        assert_eq!(engines.each_ref().map(whole_job), expected);
        in_child(|| assert_eq!(whole_job(&cpu().build().unwrap()), expected[0]));
        drop(engines);
    });
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn a_gpu_that_the_parent_started_is_an_error_in_the_child_and_auto_avoids_it() {
    use warpblas::{Error, algebra::Plus};

    let gpu = Engine::new(Backend::Gpu).unwrap();
    let auto = Engine::auto().unwrap();
    auto.start().unwrap();
    let expected = whole_job(&gpu);
    let row = Matrix::from_dense(1, 2, vec![1, 2]).unwrap();
    let resident = gpu.upload(&row).unwrap();
    in_child(|| {
        for error in [
            gpu.reduce(&row, Plus).err(),
            resident.download().err(),
            Engine::new(Backend::Gpu).err(),
        ] {
            assert!(matches!(error, Some(Error::Forked)), "{error:?}");
        }
        assert_eq!((whole_job(&auto), auto.usage().backend), (expected, Backend::Cpu));
        assert_eq!(whole_job(&Engine::auto().unwrap()), expected);
    });
    assert_eq!(gpu.reduce(&resident, Plus).unwrap(), 3);
}
