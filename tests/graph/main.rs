//! Compares preparation and the graph measures with the oracle, on every back end.

#[macro_use]
#[path = "../common/backends.rs"]
mod backends;
#[path = "../common/data.rs"]
mod data;
#[path = "../oracle/mod.rs"]
mod oracle;
#[path = "../common/seeded.rs"]
mod seeded;
mod setup;

mod cases;
mod measures;
mod memory;
mod operations;
mod peeling;
mod published;
