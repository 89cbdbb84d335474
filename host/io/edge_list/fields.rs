//! Splits one row into fields.

use std::borrow::Cow;

use csv_core::{ReadFieldResult::Field, Reader, ReaderBuilder, Terminator};

use crate::io::number::is_decimal;
use crate::io::text::trim;

/// The separator that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

pub(super) type Fields<'a> = Vec<Cow<'a, str>>;

/// A quote opened a field, and the row ended inside it.
pub(super) struct OpenQuote;

pub(super) struct Splitter {
    pub(super) separator: u8,
    /// Readers of quoted fields, without and with backslash escapes. They are slow to build.
    readers: [Option<Reader>; 2],
    unquoted: Vec<u8>,
}

impl Splitter {
    pub(super) fn new(separator: u8) -> Self {
        Self { separator, readers: [None, None], unquoted: Vec::new() }
    }

    /// Replaces `fields` with those of the row, trimmed and unquoted.
    pub(super) fn split<'a>(
        &mut self,
        row: &'a str,
        fields: &mut Fields<'a>,
    ) -> Result<(), OpenQuote> {
        let separator = self.separator;
        let separates = |byte: u8| byte == separator || (separator == BLANKS && byte == b'\t');
        let is_padding = |c: char| c == ' ' || c == '\u{feff}' || (c == '\t' && separator != b'\t');
        fields.clear();
        let mut rest = without_attributes(if separator == BLANKS { trim(row) } else { row });
        loop {
            rest = rest.trim_start_matches(is_padding);
            let (field, end) = if rest.starts_with('"') {
                self.quoted(rest).ok_or(OpenQuote)?
            } else {
                let end = rest.bytes().position(separates).unwrap_or(rest.len());
                (trim(&rest[..end]).into(), end)
            };
            fields.push(field);
            let Some(next) = rest.get(end + 1..) else { return Ok(()) };
            rest = next;
        }
    }

    /// Splits a row of numbers that was typed with spaces into a file of tabs.
    pub(super) fn split_typed_numbers(&self, fields: &mut Fields<'_>) {
        let words = || fields[0].split_whitespace();
        if self.separator == b'\t' && filled_width(fields) == 1 && words().all(is_decimal) {
            *fields = words().map(|number| number.to_owned().into()).collect();
        }
    }

    /// The quoted field that starts `rest`, with its end. A quote inside is `""`, or else `\"`.
    fn quoted<'a>(&mut self, rest: &'a str) -> Option<(Cow<'a, str>, usize)> {
        let quotes = |text: &str| text.matches('"').count();
        let mut as_written = None;
        for escapes in [false, true] {
            let Some((end, length)) = self.unquote(rest, escapes) else { continue };
            let written = trim(&rest[..end]);
            as_written.get_or_insert((written, end));
            let Some(inside) = written[1..].strip_suffix('"') else { continue };
            if !inside.contains('"') {
                return Some((trim(inside).into(), end));
            }
            let text = String::from_utf8_lossy(&self.unquoted[..length]);
            if quotes(inside) == 2 * quotes(&text) || (escapes && inside.contains("\\\"")) {
                return Some((trim(&text).to_owned().into(), end));
            }
        }
        // The quotes are part of a name, as in `"Weird Al" Yankovic`, unless one met a later row's.
        as_written.filter(|(name, _)| !name.contains('\n')).map(|(name, end)| (name.into(), end))
    }

    /// The length of the first field in `rest` and in `self.unquoted`, if its quote closes.
    fn unquote(&mut self, rest: &str, escapes: bool) -> Option<(usize, usize)> {
        let reader = self.readers[usize::from(escapes)].get_or_insert_with(|| {
            // A row holds no NUL, so only between blanks does the terminator end a field.
            let end = Terminator::Any(if self.separator == BLANKS { b'\t' } else { 0 });
            let mut builder = ReaderBuilder::new();
            let escape = escapes.then_some(b'\\');
            builder.delimiter(self.separator).terminator(end).escape(escape).build()
        });
        reader.reset();
        self.unquoted.resize(self.unquoted.len().max(rest.len()), 0);
        let (result, taken, length) = reader.read_field(rest.as_bytes(), &mut self.unquoted);
        if matches!(result, Field { .. }) {
            return Some((taken - 1, length));
        }
        // The row has ended. A separator ends the field too, unless the quote is open.
        let (result, ..) = reader.read_field(&[self.separator], &mut [0]);
        matches!(result, Field { .. }).then_some((taken, length))
    }
}

/// Cuts NetworkX's closing `{'weight': 3, …}` down to its brace, which then counts as one field.
fn without_attributes(line: &str) -> &str {
    if !line.trim_ascii_end().ends_with('}') {
        return line;
    }
    let opens = |&at: &usize| {
        let key = &line[at + 1..];
        line[..at].ends_with([' ', '\t', ',', ';'])
            && (key.starts_with(['\'', '"'])
                || key.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(": "))
    };
    line.match_indices('{').map(|(at, _)| at).find(opens).map_or(line, |at| &line[..=at])
}

/// The number of fields up to the last that is not empty.
pub(super) fn filled_width(fields: &[Cow<'_, str>]) -> usize {
    fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

/// Whether the line is blank, or a row of empty fields under any separator.
pub(in crate::io) fn is_empty_row(line: &str) -> bool {
    line.split([',', ';', '\t', ' ', '|']).all(|field| matches!(trim(field), "" | "\"\""))
}
