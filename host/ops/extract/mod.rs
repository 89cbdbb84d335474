//! Takes a part of a compressed matrix in two steps: some rows, and then some of their columns. A full
//! matrix takes one.

mod columns;
mod full;
mod rows;
mod tuning;

pub(crate) use columns::TakeColumns;
pub(crate) use full::TakeFull;
pub(crate) use rows::TakeRows;
pub(crate) use tuning::Tuning;

use crate::ops::prelude::*;
use crate::primitives::copy_runs::check_count;

/// Waits for the entries that a kernel has added up.
fn received(total: &Buffer<u64>) -> Result<usize> {
    check_count(total.download()?[0])
}
