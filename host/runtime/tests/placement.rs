//! Where the auto back end runs a call, and what an array keeps between calls.

use super::{StandIn, emulator, with_card};
use crate::algebra::{Abs, Plus, PlusTimes, Type};
use crate::device::Device;
use crate::runtime::Cost;
use crate::{Backend, Engine, Mask, Matrix, Resident, Vector, untyped};

/// Auto with a card that is there for the asking, so that only the cost model keeps work off it.
fn weighing() -> Engine {
    let card = StandIn { start: |settings| Ok(Device::emulator(settings)), is_preferred: false };
    with_card(card).threads(1).build().unwrap()
}

fn square(engine: &Engine, side: usize) -> Backend {
    let a = Matrix::from_dense(side, side, vec![1_u32; side * side]).unwrap();
    let c = engine.mxm(a.structure(), &a, a.transposed(), PlusTimes).unwrap();
    assert_eq!(engine.reduce(&c, Plus).unwrap() as usize, side.pow(3));
    engine.usage().backend
}

#[test]
fn small_work_starts_no_device() {
    let engine = weighing();
    assert_eq!((square(&engine, 24), engine.usage().devices.len()), (Backend::Cpu, 0));
}

#[test]
fn a_started_device_takes_that_work_but_not_the_smallest() {
    let engine = weighing();
    engine.start().unwrap();
    assert_eq!([square(&engine, 8), square(&engine, 24)], [Backend::Cpu, Backend::Emulator]);
}

#[test]
fn heavy_work_repays_a_start_unless_its_transfers_or_many_threads_outweigh_it() {
    let prefers_gpu = Cost::repays_a_start;
    let heavy = Cost::of(100.0, 10_000_000);
    assert!(prefers_gpu(heavy, 16) && !prefers_gpu(heavy, 64));
    assert!(!prefers_gpu(Cost { to_device: 8 << 30, ..heavy }, 16));
    assert!(prefers_gpu(Cost { to_host: 8 << 30, ..heavy }, 64));
}

#[test]
fn a_matrix_that_is_used_again_and_again_is_uploaded_once() {
    let engine = weighing();
    let a = untyped::Matrix::from_bytes(Type::U8, [1 << 10; 2], &vec![1; 1 << 20]).unwrap().kept();
    let upload = || a.input(&engine).unwrap().array;
    let is_uploaded = |_: &usize| upload().copies().device.is_some();
    let uses_before = (0..1000).find(is_uploaded).unwrap();
    assert!((10..100).contains(&uses_before), "{uses_before}");
    assert!(upload().is(&upload()));
    assert_eq!(engine.usage().device_bytes, 1 << 20);
}

#[test]
fn indices_that_are_only_on_a_device_keep_the_smallest_extract_there() {
    let engine = weighing();
    let on_device = engine.keeping_to_device();
    let a =
        on_device.upload(&Matrix::from_triplets(3, 3, [(0, 1, 5), (2, 0, 7)]).unwrap()).unwrap();
    let list = on_device.apply(Mask::NONE, &Vector::from_dense(vec![2, 0]).unwrap(), Abs).unwrap();
    assert_eq!(a.get(0, 1).unwrap(), Some(5));
    let part = engine.extract(Mask::NONE, &a, &list, &list).unwrap();
    assert_eq!(*engine.shared.cpu_steps.lock(), [""; 0]);
    assert_eq!(part.download().unwrap().iter().collect::<Vec<_>>(), [(0, 1, 7)]);
}

fn transposes(engine: &Engine, a: &Resident<u32>) -> bool {
    let (total, measured) =
        engine.profile(|| engine.mxm_reduce(a.structure(), a, a, PlusTimes)).unwrap();
    assert_eq!(total, 16 * 16 * 16);
    measured.kernels.iter().any(|kernel| kernel.0 == "transpose_dense")
}

#[test]
fn a_resident_keeps_its_transpose_until_the_room_is_needed() {
    const LIMIT: usize = 4096;
    let engine = emulator().memory_limit(LIMIT as u64).build().unwrap();
    let a = engine.upload(&Matrix::from_dense(16, 16, vec![1; 256]).unwrap()).unwrap();
    assert_eq!([(); 2].map(|()| transposes(&engine, &a)), [true, false]);
    assert_eq!(engine.usage().device_bytes, 2 * 1024);

    let rest = LIMIT - 1024;
    drop(engine.upload(&Matrix::from_dense(1, rest, vec![0_u8; rest]).unwrap()).unwrap());
    assert!(transposes(&engine, &a));
    drop(a);
    assert_eq!(engine.usage().device_bytes, 0);
}
