//! Compares every back end, under the planner and each forced variant, with the oracle.
//!
//! `WARPBLAS_CASES` scales the number of cases: 0.1 runs a tenth, and 10 ten times as many.

#[macro_use]
#[path = "../common/backends.rs"]
mod backends;
#[path = "../oracle/mod.rs"]
mod oracle;

// What the tests are made of.
#[path = "../common/explore.rs"]
mod explore;
#[path = "../common/judge.rs"]
mod judge;
#[path = "../common/native.rs"]
mod native;
mod plan;
mod recipe;
#[path = "../common/series.rs"]
mod series;
mod structure;
#[path = "../common/trace.rs"]
mod trace;
mod typed;
#[path = "../common/values.rs"]
mod values;

// The tests.
mod edge_cases;
mod engines;
mod oracle_examples;
mod paths;
mod products;
mod reductions;
mod squares;
mod user_operators;
