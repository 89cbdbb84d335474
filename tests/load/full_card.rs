//! The auto back end still answers when the card is full, and goes back to it once there is room.

use warpblas::algebra::PlusTimes;
use warpblas::{Backend, Engine, Error, Matrix, Resident};

/// Matrices of ever smaller sizes that hold all the card's free memory.
fn fill_card() -> Vec<Resident<u8>> {
    let engine = Engine::new(Backend::Gpu).unwrap();
    let mut held = Vec::new();
    for bytes in [1 << 29, 1 << 25, 1 << 20] {
        let block = Matrix::from_dense(1, bytes, vec![0; bytes]).unwrap();
        let refusal = loop {
            match engine.upload(&block) {
                Ok(resident) => held.push(resident),
                Err(error) => break error,
            }
        };
        assert!(matches!(refusal, Error::OutOfDeviceMemory { .. }), "{refusal}");
    }
    held
}

#[test]
#[ignore = "needs a GPU to itself"]
fn a_full_gpu_gives_way_to_tiles_or_the_cpu() {
    // 128 MB, which is more than an engine's pool starts with.
    let (rows, columns) = (1 << 17, 256);
    let a = Matrix::from_dense(rows, columns, vec![1_u32; rows * columns]).unwrap();
    let band = (0..rows).flat_map(|i| (0..4).map(move |step| (i, i ^ step)));
    let mask = Matrix::iso_from_positions(rows, rows, band, true).unwrap();
    let runs_whole_on_the_card = |engine: &Engine| {
        engine.reset_usage();
        let total = engine.mxm_reduce(mask.structure(), &a, a.transposed(), PlusTimes).unwrap();
        assert_eq!(total as usize, 4 * rows * columns);
        (engine.usage().backend, engine.usage().tiles) == (Backend::Gpu, 0)
    };
    // With one thread, the CPU is never the faster.
    let started = || {
        let engine = Engine::builder().threads(1).build().unwrap();
        engine.start().map(|()| engine).unwrap()
    };

    let _card = crate::CARD.write();
    let early = started();
    let held = fill_card();
    let late = started();
    assert!(!runs_whole_on_the_card(&early) && !runs_whole_on_the_card(&late));
    drop(held);
    late.start().unwrap();
    assert!(runs_whole_on_the_card(&early) && runs_whole_on_the_card(&late));
}

#[test]
#[ignore = "needs a GPU to itself"]
fn an_idle_gpu_pool_is_given_back_on_request_or_to_an_engine_that_runs_short() {
    let _card = crate::CARD.write();
    let block = Matrix::from_dense(1, 1 << 30, vec![0_u8; 1 << 30]).unwrap();
    let fill = |engine: &Engine| {
        std::iter::from_fn(|| engine.upload(&block).ok()).collect::<Vec<_>>().len()
    };
    let [first, second] = [(); 2].map(|()| Engine::new(Backend::Gpu).unwrap());
    let blocks = fill(&first);
    assert!(fill(&second) + 1 >= blocks);

    let device = cust::device::Device::get_device(first.usage().devices[0].index as u32).unwrap();
    let _context = cust::context::Context::new(device).unwrap();
    let free_blocks = || cust::memory::mem_get_info().unwrap().0 >> 30;
    assert!(free_blocks() <= 1);
    second.release_memory().unwrap();
    assert!(free_blocks() + 1 >= blocks);
}
