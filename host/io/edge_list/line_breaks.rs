//! Rows that span lines, because a quoted field holds a line break, as a spreadsheet's cell may.

use memchr::{memchr, memchr_iter};

use super::fields::{BLANKS, Splitter};
use crate::io::text::{Lines, MAX_LINE_BYTES, is_comment, trim};

fn has_odd_quotes(line: &str) -> bool {
    memchr_iter(b'"', line.as_bytes()).count() % 2 == 1
}

impl Splitter {
    /// Whether a row goes on past this line. Between blanks, a lone quote is more likely a slip.
    fn goes_on(&mut self, line: &str) -> bool {
        self.separator != BLANKS
            && has_odd_quotes(line)
            && !is_comment(trim(line))
            && self.split(line, &mut Vec::new()).is_err()
    }

    /// Passes the rest of the row that starts with `first`, if it spans lines, and gives all of it.
    pub(super) fn finish_row(&mut self, first: &str, lines: &mut Lines<'_>) -> Option<String> {
        let mut ahead = self.goes_on(first).then(|| lines.clone())?;
        let row = whole_row(first, &mut ahead)?;
        self.split(&row, &mut Vec::new()).ok()?;
        *lines = ahead;
        Some(row)
    }
}

/// All of a row that goes on, if its quote closes within `lines` and the limit for a line.
fn whole_row(first: &str, lines: &mut Lines<'_>) -> Option<String> {
    let mut row = first.to_owned();
    while row.len() <= MAX_LINE_BYTES {
        let line = lines.next_line().ok()??;
        row.extend(["\n", &line]);
        if has_odd_quotes(&line) && row.len() <= MAX_LINE_BYTES {
            return Some(row);
        }
    }
    None
}

/// The bytes at the end of `chunk` that are the start of a row which later text may finish.
pub(super) fn unfinished_bytes(chunk: &[u8], separator: u8) -> usize {
    memchr(b'"', chunk).map_or(0, |_| {
        let mut lines = Lines::new(chunk);
        let mut splitter = Splitter::new(separator);
        while let (start, Ok(Some(line))) = (lines.at, lines.next_line()) {
            if splitter.goes_on(&line) && whole_row(&line, &mut lines).is_none() {
                // Even with CRLF for each line break, a longer row is past the limit.
                let bytes = chunk.len() - start;
                return if bytes <= 2 * (MAX_LINE_BYTES + 1) { bytes } else { 0 };
            }
        }
        0
    })
}
