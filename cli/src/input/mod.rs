//! Turns the arguments that name inputs into graphs and matrices.

pub mod account;
pub mod graph;
pub mod matrix;
pub mod meaning;
pub mod network;
pub mod pairs;

use std::path::Path;

use crate::progress;
use crate::session::Session;

/// What messages call standard input.
pub const STDIN: &str = "<stdin>";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A reader's callback, which moves the progress bar and starts the GPU once the input proves large.
fn watch(session: &'static Session) -> impl Fn(u64, Option<u64>) + Send + Sync {
    session.expect_input(0);
    |done, total| {
        session.expect_input(total.unwrap_or(done));
        progress::show_bytes(done, total);
    }
}
