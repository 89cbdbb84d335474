//! Checks a property on the same cases at every run.

#[path = "scale.rs"]
mod scale;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Runs `check` on seeded cases.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    let cases = (f64::from(cases) * scale::scale()).ceil() as u32;
    let rng_seed = RngSeed::Fixed(6);
    let failure_persistence = None;
    let config = ProptestConfig { cases, rng_seed, failure_persistence, ..Default::default() };
    let test = |case| {
        check(case);
        Ok(())
    };
    TestRunner::new(ProptestConfig { max_shrink_iters: 32, ..config })
        .run(&strategy, test)
        .unwrap();
}
