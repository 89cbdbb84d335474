//! Compares the algorithms on networks with the oracle, on every back end.

#[macro_use]
#[path = "../common/backends.rs"]
mod backends;
#[path = "../oracle/mod.rs"]
mod oracle;
#[path = "../common/seeded.rs"]
mod seeded;

mod algorithms;
mod brokers;
mod by_calls;
mod cases;
mod communities;
mod findings;
mod forms;
mod parts;
mod paths;
mod report;
mod scene;
mod spanning;
mod spectral;
mod strong;
mod work;
