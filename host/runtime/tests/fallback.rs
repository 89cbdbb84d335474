//! The auto back end answers when the card is full, busy or lost, and says how.

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::Once;

use super::operations::{Operands, Operation, PREPARATION, PRODUCT, expected};
use super::{StandIn, auto, with_card};
use crate::device::{Device, Step};
use crate::{Backend, Error, Matrix};

thread_local!(static LOG: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

struct ThreadLog;

impl io::Write for ThreadLog {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.with_borrow_mut(|log| log.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What this thread logs during `calls`.
fn log_of(calls: impl FnOnce()) -> String {
    // A subscriber for this thread alone would miss events that another thread has met first.
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| tracing_subscriber::fmt().with_writer(|| ThreadLog).init());
    tracing::callsite::rebuild_interest_cache();
    LOG.take();
    calls();
    String::from_utf8(LOG.take()).unwrap()
}

fn warns(log: &str, words: &str) -> bool {
    log.lines().any(|line| line.contains("WARN") && line.contains(words))
}

/// Checks the result, and gives where it was computed and what was logged.
fn answer(operands: &Operands, operation @ (_, run): Operation) -> (Backend, String) {
    let expected = expected(operation);
    operands.engine.reset_usage();
    let log = log_of(|| assert_eq!(run(operands).unwrap(), expected));
    (operands.engine.usage().backend, log)
}

#[test]
fn a_card_that_fills_up_gives_way_to_tiles_then_the_cpu_and_is_used_again_after() {
    const LIMIT: u64 = 1 << 13;
    let engine = auto().memory_limit(LIMIT).build().unwrap();
    let operands = Operands::on(&engine);
    let leave = |spare: u64| {
        let bytes = (LIMIT - engine.usage().device_bytes - spare) as usize;
        engine.upload(&Matrix::from_dense(1, bytes, vec![0_u8; bytes]).unwrap()).unwrap()
    };

    let crowd = leave(0);
    let (backend, log) = answer(&operands, PRODUCT);
    assert!(backend == Backend::Cpu && log.contains("does not fit in device memory"), "{log}");
    assert!(warns(&answer(&operands, PREPARATION[0]).1, "stays on the host"));
    drop(crowd);

    let is_tiled = |spare| {
        let _crowd = leave(spare);
        let (backend, log) = answer(&operands, PRODUCT);
        backend == Backend::Emulator && log.contains("split into")
    };
    assert!((64..2048).step_by(64).any(is_tiled));

    assert_eq!((answer(&operands, PRODUCT).0, engine.usage().tiles), (Backend::Emulator, 0));
}

#[test]
fn a_limit_too_small_for_any_tile_or_for_preloading_gives_way_to_the_cpu() {
    let engine = auto().memory_limit(1).preload(true).build().unwrap();
    let (backend, log) = answer(&Operands::on(&engine), PRODUCT);
    assert!(backend == Backend::Cpu && warns(&log, "is too small"), "{log}");
}

#[test]
fn a_card_that_another_process_fills_is_warned_of() {
    let operands = Operands::on(&auto().build().unwrap());
    operands.engine.started()[0].fail_nth(Step::Allocation, 0);
    let transpose = PREPARATION.iter().find(|(name, _)| *name == "transpose").unwrap();
    let (backend, log) = answer(&operands, *transpose);
    assert!(backend == Backend::Cpu && warns(&log, "does not fit in device memory"), "{log}");
}

#[test]
fn each_engine_warns_once_of_a_busy_card_and_uses_it_when_it_is_free() {
    thread_local!(static IS_BUSY: Cell<bool> = const { Cell::new(true) });
    let start = |settings: &_| match IS_BUSY.get() {
        true => Err(Error::Driver { call: "start", code: 46, reason: "busy".into() }),
        false => Ok(Device::emulator(settings)),
    };
    let engines =
        [(); 2].map(|()| with_card(StandIn { start, is_preferred: true }).build().unwrap());
    for engine in &engines {
        assert!(warns(&log_of(|| engine.start().unwrap()), "busy"));
        let (backend, log) = answer(&Operands::on(engine), PRODUCT);
        assert!(backend == Backend::Cpu && !warns(&log, "busy"), "{log}");
    }
    IS_BUSY.set(false);
    assert_eq!(answer(&Operands::on(&engines[0]), PRODUCT).0, Backend::Emulator);
}

#[test]
fn host_matrices_outlive_a_lost_context() {
    let operands = Operands::on(&auto().build().unwrap());
    operands.engine.started()[0].lose_context_at(Step::Launch, 0);
    for _ in 0..2 {
        let (backend, log) = answer(&operands, PRODUCT);
        assert!(backend == Backend::Cpu && warns(&log, "context is lost"), "{log}");
    }
}
