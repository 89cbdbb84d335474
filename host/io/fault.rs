//! Errors raised deep in a parser, which learn their place in the file on the way out.

use crate::{Error, Result};

/// A fault in a line, which may be counted from the start of a chunk.
pub(super) fn fault(line: impl Into<Option<u64>>, reason: impl Into<String>) -> Error {
    Error::Parse { file: String::new(), line: line.into(), reason: reason.into() }
}

/// A fault of the file as a whole.
pub(super) fn file_fault(reason: impl Into<String>) -> Error {
    fault(None, reason)
}

pub(super) fn system_fault(cause: std::io::Error) -> Error {
    Error::Io { file: String::new(), cause }
}

pub(super) fn out_of_memory() -> Error {
    Error::too_large("the input is larger than host memory can hold")
}

/// Moves a fault down by the lines that precede its chunk.
pub(super) fn shifted(mut error: Error, lines: u64) -> Error {
    if let Error::Parse { line: Some(line), .. } = &mut error {
        *line += lines;
    }
    error
}

/// Runs `read`, and puts the file's name in its error.
pub(super) fn in_file<T>(name: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|mut error| {
        match &mut error {
            Error::Parse { file, .. } | Error::Io { file, .. } => name.clone_into(file),
            Error::TooLarge { reason } => *reason = format!("{name}: {reason}"),
            _ => {}
        }
        error
    })
}

/// Input text for a message: quoted, escaped and cut short.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
