//! Compares the operations beyond the masked dot product with the oracle, on every back end.
//!
//! `WARPBLAS_CASES` scales the number of cases: 0.1 runs a tenth, and 10 ten times as many.

#[macro_use]
#[path = "../common/backends.rs"]
mod backends;
#[path = "../common/explore.rs"]
mod explore;
#[path = "../common/judge.rs"]
mod judge;
#[path = "../common/native.rs"]
mod native;
#[path = "../oracle/mod.rs"]
mod oracle;
#[path = "../common/series.rs"]
mod series;
#[path = "../common/trace.rs"]
mod trace;
#[path = "../common/values.rs"]
#[allow(dead_code, reason = "the scenes draw their own formats")]
mod values;

// What the tests are made of.
#[macro_use]
mod scene;

// The tests.
mod cases;
mod casts;
mod cpu_paths;
mod described;
mod elementwise;
mod entries;
mod exchange;
mod functions;
mod halves;
mod indices;
mod limits;
mod paths;
mod positions;
mod products;
mod rounds;
mod serial;
mod subscripts;
mod updates;
