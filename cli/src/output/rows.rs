//! Rows of text, formatted in parallel.

use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::Value;

const ROWS_PER_TASK: usize = 1 << 14;

/// What follows the vertices in a row of a table.
pub trait Cell: Copy + Sync {
    /// What a Matrix Market banner calls such values.
    const FIELD: &str;

    /// Appends the separator and the value.
    fn append(self, separator: u8, text: &mut Vec<u8>);

    /// What `--top` goes by.
    fn merit(self) -> f64;

    /// One for each column.
    fn values(self) -> Vec<Value>;
}

impl Cell for () {
    const FIELD: &str = "pattern";

    fn append(self, _: u8, _: &mut Vec<u8>) {}

    fn merit(self) -> f64 {
        0.0
    }

    fn values(self) -> Vec<Value> {
        Vec::new()
    }
}

impl Cell for u64 {
    const FIELD: &str = "integer";

    fn append(self, separator: u8, text: &mut Vec<u8>) {
        text.push(separator);
        text.extend_from_slice(itoa::Buffer::new().format(self).as_bytes());
    }

    fn merit(self) -> f64 {
        self as f64
    }

    fn values(self) -> Vec<Value> {
        vec![self.into()]
    }
}

impl Cell for f64 {
    const FIELD: &str = "real";

    fn append(self, separator: u8, text: &mut Vec<u8>) {
        text.push(separator);
        text.extend_from_slice(ryu::Buffer::new().format(self).as_bytes());
    }

    fn merit(self) -> f64 {
        self
    }

    fn values(self) -> Vec<Value> {
        vec![self.into()]
    }
}

/// Writes a line for each row, which `append` gives without its end.
pub fn write_rows<Row: Sync>(
    out: &mut dyn Write,
    mut rows: impl Iterator<Item = Row>,
    append: impl Fn(&Row, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let mut block = Vec::new();
    let mut texts = vec![Vec::new(); 2 * rayon::current_num_threads()];
    loop {
        block.clear();
        block.extend(rows.by_ref().take(texts.len() * ROWS_PER_TASK));
        if block.is_empty() {
            return Ok(());
        }
        block.par_chunks(ROWS_PER_TASK).zip(&mut texts).for_each(|(rows, text)| {
            for row in rows {
                append(row, text);
                text.push(b'\n');
            }
        });
        for text in &mut texts {
            out.write_all(text)?;
            text.clear();
        }
    }
}
