//! Engines and their matrices move between threads, and are dropped in any order.

use rayon::prelude::*;

use super::operations::{Operands, TILEABLE, expected};
use super::{auto, emulator};
use crate::algebra::Plus;
use crate::graph::{Generator, Graph, ResidentEdges};
use crate::{Engine, Error, Matrix, Resident};

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Engine, Error, Graph, Matrix<f32>, Resident<f32>, ResidentEdges)>();
};

/// A thread that waits for rayon runs other callers meanwhile, so it must hold no lock then.
#[test]
fn rayon_tasks_share_an_engine_from_its_start() {
    // Large enough to be uploaded in parallel pieces.
    let row = Matrix::from_dense(1, 4000, vec![1_u32; 4000]).unwrap();
    let callers = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for builder in [auto().preload(true), auto().threads(1), emulator().devices([0, 1])] {
        let engine = builder.build().unwrap();
        callers.install(|| {
            TILEABLE.par_iter().with_max_len(1).for_each(|&operation @ (_, run)| {
                assert_eq!(engine.reduce(&row, Plus).unwrap(), 4000);
                assert_eq!(run(&Operands::on(&engine)).unwrap(), expected(operation));
            });
        });
        assert_eq!(engine.usage().device_bytes, 0);
    }
}

#[test]
fn an_engine_and_what_it_made_are_dropped_in_any_order_on_any_thread() {
    let matrix = Matrix::from_dense(1, 2, vec![1, 2]).unwrap();
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let engine = emulator().threads(1).build().unwrap();
        let device = engine.started().remove(0);
        let resident = engine.upload(&matrix).unwrap();
        let graph = Graph::new(&engine, &Generator::Mesh(2).edges(1).unwrap()).unwrap();
        let mut last_uses: [Option<Box<dyn FnOnce() -> usize + Send>>; 3] = [
            Some(Box::new(move || engine.usage().devices.len())),
            Some(Box::new(move || resident.download().unwrap().entries())),
            Some(Box::new(move || graph.upper().download().unwrap().entries())),
        ];
        for place in order {
            let thread = std::thread::spawn(last_uses[place].take().unwrap());
            assert_eq!(thread.join().unwrap(), [1, 2, 5][place]);
        }
        assert_eq!(device.used_bytes(), 0);
    }
}
