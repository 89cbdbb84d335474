//! Ids as the cells of a table, which read back as they were and which no spreadsheet runs.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use warpblas::io::Label;

use super::{Form, Output};

pub struct IdWriter {
    pub separator: u8,
    /// Whether a name that a spreadsheet would run as a formula gets a leading `'`.
    guards: bool,
    /// Whether any name was guarded or, with no guard, started with `=`.
    met_formula: AtomicBool,
}

/// Where an id stands in its line.
#[derive(PartialEq)]
enum Place {
    First,
    Later,
}

impl IdWriter {
    /// For a table with tabs, and no guard.
    pub fn plain() -> Self {
        Self { separator: b'\t', guards: false, met_formula: AtomicBool::new(false) }
    }

    /// For the table that `output` gets.
    pub fn new(output: &Output) -> Self {
        match output.form() {
            Form::Csv => Self { separator: b',', guards: !output.raw_ids, ..Self::plain() },
            _ => Self::plain(),
        }
    }

    /// Appends the id that opens a line.
    pub fn append_first(&self, label: Label<'_>, text: &mut Vec<u8>) {
        self.append(label, Place::First, text);
    }

    /// Appends the separator and an id.
    pub fn append_next(&self, label: Label<'_>, text: &mut Vec<u8>) {
        text.push(self.separator);
        self.append(label, Place::Later, text);
    }

    /// Appends an id as the input wrote it, with quotes only where it would not read back without.
    fn append(&self, label: Label<'_>, place: Place, text: &mut Vec<u8>) {
        let start = text.len();
        write!(text, "{label}").expect("a vector takes any write");
        if label.is_number() {
            return;
        }
        let formulas: &[u8] = if self.guards { b"=+-@\t\r" } else { b"=" };
        if text.get(start).is_some_and(|first| formulas.contains(first)) {
            // A load leaves the cache line shared among the threads.
            if !self.met_formula.load(Relaxed) {
                self.met_formula.store(true, Relaxed);
            }
            if self.guards {
                text.insert(start, b'\'');
            }
        }
        let name = &text[start..];
        let special: &[u8] = if self.separator == b',' { b"\t\r\n,;\"" } else { b"\t\r\n" };
        let is_comment =
            place == Place::First && matches!(name, [b'#' | b'%', ..] | [b'`', b'`', b'`', ..]);
        if is_comment || name.starts_with(b"\"") || name.iter().any(|byte| special.contains(byte)) {
            let name = text.split_off(start);
            text.push(b'"');
            for byte in name {
                text.extend((byte == b'"').then_some(byte));
                text.push(byte);
            }
            text.push(b'"');
        }
    }

    /// Says what may surprise the user in the finished table.
    pub fn warn(self, output: &Output) {
        match (self.met_formula.into_inner(), self.guards) {
            (true, true) => output.warn(
                "names that start with =, +, - or @ got a leading ', so that no spreadsheet runs \
                 them; --raw-ids leaves them as they are",
            ),
            (true, false) => output.warn(
                "some names start with =, and a spreadsheet would run them as formulas; a .csv \
                 guards them, unless --raw-ids is given",
            ),
            (false, _) => {}
        }
    }
}
