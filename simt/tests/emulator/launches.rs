//! Shapes, seeds, constants, panics, and sharing between host threads.

use warpblas_simt::emulator::FaultKind::{InvalidLaunch, Panic};
use warpblas_simt::emulator::{Launch, Memory, launch};
use warpblas_simt::thread::*;
use warpblas_simt::{math, spec};

use crate::harness::*;

#[test]
fn every_thread_of_every_shape_runs_once() {
    for (grid, block) in [(0, 32), (1, 1), (7, 33), (2, 128), (255, 1)] {
        let words = passes(grid, block, |data| {
            data.atomic_add(index_1d(), grid_dim_x() * block_dim_x());
        });
        let threads = grid * block;
        assert!(
            words.iter().zip(0..).all(|(&word, i)| word == if i < threads { threads } else { 0 })
        );
    }
    assert_eq!(passes(1, 1024, |data| _ = data.atomic_max(0, thread_idx_x()))[0], 1023);
}

#[test]
fn a_block_that_no_gpu_accepts_is_refused() {
    for block in [0, 1025] {
        assert_eq!(run(1, block, 0, |_| ()).unwrap_err().kind(), InvalidLaunch);
    }
}

#[test]
fn the_seed_fixes_the_order_of_blocks_warps_and_lanes() {
    let take_ticket: fn(&Data) = |data| data.store(1 + index_1d(), data.atomic_add(0, 1));
    let order = |grid, block, seed| run(grid, block, seed, take_ticket).unwrap();
    assert_eq!(order(3, 64, 1), order(3, 64, 1));
    assert_ne!(order(100, 1, 1), order(100, 1, 2));
    assert_ne!(order(1, 32, 1), order(1, 32, 2));
    assert!((0..8).any(|seed| order(1, 128, seed)[1] >= 32));
}

#[test]
fn a_launch_sees_its_own_constants_and_the_last_launchs_stores() {
    let memory = Memory::new();
    let data = zeroed(&memory);
    let mut shape = Launch::new(1, 1);
    let copy = entry(|data| {
        let i = spec::constant::<31>() as usize;
        data.store(1 - i, data.read(i) + 1);
    });
    for i in [0, 1, 0] {
        shape.spec[31] = i;
        launch(&memory, copy, &shape, &data).unwrap();
    }
    assert_eq!(download(&memory, data)[..2], [2, 3]);
}

#[test]
fn a_panic_becomes_a_fault_and_later_launches_work() {
    let line = line!() + 3;
    let fault = run(2, 64, 0, |_| {
        sync_threads();
        assert!(index_1d() != 99, "ninety-nine");
        sync_threads();
    });
    let fault = fault.unwrap_err();
    let place = fault.place().unwrap();
    assert_eq!((fault.kind(), place.block, place.lane, place.line), (Panic, 1, 3, line));
    assert!(fault.to_string().ends_with("panicked: ninety-nine"));
    assert_eq!(passes(1, 1, |data| data.store(0, 1))[0], 1);
}

#[test]
#[should_panic(expected = "outside a launch")]
fn a_primitive_outside_a_launch_panics() {
    passes(1, 2, |_| sync_threads());
    sync_threads();
}

#[test]
fn host_threads_share_one_memory() {
    let memory = Memory::new();
    let data = zeroed(&memory);
    let count = entry(|data| {
        sync_threads();
        data.atomic_add(0, 1);
    });
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| launch(&memory, count, &Launch::new(3, 64), &data).unwrap());
        }
    });
    assert_eq!(download(&memory, data)[0], 20 * 3 * 64);
}

#[test]
fn fma_rounds_once() {
    let single = 1.0 + f32::EPSILON;
    let double = 1.0 + f64::EPSILON;
    assert_eq!(math::fma_f32(single, single, -single * single), f32::EPSILON * f32::EPSILON);
    assert_eq!(math::fma_f64(double, double, -double * double), f64::EPSILON * f64::EPSILON);
}
