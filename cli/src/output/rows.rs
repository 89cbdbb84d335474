//! Rows of text, formatted in parallel.

use std::io::{self, Write};

use rayon::prelude::*;
use warpblas::graph::Figure;

const ROWS_PER_TASK: usize = 1 << 14;

/// Appends the separator and the figure.
#[inline]
pub fn append_figure(figure: Figure, separator: u8, text: &mut Vec<u8>) {
    text.push(separator);
    match figure {
        Figure::Count(count) => {
            text.extend_from_slice(itoa::Buffer::new().format(count).as_bytes())
        }
        Figure::Real(real) => text.extend_from_slice(ryu::Buffer::new().format(real).as_bytes()),
        Figure::Truth(truth) => text.extend_from_slice(truth.to_string().as_bytes()),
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
