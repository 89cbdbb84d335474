//! Launches, mailboxes, profiles and faults, on the emulator.

use warpblas_simt::emulator::FaultKind;
use warpblas_simt::{Entry, Global, spec, thread};

use crate::device::{Device, Ptx, Settings, Shape, Step};
use crate::{Error, Result};

const ONE_THREAD: Shape = Shape { grid: 1, block: 1, shared_bytes: 0, blocks_per_sm: 0 };

const SCALE: Entry<[Global<u32>; 2]> = Entry {
    name: "scale",
    run: |[from, to]| {
        let place = thread::index_1d();
        to.store(place, from.read(place) * spec::constant::<3>());
    },
};

fn emulator() -> Device {
    Device::emulator(&Settings::default())
}

/// Has the device multiply 6 by 7.
fn multiply(device: &Device, shape: Shape) -> Result<u32> {
    let input = device.upload(&[6])?;
    let mailbox = device.mailbox()?;
    let mut table = [0; spec::COUNT];
    table[3] = 7;
    // SAFETY: the emulator checks every access.
    unsafe {
        device.launch(SCALE, Ptx::Builtin, &table, shape, &[input.pointer(), mailbox.pointer()])
    }?;
    mailbox.receive()
}

fn fault_of(outcome: Result<u32>) -> FaultKind {
    match outcome {
        Err(Error::EmulatorFault { fault }) => fault.kind(),
        other => panic!("{other:?} is no fault"),
    }
}

#[test]
fn an_empty_grid_launches_nothing() {
    assert_eq!(
        fault_of(multiply(&emulator(), Shape { grid: 0, ..ONE_THREAD })),
        FaultKind::Unwritten
    );
}

#[test]
fn a_kernel_that_overruns_is_a_typed_fault_and_the_device_goes_on() {
    let device = emulator();
    assert_eq!(
        fault_of(multiply(&device, Shape { block: 2, ..ONE_THREAD })),
        FaultKind::OutOfBounds
    );
    assert_eq!(multiply(&device, ONE_THREAD).unwrap(), 42);
}

#[test]
fn shapes_past_the_limits_are_refused() {
    let device = emulator();
    let shared_bytes = device.properties().shared_per_block;
    assert_eq!(multiply(&device, Shape { shared_bytes, ..ONE_THREAD }).unwrap(), 42);
    for shape in [
        Shape { grid: 1 << 31, ..ONE_THREAD },
        Shape { block: 0, ..ONE_THREAD },
        Shape { block: 1025, ..ONE_THREAD },
        Shape { shared_bytes: shared_bytes + 1, ..ONE_THREAD },
    ] {
        assert!(matches!(multiply(&device, shape), Err(Error::TooLarge { .. })), "{shape:?}");
    }
}

#[test]
fn a_profile_lists_the_launches_within_it() {
    let device = emulator();
    let once = || multiply(&device, ONE_THREAD).unwrap();
    once();
    let (((_, inner), outer), whole) = device
        .time(|| device.profile(|| (once(), device.profile(once).unwrap().1)).unwrap())
        .unwrap();
    assert_eq!((inner.len(), outer.len(), outer[0].0), (1, 2, "scale"));
    assert!(outer[0].1 + outer[1].1 <= whole);
}

#[test]
fn each_planned_fault_fails_one_call_and_leaks_nothing() {
    let device = emulator();
    for (step, calls) in [(Step::Allocation, 2), (Step::Copy, 2), (Step::Launch, 1)] {
        for n in 0..=calls {
            device.fail_nth(step, n);
            assert_eq!(multiply(&device, ONE_THREAD).is_ok(), n == calls, "{step:?} {n}");
            assert_eq!((device.cancel_fault(), device.used_bytes()), (n == calls, 0));
            assert_eq!(multiply(&device, ONE_THREAD).unwrap(), 42);
        }
    }
}

#[test]
fn a_lost_context_stays_lost() {
    let device = emulator();
    device.lose_context_at(Step::Launch, 0);
    for outcome in [
        multiply(&device, ONE_THREAD).map(drop),
        device.time(|| ()).map(drop),
        device.uploader().allocate::<u8>(1).map(drop),
    ] {
        assert!(matches!(outcome, Err(Error::ContextLost { code: 700, .. })), "{outcome:?}");
    }
    assert_eq!(device.used_bytes(), 0);
}

#[test]
fn the_emulator_sees_an_upload_into_a_buffer_that_a_kernel_may_be_reading() {
    let device = emulator();
    let table = [0; spec::COUNT];
    let input = device.uploader().upload(&[6_u32]).unwrap();
    let output = device.allocate(1).unwrap();
    // SAFETY: the emulator checks every access.
    unsafe {
        device.launch(SCALE, Ptx::Builtin, &table, ONE_THREAD, &[input.pointer(), output.pointer()])
    }
    .unwrap();
    let rewrite = || device.uploader().fill(&input, 0..1, 0);
    assert!(
        matches!(rewrite(), Err(Error::EmulatorFault { fault }) if fault.kind() == FaultKind::StreamOrder)
    );
    output.download().unwrap();
    rewrite().unwrap();
}
