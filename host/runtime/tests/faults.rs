//! Fails each allocation, copy and launch of every operation in turn.

use super::operations::{
    ALGORITHMS, BY_ROWS, COMPOSED, MEASURES, Operands, Operation, PREPARATION, TILEABLE, VARIANTS,
    expected,
};
use super::{auto, emulator};
use crate::device::{Device, Step};
use crate::{Backend, Engine, Error, Matrix};

const STEPS: [Step; 3] = [Step::Allocation, Step::Copy, Step::Launch];

fn used_bytes(devices: &[Device]) -> Vec<u64> {
    devices
        .iter()
        .map(|device| device.release_memory().map(|()| device.used_bytes()).unwrap())
        .collect()
}

/// Each fault gives the right result or a device's error, and leaks nothing. The last run of each
/// series meets no fault, and shows that the engine still works.
fn survives_each_fault(engine: &Engine, operations: &[Operation]) {
    let operands = Operands::on(engine);
    let devices = engine.started();
    let is_auto = engine.shared.settings.backend == Backend::Auto;
    let held = used_bytes(&devices);
    for &operation @ (name, run) in operations {
        let expected = expected(operation);
        let mut faults = 0;
        for (device, step) in devices.iter().flat_map(|device| STEPS.map(|step| (device, step))) {
            for n in 0.. {
                device.fail_nth(step, n);
                let outcome = run(&operands);
                let failed = !device.cancel_fault();
                let place = format!("{name}, {step:?} {n}");
                match outcome {
                    Ok(result) => assert_eq!(result, expected, "{place}"),
                    // No CPU can stand in for a download.
                    Err(error) if failed && (step == Step::Copy || !is_auto) => {
                        assert!(error.is_of_device(), "{place}: {error}");
                    }
                    Err(error) => panic!("{place}: {error}"),
                }
                assert_eq!(used_bytes(&devices), held, "{place}");
                if !failed {
                    break;
                }
                faults += 1;
            }
        }
        assert!(faults > 0, "{name} uses no device");
    }
}

#[test]
fn products_and_reductions_survive_each_fault() {
    survives_each_fault(&emulator().build().unwrap(), &[TILEABLE, VARIANTS].concat());
}

#[test]
fn composed_operations_survive_each_fault() {
    survives_each_fault(&emulator().build().unwrap(), &[BY_ROWS, COMPOSED].concat());
}

#[test]
fn preparation_survives_each_fault() {
    survives_each_fault(&emulator().build().unwrap(), PREPARATION);
}

#[test]
fn measures_survive_each_fault() {
    survives_each_fault(&emulator().build().unwrap(), &[MEASURES, ALGORITHMS].concat());
}

#[test]
fn tiles_survive_each_fault() {
    let engine = emulator().build().unwrap().with_tuning("tile_positions", 6);
    survives_each_fault(&engine, &[TILEABLE, BY_ROWS].concat());
    assert!(engine.usage().tiles > 0);
}

#[test]
fn several_devices_survive_each_fault() {
    survives_each_fault(
        &emulator().devices([0, 1]).build().unwrap(),
        &[TILEABLE, BY_ROWS].concat(),
    );
}

#[test]
fn auto_answers_despite_each_failed_allocation_or_launch() {
    survives_each_fault(
        &auto().build().unwrap(),
        &[TILEABLE, PREPARATION, BY_ROWS, COMPOSED].concat(),
    );
}

#[test]
fn a_lost_context_is_reported_from_then_on_and_all_is_freed() {
    let one = Matrix::from_dense(1, 1, vec![1]).unwrap();
    for (name, run) in [TILEABLE, PREPARATION, MEASURES, BY_ROWS, COMPOSED].concat() {
        for (step, n) in STEPS.into_iter().flat_map(|step| [(step, 0), (step, 3)]) {
            let engine = emulator().build().unwrap();
            let operands = Operands::on(&engine);
            let device = &engine.started()[0];
            device.lose_context_at(step, n);
            let outcome = run(&operands).map(drop);
            if !device.cancel_fault() {
                for outcome in [outcome, engine.upload(&one).map(drop)] {
                    let is_lost = matches!(outcome, Err(Error::ContextLost { .. }));
                    assert!(is_lost, "{name}, {step:?} {n}: {outcome:?}");
                }
            }
            drop(operands);
            assert_eq!(device.used_bytes(), 0);
        }
    }
}
