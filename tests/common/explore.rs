//! Runs seeded proptest cases on all cores, so that a GPU's kernels also compile side by side.

#[path = "scale.rs"]
mod scale;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

use self::scale::scale;

/// Why a result is wrong.
pub type Verdict = Result<(), String>;

/// Checks `cases` values from the strategy of each topic. A scale under 1 skips topics evenly.
pub fn explore<T: Sync, S: Strategy>(
    topics: &[T],
    cases: usize,
    strategy: impl Fn(&T) -> S + Sync,
    check: impl Fn(&S::Value) -> Verdict + Sync,
) {
    let cases_before = |topic: usize| ((topic * cases) as f64 * scale()).ceil() as u32;
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(topic) = topics.get(index) else { break };
            let mut runner = TestRunner::new(Config {
                cases: cases_before(index + 1) - cases_before(index),
                rng_seed: RngSeed::Fixed(index as u64),
                failure_persistence: None,
                max_shrink_time: 5000,
                ..Config::default()
            });
            let test = |case| check(&case).map_err(TestCaseError::fail);
            if let Err(failure) = runner.run(&strategy(topic), test) {
                next.store(topics.len(), Relaxed);
                panic!("{failure}");
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
}
