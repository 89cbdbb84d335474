//! Tables with commas or tabs, whose text reads back as it was, and which no spreadsheet runs.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cells::Cell;
use super::notice::Notice;
use super::sheet::{Rows, Sheet};
use crate::io::number::is_decimal;

pub(super) struct Delimited {
    separator: u8,
    /// Whether a name that a spreadsheet would run as a formula gets a leading `'`.
    guards: bool,
    /// Whether any name was guarded or, with no guard, started with `=`.
    met_formula: AtomicBool,
}

impl Delimited {
    pub(super) fn with_tabs() -> Self {
        Self { separator: b'\t', guards: false, met_formula: AtomicBool::new(false) }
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
        sheet.write_lines(out, rows, |row, text| {
            (0..sheet.width())
                .for_each(|column| self.append(sheet.cell(row, column), column, text));
        })
    }

    /// What may surprise the user in the finished table.
    pub(super) fn notice(&self) -> Option<Notice> {
        let notice = if self.guards { Notice::GuardedFormulas } else { Notice::BareFormulas };
        self.met_formula.load(Relaxed).then_some(notice)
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
        // A load leaves the cache line shared among the threads.
        if is_formula && !self.met_formula.load(Relaxed) {
            self.met_formula.store(true, Relaxed);
        }
        let special: &[u8] = if self.separator == b',' { b"\t\r\n,;\"" } else { b"\t\r\n" };
        let is_comment = column == 0 && (name.starts_with(['#', '%']) || name.starts_with("```"));
        let is_quoted = is_comment
            || name.is_empty()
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
