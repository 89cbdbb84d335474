//! Lines that end in LF, CRLF or CR.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2};

use crate::Result;
use crate::io::fault::fault;

/// The most bytes in a line of any input, without its line end.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// The start of the first line that begins after `from`, or the end of the text.
pub(super) fn next_line_start(text: &[u8], from: usize) -> usize {
    text.get(from..)
        .and_then(|rest| after_line_end(text, from + memchr2(b'\n', b'\r', rest)?))
        .unwrap_or(text.len())
}

/// The start of the next line, if a line ends at `at`.
#[inline(always)]
pub(in crate::io) fn after_line_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at)? {
        b'\n' => Some(at + 1),
        b'\r' => Some(at + 1 + usize::from(text.get(at + 1) == Some(&b'\n'))),
        _ => None,
    }
}

/// The number of lines in the text, counting a last one that has no end.
pub(in crate::io) fn count_lines(text: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    let unended = !matches!(text.last(), None | Some(b'\n' | b'\r'));
    memchr_iter(b'\n', text).count() + lone_returns.count() + usize::from(unended)
}

/// Drops white space, and the invisible marks that joined files and DOS editors leave.
pub(in crate::io) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
    })
}

/// Whether a trimmed line is a comment, or the fence of text copied from Markdown.
pub(in crate::io) fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("```")
}

/// A cursor over whole lines.
#[derive(Clone)]
pub(in crate::io) struct Lines<'a> {
    text: &'a [u8],
    /// Where the next line starts.
    pub(in crate::io) at: usize,
    /// The lines passed, which is the number of the latest.
    pub(in crate::io) number: u64,
    /// The latest line that was not UTF-8, or 0.
    pub(in crate::io) last_malformed: u64,
}

impl<'a> Lines<'a> {
    pub(in crate::io) fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, number: 0, last_malformed: 0 }
    }

    /// Passes every line that `quick` takes. It is given the text and a line's start and number,
    /// and returns the start of the next.
    #[inline(always)]
    pub(in crate::io) fn take_while(
        &mut self,
        mut quick: impl FnMut(&'a [u8], usize, u64) -> Option<usize>,
    ) {
        let mut at = self.at;
        let mut number = self.number;
        while let Some(next) = quick(self.text, at, number + 1) {
            at = next;
            number += 1;
        }
        self.at = at;
        self.number = number;
    }

    /// The next line without its end. Bytes that are not UTF-8 become U+FFFD.
    pub(in crate::io) fn next_line(&mut self) -> Result<Option<Cow<'a, str>>> {
        let rest = &self.text[self.at..];
        if rest.is_empty() {
            return Ok(None);
        }
        let line = &rest[..memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        self.at += after_line_end(rest, line.len()).unwrap_or(rest.len());
        self.number += 1;
        if memchr(0, line).is_some() {
            let reason = "this has a NUL byte, so it is binary data, UTF-32 or unmarked UTF-16; \
                          save it as UTF-8, or for a graph give --encoding utf-16le";
            return Err(fault(self.number, reason));
        }
        if line.len() > MAX_LINE_BYTES {
            let reason = format!("this line is longer than the limit of {MAX_LINE_BYTES} bytes");
            return Err(fault(self.number, reason));
        }
        let line = String::from_utf8_lossy(line);
        if matches!(line, Cow::Owned(_)) {
            self.last_malformed = self.number;
        }
        Ok(Some(line))
    }
}
