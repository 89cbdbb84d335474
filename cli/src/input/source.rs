//! What all inputs share: the name of standard input, and the watch on how much has been read.

use std::path::Path;

use crate::progress;
use crate::session::Session;

/// What messages call standard input.
pub const STDIN: &str = "<stdin>";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A reader's callback, which moves the progress bar and starts the GPU once the input proves large.
pub fn watch(session: &'static Session) -> impl Fn(u64, Option<u64>) + Send + Sync {
    session.expect_input(0);
    |done, total| {
        session.expect_input(total.unwrap_or(done));
        progress::show_bytes(done, total);
    }
}
