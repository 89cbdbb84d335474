//! The GraphBLAS C API 2.1, as a thin layer on [`warpblas::untyped`]. docs/c.md is its manual.
//!
//! | Module | Job |
//! |---|---|
//! | [`table`] | Names every function and predefined object, for the library and for the header |
//! | [`border`] | Turns C's arguments into Rust's, and failures and panics into codes |
//! | [`objects`] | What the handles point to |
//! | [`methods`], [`operations`] | Check a call as the standard says, and hand it on |

mod border;
mod context;
mod methods;
mod objects;
mod operations;
mod table;
