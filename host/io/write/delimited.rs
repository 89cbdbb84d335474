//! Tables with commas or tabs, whose text reads back as it was, and which no spreadsheet runs.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cells::Cell;
use super::notice::Notice;
use super::sheet::{Rows, Sheet};
use crate::io::edge_list::is_empty_row;
use crate::io::number::is_decimal;
use crate::io::text::trim;

pub(super) struct Delimited {
    separator: u8,
    /// Whether a name that a spreadsheet would run as a formula gets a leading `'`.
    guards: bool,
    /// Whether any name was guarded or, with no guard, started with `=`.
    met_formula: AtomicBool,
    met_padded_id: AtomicBool,
}

impl Delimited {
    pub(super) fn with_tabs() -> Self {
        Self {
            separator: b'\t',
            guards: false,
            met_formula: false.into(),
            met_padded_id: false.into(),
        }
    }

    pub(super) fn with_commas(guards: bool) -> Self {
        Self { separator: b',', guards, ..Self::with_tabs() }
    }

    pub(super) fn write_header(&self, out: &mut dyn Write, sheet: &Sheet) -> io::Result<()> {
        let mut line = Vec::new();
        for (column, heading) in sheet.headings().enumerate() {
            self.append(Cell::Text(heading), column, &mut line);
        }
        line.push(b'\n');
        out.write_all(&line)
    }

    pub(super) fn write_rows(
        &self,
        out: &mut dyn Write,
        sheet: &Sheet,
        rows: Rows,
    ) -> io::Result<()> {
        // A row that repeats the header would be skipped. An edge with no more to it can be turned round.
        let may_turn = sheet.fields.is_empty() && sheet.ids.second_side().is_none();
        sheet.write_lines(out, rows, |row, text| {
            let is_heading = |(column, key)| sheet.cell(row, column) == Cell::Text(key);
            let is_turned = may_turn && sheet.headings().enumerate().all(is_heading);
            for column in 0..sheet.width() {
                let cell = sheet.cell(row, if is_turned { sheet.width() - 1 - column } else { column });
                if matches!(cell, Cell::Text(id) if column < sheet.keys.len() && trim(id).len() < id.len()) {
                    raise(&self.met_padded_id);
                }
                self.append(cell, column, text);
            }
        })
    }

    /// What may surprise the user in the finished table.
    pub(super) fn notices(&self) -> Vec<Notice> {
        let formulas = if self.guards { Notice::GuardedFormulas } else { Notice::BareFormulas };
        let formulas = self.met_formula.load(Relaxed).then_some(formulas);
        let padded = self.met_padded_id.load(Relaxed).then_some(Notice::PaddedIds);
        formulas.into_iter().chain(padded).collect()
    }

    #[inline]
    fn append(&self, cell: Cell, column: usize, text: &mut Vec<u8>) {
        if column > 0 {
            text.push(self.separator);
        }
        match cell {
            Cell::Text(name) if !is_decimal(name) => self.append_name(name, column, text),
            _ => cell.append(text),
        }
    }

    /// It gets quotes only where it would not read back without.
    fn append_name(&self, name: &str, column: usize, text: &mut Vec<u8>) {
        let formulas: &[char] =
            if self.guards { &['=', '+', '-', '@', '\t', '\r'] } else { &['='] };
        let is_formula = name.starts_with(formulas);
        if is_formula {
            raise(&self.met_formula);
        }
        let special: &[u8] = if self.separator == b',' { b"\t\r\n,;\"" } else { b"\t\r\n" };
        let is_comment = column == 0 && (name.starts_with(['#', '%']) || name.starts_with("```"));
        let is_like_attributes = name.ends_with('}') && name.contains(['\'', '"', ':']);
        let is_like_empty_row = !name.starts_with(char::is_alphanumeric) && is_empty_row(name);
        let is_quoted = is_comment
            || is_like_attributes
            || is_like_empty_row
            || name.starts_with(['"', ' '])
            || name.ends_with(' ')
            || name.bytes().any(|byte| special.contains(&byte));

        text.extend(is_quoted.then_some(b'"'));
        text.extend((is_formula && self.guards).then_some(b'\''));
        if is_quoted {
            text.extend_from_slice(name.replace('"', "\"\"").as_bytes());
            text.push(b'"');
        } else {
            text.extend_from_slice(name.as_bytes());
        }
    }
}

fn raise(flag: &AtomicBool) {
    // A load leaves the cache line shared among the threads.
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}
