//! The first rows of an edge list, from which its dialect is guessed.

use std::collections::VecDeque;

use super::banner::Banner;
use super::fields::{Fields, Splitter, filled_width, is_empty_row};
use crate::Result;
use crate::io::fault::shifted;
use crate::io::number::is_decimal;
use crate::io::report::Report;
use crate::io::text::{Lines, Text, is_comment, trim};

/// Enough for the two ends of a sparse graph's edges to have some ids in common.
pub(in crate::io) const SAMPLE_ROWS: usize = 4096;

const SAMPLE_COMMENTS: usize = 16;

/// A row as written, and as a separator splits it.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) text: String,
    pub(super) fields: Fields<'static>,
    pub(super) line: u64,
    /// Where the next line starts in the head.
    pub(super) end: usize,
}

impl Row {
    /// The row with its fields, up to any quote that stays open.
    pub(super) fn split(&self, splitter: &mut Splitter) -> Self {
        let mut fields = Fields::new();
        let _ = splitter.split(&self.text, &mut fields);
        Self { fields: fields.iter().map(|it| it.to_string().into()).collect(), ..self.clone() }
    }

    /// The field in a column, which is empty past the row's end.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field)
    }

    pub(super) fn width(&self) -> usize {
        filled_width(&self.fields)
    }

    pub(super) fn is_numeric(&self, columns: [usize; 2]) -> bool {
        columns.iter().all(|&column| is_decimal(self.cell(column)))
    }
}

#[derive(Default)]
pub(super) struct Sample {
    /// The rows that are neither blank nor comments.
    pub(super) rows: Vec<Row>,
    pub(super) banner: Banner,
    /// The last few comments above the first row, without their marks.
    pub(super) comments: VecDeque<Row>,
    /// The separator, once it is known, as from Excel's `sep=;` line.
    pub(super) separator: Option<u8>,
}

impl Sample {
    /// Looks at the head of the text. Only what cannot be data is passed, and counted in `report`.
    /// Until the separator is known, a row spans lines if it would under any.
    pub(super) fn fill(&mut self, text: &mut Text<'_>, report: &mut Report) -> Result<()> {
        self.rows.clear();
        loop {
            let separators = self.separator.map_or(b"\t;,|".to_vec(), |known| vec![known]);
            let mut splitters: Vec<_> = separators.into_iter().map(Splitter::new).collect();
            let before = text.line;
            let mut lines = Lines::new(text.head()?);
            while self.rows.len() < SAMPLE_ROWS
                && let Some(text) = lines.next_line().map_err(|error| shifted(error, before))?
            {
                let trimmed = trim(&text);
                let line = before + lines.number;
                if self.rows.is_empty() && is_comment(trimmed) {
                    let text = trimmed.trim_start_matches(['#', '%']).to_owned();
                    self.banner.read(trimmed);
                    self.comments.push_back(Row { text, line, ..Row::default() });
                    if self.comments.len() > SAMPLE_COMMENTS {
                        self.comments.pop_front();
                    }
                } else if self.rows.is_empty()
                    && let [b's', b'e', b'p', b'=', separator @ (b',' | b';' | b'|' | b'\t')] =
                        *text.trim_start_matches('\u{feff}').as_bytes()
                {
                    self.separator = Some(separator);
                    break;
                } else if !is_comment(trimmed) && !is_empty_row(trimmed) {
                    let whole =
                        splitters.iter_mut().find_map(|it| it.finish_row(&text, &mut lines));
                    let text = whole.unwrap_or(text.into());
                    self.rows.push(Row { text, line, end: lines.at, fields: Fields::new() });
                }
            }
            let bytes = lines.at;
            if bytes == 0 || !self.rows.is_empty() {
                return Ok(());
            }
            skip(text, bytes, report)?;
        }
    }
}

/// Passes the first `bytes` of the head, which hold no data, and counts their lines in `report`.
pub(super) fn skip(text: &mut Text<'_>, bytes: usize, report: &mut Report) -> Result<()> {
    let mut lines = Lines::new(text.head()?);
    while lines.at < bytes
        && let Some(line) = lines.next_line()?
    {
        match trim(&line) {
            line if is_comment(line) => report.comment_lines += 1,
            line if is_empty_row(line) => report.blank_lines += 1,
            _ => report.header_lines += 1,
        }
    }
    let bytes = lines.at;
    let lines = lines.number;
    text.consume(bytes, lines);
    Ok(())
}
