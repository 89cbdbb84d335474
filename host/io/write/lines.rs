//! Formats blocks of lines in parallel, and writes them in order.

use std::io::{self, Write};
use std::ops::Range;

use crate::cpu::{interrupt, parallel};

pub(super) const LINES_PER_TASK: usize = 1 << 14;

/// Appends the lines for a range of items.
type AppendLines<'a> = dyn Fn(Range<usize>, &mut Vec<u8>) + Sync + 'a;

/// The buffers of the tasks, which serve block after block.
pub(super) struct Lines(Vec<Vec<u8>>);

impl Lines {
    pub(super) fn new() -> Self {
        Self(vec![Vec::new(); 2 * parallel::threads()])
    }

    /// The items that give every task its share.
    pub(super) fn block(&self) -> usize {
        self.0.len() * LINES_PER_TASK
    }

    pub(super) fn write(
        &mut self,
        out: &mut dyn Write,
        items: usize,
        append: &AppendLines<'_>,
    ) -> io::Result<()> {
        for block in parallel::cut(0..items, self.block()) {
            interrupt::check().map_err(io::Error::other)?;
            let tasks = parallel::cut(block, LINES_PER_TASK).zip(&mut self.0);
            parallel::map(tasks, |(items, text)| append(items, text));
            for text in &mut self.0 {
                out.write_all(text)?;
                text.clear();
            }
        }
        Ok(())
    }
}
