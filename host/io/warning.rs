//! A doubt about the input that does not stop the reading.

use std::fmt;

/// A sign that the input was misread. It displays as an error does: file, line and cause.
///
/// ```
/// let text = "1 2\n2 3\n3 152oo\n";
/// let graph = warpblas::io::GraphReader::new().read("typo.txt", text.as_bytes())?;
/// assert!(graph.report.warnings[0].to_string().starts_with("typo.txt:3: "));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The file's name.
    pub file: String,
    /// The line, from 1, if the sign is in one.
    pub line: Option<u64>,
    /// What was seen, and how to settle it.
    pub reason: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}: {}", self.file, self.reason),
            None => write!(formatter, "{}: {}", self.file, self.reason),
        }
    }
}

impl Warning {
    pub(super) fn at(line: impl Into<Option<u64>>, reason: impl Into<String>) -> Self {
        Self { file: String::new(), line: line.into(), reason: reason.into() }
    }
}
